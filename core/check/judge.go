package check

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"memtend/core/home"
	"memtend/core/llm"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/source/store"
)

const (
	pairsPerCall  = 20
	mostVerdicts  = 5000
	longestReason = 300 // characters
)

// JudgeQuestion is what a second opinion would send. Nothing is sent until Send.
type JudgeQuestion struct {
	Pairs, Chars int
	Command      string // what it goes to

	llm      llm.Client
	verdicts verdictFile
	batches  []batch
}

type batch struct {
	prompt string
	ids    []string
}

// AskJudge prepares a question about the pairs that have no verdict yet.
func (c *Checker) AskJudge(findings []memory.Finding) (*JudgeQuestion, error) {
	question := &JudgeQuestion{Command: c.LLM.Recipient(), llm: c.LLM, verdicts: c.verdicts()}
	open := slices.DeleteFunc(slices.Clone(findings), func(f memory.Finding) bool {
		return !f.IsPair() || f.Verdict != nil
	})
	for pairs := range slices.Chunk(open, pairsPerCall) {
		next := batch{prompt: llm.Prompt("judge.txt")}
		for i, f := range pairs {
			line, _ := store.Encode(struct {
				Pair int    `json:"pair"`
				A    string `json:"a"`
				B    string `json:"b"`
			}{i + 1, c.inContext(f.Evidence[0]), c.inContext(f.Evidence[len(f.Evidence)-1])})
			next.prompt, next.ids = next.prompt+line, append(next.ids, f.ID)
		}
		question.batches = append(question.batches, next)
		question.Pairs += len(pairs)
		question.Chars += utf8.RuneCountInString(next.prompt)
	}
	return question, c.LLM.Ready()
}

// inContext is a quote, redacted, after the title of its entry.
func (c *Checker) inContext(evidence memory.Evidence) string {
	entry := c.Catalog.ByID(evidence.Entry)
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
		said, err := q.llm.Ask(ctx, llm.Question{Prompt: next.prompt})
		if err != nil {
			return err
		}
		verdicts := q.verdicts.read()
		if len(verdicts) > mostVerdicts {
			clear(verdicts)
		}
		for _, a := range llm.Objects[answer](said.Text) {
			verdict := strings.ToLower(a.Verdict)
			open := a.Pair >= 1 && a.Pair <= len(next.ids) && next.ids[a.Pair-1] != ""
			if open && slices.Contains([]string{"duplicate", "conflict", "distinct"}, verdict) {
				reason := llm.Tidy(a.Reason, longestReason)
				verdicts[next.ids[a.Pair-1]] = memory.Verdict{Answer: verdict, Reason: reason}
				next.ids[a.Pair-1], answered = "", answered+1
			}
		}
		home.CacheJSON(q.verdicts.Sealed, verdicts)
	}
	if answered < q.Pairs {
		return fmt.Errorf("the model gave a valid answer for %d of %d pairs; ask again for the rest", answered, q.Pairs)
	}
	return nil
}

// verdictFile keeps one model's answers.
type verdictFile struct{ home.Sealed }

func (c *Checker) verdicts() verdictFile {
	return verdictFile{home.Sealed{Path: home.Verdicts.Path(c.Sources.Env, memory.Hash(c.LLM.Command))}}
}

// read returns them by finding id, which changes with either sentence.
func (f verdictFile) read() map[string]memory.Verdict {
	verdicts := map[string]memory.Verdict{}
	home.ReadJSON(f.Sealed, &verdicts) // what is damaged is asked again
	return verdicts
}

func (f verdictFile) addTo(findings []memory.Finding) {
	verdicts := f.read()
	for i := range findings {
		if verdict, ok := verdicts[findings[i].ID]; ok {
			findings[i].Verdict = &verdict
		}
	}
}
