package audit

import (
	"cmp"
	"slices"

	"memtend/core/audit/claim"
	"memtend/core/memory"
)

// Shares of an entry or section, by weight, that the other side also says.
const (
	someOf    = 0.25
	muchOf    = 0.5
	nearlyAll = 0.8
)

const (
	several = 3 // repeated sentences
	// leastRule is the weight that is worth a finding by itself; a rare word weighs 1.
	leastRule = 3
)

// extent grades how much of one side the other repeats.
type extent uint8

const (
	passing extent = iota // a fact that both need
	notable
	substantial
)

// coverage holds, for each sentence of one side, those of the other side that repeat it.
type coverage struct {
	repeats map[*statement][]*claim.Claim
	firm    map[*statement]bool
	quoted  []*statement // in their order
	// inInstructions says that the other side is an instruction file.
	inInstructions bool
}

func newCoverage(matches []match, side int) coverage {
	c := coverage{repeats: map[*statement][]*claim.Claim{}, firm: map[*statement]bool{}}
	c.inInstructions = matches[0].sides[1-side].doc.entry.Traits().Instructs
	for _, m := range matches {
		s := m.sides[side]
		if c.repeats[s] == nil {
			c.quoted = append(c.quoted, s)
		}
		c.repeats[s], c.firm[s] = append(c.repeats[s], m.sides[1-side].Claim), c.firm[s] || m.Firm
	}
	slices.SortFunc(c.quoted, byOrder)
	return c
}

func byOrder(a, b *statement) int { return cmp.Compare(a.order, b.order) }

// share is how much of some sentences is repeated, leaving out the story of why.
func (c coverage) share(statements []*statement) float32 {
	var repeated, all float32
	for _, s := range statements {
		if !s.story || c.repeats[s] != nil {
			repeated, all = repeated+s.WeightIn(c.repeats[s]), all+s.Mass
		}
	}
	if all == 0 {
		return 0
	}
	return repeated / all
}

// repeated is false of a sentence that firmly holds another but says much more.
func (c coverage) repeated(s *statement) bool {
	return c.firm[s] && s.WeightIn(c.repeats[s]) >= muchOf*s.Mass
}

func (c coverage) countFirm(statements []*statement) (count int) {
	for _, s := range statements {
		if c.firm[s] {
			count++
		}
	}
	return count
}

// coversSection is true when several sentences make up at least a share of a section.
func (c coverage) coversSection(s *section, share float32) bool {
	return c.countFirm(s.statements) >= several && c.share(s.statements) >= share
}

// extentAt grades the entry and the section in which a repeated sentence stands.
func (c coverage) extentAt(s *statement) extent {
	own := c.noteExtent(s)
	if s.doc.entry.Shape == memory.Passage {
		own = c.passageExtent(s)
	}
	switch {
	case c.coversSection(s.section, nearlyAll):
		return substantial
	case c.coversSection(s.section, muchOf) && c.bindsTwice(s):
		return max(own, notable)
	}
	return own
}

// bindsTwice is true where a part in common is a rule given twice. Two notes on work often share facts that both need.
func (c coverage) bindsTwice(s *statement) bool {
	return c.inInstructions || s.doc.entry.IsPreference()
}

func (c coverage) noteExtent(s *statement) extent {
	share, firm := c.share(s.doc.body), c.countFirm(s.doc.body)
	switch {
	case firm >= several && share >= muchOf:
		return substantial
	case !s.gist(): // a date or a credit can be most of a short note, and is not what it says
		return passing
	case firm > 0 && share >= muchOf && (c.firm[s] || share >= nearlyAll):
		return substantial
	case firm >= several && share >= someOf && c.bindsTwice(s):
		return substantial
	case share >= muchOf || s.alone() || c.repeated(s) && s.orders():
		return notable
	}
	return passing
}

// passageExtent counts a bullet by itself only when it is a rule: a fact or a step is often needed twice.
func (c coverage) passageExtent(s *statement) extent {
	rule := slices.ContainsFunc(s.doc.body, (*statement).orders)
	switch share := c.share(s.doc.body); {
	case !c.firm[s] || s.Mass < leastRule || share < muchOf:
		return passing
	case share >= nearlyAll && rule:
		return substantial
	case share >= nearlyAll || rule:
		return notable
	}
	return passing
}

// side quotes the strongest match and the firm ones, and all of an entry or section that can go whole.
// Any other may be a new fact in like words, and must not be cut.
func (c coverage) side(strongest *statement, otherEntry bool) (quotes side) {
	for _, s := range c.quoted {
		// the body says it better than its description
		if s.origin != inBody && slices.ContainsFunc(s.doc.body, c.repeated) {
			continue
		}
		q := quote{statement: s, entry: s.doc.entry, whole: otherEntry && c.share(s.doc.body) >= nearlyAll}
		if !q.whole && s.origin == inBody && s.doc.entry.Shape == memory.Note && c.coversSection(s.section, nearlyAll) {
			q.sectionLine = s.section.line
		}
		if s == strongest || c.repeated(s) || q.whole && s.doc.entry.Shape != memory.Passage || q.sectionLine > 0 {
			quotes = append(quotes, q)
		}
	}
	return quotes
}
