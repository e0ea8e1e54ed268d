// Package git runs git on repositories that may be untrusted.
package git

import (
	"bufio"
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

const (
	maxOutput = 64 << 20
	pipeSize  = 64 << 10
)

// guards switch off what a repository could run, and the settings that would change an answer.
var (
	guards = []string{
		"--no-pager", "--no-replace-objects", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull,
		"-c", "log.showSignature=false", "-c", "core.quotePath=false", "-c", "color.ui=false",
		"-c", "core.excludesFile=" + os.DevNull, "-c", "core.attributesFile=" + os.DevNull,
		"-c", "i18n.logOutputEncoding=UTF-8",
	}
	guardVariables = []string{
		"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C",
	}
)

// ErrTruncated comes with the first 64 MiB of a longer output.
var ErrTruncated = errors.New("git's output is over 64 MiB")

// Inspect runs a read-only git command in dir, with every setting switched off
// through which a repository could start a program or reach the network. A
// command that prints diffs must also pass --no-ext-diff and --no-textconv, and
// one that compares the work tree (status, diff) would run filters, so is not
// safe here. When ctx ends first, the output so far comes with its error.
func Inspect(ctx context.Context, env config.Environment, dir string, args ...string) ([]byte, error) {
	var output []byte
	err := Stream(ctx, env, dir, "", func(stdout *bufio.Reader) (err error) {
		output, err = io.ReadAll(io.LimitReader(stdout, maxOutput))
		return err
	}, args...)
	if len(output) == maxOutput {
		return output, ErrTruncated
	}
	return output, err
}

// Stream is Inspect for a command that takes input, or whose output is too long to hold.
func Stream(
	ctx context.Context, env config.Environment, dir, input string, read func(*bufio.Reader) error, args ...string,
) error {
	command := exec.CommandContext(ctx, "git", slices.Concat(guards, args)...)
	command.Dir, command.WaitDelay = dir, time.Second
	inherited := slices.DeleteFunc(
		slices.Clone(env.Vars),
		func(pair string) bool { return strings.HasPrefix(pair, "GIT_") },
	)
	command.Env = slices.Concat(inherited, guardVariables)
	var complaint bytes.Buffer
	command.Stdin, command.Stderr = strings.NewReader(input), &complaint
	stdout, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	readErr := read(bufio.NewReaderSize(stdout, pipeSize))
	stdout.Close()
	switch err := errors.Join(command.Wait(), readErr); {
	case err != nil && ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return &Error{Command: args[0], Dir: dir, Complaint: strings.TrimSpace(complaint.String()), cause: err}
	}
	return nil
}

// Error is a git command that failed.
type Error struct {
	Command, Dir string
	Complaint    string // what git printed
	cause        error
}

func (e *Error) Error() string {
	return fmt.Sprintf("git %s in %s: %v: %s", e.Command, e.Dir, e.cause, e.Complaint)
}

func (e *Error) Unwrap() error { return e.cause }
