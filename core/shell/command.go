package shell

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"memtend/config"
	"memtend/core/textfile"
)

// Command passes args as arguments, never as part of the line.
func Command(ctx context.Context, env config.Environment, line string, args ...string) *exec.Cmd {
	command := throughShell(ctx, env, strings.TrimSpace(line), args)
	command.Dir, command.WaitDelay = env.WorkDir, time.Second
	return command
}

// isProgram is true of a line that is a file's path and no more, so that its spaces divide nothing.
func isProgram(line string) bool { return filepath.IsAbs(line) && textfile.Exists(line) }

// cutProgram divides a line into its program, without quotes, and the rest.
func cutProgram(line string) (program, rest string) {
	line = strings.TrimSpace(line)
	if isProgram(line) {
		return line, ""
	}
	for _, quote := range []string{`"`, `'`} {
		if inside, quoted := strings.CutPrefix(line, quote); quoted {
			program, rest, _ = strings.Cut(inside, quote)
			return program, strings.TrimSpace(rest)
		}
	}
	program, rest, _ = strings.Cut(line, " ")
	return program, rest
}
