package search

import (
	"cmp"
	"slices"
)

// view lays a collection over a set of segments. Segments keep documents that
// have since changed or gone; a view leaves those out of every statistic, so
// scores depend on the collection alone and never on the index's history.
type view struct {
	parts   []part // newest first
	missing []int  // documents that no segment has yet
	// same pairs a document with the earlier one that has its key.
	same [][2]int

	rows                  []row // by document
	indexed               int
	meanHeading, meanBody float64
}

// part is a segment and the use that a view makes of it.
type part struct {
	*segment
	documents []int32 // by row: the collection's document, or unused
	used      int
}

const unused = -1

// newView gives each document to the newest segment that has it, and also
// returns the segments that are left with none.
func newView(keys []uint64, segments []*segment) (v *view, idle []*segment) {
	v = &view{rows: make([]row, len(keys))}
	wanted := make(map[uint64]int32, len(keys))
	placed := make([]bool, len(keys))
	for i, key := range keys {
		if first, seen := wanted[key]; seen {
			v.same, placed[i] = append(v.same, [2]int{i, int(first)}), true
		} else {
			wanted[key] = int32(i)
		}
	}
	var headings, bodies uint64
	for _, s := range slices.SortedFunc(slices.Values(segments), func(a, b *segment) int { return cmp.Compare(b.id, a.id) }) {
		p := part{segment: s, documents: make([]int32, s.size())}
		for n := range p.documents {
			r := s.row(n)
			i, ok := wanted[r.key]
			if !ok || placed[i] {
				p.documents[n] = unused
				continue
			}
			p.documents[n], placed[i], v.rows[i] = i, true, r
			p.used++
			headings, bodies = headings+uint64(r.heading), bodies+uint64(r.body)
		}
		if v.indexed += p.used; p.used > 0 {
			v.parts = append(v.parts, p)
		} else {
			idle = append(idle, s)
		}
	}
	for i, ok := range placed {
		if !ok {
			v.missing = append(v.missing, i)
		}
	}
	count := float64(max(v.indexed, 1))
	v.meanHeading, v.meanBody = max(float64(headings)/count, 1), max(float64(bodies)/count, 1)
	return v, idle
}

func (v *view) segments() []*segment {
	segments := make([]*segment, len(v.parts))
	for i, p := range v.parts {
		segments[i] = p.segment
	}
	return segments
}

// work lists the documents to index: the missing ones, then up to limit that are
// worth moving. A new segment takes over those that are mostly unused or no
// larger than itself, as a binary counter carries, so small updates leave a
// logarithmic number of segments.
func (v *view) work(limit int) []int {
	if len(v.missing) == 0 {
		return nil
	}
	work := slices.Clone(v.missing)
	for _, p := range slices.SortedFunc(slices.Values(v.parts), func(a, b part) int { return a.used - b.used }) {
		if worthMoving := p.used <= len(work) || 2*p.used < p.size(); !worthMoving || len(work)-len(v.missing)+p.used > limit {
			continue
		}
		for _, i := range p.documents {
			if i != unused {
				work = append(work, int(i))
			}
		}
	}
	return work
}
