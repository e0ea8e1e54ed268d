package audit

import (
	"cmp"
	"iter"
	"slices"

	"memtend/core/audit/claim"
)

// These bound the work for each item, so that time grows with the number of
// items and not with the number of pairs.
const (
	termsTried = 12
	reachEach  = 40 // holders of a term that are looked at, on each side
)

// termIndex finds the items that share rare terms with an item.
type termIndex struct {
	items   [][]claim.Weighted
	masses  []float32
	holders [][]int32 // by term, ascending

	scores  []float32
	touched []int32
	chosen  []claim.Weighted
	nearest []neighbour
}

type neighbour struct {
	item  int
	score float32
}

func newTermIndex(termCount int, items iter.Seq2[[]claim.Weighted, float32]) *termIndex {
	x := &termIndex{holders: make([][]int32, termCount)}
	for terms, mass := range items {
		for _, t := range terms {
			x.holders[t.Term] = append(x.holders[t.Term], int32(len(x.items)))
		}
		x.items, x.masses = append(x.items, terms), append(x.masses, mass)
	}
	x.scores = make([]float32, len(x.items))
	return x
}

// neighbours returns up to count accepted items that are most like item, best
// first. The result holds until the next call.
func (x *termIndex) neighbours(item, count, tried int, accept func(other int) bool) []neighbour {
	for _, t := range x.telling(item, tried) {
		holders := x.holders[t.Term]
		at, _ := slices.BinarySearch(holders, int32(item))
		for _, other := range holders[max(0, at-reachEach):min(len(holders), at+reachEach+1)] {
			if x.scores[other] == 0 {
				x.touched = append(x.touched, other)
			}
			x.scores[other] += t.Weight
		}
	}
	nearest := x.nearest[:0]
	for _, other := range x.touched {
		shared := x.scores[other]
		n := neighbour{int(other), shared * shared / (x.masses[other] + x.masses[item])}
		x.scores[other] = 0
		if len(nearest) == count && n.score <= nearest[count-1].score || n.item == item || !accept(n.item) {
			continue
		}
		at := len(nearest)
		for at > 0 && nearest[at-1].score < n.score {
			at--
		}
		nearest = slices.Insert(nearest, at, n)
		nearest = nearest[:min(len(nearest), count)]
	}
	x.touched, x.nearest = x.touched[:0], nearest
	return nearest
}

// telling returns the item's heaviest terms among those that another item has too.
func (x *termIndex) telling(item, count int) []claim.Weighted {
	x.chosen = x.chosen[:0]
	for _, t := range x.items[item] {
		if len(x.holders[t.Term]) > 1 {
			x.chosen = append(x.chosen, t)
		}
	}
	if len(x.chosen) <= count {
		return x.chosen
	}
	slices.SortFunc(x.chosen, func(a, b claim.Weighted) int { return cmp.Compare(b.Weight, a.Weight) })
	return x.chosen[:count]
}
