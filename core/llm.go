package core

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"memtend/assets"
	"memtend/core/capture"
	"memtend/core/secret"
	"memtend/core/shell"
	"memtend/core/source/store"
)

// NoHooks is set for llm_command, so that a Claude Code which it starts does not set off our hooks.
const NoHooks = "MEMTEND_NO_HOOKS"

const callPatience = 5 * time.Minute

// ask gives a prompt to llm_command, and returns the JSON objects in its answer.
func ask[Answer any](ctx context.Context, c *Curator, prompt string) ([]Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, callPatience)
	defer cancel()
	command := shell.Command(ctx, c.Env.With(NoHooks, "1"), c.Settings.LLMCommand)
	var complaint bytes.Buffer
	// Outside the repository, it loads none of that repository's settings or instructions.
	command.Dir, command.Stdin, command.Stderr = c.Env.Home, strings.NewReader(prompt), &complaint
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("llm_command failed (%w: %s); try it in a shell", err, brief(complaint.String()))
	}
	var answers []Answer
	for start := bytes.IndexByte(out, '{'); start >= 0; start = bytes.IndexByte(out, '{') {
		var answer Answer
		decoder := json.NewDecoder(bytes.NewReader(out[start:]))
		if out = out[start+1:]; decoder.Decode(&answer) == nil {
			answers, out = append(answers, answer), out[decoder.InputOffset()-1:]
		}
	}
	return answers, nil
}

func (c *Curator) needLLM() error {
	if c.Settings.LLMCommand == "" {
		return fmt.Errorf("llm_command is not set; add it to %s, as `memtend help meaning` shows", c.Env.SettingsFile())
	}
	return nil
}

func prompt(name string) string {
	text, _ := assets.FS.ReadFile("prompts/" + name + ".txt") // embedded at build time
	return string(text)
}

// Summarize asks llm_command what in a redacted conversation is worth keeping. It calls sending first, with the prompt's size.
func (c *Curator) Summarize(ctx context.Context, conversation string, sending func(chars int)) ([]capture.Candidate, error) {
	const longestConversation, longestEntry, mostEntries = 200 << 10, 2000, 20
	if err := c.needLLM(); err != nil {
		return nil, err
	}
	question := prompt("summarize") + strings.ToValidUTF8(conversation[max(0, len(conversation)-longestConversation):], "")
	sending(utf8.RuneCountInString(question))
	answers, err := ask[struct{ Kind, Content string }](ctx, c, question)
	var candidates []capture.Candidate
	for _, answer := range answers {
		text := strings.TrimSpace(secret.Redact(answer.Content))
		if text != "" && len(text) <= longestEntry && answer.Kind != "summary" && slices.Contains(store.Kinds, answer.Kind) && len(candidates) < mostEntries {
			candidates = append(candidates, capture.Candidate{Kind: capture.Kind(answer.Kind), Text: text, Time: c.Env.Now()})
		}
	}
	return candidates, err
}
