package review

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
)

// Revert puts back what a change removed or rewrote.
func (r *Reviewer) Revert(found Change) (*change.Plan, error) {
	if found.former == nil {
		return r.Restore([]*memory.Entry{found.Entry})
	}
	a := r.Begin()
	if err := edit.Expect(a.Draft, found.Path, found.After); err != nil {
		return nil, err
	}
	if err := putBack(a.Draft, found); err != nil {
		return nil, err
	}
	return a.Plan(memory.Say("Restored “%s”", edit.Brief(found.Title)))
}

func putBack(draft *change.Draft, found Change) error {
	label := found.former.Label
	if label == nil && found.What == Rewritten { // an index has since gained lines worth keeping
		now := strings.Split(found.After, "\n")
		lost := slices.DeleteFunc(strings.Split(claudecode.InlineFacts(found.Before), "\n"), func(line string) bool {
			return line == "" || slices.Contains(now, line)
		})
		if len(lost) == 0 {
			return nil
		}
		return source.AppendLines(draft, found.Path, strings.Join(lost, "\n"))
	}
	if label != nil && found.What == Removed {
		for _, cut := range label.Cuts {
			if err := source.PutBack(draft, cut); err != nil {
				return err
			}
		}
	}
	return draft.Put(found.Path, found.former.Content)
}

// End takes a new snapshot. Notes that something else removed go to the archive first, so that they are never lost.
func (r *Reviewer) End(ctx context.Context) error {
	now := r.takeSnapshot()
	changes, err := r.changesUpTo(now)
	if err != nil {
		return err
	}
	a, kept := r.Begin(), 0
	a.Actor = memory.Hook
	for _, found := range changes.List {
		renamed := slices.ContainsFunc(changes.List, func(other Change) bool {
			return other.What == Added && other.After == found.Before
		})
		if found.What != Removed || found.former == nil || renamed {
			continue
		}
		label := *cmp.Or(found.former.Label, r.describe(found.Path, found.former.Content))
		label.Locator += "#removed" // a sticky note is to outlive its file, not to count as archived
		if err := r.Sources.Archive.Put(a.Draft, r.Catalog.Project, label, found.former.Content); err != nil {
			return err
		}
		kept++
	}
	plan, err := a.Plan(memory.Say("Kept copies of notes that something else removed: %s", strconv.Itoa(kept)))
	if err != nil {
		return err
	}
	if err := r.Journal.Apply(ctx, plan); err != nil {
		return err
	}
	return now.Save(r.snapshotPath())
}
