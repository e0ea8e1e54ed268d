package audit

import (
	"slices"

	"memtend/core/audit/claim"
	"memtend/core/memory"
)

// repeatGroup is sentences that firmly repeat each other, in any number of entries.
type repeatGroup struct{ formerID string }

// repeatGroups holds the group of each sentence that is in one.
type repeatGroups map[*statement]*repeatGroup

func groupRepeats(matches []match) repeatGroups {
	same := sets[*statement]{}
	var members []*statement
	for _, m := range matches {
		if m.Relation == claim.Repeat && m.Firm && m.sides[0].doc != m.sides[1].doc {
			same.join(m.sides[0], m.sides[1])
			members = append(members, m.sides[:]...)
		}
	}
	slices.SortFunc(members, byOrder)
	groups := repeatGroups{}
	for _, statements := range groupBy(slices.Compact(members), same.find) {
		onePerEntry := slices.CompactFunc(slices.Clone(statements),
			func(a, b *statement) bool { return a.doc == b.doc })
		group := &repeatGroup{idOf(memory.Duplicate, onePerEntry)}
		for _, s := range statements {
			groups[s] = group
		}
	}
	return groups
}

// formerIDs returns the ids under which release aa2f4fc may have reported an
// entry's part in a pair, so that its dismissals hold. It gave an id to one
// match for each two entries, and to each group of sentences.
func (g repeatGroups) formerIDs(doc *document, p pair) (ids []string) {
	for _, m := range p.matches {
		for _, s := range m.sides {
			if s.doc != doc {
				continue
			}
			ids = append(ids, idOf(p.kind, m.sides[:]))
			if g[s] != nil && p.kind == memory.Duplicate {
				ids = append(ids, g[s].formerID)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func idOf(kind memory.FindingKind, statements []*statement) string {
	f := memory.Finding{Kind: kind}
	for _, s := range statements {
		f.Evidence = append(f.Evidence, s.evidence(s.doc.entry))
	}
	return Identified(f).ID
}
