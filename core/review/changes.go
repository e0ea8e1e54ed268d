// Package review tells what happened to memory since the person last looked at it.
package review

import (
	"errors"
	"slices"
	"time"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/snapshot"
	"memtend/core/textfile"
)

// Reviewer compares each project of a catalog with its last review.
type Reviewer struct {
	*edit.Editor
	Journal *change.Journal
}

// What happened to a file or a record.
const (
	Added     = "added"
	Rewritten = "rewritten"
	Removed   = "removed"
	Renamed   = "renamed"
)

// Change is something that happened to memory since the last review, and that the person did not do through memtend.
type Change struct {
	// ID is of the change as it stands: it differs once the file changes again.
	ID            string
	What          string
	Title         string
	Project       string // its name
	Path          string
	From          string        // the path before a rename
	Entry         *memory.Entry // nil when there is none now
	Before, After string

	former *snapshot.File
	isFile bool     // and not a record, or an entry that a model archived
	lost   []string // the lines that a rewritten index no longer has
}

// Restorable reports whether Revert can take the change back.
func (c Change) Restorable() bool {
	if c.isIndex() {
		return len(c.lost) > 0
	}
	if c.What == Renamed {
		return c.Entry != nil
	}
	return c.former != nil || c.What == Removed
}

// Changes are what the person has yet to see, and since when. What was lost comes first.
type Changes struct {
	Since time.Time
	List  []Change
}

// Start takes the current project's first snapshot, from which on outside changes are on record.
func (r *Reviewer) Start() error {
	t := tracker{Reviewer: r, part: r.Catalog.Current()}
	if textfile.Exists(t.snapshotPath()) {
		return nil
	}
	t.steps, _ = r.Journal.Steps()
	return t.takeSnapshot().Save(t.snapshotPath())
}

// Changes compares the projects with their last reviews. For one that had none, it only starts the record.
func (r *Reviewer) Changes() (changes Changes, err error) {
	for _, t := range r.trackers() {
		found, failure := t.compare()
		if since := found.since(); len(found.changes) > 0 && (changes.Since.IsZero() || since.Before(changes.Since)) {
			changes.Since = since
		}
		changes.List, err = append(changes.List, found.changes...), errors.Join(err, failure)
	}
	order := []string{Removed, Rewritten, Renamed, Added}
	slices.SortStableFunc(changes.List, func(a, b Change) int {
		return slices.Index(order, a.What) - slices.Index(order, b.What)
	})
	return changes, err
}

func (r *Reviewer) trackers() (all []tracker) {
	steps, _ := r.Journal.Steps() // with none, memtend's own changes only show as news
	for _, part := range r.Catalog.Parts {
		if part != r.Catalog.Global() {
			all = append(all, tracker{r, part, steps})
		}
	}
	return all
}
