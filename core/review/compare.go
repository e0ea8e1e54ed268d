package review

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/home"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/snapshot"
	"memtend/core/source/claudecode"
	"memtend/core/textfile"
)

// tracker follows one project.
type tracker struct {
	*Reviewer
	part  *catalog.Part
	steps []change.Step
}

// comparison is a project's last snapshot, brought up to date with memtend's own changes, against its files now.
type comparison struct {
	last, now snapshot.Snapshot
	changes   []Change
}

func (c comparison) since() time.Time {
	if c.last.Unseen.Since.IsZero() {
		return c.last.Time
	}
	return c.last.Unseen.Since
}

func (t tracker) compare() (comparison, error) {
	path, now := t.snapshotPath(), t.takeSnapshot()
	last, err := snapshot.Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return comparison{}, now.Save(path)
	case errors.Is(err, snapshot.ErrDamaged):
		return comparison{}, startAgain(path, now)
	case err != nil:
		return comparison{}, err
	}
	t.replayJournal(&last)
	for path, file := range last.Files {
		if _, read := now.Files[path]; !read && textfile.Exists(path) {
			now.Files[path] = file // it is unreadable for now, which a warning says
		}
	}
	c := comparison{last: last, now: now}
	c.changes = append(t.entryChanges(last), withIndexLines(withRenames(t.fileChanges(c)))...)
	for i, found := range c.changes {
		subject := found.Path
		if !found.isFile {
			subject = found.Entry.ID
		}
		c.changes[i].ID, c.changes[i].Project = memory.Hash(found.What, subject, found.After), t.part.Project.Name
	}
	return c, nil
}

// startAgain replaces a damaged snapshot, and says so. The damaged one may hold the only copy of a note, so it is kept.
func startAgain(path string, now snapshot.Snapshot) error {
	kept := path + ".damaged"
	if err := home.Rename(path, kept); err != nil {
		return fmt.Errorf("the last review is damaged and cannot be moved aside (%w); move it by hand", err)
	}
	if err := now.Save(path); err != nil {
		return err
	}
	return fmt.Errorf("the last review was damaged, so changes are tracked from now on; it is kept as %s", kept)
}

// entryChanges are what a model archived, and the records that a hook or a model stored.
func (t tracker) entryChanges(last snapshot.Snapshot) (changes []Change) {
	for _, id := range last.Unseen.Archived {
		if entry := t.Catalog.ByID(id); entry != nil && entry.Status == memory.Archived {
			gone := Change{What: Removed, Title: entry.Title, Path: entry.Path, Entry: entry, Before: entry.Text}
			changes = append(changes, gone)
		}
	}
	for _, entry := range t.part.Entries {
		if storedUnseen(entry) && (entry.Updated.After(last.Time) || slices.Contains(last.Unseen.Stored, entry.ID)) {
			added := Change{What: Added, Title: entry.Title, Path: entry.Path, Entry: entry, After: entry.Text}
			changes = append(changes, added)
		}
	}
	return changes
}

// storedUnseen reports whether a hook or a model stored an entry that the person has yet to keep.
func storedUnseen(entry *memory.Entry) bool {
	return entry.Traits().Own && entry.Actor != memory.Person && entry.Status == memory.Active &&
		entry.Kind != memory.KindSummary && entry.KeptOn.IsZero()
}

func (t tracker) fileChanges(c comparison) (changes []Change) {
	notes := map[string]*memory.Entry{}
	for _, entry := range t.part.Entries {
		if entry.Shape == memory.Note {
			notes[entry.Path] = entry
		}
	}
	paths := slices.AppendSeq(slices.Collect(maps.Keys(c.last.Files)), maps.Keys(c.now.Files))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if found, changed := c.compareFile(path); changed {
			found.Entry = notes[path]
			changes = append(changes, found)
		}
	}
	return changes
}

func (c comparison) compareFile(path string) (found Change, changed bool) {
	before, had := c.last.Files[path]
	after, has := c.now.Files[path]
	if seen, differs := c.last.Unseen.Rewritten[path]; differs && has {
		before = seen
	}
	found = Change{What: Rewritten, Title: filepath.Base(path), Path: path, former: &before, isFile: true}
	if label := cmp.Or(after.Label, before.Label); label != nil {
		found.Title = label.Title
	}
	switch {
	case !has:
		found.What = Removed
	case !had || slices.Contains(c.last.Unseen.Added, path):
		found.What, found.former, before = Added, nil, snapshot.File{}
	case string(before.Content.Data) == string(after.Content.Data):
		return found, false
	}
	found.Before, found.After = before.Content.Text(), after.Content.Text()
	return found, found.Before != found.After
}

// withRenames makes one change of a note that went and one that came with the same name, or else the same body.
func withRenames(changes []Change) []Change {
	name := func(text string) string { return markdown.ParseFront(text).Get("name").Value }
	body := func(text string) string {
		return strings.TrimSpace(strings.Join(strings.Split(text, "\n")[markdown.ParseFront(text).Lines:], "\n"))
	}
	for _, identity := range []func(string) string{body, name} {
		removed, renamed := map[string]Change{}, map[string]bool{}
		for _, found := range changes {
			if found.What == Removed && !claudecode.IsIndex(found.Path) {
				removed[identity(found.Before)] = found
			}
		}
		delete(removed, "")
		for i, found := range changes {
			if found.What != Added || len(removed) == 0 {
				continue
			}
			if gone, ok := removed[identity(found.After)]; ok && !renamed[gone.Path] {
				found.What, found.From, found.Before, found.former = Renamed, gone.Path, gone.Before, gone.former
				changes[i], renamed[gone.Path] = found, true
			}
		}
		changes = slices.DeleteFunc(changes, func(found Change) bool { return renamed[found.Path] })
	}
	return changes
}

func (c Change) isIndex() bool { return c.isFile && c.What == Rewritten && claudecode.IsIndex(c.Path) }

// withIndexLines leaves an index among the changes only if more happened to it than that lines changed places,
// or came and went with their notes.
func withIndexLines(changes []Change) (kept []Change) {
	cameOrWent := map[string]bool{}
	for _, found := range changes {
		if found.What != Rewritten && !claudecode.IsIndex(found.Path) {
			cameOrWent[found.Path], cameOrWent[cmp.Or(found.From, found.Path)] = true, true
		}
	}
	for _, found := range changes {
		own := func(text string) []string {
			text = claudecode.Unlisted(found.Path, text, func(note string) bool { return cameOrWent[note] })
			return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
				return strings.TrimSpace(line) == "" || len(cameOrWent) > 0 && markdown.IsHeading(line)
			})
		}
		if found.isFile && claudecode.IsIndex(found.Path) {
			before, after := own(found.Before), own(found.After)
			found.lost = without(before, after)
			if len(found.lost)+len(without(after, before)) == 0 {
				continue
			}
		}
		kept = append(kept, found)
	}
	return kept
}
