package marks

import (
	"slices"
	"strings"

	"memtend/core/memory"
)

// supersedeKeyed leaves each keyed fact one value. It is worked out on reading, so that two machines agree
// without a mark.
func (s *Set) supersedeKeyed(entries []*memory.Entry) {
	type fact struct{ file, key string }
	values := map[fact][]*memory.Entry{}
	for _, entry := range entries {
		if entry.Key != "" && entry.Status != memory.Proposed && entry.Status != memory.Superseded {
			name := fact{entry.File(), strings.ToLower(entry.Key)}
			values[name] = append(values[name], entry)
		}
	}
	for _, series := range values {
		slices.SortStableFunc(series, func(a, b *memory.Entry) int { return s.Since(a).Compare(s.Since(b)) })
		for i, old := range series[:len(series)-1] {
			next := series[i+1]
			if sum := s.of(next); old.Sticky && next.Actor == memory.Person && (sum == nil || sum.pin == neverPinned) {
				next.Sticky, next.StickyGlobal = true, next.Global()
			}
			if old.Status != memory.Archived {
				old.Status, old.SupersededBy = memory.Superseded, next.ID
			}
		}
	}
}
