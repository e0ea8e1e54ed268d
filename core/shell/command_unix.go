//go:build unix

package shell

import (
	"context"
	"os/exec"

	"memtend/config"
)

const defaultEditor = "vi"

func throughShell(ctx context.Context, env config.Environment, line string, args []string) *exec.Cmd {
	switch {
	case isProgram(line):
		line, args = `"$@"`, append([]string{line}, args...)
	case len(args) > 0:
		line += ` "$@"`
	}
	command := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", line, "sh"}, args...)...)
	command.Env = env.Vars
	return command
}
