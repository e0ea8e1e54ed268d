package deep

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"memtend/core/catalog"
	"memtend/core/llm"
	"memtend/core/memory"
)

// mostFiles bounds one project's check: comparing each file with every other takes time that grows with the square.
const mostFiles = 3000

// Question is what a deep check of one project would send. Nothing is sent until Send.
type Question struct {
	// Allowed says that the person has given this recipient a lasting yes for this project.
	Allowed bool
	// Changed counts the files that are new or different. With none, there is nothing to ask.
	Changed int
	Tokens  int // an estimate

	checker   *Checker
	part      *catalog.Part
	model     llm.Client
	set       *files
	requests  []request
	sent      int // files
	lastPurge string
}

type request struct {
	text     string
	examined []string // the fingerprints of the entries that it settles
}

// Ask prepares the requests for what has changed since the last deep check or, again, for everything.
func (c *Checker) Ask(ctx context.Context, p *catalog.Part, again bool) (*Question, error) {
	q := &Question{
		checker: c, part: p, model: c.LLM(p), set: c.filesOf(p), lastPurge: lastPurge(c.Sources.Env),
	}
	kept, err := c.read(p)
	if err != nil {
		return nil, err
	}
	if len(q.set.all) > mostFiles {
		return nil, fmt.Errorf("%s has %d notes and records, and the deep check takes %d at most; archive some first",
			p.Project.Name, len(q.set.all), mostFiles)
	}
	q.Allowed = kept.Allowed == q.allowance()
	if again {
		kept.Seen = nil
	}
	seen := kept.seenSet()
	q.Changed = q.set.countChanged(seen)
	if q.Changed == 0 {
		return q, nil
	}
	batches, err := divide(ctx, q.set, seen, p.Settings.DeepMaxTokens)
	if err != nil {
		return nil, err
	}
	sent := map[*file]bool{}
	for _, b := range batches {
		text := q.compose(ctx, b)
		q.requests, q.Tokens = append(q.requests, request{text, b.examined}), q.Tokens+memory.Tokens(text)
		for p := range b.pieces {
			sent[p.file] = true
		}
	}
	q.sent = len(sent)
	return q, ctx.Err()
}

// Ready says what to do when there is no model to send it to.
func (q *Question) Ready() error { return q.model.Ready() }

// allowance does not cover another program than the one that the person said yes to.
func (q *Question) allowance() string { return memory.Hash("allowed", q.model.Command) }

// Summary says what would go where.
func (q *Question) Summary() memory.Message {
	const hundred = 100 // the estimate is no finer
	tokens := (q.Tokens + hundred - 1) / hundred * hundred
	return memory.Say("%s: about %s tokens go to %s, redacted (files: %s, requests: %s)",
		q.part.Project.Name, count(tokens), q.model.Recipient(), count(q.sent), count(len(q.requests)))
}

// Requests returns their texts.
func (q *Question) Requests() (texts []string) {
	for _, r := range q.requests {
		texts = append(texts, r.text)
	}
	return texts
}

// Allow remembers the person's yes for this project.
func (q *Question) Allow(ctx context.Context) error {
	return q.checker.update(ctx, q.part, func(kept *results) error {
		kept.Allowed = q.allowance()
		return nil
	})
}

// Send asks, one request at a time, and keeps each answer as it comes. After a failure the next check sends the rest.
func (q *Question) Send(ctx context.Context, progress func(done, total int)) (outcome Outcome, err error) {
	for done, r := range q.requests {
		progress(done, len(q.requests))
		if err := q.unpurged(); err != nil {
			return outcome, err
		}
		answer, err := q.model.Ask(ctx, llm.Question{Prompt: r.text, Schema: llm.Prompt("deep.schema.json")})
		outcome.Cost += answer.Cost
		if err != nil {
			return outcome, err
		}
		said, err := parseReply(answer.Text)
		if err != nil {
			return outcome, fmt.Errorf("%w (it starts %s); try again", err, cited(answer.Text))
		}
		// An answer that was paid for is kept, even if the check has just been cancelled.
		if err := q.keep(context.WithoutCancel(ctx), r, said, &outcome); err != nil {
			return outcome, err
		}
		outcome.Requests++
	}
	return outcome, nil
}

func (q *Question) unpurged() error {
	if lastPurge(q.checker.Sources.Env) != q.lastPurge {
		return errors.New("something was purged during the deep check, so its answer is not kept; run it again")
	}
	return nil
}

func (q *Question) keep(ctx context.Context, r request, said reply, outcome *Outcome) error {
	return q.checker.update(ctx, q.part, func(kept *results) error {
		outcome.RefusedFindings = append(outcome.RefusedFindings,
			slices.Repeat([]string{"a finding is not in the form that was asked for"}, said.malformed)...)
		kept.addFindings(q.set, said.findings, q.checker.Catalog, outcome)
		kept.addCues(q.set, said.cues)
		kept.Checked, kept.Seen = q.checker.Catalog.Now, append(kept.Seen, r.examined...)
		kept.Cost = outcome.Cost
		kept.prune(q.set, q.checker.Catalog.Now)
		return q.unpurged()
	})
}
