// Package review tells what happened to memory since the person last looked at it.
package review

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/snapshot"
	"memtend/core/source/claudecode"
	"memtend/core/textfile"
)

// Reviewer compares a catalog's current project with its last review.
type Reviewer struct {
	*edit.Editor
	Journal *change.Journal
}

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

	former *snapshot.File
}

// Restorable reports whether Revert can take the change back.
func (c Change) Restorable() bool { return c.former != nil || c.What == Removed }

// Changes are what happened since a review. Since is zero before the first.
type Changes struct {
	Since time.Time
	List  []Change
}

// Start takes the first snapshot, from which on outside changes are on record.
func (r *Reviewer) Start() error {
	if textfile.Exists(r.snapshotPath()) {
		return nil
	}
	return r.takeSnapshot().Save(r.snapshotPath())
}

// Changes compares the current project with its last review. The first call only starts the record.
func (r *Reviewer) Changes() (Changes, error) { return r.changesUpTo(r.takeSnapshot()) }

func (r *Reviewer) changesUpTo(now snapshot.Snapshot) (Changes, error) {
	path := r.snapshotPath()
	last, err := snapshot.Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Changes{}, now.Save(path)
	case errors.Is(err, snapshot.ErrDamaged):
		return Changes{}, startAgain(path, now)
	case err != nil:
		return Changes{}, err
	}
	changes := Changes{Since: last.Time, List: r.replayJournal(last)}
	for path, file := range last.Files {
		if _, read := now.Files[path]; !read && textfile.Exists(path) {
			now.Files[path] = file // it is unreadable for now, which a warning says
		}
	}
	notes := map[string]*memory.Entry{}
	for _, entry := range r.Catalog.Current().Entries {
		if entry.Shape == memory.Note {
			notes[entry.Path] = entry
		} else if storedUnseen(entry) && entry.Updated.After(last.Time) {
			added := Change{What: Added, Title: entry.Title, Path: entry.Path, Entry: entry, After: entry.Text}
			changes.List = append(changes.List, added)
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
	slices.SortStableFunc(changes.List, func(a, b Change) int {
		return slices.Index(order, a.What) - slices.Index(order, b.What)
	})
	return changes, nil
}

// startAgain replaces a damaged snapshot, and says so. The damaged one may hold the only copy of a note, so it is kept.
func startAgain(path string, now snapshot.Snapshot) error {
	kept := path + ".damaged"
	if err := os.Rename(path, kept); err != nil {
		return fmt.Errorf("the last review is damaged and cannot be moved aside (%w); move it by hand", err)
	}
	if err := now.Save(path); err != nil {
		return err
	}
	return fmt.Errorf("the last review was damaged, so changes are tracked from now on; it is kept as %s", kept)
}

// storedUnseen reports whether a hook or a model stored an entry that the person has yet to keep.
func storedUnseen(entry *memory.Entry) bool {
	return entry.Traits().Own && entry.Actor != memory.Person && entry.Status == memory.Active &&
		entry.Kind != memory.KindSummary && entry.KeptOn.IsZero()
}

func compareFile(path string, last, now snapshot.Snapshot, note *memory.Entry) (found Change, changed bool) {
	before, had := last.Files[path]
	after, has := now.Files[path]
	found = Change{
		What: Rewritten, Title: filepath.Base(path), Path: path, Entry: note,
		Before: before.Content.Text(), After: after.Content.Text(), former: &before,
	}
	if label := cmp.Or(after.Label, before.Label); label != nil {
		found.Title = label.Title
	}
	switch {
	case !had:
		found.What, found.former = Added, nil
	case !has:
		found.What = Removed
	}
	// Index lines come and go with their notes, so an index has changed only when its own facts have.
	if strings.EqualFold(filepath.Base(path), claudecode.IndexName) {
		return found, claudecode.InlineFacts(found.Before) != claudecode.InlineFacts(found.After)
	}
	return found, found.Before != found.After
}
