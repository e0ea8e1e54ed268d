package bundle

import (
	"slices"

	"memtend/core/memory"
)

// doubts is what the likely findings say of entries, by id. A possible finding never reaches the model.
type doubts struct {
	newer    map[string][]string // the entries that say all that it says, newest first
	outdated map[string]bool     // as a whole
	marks    map[string][]mark
}

// mark is a warning about one quote of an entry.
type mark struct {
	quote string
	whole bool
	stale memory.Message // why it is out of date; empty for a conflict

	rival      *memory.Entry // the other side of a conflict
	rivalQuote string
}

func doubtsOf(findings []memory.Finding, entries []*memory.Entry, byID func(string) *memory.Entry) doubts {
	d := doubts{map[string][]string{}, map[string]bool{}, map[string][]mark{}}
	for _, f := range findings {
		if f.Confidence != memory.Likely {
			continue
		}
		for _, own := range f.StaleText() {
			if slices.ContainsFunc(entries, func(e *memory.Entry) bool { return e.ID == own.Entry }) {
				d.add(f, own, byID)
			}
		}
	}
	return d
}

func (d doubts) add(f memory.Finding, own memory.Evidence, byID func(string) *memory.Entry) {
	id := own.Entry
	if f.Kind == memory.Stale {
		d.outdated[id] = d.outdated[id] || own.Whole
		d.marks[id] = append(d.marks[id], mark{quote: own.Quote, whole: own.Whole, stale: f.Headline})
		return
	}
	for _, other := range slices.Backward(f.Evidence) {
		switch rival := byID(other.Entry); {
		case other.Side == own.Side || rival == nil:
		case f.Kind == memory.Duplicate && own.Whole && other.Side > own.Side && other.Entry != id:
			d.newer[id] = append(d.newer[id], other.Entry)
		case f.Kind == memory.Conflict:
			d.marks[id] = append(d.marks[id], mark{quote: own.Quote, rival: rival, rivalQuote: other.Quote})
			return
		}
	}
}
