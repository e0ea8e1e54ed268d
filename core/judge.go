package core

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"memtend/assets"
	"memtend/core/capture"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/shell"
	"memtend/core/source"
	"memtend/core/source/store"
)

// NoHooks is set for llm_command, so that a Claude Code which it starts does not set off our hooks.
const NoHooks = "MEMTEND_NO_HOOKS"

const (
	pairsPerCall = 20
	callPatience = 5 * time.Minute
	mostVerdicts = 5000
)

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

// JudgeQuestion is what a second opinion would send. Nothing is sent until Send.
type JudgeQuestion struct {
	Pairs, Chars int
	Command      string

	curator *Curator
	batches []batch
}

type batch struct {
	prompt string
	ids    []string
}

// AskJudge prepares a question about the pairs that have no verdict yet.
func (c *Catalog) AskJudge(findings []memory.Finding) (*JudgeQuestion, error) {
	question := &JudgeQuestion{Command: c.Settings.LLMCommand, curator: c.curator}
	open := slices.DeleteFunc(slices.Clone(findings), func(f memory.Finding) bool { return !f.IsPair() || f.Verdict != nil })
	for pairs := range slices.Chunk(open, pairsPerCall) {
		next := batch{prompt: prompt("judge")}
		for i, f := range pairs {
			line, _ := store.Encode(struct {
				Pair int    `json:"pair"`
				A    string `json:"a"`
				B    string `json:"b"`
			}{i + 1, c.inContext(f.Evidence[0]), c.inContext(f.Evidence[len(f.Evidence)-1])})
			next.prompt, next.ids = next.prompt+line, append(next.ids, f.ID)
		}
		question.batches = append(question.batches, next)
		question.Pairs, question.Chars = question.Pairs+len(pairs), question.Chars+utf8.RuneCountInString(next.prompt)
	}
	return question, c.curator.needLLM()
}

// inContext is a quote, redacted, after the title of its entry.
func (c *Catalog) inContext(evidence memory.Evidence) string {
	entry := c.ByID(evidence.Entry)
	if entry == nil || strings.Contains(evidence.Quote, strings.TrimSuffix(entry.Title, "…")) {
		return secret.Redact(evidence.Quote)
	}
	return "(" + secret.Redact(entry.Title) + ") " + secret.Redact(evidence.Quote)
}

// Send asks, batch by batch, and keeps the valid answers. It changes no entry.
func (q *JudgeQuestion) Send(ctx context.Context, progress func(done, total int)) error {
	type answer struct {
		Pair            int
		Verdict, Reason string
	}
	answered := 0
	for n, next := range q.batches {
		progress(n, len(q.batches))
		answers, err := ask[answer](ctx, q.curator, next.prompt)
		if err != nil {
			return err
		}
		verdicts := q.curator.readVerdicts()
		if len(verdicts) > mostVerdicts {
			clear(verdicts)
		}
		for _, a := range answers {
			verdict := strings.ToLower(a.Verdict)
			if a.Pair >= 1 && a.Pair <= len(next.ids) && next.ids[a.Pair-1] != "" && slices.Contains([]string{"duplicate", "conflict", "distinct"}, verdict) {
				reason := []rune(strings.Join(strings.Fields(secret.Redact(a.Reason)), " "))
				verdicts[next.ids[a.Pair-1]] = memory.Verdict{Answer: verdict, Reason: string(reason[:min(len(reason), 300)])}
				next.ids[a.Pair-1], answered = "", answered+1
			}
		}
		data, _ := json.Marshal(verdicts)
		source.WriteCache(q.curator.verdictsPath(), source.Seal(data))
	}
	if answered < q.Pairs {
		return fmt.Errorf("llm_command gave a valid answer for %d of %d pairs; ask again for the rest", answered, q.Pairs)
	}
	return nil
}

func (c *Curator) verdictsPath() string {
	return filepath.Join(c.Env.CacheDir, "verdicts", memory.Hash(c.Settings.LLMCommand))
}

// readVerdicts returns them by finding id, which changes with either sentence.
func (c *Curator) readVerdicts() map[string]memory.Verdict {
	verdicts := map[string]memory.Verdict{}
	data, _ := os.ReadFile(c.verdictsPath())
	_ = json.Unmarshal(source.Unseal(data), &verdicts) // what is damaged is asked again
	return verdicts
}

func (c *Catalog) addVerdicts(findings []memory.Finding) {
	verdicts := c.curator.readVerdicts()
	for i := range findings {
		if verdict, ok := verdicts[findings[i].ID]; ok {
			findings[i].Verdict = &verdict
		}
	}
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
