// Package git runs git on repositories that may be untrusted.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"memtend/config"
)

const maxOutput = 64 << 20

// ErrTruncated comes with the first 64 MiB of a longer output.
var ErrTruncated = errors.New("git's output is over 64 MiB")

// Inspect runs a read-only git command in dir, with every setting switched off
// through which a repository could start a program or reach the network. A
// command that prints diffs must also pass --no-ext-diff and --no-textconv, and
// one that compares the work tree (status, diff) would run filters, so is not
// safe here. When ctx ends first, the output so far comes with its error.
func Inspect(ctx context.Context, env config.Environment, dir string, args ...string) ([]byte, error) {
	guards := []string{
		"--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull,
		"-c", "log.showSignature=false", "-c", "core.quotePath=false", "-c", "color.ui=false",
	}
	command := exec.CommandContext(ctx, "git", append(guards, args...)...)
	command.Dir, command.WaitDelay = dir, time.Second
	command.Env = append(slices.DeleteFunc(slices.Clone(env.Vars), func(pair string) bool { return strings.HasPrefix(pair, "GIT_") }),
		"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	var complaint bytes.Buffer
	command.Stderr = &complaint
	stdout, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	output, readErr := io.ReadAll(io.LimitReader(stdout, maxOutput))
	stdout.Close()
	switch err := errors.Join(command.Wait(), readErr); {
	case len(output) == maxOutput:
		return output, ErrTruncated
	case err != nil && ctx.Err() != nil:
		return output, ctx.Err()
	case err != nil:
		return output, fmt.Errorf("git %s in %s: %w: %s", args[0], dir, err, strings.TrimSpace(complaint.String()))
	}
	return output, nil
}
