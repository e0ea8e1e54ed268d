// Command memtend is a terminal curator for Claude Code's memory.
package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"memtend/cmd/cli"
	"memtend/cmd/hook"
	"memtend/config"
)

// version is set by the Makefile.
var version = "dev"

func main() { os.Exit(run()) }

func run() int {
	paceCollector()
	env, err := config.FromProcess()
	// A hook goes before any parsing, because every failure of one must exit 0.
	if len(os.Args) > 1 && os.Args[1] == "hook" && !slices.Contains(os.Args, "--help") &&
		!slices.Contains(os.Args, "-h") {
		if err == nil {
			hook.Run(env, os.Args[2:], os.Stdin, os.Stdout)
		}
		return 0
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "memtend:", err)
		return 1
	}
	program, _ := os.Executable()
	return cli.App{Env: env, In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Program: program, Version: version}.Run(
		context.Background(), os.Args[1:])
}
