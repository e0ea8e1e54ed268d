package audit

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"memtend/core/audit/claim"
	"memtend/core/markdown"
	"memtend/core/memory"
)

// How alike two entries must be as wholes.
const (
	relatedSubject = 0.15
	sameSubject    = 0.3
)

// sameWords is the strength of a match between sentences that differ in little but what decides it.
const sameWords = 0.85

// findConflicts takes the matches between two files, or within one. Two files
// have one conflict; within a file, each two entries have their own.
func findConflicts(matches []match) (pairs []pair) {
	clashes := slices.DeleteFunc(slices.Clone(matches), func(m match) bool { return !m.clashes(matches) })
	for _, group := range groupBy(clashes, match.place) {
		// Sure clashes stand alone, so that settling them removes nothing doubtful.
		sure := slices.DeleteFunc(slices.Clone(group), func(m match) bool { return !m.surelyClashes(clashes) })
		p := pair{kind: memory.Conflict, likely: len(sure) > 0, matches: sure, sides: make([]side, 2)}
		if !p.likely {
			p.matches = group[:1]
		}
		for i := range p.sides {
			for _, m := range p.matches {
				s := m.sides[i]
				whole := m.sides[0].doc != m.sides[1].doc && s.carriesEntry()
				p.sides[i] = append(p.sides[i],
					quote{statement: s, entry: s.doc.entry, whole: whole, deciding: m.deciding(i)})
			}
			p.sides[i] = p.sides[i].tidied()
		}
		p.matches = slices.Concat(p.matches, group)
		pairs = append(pairs, p)
	}
	return pairs
}

// tidied quotes each sentence once and in order, and a description only if nothing else.
func (s side) tidied() side {
	slices.SortStableFunc(s, func(a, b quote) int { return byOrder(a.statement, b.statement) })
	s = slices.CompactFunc(s, func(a, b quote) bool { return a.statement == b.statement })
	if s[0].origin != inBody {
		return s
	}
	return slices.DeleteFunc(s, func(q quote) bool { return q.origin != inBody })
}

// place tells apart the findings within one file.
func (m match) place() (docs [2]*document) {
	if m.inOneFile() {
		docs = [2]*document{m.sides[0].doc, m.sides[1].doc}
	}
	return docs
}

// clashes reports whether a contradiction is worth a look, given all the matches between the same files.
func (m match) clashes(all []match) bool {
	a, b := m.sides[0], m.sides[1]
	if !m.Contradicts() || !a.asserts() || !b.asserts() || a.limitedOtherwise(b) || m.retracted(all) {
		return false
	}
	// A summary or a neighbour often says the same in other words, one of them a denial.
	plain := m.Firm && m.Strength >= sameWords && (m.Relation != claim.Polarity || a.Simple() && b.Simple())
	switch {
	case a.doc == b.doc: // within a note, a contrast is made on purpose
		cutShort := strings.HasPrefix(a.Text, strings.TrimRight(b.Text, ".。…"))
		return plain && b.origin == inIndex && a.gist() && !cutShort
	case a.doc.file == b.doc.file: // under two headings, two facts have two subjects
		return plain && a.central() && b.central() && (a.section == b.section || m.bothOrder())
	case a.doc.scopeDiffers(b.doc), m.namesItsNote(0) && m.namesItsNote(1),
		m.Tally && (!a.central() || !b.central()):
		return false
	case m.Relation == claim.Polarity && a.doc.entry.Shape == memory.Passage && b.doc.entry.Shape == memory.Passage:
		return plain // each bullet is its own main point, so that tells nothing of their subject
	case m.Firm && a.central() && b.central():
		return true
	case m.Relation == claim.Polarity && (!a.alone() || !b.alone()):
		return false // deep in a note, a denial leans on the sentences around it
	case m.Firm && m.Strength >= sameWords:
		return m.bothOrder() || m.likeness() >= sameSubject
	}
	return a.alone() && b.alone() && m.likeness() >= relatedSubject
}

// surelyClashes is true of a plain clash between two entries that are about one subject, or two plain rules.
func (m match) surelyClashes(all []match) bool {
	a, b := m.sides[0], m.sides[1]
	// A sentence that clashes with several of one file is a row in a series.
	inSeries := slices.ContainsFunc(all, func(other match) bool {
		return other.sides[0] == a && other.sides[1].doc != b.doc || other.sides[1] == b && other.sides[0].doc != a.doc
	})
	oneSubject := m.likeness() >= sameSubject || a.alone() && b.alone() || m.bothOrder() && a.central() && b.central()
	return m.Firm && oneSubject && (!inSeries || m.bothOrder()) && !forSomePaths(a.doc.entry) &&
		!forSomePaths(b.doc.entry)
}

// namesItsNote is true of the 3 in step-3.md, "Step 3", which tells that note from others of a series.
func (m match) namesItsNote(side int) bool {
	s, value := m.sides[side], m.deciding(side)
	digits := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
	}
	return s.origin != inBody && !s.alone() && digits(value) != "" &&
		strings.Contains(digits(filepath.Base(s.doc.entry.Path)), digits(value))
}

func (m match) bothOrder() bool { return m.sides[0].orders() && m.sides[1].orders() }

func (m match) likeness() float32 { return cosine(m.sides[0].doc.profile, m.sides[1].doc.profile) }

// retracted is true when one of the two entries also says what the other's sentence says.
func (m match) retracted(all []match) bool {
	confirms := func(other match, side int) bool {
		witness := other.sides[1-side]
		return other.sides[side] == m.sides[side] && witness.doc == m.sides[1-side].doc &&
			witness.origin == inBody && strings.Contains(witness.Text, m.deciding(side))
	}
	return slices.ContainsFunc(all, func(other match) bool {
		return other.Relation == claim.Repeat && other.Firm && (confirms(other, 1) || confirms(other, 0))
	})
}

// asserts is true of a sentence that says how things are now, and still reaches Claude.
func (s *statement) asserts() bool {
	entry := s.doc.entry
	// Other tools go on sending their records when these have expired here.
	lapsed := entry.Status == memory.Expired && entry.Traits().Own
	prose := s.kind == markdown.Text || s.kind == markdown.Item
	return prose && !s.story && !s.forbidden && !s.introducesList() && !lapsed && !s.doc.history
}

func (s *statement) orders() bool { return s.Has(claim.Rule | claim.Denies) }

// central is true of the gist, and of any sentence of a short entry.
func (s *statement) central() bool {
	const shortEntry = 3 // sentences
	return s.gist() || len(s.doc.body) <= shortEntry
}

// alone is true of all that a note or record says. A passage leans on the file around it.
func (s *statement) alone() bool { return s.doc.entry.Shape != memory.Passage && s.carriesEntry() }

// limitedOtherwise is true when a heading limits one sentence to a place, and not the other.
func (s *statement) limitedOtherwise(other *statement) bool {
	ours, theirs := s.section.heading, other.section.heading
	return ours.Text != theirs.Text && (ours.Limits() || theirs.Limits())
}

// scopeDiffers is true of a note about staging and one about production.
func (d *document) scopeDiffers(other *document) bool {
	return slices.ContainsFunc(d.statements, func(a *statement) bool {
		return a.origin == inDescription && slices.ContainsFunc(other.statements, func(b *statement) bool {
			return b.origin == inDescription && claim.ScopesDiffer(a.Claim, b.Claim)
		})
	})
}

// carriesEntry reports whether the rest of the entry only explains this sentence.
func (s *statement) carriesEntry() bool {
	const sameGist = 0.6 // of the shorter sentence
	if s.origin != inBody && len(s.doc.body) > 0 {
		lead := s.doc.body[0]
		return claim.Shared(s.Claim, lead.Claim) >= sameGist*min(s.Mass, lead.Mass) && lead.carriesEntry()
	}
	return s.gist() && !slices.ContainsFunc(s.doc.body, func(other *statement) bool {
		return other != s && !other.explains()
	})
}

func (m match) deciding(side int) string {
	start, end := m.Deciding(side)
	return m.sides[side].Text[start:end]
}

func (p pair) describeConflict() (rule memory.Rule, headline, reason memory.Message) {
	m := p.matches[0]
	older, newer, shorter := Brief(m.deciding(0)), Brief(m.deciding(1)), 0
	if len(m.sides[1].Text) < len(m.sides[0].Text) {
		shorter = 1
	}
	// The shorter sentence, with both values in the place of its own, names the subject.
	start, end := m.Deciding(shorter)
	before, after := around(m.sides[shorter].Text, start, end)
	headline = memory.Say("%s%s or %s%s?", before, older, newer, after)
	switch m.Relation {
	case claim.Rivals:
		rule, reason = "rival-tools", memory.Say("%s and %s do the same job", older, newer)
	case claim.TwoValues:
		rule, reason = "two-values", memory.Say("One subject has two values: %s and %s", older, newer)
	case claim.OpenDone:
		rule, reason = "open-or-done", memory.Say("One says that the work is open and the other that it is done")
		headline = memory.Say("Open or done? %s", Brief(m.sides[shorter].Text))
	default:
		rule, reason = "polarity", memory.Say("One rules out what the other asks for or states")
		asking := m.sides[0]
		if asking.Has(claim.Denies) {
			asking = m.sides[1]
		}
		headline = memory.Say("%s, or not?", Brief(asking.Text))
	}
	if m.sides[1].origin == inIndex {
		rule = "index-disagrees"
		reason = memory.Say("The index line disagrees with its own note, and Claude reads the index first")
	}
	return rule, headline, reason
}
