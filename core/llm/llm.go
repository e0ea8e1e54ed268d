// Package llm asks the user's own language model, and trusts nothing that it says.
package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"memtend/assets"
	"memtend/config"
	"memtend/core/markdown"
	"memtend/core/secret"
	"memtend/core/shell"
)

// NoHooks is set for llm_command, so that a Claude Code which it starts does not set off our hooks.
const NoHooks = "MEMTEND_NO_HOOKS"

const callPatience = 5 * time.Minute

// Client calls llm_command.
type Client struct {
	Env     config.Environment
	Command string
}

// Ask gives a prompt to llm_command, and returns the JSON objects in its answer.
func Ask[Answer any](ctx context.Context, c Client, prompt string) ([]Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, callPatience)
	defer cancel()
	command := shell.Command(ctx, c.Env.With(NoHooks, "1"), c.Command)
	var complaint bytes.Buffer
	// Outside the repository, it loads none of that repository's settings or instructions.
	command.Dir, command.Stdin, command.Stderr = c.Env.Home, strings.NewReader(prompt), &complaint
	out, err := command.Output()
	if err != nil {
		cause := markdown.Title(secret.Redact(complaint.String()))
		return nil, fmt.Errorf("llm_command failed (%w: %s); try it in a shell", err, cause)
	}
	var answers []Answer
	for start := bytes.IndexByte(out, '{'); start >= 0; start = bytes.IndexByte(out, '{') {
		var answer Answer
		decoder := json.NewDecoder(bytes.NewReader(out[start:]))
		out = out[start+1:]
		if decoder.Decode(&answer) == nil {
			answers, out = append(answers, answer), out[decoder.InputOffset()-1:]
		}
	}
	return answers, nil
}

// Ready says what to set when there is no model to ask.
func (c Client) Ready() error {
	if c.Command == "" {
		return fmt.Errorf("llm_command is not set; add it to %s, as `memtend help meaning` shows", c.Env.SettingsFile())
	}
	return nil
}

// Prompt returns one of the requests in assets/prompts.
func Prompt(name string) string {
	text, _ := assets.FS.ReadFile("prompts/" + name + ".txt") // embedded at build time
	return string(text)
}
