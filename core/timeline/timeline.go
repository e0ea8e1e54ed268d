// Package timeline puts entries in time order, with how they refer to and replace each other.
package timeline

import (
	"cmp"
	"slices"

	"memtend/core/memory"
)

// Event is an entry's place on a timeline.
type Event struct {
	Entry *memory.Entry
	// Match is false for an entry that is here only because it is linked with,
	// replaced or was replaced by one that matches.
	Match bool
	// Repeats say exactly the same in the same project, later.
	Repeats      []*memory.Entry
	Links        []*memory.Entry
	Backlinks    []*memory.Entry
	Supersedes   []*memory.Entry
	SupersededBy *memory.Entry
}

// Event describes one entry.
func (g *Graph) Event(entry *memory.Entry) Event {
	return Event{
		Entry: entry, Links: g.targets(entry), Backlinks: g.backlinks[entry.ID],
		Supersedes: g.supersedes[entry.ID], SupersededBy: g.byID[entry.SupersededBy],
	}
}

// Linked returns the entries that entry points at, and those that point at it.
func (g *Graph) Linked(entry *memory.Entry) []*memory.Entry {
	return append(g.targets(entry), g.backlinks[entry.ID]...)
}

// Of lists the matches and the related entries, oldest first, together with the
// whole line of what each of them replaced and was replaced by.
func (g *Graph) Of(matches, related []*memory.Entry) []Event {
	var events []Event
	seen := make(map[string]bool, len(matches))
	add := func(match bool, entries ...*memory.Entry) {
		for _, entry := range entries {
			if entry != nil && !seen[entry.ID] {
				seen[entry.ID] = true
				event := g.Event(entry)
				event.Match = match
				events = append(events, event)
			}
		}
	}
	add(true, matches...)
	add(false, related...)
	for i := 0; i < len(events); i++ {
		add(false, events[i].SupersededBy)
		add(false, events[i].Supersedes...)
	}
	// Two values of a keyed fact can share a second, and the old one came first.
	replaced := func(event Event) int {
		if event.SupersededBy != nil {
			return 0
		}
		return 1
	}
	slices.SortFunc(events, func(a, b Event) int {
		return cmp.Or(a.Entry.Updated.Compare(b.Entry.Updated), replaced(a)-replaced(b),
			cmp.Compare(a.Entry.ID, b.Entry.ID))
	})
	return foldRepeats(events)
}

// foldRepeats keeps the first of each set of identical entries, because a store
// that is mostly repeats would bury the story.
func foldRepeats(events []Event) []Event {
	type statement struct {
		project, title, text string
		retired              bool
	}
	first := map[statement]int{}
	folded := events[:0]
	for _, event := range events {
		entry := event.Entry
		key := statement{entry.Project, entry.Title, entry.Text, entry.Retired()}
		standsAlone := event.SupersededBy == nil && len(event.Supersedes)+len(event.Backlinks) == 0
		if i, ok := first[key]; ok && standsAlone && folded[i].SupersededBy == nil {
			folded[i].Repeats = append(folded[i].Repeats, entry)
			continue
		}
		first[key] = len(folded)
		folded = append(folded, event)
	}
	return folded
}
