package memory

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
	// Evidence has the stale text first; the sides of a pair or group run from
	// oldest to newest.
	Evidence []Evidence
	Rename   *Rename // for a stale name whose successor is known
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
