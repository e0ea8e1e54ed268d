package edit

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"memtend/core/archive"
	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/store"
	"memtend/core/timeline"
)

// Archive retires entries. Text that Claude would read moves to the archive, and a row of a store is marked.
func (e *Editor) Archive(entries []*memory.Entry, actor memory.Actor) (*change.Plan, error) {
	for _, entry := range entries {
		if actor != memory.Person && (entry.Sticky || entry.Shared) {
			return nil, fmt.Errorf("%s is sticky or the team's, so only the person can archive it; ask them to",
				entry.ID)
		}
	}
	a := e.Begin()
	a.Actor, entries = actor, a.changeable(catalog.Live(entries))
	if err := a.Retire(nil, entries...); err != nil {
		return nil, err
	}
	a.noteLinksTo(entries)
	return a.Plan(titled(entries, memory.Say("Archived “%s”"), memory.Say("Archived %s entries")))
}

// noteLinksTo names a note that stays, for each archived note to which it links.
func (a *Action) noteLinksTo(archived []*memory.Entry) {
	const mostNotes = 3 // a bulk action would otherwise search all memory for each
	graphs := map[*catalog.Part]*timeline.Graph{}
	for _, entry := range archived[:min(len(archived), mostNotes)] {
		if entry.Shape != memory.Note {
			continue
		}
		part := a.catalog.PartOf(entry)
		if graphs[part] == nil {
			graphs[part] = timeline.NewGraph(catalog.Live(part.Entries))
		}
		for _, from := range graphs[part].Event(entry).Backlinks {
			if from.Shape == memory.Note && !slices.Contains(archived, from) {
				a.Draft.Note(memory.Say("%s still links to %s", filepath.Base(from.Path), filepath.Base(entry.Path)))
				break
			}
		}
	}
}

func successorOf(entry *memory.Entry) *store.Successor {
	if entry == nil {
		return nil
	}
	return &store.Successor{Source: entry.Source, Project: entry.Project, Locator: entry.Locator}
}

// Retire archives entries or, given a successor, records them as superseded by it.
func (a *Action) Retire(by *memory.Entry, entries ...*memory.Entry) error {
	var marked []*memory.Entry
	for _, entry := range entries {
		a.Concern(entry)
		archived, err := a.takeOut(entry, by)
		if err != nil {
			return err
		}
		// Other projects know a sticky entry by its marks alone, and other machines too.
		if !archived || entry.Sticky {
			marked = append(marked, entry)
		}
	}
	mark := store.Mark{Op: store.Archive}
	if by != nil {
		mark = store.Mark{Op: store.Supersede, By: successorOf(by)}
	}
	a.Mark(mark, marked...)
	return nil
}

// takeOut stops an entry from reaching Claude in its source's way, and reports whether its text went to the archive.
func (a *Action) takeOut(entry, by *memory.Entry) (archived bool, err error) {
	if entry.Copy {
		return false, nil
	}
	from := a.sourceOf(entry)
	if retirer, ok := from.(source.Retirer); ok {
		if err := retirer.SetRetired(a.Draft, entry, true); !errors.Is(err, source.ErrUnsupported) {
			return false, err
		}
	}
	removal, err := from.Remove(a.Draft, entry)
	if errors.Is(err, source.ErrUnsupported) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	a.Confirm = a.Confirm || entry.Shared
	return true, a.keepInArchive(entry, by, removal)
}

func (a *Action) keepInArchive(entry, by *memory.Entry, removal source.Removal) error {
	label := archive.Describe(entry)
	label.Cuts, label.By = removal.Cuts, successorOf(by)
	if by != nil {
		label.Status = memory.Superseded
	}
	if removal.File != nil {
		label.Link, _ = os.Readlink(entry.Path)
	}
	text := cmp.Or(removal.File, &change.Content{Data: []byte(entry.Text + "\n"), Mode: 0o600, Modified: entry.Updated})
	return a.sources.Archive.Put(a.Draft, a.catalog.PartOf(entry).Project, label, *text)
}
