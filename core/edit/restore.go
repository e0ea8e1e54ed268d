package edit

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"memtend/core/archive"
	"memtend/core/change"
	"memtend/core/marks"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// Restore brings retired entries back to where they were.
func (e *Editor) Restore(entries []*memory.Entry) (*change.Plan, error) {
	a := e.Begin()
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry *memory.Entry) bool { return !entry.Retired() })
	var marked []*memory.Entry
	for _, entry := range entries {
		if err := a.bringBack(entry); err != nil {
			return nil, err
		}
		if !e.Sources.Archive.Holds(entry) || e.Catalog.PartOf(entry).Marks.Has(marks.KeyOf(entry)) {
			marked = append(marked, entry)
		}
	}
	for _, entry := range e.Catalog.Entries {
		if entry.Key != "" { // a restored value has to outrank its successors
			a.marks.after(entry.Updated)
		}
	}
	a.Mark(store.Mark{Op: store.Restore}, marked...)
	// What is wanted back is not to expire again at once.
	a.Mark(store.Mark{Op: store.Keep}, slices.DeleteFunc(marked, func(entry *memory.Entry) bool {
		ttlDays := e.Catalog.PartOf(entry).Settings.TTLDays
		return entry.Shape != memory.Record || !memory.Outlived(entry.Confirmed(), e.Catalog.Now, ttlDays)
	})...)
	return a.Plan(titled(entries, memory.Say("Restored “%s”"), memory.Say("Restored %s entries")))
}

func (a *Action) bringBack(entry *memory.Entry) error {
	a.Concern(entry)
	if a.sources.Archive.Holds(entry) {
		return a.takeFromArchive(entry)
	}
	if retirer, inPlace := a.sourceOf(entry).(source.Retirer); inPlace && !entry.Copy {
		return retirer.SetRetired(a.Draft, entry, false)
	}
	return nil
}

// noteOrLink makes a link again of a note that was one, while what it led to is there.
func noteOrLink(label archive.Label, text change.Content) change.Content {
	target := label.Link
	if !filepath.IsAbs(target) {
		target = filepath.Join(change.Resolve(filepath.Dir(label.Path)), target)
	}
	if label.Link == "" || label.Imported || !textfile.Exists(target) {
		return text
	}
	return change.Content{Link: label.Link}
}

func (a *Action) takeFromArchive(entry *memory.Entry) error {
	label, err := archive.ReadLabel(entry.Path)
	if err != nil {
		return err
	}
	text, err := archive.Take(a.Draft, entry.Path)
	if err != nil {
		return err
	}
	a.Confirm = a.Confirm || label.Shared || label.Imported
	label = a.sources.Relocate(a.catalog.PartOf(entry).Project, label)
	if label.Shape == memory.Note {
		other, err := a.Draft.Content(label.Path)
		if other != nil {
			return fmt.Errorf("%s exists again; archive or rename that one first", label.Path)
		}
		if err := cmp.Or(err, a.Draft.Put(label.Path, noteOrLink(label, *text))); err != nil {
			return err
		}
	}
	for _, cut := range slices.Backward(label.Cuts) {
		partOfNote := entry.Traits().Indexed && !claudecode.IsIndex(cut.Path)
		if label.Shape != memory.Note && (partOfNote || cut.Left != "") && !textfile.Exists(cut.Path) {
			return fmt.Errorf("%s, which this text came from, is gone; restore that first", cut.Path)
		}
		if label.Shape == memory.Note && partOfNote && !textfile.Exists(cut.Path) && !a.Draft.Changes(cut.Path) {
			a.Draft.Note(memory.Say("%s, which listed the note, is gone; `memtend check` offers to list it again",
				filepath.Base(cut.Path)))
			continue
		}
		if err := source.PutBack(a.Draft, cut); err != nil {
			return err
		}
	}
	return nil
}
