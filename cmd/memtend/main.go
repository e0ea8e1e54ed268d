// Command memtend is a terminal curator for Claude Code's memory.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"

	"memtend/cmd/cli"
	"memtend/cmd/hook"
	"memtend/config"
)

// version is set by the Makefile.
var version = "dev"

func main() { os.Exit(run()) }

// ballast is never touched, so it takes no memory. It puts off the first garbage
// collections, which would find almost nothing to free while memory is being read.
const ballast = 16 << 20

// softMemoryLimit trades time for memory only at sizes near 100,000 entries.
const softMemoryLimit = 380 << 20

func run() int {
	defer runtime.KeepAlive(make([]byte, ballast))
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
	}
	env, err := config.FromProcess()
	// A hook goes before any parsing, because every failure of one must exit 0.
	if len(os.Args) > 1 && os.Args[1] == "hook" && !slices.Contains(os.Args, "--help") && !slices.Contains(os.Args, "-h") {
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
	return cli.App{Env: env, In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Program: program, Version: version}.Run(context.Background(), os.Args[1:])
}
