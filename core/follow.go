package core

import (
	"cmp"
	"slices"
	"strings"

	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/sketch"
	"memtend/core/source/store"
)

// How alike, in percent, an entry must be to the one that was marked. A passage
// is looked for only in its own file, so less will do.
const (
	sameNote    = 80
	samePassage = 50
)

// follow moves marks to entries that something else has edited or renamed,
// where the match is clear. It returns the places that are left with no entry.
func (l *ledger) follow(entries []*memory.Entry) (lost []place) {
	found := make(map[place]bool, len(l.entries))
	for _, entry := range entries {
		if l.of(entry) != nil {
			found[placeOf(entry)] = true
		}
	}
	for at := range l.entries {
		if !found[at] {
			lost = append(lost, at)
		}
	}
	slices.SortFunc(lost, func(a, b place) int {
		return cmp.Or(cmp.Compare(a.locator, b.locator), cmp.Compare(a.source, b.source))
	})

	known := sketches{}
	return slices.DeleteFunc(lost, func(at place) bool {
		s := l.entries[at]
		if s.target.Sketch == "" || s.status != "" {
			return false
		}
		least := sameNote
		if strings.Contains(at.locator, "#") {
			least = samePassage
		}
		heir, likeness, alone := known.nearest(sketch.Parse(s.target.Sketch), at, entries)
		if !alone || likeness < least || likeness <= s.target.Rival || l.of(heir) != nil {
			return false
		}
		delete(l.entries, at)
		l.entries[placeOf(heir)], l.followed[placeOf(heir)] = s, at.locator
		return true
	})
}

// sketches remembers the sketch of each entry.
type sketches map[*memory.Entry]sketch.Sketch

// nearest returns the entry most like a sketch, among those that the entry at a
// place could have become, and whether it alone is that alike.
func (known sketches) nearest(wanted sketch.Sketch, at place, entries []*memory.Entry) (best *memory.Entry, likeness int, alone bool) {
	file, _, inFile := strings.Cut(at.locator, "#")
	for _, entry := range entries {
		if entry.Source != at.source || entry.Locator == at.locator || entry.Retired() || inFile && entry.File() != file || !inFile && entry.Shape != memory.Note {
			continue
		}
		if _, ok := known[entry]; !ok {
			known[entry] = sketch.Of(entry.Text)
		}
		if score := wanted.Likeness(known[entry]); score > likeness {
			best, likeness, alone = entry, score, true
		} else if score == likeness {
			alone = false
		}
	}
	return best, likeness, alone
}

// target names an entry in a mark. A row of a store has an id of its own, and needs no sketch.
func (known sketches) target(entry *memory.Entry, neighbours []*memory.Entry) store.Target {
	target := store.Target{Locator: entry.Locator}
	if entry.Copy || entry.Source == memory.Store || entry.Source == memory.ClaudeMem {
		return target
	}
	own := sketch.Of(secret.Redact(entry.Text))
	_, target.Rival, _ = known.nearest(own, placeOf(entry), neighbours)
	target.Sketch = own.String()
	return target
}
