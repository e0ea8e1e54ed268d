package memory

import "slices"

// FindingKind is the sort of trouble that a finding reports.
type FindingKind string

// The kinds of finding, as the JSON output spells them.
const (
	Duplicate  FindingKind = "duplicate"
	Conflict   FindingKind = "conflict"
	Stale      FindingKind = "stale"
	Secret     FindingKind = "secret"
	IndexFault FindingKind = "index"
)

// Confidence says how firm a finding's evidence is.
type Confidence string

// Likely has firm evidence; Possible is worth a look.
const (
	Likely   Confidence = "likely"
	Possible Confidence = "possible"
)

// Rule names the detector behind a finding, such as "polarity" or "orphan".
type Rule string

// Finding is something in memory that may need the person.
type Finding struct {
	// ID is derived from the kind, the entries and the quoted sentences, so a
	// dismissal lasts until one of those changes.
	ID         string
	Kind       FindingKind
	Confidence Confidence
	Rule       Rule
	Headline   Message // a few words, for a list row
	Reason     Message
	Commit     string // that proves a stale finding, if one does; Reason tells of it
	// Evidence has the stale text first. That of a duplicate or conflict is
	// ordered by Side, and within a side as it stands in the file.
	Evidence []Evidence
	Rename   *Rename // for a stale name, folder or value whose successor is known
	Fixes    []Fix   // exact edits, the better first
	Verdict  *Verdict
}

// Evidence is one quoted place.
type Evidence struct {
	Entry string
	Path  string // where the quote physically is: MEMORY.md for an index line
	Line  int
	// Quote is a sentence exactly as it stands in the entry's text, description
	// or index line, so that it can be cut out.
	Quote string
	// Deciding are the parts of Quote on which the finding turns.
	Deciding []string
	// Whole says that the entry is about this and nothing else, so retiring
	// this side retires the entry and not only the sentence.
	Whole bool
	// Proof says that the quote shows other text to be stale, and is to be left as
	// it is. A line of the repository has no Entry.
	Proof bool
	// Section, unless it is 0, is the line of a heading in Path whose whole
	// section the other side repeats, so that the section can go as one.
	Section int
	// Side divides a duplicate or conflict into the things that can be kept: a
	// file, a record or one place in a file. Sides count from 0, oldest first.
	Side int
	// Former are the ids under which an earlier release may have reported this
	// quote in a finding of its own.
	Former []string
}

// Rename is an old name and what it became.
type Rename struct{ From, To string }

// Verdict is a second opinion on a pair, from the user's llm_command.
type Verdict struct {
	Answer string // "duplicate", "conflict" or "distinct"
	Reason string
}

// IsPair reports whether the finding has sides, of which one can be kept.
func (f *Finding) IsPair() bool {
	return (f.Kind == Conflict || f.Kind == Duplicate) && len(f.Evidence) > 1
}

// StaleText is the evidence of a stale finding without its proof.
func (f *Finding) StaleText() []Evidence {
	return slices.DeleteFunc(slices.Clone(f.Evidence), func(e Evidence) bool { return e.Proof })
}

// Sides divides the evidence by Side, oldest first.
func (f *Finding) Sides() [][]Evidence {
	var sides [][]Evidence
	for i, e := range f.Evidence {
		if i == 0 || e.Side != f.Evidence[i-1].Side {
			sides = append(sides, nil)
		}
		sides[len(sides)-1] = append(sides[len(sides)-1], e)
	}
	return sides
}

// Dismissed reports whether the person dismissed the finding, or the former
// findings that it gathers: all of them, or half for a pair, which is one decision.
func (f *Finding) Dismissed(isDismissed func(id string) bool) bool {
	gathered, dismissed := 0, 0
	for _, e := range f.Evidence {
		if len(e.Former) > 0 {
			gathered++
		}
		if slices.ContainsFunc(e.Former, isDismissed) {
			dismissed++
		}
	}
	return isDismissed(f.ID) || dismissed > 0 && (dismissed == gathered || f.IsPair() && 2*dismissed >= gathered)
}
