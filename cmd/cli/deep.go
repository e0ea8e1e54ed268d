package cli

import (
	"context"
	"errors"
	"strings"

	"memtend/core/deep"
	"memtend/tui/lang"
)

var errNotSent = errors.New("nothing was sent; answer y, or add --yes")

// deepCheck goes project by project. A model that fails would fail for the next one too, so that ends it.
func deepCheck(c *call, again bool) error {
	loaded, err := c.curator.Load(c.ctx) // the check that follows tells of the warnings
	if err != nil {
		return err
	}
	var skipped error
	asked := false
	for _, part := range loaded.Parts[1:] {
		question, err := loaded.Deep.Ask(c.ctx, part, again)
		if err == nil && question.Changed > 0 {
			asked, err = true, sendDeep(c, question)
			if err != nil && !errors.Is(err, errNotSent) {
				return err
			}
		}
		if !errors.Is(skipped, err) {
			skipped = errors.Join(skipped, err)
		}
	}
	if !asked && skipped == nil {
		c.warn("no note is new or changed since the last deep check, so nothing was sent; --again sends them all")
	}
	return skipped
}

func sendDeep(c *call, question *deep.Question) error {
	if err := question.Ready(); err != nil && !c.dryRun {
		return err
	}
	c.warn("%s", question.Summary())
	if c.dryRun {
		if !c.json {
			c.printf("%s", strings.Join(question.Requests(), "\n"))
		}
		return nil
	}
	if !c.yes && !question.Allowed {
		if err := askToSend(c, question); err != nil {
			return err
		}
	}
	outcome, err := question.Send(c.ctx, func(done, total int) {
		if isTerminal(c.Err) {
			c.warn("waiting for answer %d of %d; this can take minutes, and Ctrl-C cancels", done+1, total)
		}
	})
	for _, line := range outcome.Summary() {
		c.warn("%s", line)
	}
	if errors.Is(err, context.Canceled) {
		return errors.New("the deep check was cancelled; what was found before is kept")
	}
	return err
}

func askToSend(c *call, question *deep.Question) error {
	switch c.ask(c.word("Send? [y]es, [a]lways for this project, [N]o ")) {
	case "y", "yes":
		return nil
	case "a", "always":
		return question.Allow(c.ctx)
	}
	return errNotSent
}

// forgetDeep deletes what the deep checks of the projects in scope have left.
func forgetDeep(c *call) error {
	loaded, err := c.curator.Load(c.ctx)
	if err != nil {
		return err
	}
	const lost lang.Term = "the deep check's findings and cues, and the yes that was remembered"
	if c.dryRun {
		c.warn("dry run, so nothing was changed; this would delete %s", lost)
		return nil
	}
	if !c.yes {
		if err := c.confirm(c.sprintf("Delete %s? That cannot be undone.", lost)); err != nil {
			return err
		}
	}
	for _, part := range loaded.Parts[1:] {
		err = errors.Join(err, loaded.Deep.Discard(c.ctx, part))
	}
	return err
}
