package core

import (
	"cmp"
	"errors"
	"fmt"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/shelf"
	"memtend/core/source"
	"memtend/core/source/store"
)

// Archive retires entries. Text that Claude would read moves to the archive, and a row of a store is marked.
func (c *Catalog) Archive(entries []*memory.Entry, actor memory.Actor) (*change.Plan, error) {
	a := c.begin()
	for _, entry := range entries {
		if actor != memory.Person && (entry.Sticky || entry.Shared) {
			a.try(fmt.Errorf("%s is sticky or the team's, so only the person can archive it; ask them to", entry.ID))
		}
	}
	entries = a.changeable(live(entries))
	a.retire(nil, entries...)
	plan, err := a.plan(titled(entries, memory.Say("Archived “%s”"), memory.Say("Archived %s entries")))
	if err == nil {
		plan.Actor = actor
	}
	return plan, err
}

func successorOf(entry *memory.Entry) *store.Successor {
	if entry == nil {
		return nil
	}
	return &store.Successor{Source: entry.Source, Project: entry.Project, Locator: entry.Locator}
}

// retire archives entries or, given a successor, records them as superseded by it.
func (a *action) retire(by *memory.Entry, entries ...*memory.Entry) {
	var marked []*memory.Entry
	for _, entry := range entries {
		a.concern(entry)
		// Other projects know a sticky entry by its marks alone, and other machines too.
		if shelved := a.takeOut(entry, by); !shelved || entry.Sticky {
			marked = append(marked, entry)
		}
	}
	mark := store.Mark{Op: store.Archive}
	if by != nil {
		mark = store.Mark{Op: store.Supersede, By: successorOf(by)}
	}
	a.mark(mark, marked...)
}

// takeOut stops an entry from reaching Claude in the way that its source has, and reports whether it went to the shelf.
func (a *action) takeOut(entry, by *memory.Entry) (shelved bool) {
	if entry.Copy {
		return false
	}
	from := a.sourceOf(entry)
	if retirer, ok := from.(source.Retirer); ok {
		if err := retirer.SetRetired(a.draft, entry, true); !errors.Is(err, source.ErrUnsupported) {
			a.try(err)
			return false
		}
	}
	removal, err := from.Remove(a.draft, entry)
	if errors.Is(err, source.ErrUnsupported) || !a.try(err) {
		return false
	}
	a.confirm = a.confirm || entry.Shared
	a.shelve(entry, by, removal)
	return true
}

func (a *action) shelve(entry, by *memory.Entry, removal source.Removal) {
	label := shelf.Describe(entry)
	if label.Cuts, label.By = removal.Cuts, successorOf(by); by != nil {
		label.Status = memory.Superseded
	}
	text := cmp.Or(removal.File, &change.Content{Data: []byte(entry.Text + "\n"), Mode: 0o600, Modified: entry.Updated})
	a.try(a.shelf.Put(a.draft, a.partOf(entry).project, label, *text))
}
