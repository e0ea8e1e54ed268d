package review

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"memtend/core/memory"
	"memtend/core/snapshot"
)

// All chooses every change.
func All(Change) bool { return true }

// Accept takes the chosen changes out of the review, and leaves the others for the next one. Either way, each note
// is copied as it is now, and one that was removed goes to the archive.
func (r *Reviewer) Accept(ctx context.Context, chosen func(Change) bool) (err error) {
	for _, t := range r.trackers() {
		err = errors.Join(err, t.accept(ctx, chosen))
	}
	return err
}

func (t tracker) accept(ctx context.Context, chosen func(Change) bool) error {
	c, err := t.compare()
	isIdle := len(c.changes) == 0 && c.now.Step == c.last.Step && t.part != t.Catalog.Current()
	if err != nil || c.now.Files == nil || isIdle {
		return err
	}
	for _, found := range c.changes {
		if !chosen(found) {
			c.carryOver(found)
		}
	}
	if err := t.archiveRemoved(ctx, c); err != nil {
		return err
	}
	return c.now.Save(t.snapshotPath())
}

// carryOver has the next snapshot remember a change that the person has yet to see.
func (c *comparison) carryOver(found Change) {
	unseen := &c.now.Unseen
	unseen.Since = c.since()
	switch {
	case !found.isFile && found.What == Removed:
		unseen.Archived = append(unseen.Archived, found.Entry.ID)
	case !found.isFile:
		unseen.Stored = append(unseen.Stored, found.Entry.ID)
	case found.What == Added:
		unseen.Added = append(unseen.Added, found.Path)
	case found.What == Removed:
		c.now.Files[found.Path], unseen.Kept = *found.former, append(unseen.Kept, found.Path)
	case found.What == Renamed:
		c.now.Files[found.From], unseen.Added = *found.former, append(unseen.Added, found.Path)
		if found.Before != found.After {
			unseen.Kept = append(unseen.Kept, found.From)
		}
	case unseen.Rewritten == nil:
		unseen.Rewritten = map[string]snapshot.File{found.Path: *found.former}
	default:
		unseen.Rewritten[found.Path] = *found.former
	}
}

// archiveRemoved keeps what something else removed, of which the snapshot has the only copy.
func (t tracker) archiveRemoved(ctx context.Context, c comparison) error {
	removed := slices.DeleteFunc(c.changes, func(found Change) bool {
		lost := found.What == Removed || found.What == Renamed && found.Before != found.After
		return !found.isFile || !lost || slices.Contains(c.last.Unseen.Kept, cmp.Or(found.From, found.Path))
	})
	a := t.Begin()
	a.Actor = memory.Hook
	for _, found := range removed {
		label := *cmp.Or(found.former.Label, t.describe(cmp.Or(found.From, found.Path), found.former.Content))
		label.Locator += "#removed" // a sticky note is to outlive its file, not to count as archived
		if err := t.Sources.Archive.Put(a.Draft, t.part.Project, label, found.former.Content); err != nil {
			return err
		}
	}
	plan, err := a.Plan(memory.Say("Kept copies of notes that something else removed: %s", strconv.Itoa(len(removed))))
	if err != nil {
		return err
	}
	plan.Projects = []string{t.part.Project.Key}
	return t.Journal.Apply(ctx, plan)
}
