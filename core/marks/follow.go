package marks

import (
	"cmp"
	"slices"
	"strings"

	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/source/store"
)

// How alike, in percent, an entry must be to the one that was marked. A passage
// is looked for only in its own file, so less will do.
const (
	sameNote    = 80
	samePassage = 50
)

// follow moves marks to entries that something else has edited or renamed,
// where the match is clear. It returns the keys that are left with no entry.
func (s *Set) follow(entries []*memory.Entry) (lost []Key) {
	found := make(map[Key]bool, len(s.states))
	for _, entry := range entries {
		if s.of(entry) != nil {
			found[KeyOf(entry)] = true
		}
	}
	var missing []Key
	for key := range s.states {
		if !found[key] {
			missing = append(missing, key)
		}
	}
	slices.SortFunc(missing, func(a, b Key) int {
		return cmp.Or(cmp.Compare(a.Locator, b.Locator), cmp.Compare(a.Source, b.Source))
	})
	known := Sketches{}
	for _, key := range missing {
		sum := s.states[key]
		match := known.match(key, sum, entries)
		if match == nil || s.of(match) != nil {
			lost = append(lost, key)
			continue
		}
		delete(s.states, key)
		s.states[KeyOf(match)], s.followed[KeyOf(match)] = sum, key.Locator
	}
	return lost
}

// Sketches remembers the sketch of each entry that it has compared.
type Sketches map[*memory.Entry]sketch

// match returns the entry that a missing one has clearly become, or nil.
func (known Sketches) match(key Key, sum *state, entries []*memory.Entry) *memory.Entry {
	if sum.target.Sketch == "" || sum.status != "" {
		return nil
	}
	least := sameNote
	if strings.Contains(key.Locator, "#") {
		least = samePassage
	}
	best, likeness, alone := known.nearest(parseSketch(sum.target.Sketch), key, entries)
	if !alone || likeness < least || likeness <= sum.target.Rival {
		return nil
	}
	return best
}

// nearest returns the entry most like a sketch, among those that the entry with a
// key could have become, and whether it alone is that alike.
func (known Sketches) nearest(wanted sketch, key Key, entries []*memory.Entry) (
	best *memory.Entry, likeness int, alone bool,
) {
	file, _, inFile := strings.Cut(key.Locator, "#")
	for _, entry := range entries {
		sameShape := inFile && entry.File() == file || !inFile && entry.Shape == memory.Note
		if entry.Source != key.Source || entry.Locator == key.Locator || entry.Retired() || !sameShape {
			continue
		}
		if _, ok := known[entry]; !ok {
			known[entry] = sketchOf(entry.Text)
		}
		if score := wanted.likeness(known[entry]); score > likeness {
			best, likeness, alone = entry, score, true
		} else if score == likeness {
			alone = false
		}
	}
	return best, likeness, alone
}

// Target names an entry in a mark, so that the mark can follow it.
func (known Sketches) Target(entry *memory.Entry, neighbours []*memory.Entry) store.Target {
	target := store.Target{Locator: entry.Locator}
	if entry.Copy || entry.Traits().StableIDs {
		return target
	}
	own := sketchOf(secret.Redact(entry.Text))
	_, target.Rival, _ = known.nearest(own, KeyOf(entry), neighbours)
	target.Sketch = own.String()
	return target
}
