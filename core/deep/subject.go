package deep

import (
	"slices"

	"memtend/core/memory"
)

// subject is what a finding is about, however it is worded. An outdated sentence may be called
// stale or one side of a conflict, so only a duplicate is a kind of its own.
type subject struct {
	duplicate bool
	sentences []place
	files     []*file // without the index, which one wording quotes and another does not
	atFault   []*file // those of them that are not only proof
}

func (set *files) subjectOf(f memory.Finding) subject {
	s := subject{duplicate: f.Kind == memory.Duplicate}
	if !slices.Contains(kinds, f.Kind) || len(f.Evidence) > mostQuotes {
		return s
	}
	for _, evidence := range f.Evidence {
		p, found := set.placeOf(evidence)
		if found {
			s.sentences = append(s.sentences, p.sentence())
		}
		outside := p.file == nil // in the code, or in another tool's store
		if outside && evidence.Proof || !outside && p.file.role == index {
			continue
		}
		s.files = append(s.files, p.file)
		if !evidence.Proof {
			s.atFault = append(s.atFault, p.file)
		}
	}
	return s
}

// same reports whether two findings are one decision: they share a sentence, and neither brings in
// other files than the other does. What repeats between the same files is one decision anyway.
func (s subject) same(other subject) bool {
	narrower, wider := within(s.files, other.files), within(other.files, s.files)
	if s.duplicate != other.duplicate || !narrower && !wider {
		return false
	}
	severalFiles := slices.ContainsFunc(s.files, func(f *file) bool { return f != s.files[0] })
	return s.duplicate && narrower && wider && severalFiles ||
		slices.ContainsFunc(s.sentences, func(p place) bool { return slices.ContainsFunc(other.sentences, p.overlaps) })
}

// covers reports whether a finding shows every file that another finds fault with.
func (s subject) covers(other subject) bool { return within(other.atFault, s.files) }

func within(some, all []*file) bool {
	return !slices.ContainsFunc(some, func(f *file) bool { return !slices.Contains(all, f) })
}

// id is the same for any quotes from the same sentences, so that a dismissal holds on another machine too.
// A finding within the global files is the same one in every project.
func (s subject) id(projectKey string) string {
	var parts []string
	scope := memory.GlobalKey
	for _, p := range s.sentences {
		if len(p.file.entries) == 0 || !p.file.entries[0].Global() {
			scope = projectKey
		}
		parts = append(parts, p.file.name+"\x00"+memory.Normalize(p.text()))
	}
	slices.Sort(parts)
	kind := memory.Conflict
	if s.duplicate {
		kind = memory.Duplicate
	}
	return memory.Hash(append(slices.Compact(parts), string(memory.Deep), string(kind), scope)...)
}
