package core

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"memtend/core/capture"
	"memtend/core/change"
	"memtend/core/deep"
	"memtend/core/home"
)

// Apply makes a plan's changes, all or none.
func (c *Curator) Apply(ctx context.Context, plan *change.Plan) error {
	if plan.Purge == nil {
		return c.journal.Apply(ctx, plan)
	}
	purging, purge := *plan, *plan.Purge
	purging.Purge = &purge
	purge.Forget = func() error {
		capture.OpenSessions(c.Env).Forget(purge.Holds)
		return errors.Join(deep.Forget(ctx, c.Env, plan.Entries, purge.Holds), plan.Purge.Forget())
	}
	if err := c.journal.Apply(ctx, &purging); err != nil {
		return err
	}
	if err := home.ClearTextCaches(c.Env); err != nil { // another process may have filled them meanwhile
		return fmt.Errorf("the text is purged, but a cache may still hold it (%w); delete %s", err, c.Env.CacheDir)
	}
	return nil
}

// Shown returns the edits of a plan that are of interest to the person, leaving out memtend's own bookkeeping.
// Of a purge, every edit is.
func (c *Curator) Shown(plan *change.Plan) []change.Edit {
	if plan.Purge != nil {
		return plan.Edits
	}
	data := change.Resolve(c.Env.DataDir)
	return slices.DeleteFunc(slices.Clone(plan.Edits), func(e change.Edit) bool { return change.Within(data, e.Path) })
}

// Reverse undoes or redoes an action: the one with that number or, for 0, the person's latest in scope.
func (c *Curator) Reverse(ctx context.Context, verb change.Verb, action int, dryRun bool) (*change.Plan, error) {
	return c.journal.Reverse(ctx, change.Turn{Verb: verb, Action: action, InScope: c.inScope, DryRun: dryRun})
}

// History returns the steps in scope, newest first.
func (c *Curator) History() ([]change.Step, error) {
	steps, err := c.journal.Steps()
	slices.Reverse(steps)
	return slices.DeleteFunc(steps, func(step change.Step) bool { return !c.inScope(step) }), err
}

// Recorded returns what a step of the history did.
func (c *Curator) Recorded(number int) (*change.Plan, error) { return c.journal.Recorded(number) }

func (c *Curator) inScope(step change.Step) bool {
	return c.options.All || slices.ContainsFunc(step.Projects, c.project.Has)
}
