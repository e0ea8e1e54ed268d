package audit

import (
	"cmp"
	"slices"

	"memtend/core/audit/claim"
	"memtend/core/memory"
)

// leastShared is the share of the shorter sentence below which two are not worth comparing.
const leastShared = 0.25

// match is two sentences that repeat or contradict each other. The first is in the older file, or higher in the same.
type match struct {
	claim.Verdict
	sides [2]*statement
}

// matches compares each sentence with its nearest neighbours, and returns what it finds in the order of the files.
func (l *library) matches() []match {
	index := newTermIndex(l.statements, l.reader.TermCount())
	compared := map[[2]*statement]bool{}
	var found []match
	for _, s := range l.statements {
		for _, n := range index.neighbours(s) {
			a, b := s, l.statements[n.item]
			if a.order > b.order {
				a, b = b, a
			}
			sides := [2]*statement{a, b}
			if claim.Shared(a.Claim, b.Claim) < leastShared*min(a.Mass, b.Mass) || !mayCompare(a, b) ||
				compared[sides] {
				continue
			}
			if verdict := claim.Compare(a.Claim, b.Claim); verdict.Relation != claim.Unrelated {
				compared[sides], found = true, append(found, match{verdict, sides})
			}
		}
	}
	slices.SortFunc(found, func(x, y match) int {
		return cmp.Or(cmp.Compare(x.sides[0].order, y.sides[0].order), cmp.Compare(x.sides[1].order, y.sides[1].order))
	})
	return found
}

// mayCompare is false of sentences whose surroundings keep them apart, whatever they say.
func mayCompare(a, b *statement) bool {
	x, y := a.doc.entry, b.doc.entry
	switch {
	case a.doc != b.doc && (a.origin == inIndex || b.origin == inIndex): // an index line speaks only for its note
		return false
	case x.Path != y.Path && forSomePaths(x) && forSomePaths(y):
		return false
	case x.Traits().Indexed && a.doc.history, y.Traits().Indexed && b.doc.history:
		return false
	}
	return a.forbidden == b.forbidden && !claim.HeadingsDiffer(a.section.trail, b.section.trail) &&
		!claim.HeadingsDiffer(a.section.heading, b.section.heading)
}

// forSomePaths is true of instructions that Claude reads only when it works on certain files.
func forSomePaths(entry *memory.Entry) bool {
	return entry.Traits().Instructs && !entry.Preloaded
}

// groupBy divides items by a key, keeping their order.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	position := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, known := position[k]; !known {
			position[k], groups = len(groups), append(groups, nil)
		}
		groups[position[k]] = append(groups[position[k]], item)
	}
	return groups
}

// sets joins items into disjoint sets.
type sets[T comparable] map[T]T

// find returns the item that stands for the set of item.
func (s sets[T]) find(item T) T {
	root := item
	for parent, joined := s[root]; joined; parent, joined = s[root] {
		root = parent
	}
	for item != root {
		item, s[item] = s[item], root
	}
	return root
}

func (s sets[T]) join(a, b T) {
	if rootA, rootB := s.find(a), s.find(b); rootA != rootB {
		s[rootB] = rootA
	}
}
