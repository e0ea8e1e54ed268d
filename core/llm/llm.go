// Package llm asks the user's own language model: llm_command when that is set, or else Claude Code.
// The model gets no tools, and nothing that it says is trusted.
package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"
	"unicode"

	"memtend/assets"
	"memtend/config"
	"memtend/core/secret"
	"memtend/core/shell"
)

// NoHooks is set for the model's program, so that a Claude Code which it starts does not set off our hooks.
const NoHooks = "MEMTEND_NO_HOOKS"

// noAttachments stops Claude Code from sending, unredacted, any file that a prompt names as @path.
const noAttachments = "CLAUDE_CODE_DISABLE_ATTACHMENTS"

const (
	longestOutput = 8 << 20 // bytes
	longestCause  = 200     // characters
)

// Client calls the user's model.
type Client struct {
	Env      config.Environment
	Command  string // llm_command
	Model    string // for Claude Code; empty for the user's own choice
	Patience time.Duration
	// Canned, unless it is empty, is the answer to every question, and nothing is sent. The demo sets it.
	Canned string
}

// New returns the client that some settings describe.
func New(env config.Environment, settings config.Settings) Client {
	patience := time.Duration(settings.LLMTimeoutSeconds) * time.Second
	return Client{Env: env, Command: settings.LLMCommand, Model: settings.LLMModel, Patience: patience}
}

// Question is one request.
type Question struct {
	Prompt string
	// Schema is a JSON schema that Claude Code holds the answer to. llm_command has only the prompt's word for it.
	Schema string
}

// Answer is what the model said.
type Answer struct {
	Text string
	Cost float64 // in US dollars; 0 when none was reported
}

// Ready says what to do when there is no model to ask.
func (c Client) Ready() error {
	if c.Canned == "" && c.Command == "" && c.claude() == "" {
		return fmt.Errorf("there is no `claude` on the PATH; install Claude Code, or set llm_command in %s",
			c.Env.SettingsFile())
	}
	return nil
}

// Recipient names what a question is sent to.
func (c Client) Recipient() string {
	if c.Command != "" {
		return secret.Redact(c.Command)
	}
	if c.Model != "" {
		return "Claude Code (" + c.Model + ")"
	}
	return "Claude Code"
}

// Ask sends one question. An answer that fails may still have had a cost.
func (c Client) Ask(ctx context.Context, question Question) (Answer, error) {
	if err := c.Ready(); err != nil || c.Canned != "" {
		return Answer{Text: c.Canned}, err
	}
	// The program has a process group of its own, which the terminal's signals do not reach.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, c.Patience)
	defer cancel()
	ask := c.askClaude
	if c.Command != "" {
		ask = c.askCommand
	}
	answer, err := ask(ctx, question)
	switch {
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		err = fmt.Errorf("%s gave no answer in %s; try again, or raise llm_timeout_seconds", c.Recipient(), c.Patience)
	case err != nil && ctx.Err() != nil:
		err = ctx.Err()
	}
	return answer, err
}

func (c Client) askCommand(ctx context.Context, question Question) (Answer, error) {
	out := c.run(shell.Command(ctx, c.Env, c.Command), question.Prompt)
	if out.err != nil {
		return Answer{}, fmt.Errorf("llm_command failed (%s); try it in a shell", out.cause())
	}
	return Answer{Text: out.stdout}, nil
}

// output is how a program ended.
type output struct {
	stdout, stderr string
	err            error
}

func (c Client) run(command *exec.Cmd, prompt string) output {
	var stdout, stderr boundedBuffer
	command.Env = c.Env.With(NoHooks, "1").With(noAttachments, "1").Vars
	command.Dir = c.Env.Home // outside the repository, it loads none of that repository's settings
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(prompt), &stdout, &stderr
	command.WaitDelay = time.Second
	cancelWithChildren(command)
	err := command.Run()
	if errors.Is(err, exec.ErrWaitDelay) { // it succeeded, and left a child running
		err = nil
	}
	return output{stdout.kept.String(), stderr.kept.String(), cmp.Or(stdout.err, err)}
}

// cause draws on both streams: Claude Code gives its reasons on standard output.
func (o output) cause() string {
	return oneLine(strings.TrimSuffix(fmt.Sprintf("%v: %s", o.err, strings.TrimSpace(o.stdout+"\n"+o.stderr)), ": "))
}

func oneLine(text string) string { return Tidy(text, longestCause) }

// Tidy makes a model's words one redacted line of at most so many characters, none of them a control.
func Tidy(text string, longest int) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	line := []rune(strings.Join(strings.FieldsFunc(secret.Redact(text), isGap), " "))
	if len(line) > longest {
		return string(line[:longest-1]) + "…"
	}
	return string(line)
}

// boundedBuffer refuses more than longestOutput, which ends a program that would write for ever.
type boundedBuffer struct {
	kept bytes.Buffer
	err  error
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if b.kept.Len()+len(data) > longestOutput {
		b.err = fmt.Errorf("it wrote more than %d MiB", longestOutput>>20)
		return 0, b.err
	}
	return b.kept.Write(data)
}

// Prompt returns a file of assets/prompts.
func Prompt(name string) string {
	text, _ := assets.FS.ReadFile("prompts/" + name) // embedded at build time
	return string(text)
}
