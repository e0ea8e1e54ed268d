package audit

import (
	"cmp"
	"slices"

	"memtend/core/audit/claim"
)

// These bound the work for each sentence, so that time grows with the number
// of sentences and not with the number of pairs.
const (
	neighbourCount = 8
	termsTried     = 12
	holdersTried   = 40 // of each term, on each side of the sentence
)

// termIndex finds the sentences that share rare terms with a sentence.
type termIndex struct {
	statements []*statement
	holders    [][]int32 // by term, ascending

	// Buffers that each search reuses.
	shared  []float32
	touched []int32
	chosen  []claim.Weighted
	nearest []neighbour
}

type neighbour struct {
	item  int
	score float32
}

func newTermIndex(statements []*statement, termCount int) *termIndex {
	x := &termIndex{
		statements: statements, holders: make([][]int32, termCount), shared: make([]float32, len(statements)),
	}
	for i, s := range statements {
		for _, t := range s.Terms {
			x.holders[t.Term] = append(x.holders[t.Term], int32(i))
		}
	}
	return x
}

// neighbours returns the sentences most like s, best first. The result holds until the next call.
func (x *termIndex) neighbours(s *statement) []neighbour {
	for _, t := range x.rarest(s) {
		holders := x.holders[t.Term]
		at, _ := slices.BinarySearch(holders, int32(s.order))
		for _, other := range holders[max(0, at-holdersTried):min(len(holders), at+holdersTried+1)] {
			if x.shared[other] == 0 {
				x.touched = append(x.touched, other)
			}
			x.shared[other] += t.Weight
		}
	}
	nearest := x.nearest[:0]
	for _, other := range x.touched {
		shared := x.shared[other]
		n := neighbour{int(other), shared * shared / (x.statements[other].Mass + s.Mass)}
		x.shared[other] = 0
		at := len(nearest)
		for at > 0 && nearest[at-1].score < n.score {
			at--
		}
		if at < neighbourCount && n.item != s.order {
			nearest = slices.Insert(nearest, at, n)
			nearest = nearest[:min(len(nearest), neighbourCount)]
		}
	}
	x.touched, x.nearest = x.touched[:0], nearest
	return nearest
}

// rarest returns the sentence's heaviest terms among those that another has too.
func (x *termIndex) rarest(s *statement) []claim.Weighted {
	x.chosen = x.chosen[:0]
	for _, t := range s.Terms {
		if len(x.holders[t.Term]) > 1 {
			x.chosen = append(x.chosen, t)
		}
	}
	if len(x.chosen) > termsTried {
		slices.SortFunc(x.chosen, func(a, b claim.Weighted) int { return cmp.Compare(b.Weight, a.Weight) })
	}
	return x.chosen[:min(len(x.chosen), termsTried)]
}
