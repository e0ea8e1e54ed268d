package shell

import (
	"cmp"
	"context"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"memtend/config"
)

const defaultEditor = "notepad"

// throughShell hands cmd the line as it was written, because cmd does not read Go's quoting of arguments.
func throughShell(ctx context.Context, env config.Environment, line string, args []string) *exec.Cmd {
	// A path is often written as for git: with slashes, in single quotes.
	if program, rest := cutProgram(line); strings.ContainsAny(program, "/ ") || strings.HasPrefix(line, "'") {
		line = `"` + filepath.FromSlash(program) + `" ` + rest
	}
	// cmd expands a variable only once, so a % in a path stays a %.
	for i, arg := range args {
		name := "MEMTEND_ARGUMENT_" + strconv.Itoa(i)
		env, line = env.With(name, arg), line+` "%`+name+`%"`
	}
	command := exec.CommandContext(ctx, cmp.Or(env.Get("ComSpec"), "cmd"))
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /D /S /C "` + line + `"`}
	// Or cmd would prefer a repository's own notepad.bat or code.cmd to the one on PATH.
	command.Env = env.With("NoDefaultCurrentDirectoryInExePath", "1").Vars
	return command
}
