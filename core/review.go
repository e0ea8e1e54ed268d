package core

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"memtend/core/carry"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
)

// What happened to a file or a record.
const (
	Added     = "added"
	Rewritten = "rewritten"
	Removed   = "removed"
)

// Change is something that happened to memory since the last review, and that the person did not do through memtend.
type Change struct {
	What          string
	Title         string
	Path          string
	Entry         *memory.Entry // nil when there is none now
	Before, After string

	former *snapshotFile
}

// Restorable reports whether Revert can take the change back.
func (c Change) Restorable() bool { return c.former != nil || c.What == Removed }

// Changes are what happened since a review. Since is zero before the first.
type Changes struct {
	Since time.Time
	List  []Change
}

// StartReviews takes the first snapshot, from which on outside changes are on record.
func (c *Catalog) StartReviews() {
	if path := c.curator.snapshotPath(c.Project); !exists(path) {
		c.takeSnapshot().save(path)
	}
}

// Changes compares the current project with its last review. The first call only starts the record.
func (c *Catalog) Changes() Changes {
	path := c.curator.snapshotPath(c.Project)
	last, ok := readSnapshot(path)
	now := c.takeSnapshot()
	if !ok {
		now.save(path)
		return Changes{}
	}
	changes := Changes{Since: last.Time, List: c.replayJournal(last)}
	notes := map[string]*memory.Entry{}
	for _, entry := range c.current().Entries {
		if entry.Shape == memory.Note {
			notes[entry.Path] = entry
		} else if entry.Source == memory.Store && entry.Actor != memory.Person && entry.Status == memory.Active && entry.Kind != "summary" && entry.KeptOn.IsZero() && entry.Updated.After(last.Time) {
			changes.List = append(changes.List, Change{What: Added, Title: entry.Title, Path: entry.Path, Entry: entry, After: entry.Text})
		}
	}
	paths := slices.AppendSeq(slices.Collect(maps.Keys(last.Files)), maps.Keys(now.Files))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if found, changed := compareFile(path, last, now, notes[path]); changed {
			changes.List = append(changes.List, found)
		}
	}
	// What was lost comes first.
	order := []string{Removed, Rewritten, Added}
	slices.SortStableFunc(changes.List, func(a, b Change) int { return slices.Index(order, a.What) - slices.Index(order, b.What) })
	return changes
}

func compareFile(path string, last, now snapshot, note *memory.Entry) (found Change, changed bool) {
	before, had := last.Files[path]
	after, has := now.Files[path]
	found = Change{What: Rewritten, Title: filepath.Base(path), Path: path, Entry: note, Before: before.Content.Text(), After: after.Content.Text(), former: &before}
	if label := cmp.Or(after.Label, before.Label); label != nil {
		found.Title = label.Title
	}
	switch {
	case !had:
		found.What, found.former = Added, nil
	case !has && exists(path): // unreadable for now, which a warning says
		return found, false
	case !has:
		found.What = Removed
	}
	// Index lines come and go with their notes, so an index has changed only when its own facts have.
	if strings.EqualFold(filepath.Base(path), claudecode.IndexName) {
		return found, carry.InlineFacts(found.Before) != carry.InlineFacts(found.After)
	}
	return found, found.Before != found.After
}

// replayJournal brings a snapshot up to date with memtend's own changes, and returns what a model archived.
func (c *Catalog) replayJournal(last snapshot) (byModel []Change) {
	steps, _ := c.curator.journal.Steps()
	for _, step := range steps {
		if step.Number <= last.Step {
			continue
		}
		for _, id := range step.Entries {
			if entry := c.ByID(id); step.Actor == memory.Model && entry != nil && entry.Status == memory.Archived {
				byModel = append(byModel, Change{What: Removed, Title: entry.Title, Path: entry.Path, Entry: entry, Before: entry.Text})
			}
		}
		plan, err := c.curator.Recorded(step.Number)
		if err != nil {
			continue
		}
		for _, edit := range plan.Edits {
			c.replayEdit(last, edit)
		}
	}
	return byModel
}

func (c *Catalog) replayEdit(last snapshot, edit change.Edit) {
	folders, _ := c.claude.Folders(c.Project)
	for _, folder := range folders {
		rest, err := filepath.Rel(change.Resolve(folder.Dir), edit.Path)
		if err != nil || !filepath.IsLocal(rest) {
			continue
		}
		path := filepath.Join(folder.Dir, rest)
		file, known := last.Files[path]
		if edit.After == nil {
			delete(last.Files, path)
			return
		}
		// Where something else changed the file too, that much is still news.
		text, ok := change.Rebase(edit.Before.Text(), edit.After.Text(), file.Content.Text())
		if known && ok && edit.Before != nil && file.Content.Text() != edit.Before.Text() {
			file.Content.Data = []byte(text)
		} else {
			file.Content = *edit.After
		}
		last.Files[path] = file
	}
}

// Revert puts back what a change removed or rewrote.
func (c *Catalog) Revert(found Change) (*change.Plan, error) {
	if found.former == nil {
		return c.Restore([]*memory.Entry{found.Entry})
	}
	a := c.begin()
	if current, err := a.draft.Read(found.Path); a.try(err) && current != found.After {
		a.try(&change.ChangedError{Path: found.Path})
	}
	if found.former.Label == nil && found.What == Rewritten { // an index has since gained lines worth keeping
		now := strings.Split(found.After, "\n")
		lost := slices.DeleteFunc(strings.Split(carry.InlineFacts(found.Before), "\n"), func(line string) bool { return line == "" || slices.Contains(now, line) })
		if len(lost) > 0 {
			a.try(source.AppendLines(a.draft, found.Path, strings.Join(lost, "\n")))
		}
	} else {
		a.try(a.draft.Put(found.Path, found.former.Content))
	}
	if label := found.former.Label; label != nil && found.What == Removed {
		for _, cut := range label.Cuts {
			a.try(source.PutBack(a.draft, cut))
		}
	}
	return a.plan(memory.Say("Restored “%s”", brief(found.Title)))
}

// EndReview takes a new snapshot. Notes that something else removed go to the archive first, so that they are never lost.
func (c *Curator) EndReview(ctx context.Context) error {
	const countPatience = 300 * time.Millisecond
	counting, cancel := context.WithTimeout(ctx, countPatience)
	defer cancel()
	_ = c.CountReads(counting) // the next call goes on from where this one stopped
	catalog, err := c.In(c.project).Load(ctx)
	if err != nil {
		return err
	}
	return catalog.endReview(ctx)
}

func (c *Catalog) endReview(ctx context.Context) error {
	a := c.begin()
	changes, kept := c.Changes().List, 0
	for _, found := range changes {
		renamed := slices.ContainsFunc(changes, func(other Change) bool { return other.What == Added && other.After == found.Before })
		if found.What == Removed && found.former != nil && found.former.Label != nil && !renamed {
			label := *found.former.Label
			label.Locator += "#removed" // a sticky note is to outlive its file, not to count as archived
			a.try(a.shelf.Put(a.draft, c.Project, label, found.former.Content))
			kept++
		}
	}
	plan, err := a.plan(memory.Say("Kept copies of notes that something else removed: %s", strconv.Itoa(kept)))
	if err == nil {
		plan.Actor = memory.Hook
		err = c.curator.Apply(ctx, plan)
	}
	if err == nil {
		c.takeSnapshot().save(c.curator.snapshotPath(c.Project))
	}
	return err
}
