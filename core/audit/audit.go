// Package audit finds duplicates, conflicts and secrets, and tells which entries
// are alike. It does no I/O: entries go in, and findings come out.
package audit

import (
	"cmp"
	"slices"

	"memtend/core/memory"
)

// Check returns the secrets, conflicts and duplicates among one project's entries, most harmful first.
func Check(entries []*memory.Entry) []memory.Finding {
	entries = inOrder(entries)
	findings := append(joinAddresses(Secrets(entries)), findPairs(entries)...)
	Sort(findings)
	return findings
}

// Pairs returns only the conflicts and duplicates.
func Pairs(entries []*memory.Entry) []memory.Finding {
	if len(entries) < 2 {
		return nil
	}
	return findPairs(inOrder(entries))
}

// inOrder leaves out retired entries and puts the rest oldest first, keeping a file's passages together.
func inOrder(entries []*memory.Entry) []*memory.Entry {
	entries = slices.DeleteFunc(slices.Clone(entries), (*memory.Entry).Retired)
	slices.SortFunc(entries, oldestFirst)
	files := groupBy(entries, fileKey)
	for _, passages := range files {
		slices.SortStableFunc(passages, func(a, b *memory.Entry) int { return cmp.Compare(a.Line, b.Line) })
	}
	return slices.Concat(files...)
}

func oldestFirst(a, b *memory.Entry) int {
	return cmp.Or(a.Updated.Compare(b.Updated), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line),
		cmp.Compare(a.ID, b.ID))
}

// fileKey is the same for the passages of one file. A record counts as a file of its own.
func fileKey(entry *memory.Entry) string {
	if entry.Shape == memory.Passage {
		return entry.Path
	}
	return entry.ID
}

// Against returns what one entry repeats or contradicts among others.
func Against(entry *memory.Entry, others []*memory.Entry) []memory.Finding {
	others = slices.DeleteFunc(slices.Clone(others), func(other *memory.Entry) bool { return other.ID == entry.ID })
	return slices.DeleteFunc(Pairs(append(others, entry)), func(f memory.Finding) bool {
		return !slices.ContainsFunc(f.Evidence, func(e memory.Evidence) bool { return e.Entry == entry.ID })
	})
}

var harm = []memory.FindingKind{memory.Secret, memory.Conflict, memory.IndexFault, memory.Stale, memory.Duplicate}

// Sort puts likely findings first and then the more harmful kinds, keeping the order within each.
func Sort(findings []memory.Finding) {
	rank := func(f *memory.Finding) int {
		switch {
		case f.Confidence == memory.Likely:
			return slices.Index(harm, f.Kind)
		case f.Rule == ruleOld || f.Rule == ruleExpired:
			return 2 * len(harm)
		}
		return len(harm) + slices.Index(harm, f.Kind)
	}
	slices.SortStableFunc(findings, func(a, b memory.Finding) int { return cmp.Compare(rank(&a), rank(&b)) })
}

// Identified gives a finding its id, which lasts until an entry or a quoted sentence changes.
func Identified(f memory.Finding) memory.Finding {
	parts := make([]string, len(f.Evidence), len(f.Evidence)+1)
	for i, e := range f.Evidence {
		parts[i] = e.Entry + memory.Normalize(e.Quote)
	}
	slices.Sort(parts)
	kind := string(f.Kind)
	if f.Kind == memory.Stale || f.Kind == memory.IndexFault { // one sentence can be wrong in two ways
		kind += string(f.Rule)
	}
	f.ID = memory.Hash(append(parts, kind)...)
	return f
}

func confidence(firm bool) memory.Confidence {
	if firm {
		return memory.Likely
	}
	return memory.Possible
}
