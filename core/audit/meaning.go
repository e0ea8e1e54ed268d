package audit

import (
	"cmp"
	"slices"

	"memtend/core/audit/claim"
)

// Embedding is slow, so only the sentences that carry an entry get a vector.
const (
	mostEmbedded      = 8 // of one entry
	meaningNeighbours = 4
	meaningReach      = 1500 // sentences on each side, by date, that one is compared with
	leastCloseness    = 0.55
)

// Sentences returns the texts whose vectors Evidence.Closeness compares.
func (a *Audit) Sentences() []string {
	var texts []string
	for _, s := range a.embedded() {
		texts = append(texts, s.Text)
	}
	return texts
}

func (a *Audit) embedded() []*statement {
	var chosen []*statement
	for _, doc := range a.documents {
		if IsHistory(doc.entry) {
			continue
		}
		telling := slices.DeleteFunc(slices.Clone(doc.statements), func(s *statement) bool {
			return s.row || !s.gist() && (s.story || !s.Has(claim.Rule|claim.Denies|claim.Open|claim.Done))
		})
		slices.SortStableFunc(telling, func(x, y *statement) int { return cmp.Compare(y.authority(), x.authority()) })
		chosen = append(chosen, telling[:min(len(telling), mostEmbedded)]...)
	}
	return chosen
}

// meaning is the closeness of sentences by their vectors. The zero value knows none.
type meaning struct {
	closeness  func(i, j int) float32
	statements []*statement
	position   map[*statement]int
}

func (a *Audit) newMeaning(closeness func(i, j int) float32) meaning {
	if closeness == nil {
		return meaning{}
	}
	m := meaning{closeness, a.embedded(), map[*statement]int{}}
	for i, s := range m.statements {
		m.position[s] = i
	}
	return m
}

func (m meaning) between(a, b *statement) float32 {
	i, okA := m.position[a]
	j, okB := m.position[b]
	if !okA || !okB {
		return 0
	}
	return m.closeness(i, j)
}

// linkByMeaning compares sentences that are close in meaning, whatever their words.
func (l *linker) linkByMeaning() {
	all := l.meaning.statements
	var near []neighbour
	for i, s := range all {
		near = near[:0]
		for j := max(0, i-meaningReach); j < min(len(all), i+meaningReach); j++ {
			if all[j].doc == s.doc {
				continue
			}
			if closeness := l.meaning.closeness(i, j); closeness >= leastCloseness {
				near = append(near, neighbour{j, closeness})
			}
		}
		slices.SortStableFunc(near, func(x, y neighbour) int { return cmp.Compare(y.score, x.score) })
		for _, n := range near[:min(len(near), meaningNeighbours)] {
			l.compare(s, all[n.item])
		}
	}
}
