package audit

import (
	"slices"
	"strconv"
	"strings"

	"memtend/core/audit/claim"
	"memtend/core/memory"
)

// No one threshold separates repeats from neighbouring topics, so a link that
// is not firm must also be among the best of one of its entries.
const (
	leastRepeat        = 0.85
	leastContradiction = 0.15
	repeatsEach        = 1
	contradictionsEach = 2
)

// pairFindings turns links into findings.
func (a *Audit) pairFindings(links []*link) []memory.Finding {
	groups := groupRepeats(a.documents, links)
	findings := groups.findings()
	taken := map[linkKey]int{} // by entry and kind
	reported := map[[2]*statement]bool{}
	allowance := a.newAllowance()
	disputed := map[[2]*document]bool{}
	for _, l := range links {
		if l.Contradicts() && l.Firm {
			disputed[[2]*document{l.a.doc, l.b.doc}] = true
		}
	}
	for _, l := range links {
		least, most := float32(leastRepeat), repeatsEach
		if l.Contradicts() {
			least, most = leastContradiction, contradictionsEach
		}
		sides := [2]*statement{groups.first(l.a), groups.first(l.b)}
		if l.score < least || sides[0] == sides[1] || reported[sides] || !l.Contradicts() && (l.Firm || groups.together(l.a.doc, l.b.doc)) {
			continue
		}
		if !l.Contradicts() && disputed[[2]*document{l.a.doc, l.b.doc}] {
			continue
		}
		older, newer := linkKey{a: l.a.doc.order, contradicts: l.Contradicts()}, linkKey{a: l.b.doc.order, contradicts: l.Contradicts()}
		if !l.Firm && (taken[older] >= most && taken[newer] >= most || taken[older] > 2*most || taken[newer] > 2*most) {
			continue
		}
		if !l.Firm && !allowance.spend(l) {
			continue
		}
		taken[older]++
		taken[newer]++
		reported[sides] = true
		if l.Contradicts() {
			findings = append(findings, conflictFinding(l, l.Firm))
		} else {
			findings = append(findings, duplicateFinding([]*statement{l.a, l.b}, memory.Possible))
		}
	}
	return findings
}

func conflictFinding(l *link, firm bool) memory.Finding {
	older, newer := Brief(l.Deciding[0]), Brief(l.Deciding[1])
	f := memory.Finding{Kind: memory.Conflict, Confidence: confidence(firm), Headline: memory.Say("%s or %s?", older, newer)}
	switch l.Relation {
	case claim.Rivals:
		f.Rule, f.Reason = "rival-tools", memory.Say("%s and %s do the same job", older, newer)
	case claim.TwoValues:
		f.Rule, f.Reason = "two-values", memory.Say("One subject has two values: %s and %s", older, newer)
	case claim.OpenDone:
		f.Rule, f.Reason = "open-or-done", memory.Say("One says that the work is open and the other that it is done")
		f.Headline = memory.Say("Open or done? %s", Brief(shorter(l.a, l.b).Text))
	case claim.Superseded:
		f.Rule, f.Reason = "superseded", memory.Say("One relies on %s and the other says that it is gone", older)
		f.Headline = memory.Say("Is %s still in use?", older)
	default:
		f.Rule, f.Reason = "polarity", memory.Say("One rules out what the other asks for or states")
		f.Headline = memory.Say("Yes or no? %s", Brief(shorter(l.a, l.b).Text))
	}
	if l.a.doc == l.b.doc && l.b.part == inIndex {
		f.Rule, f.Reason = "index-disagrees", memory.Say("The index line disagrees with its own note, and Claude reads the index first")
	}
	for i, s := range []*statement{l.a, l.b} {
		e := s.evidence(s.doc.entry)
		e.Side, e.Whole = i, l.a.doc != l.b.doc && s.carriesEntry()
		if deciding := l.Deciding[i]; deciding != "" && strings.Contains(e.Quote, deciding) {
			e.Deciding = []string{deciding}
		}
		f.Evidence = append(f.Evidence, e)
	}
	return Identified(f)
}

func shorter(a, b *statement) *statement {
	if len(b.text) < len(a.text) {
		return b
	}
	return a
}

// carriesEntry reports whether the rest of the entry only explains this sentence.
func (s *statement) carriesEntry() bool {
	if s.part != inBody && s.doc.body > 0 {
		lead := s.doc.statements[0]
		return claim.Shared(s.Terms, lead.Terms) >= 0.6*min(s.Mass, lead.Mass) && lead.carriesEntry()
	}
	return s.gist() && !slices.ContainsFunc(s.doc.statements[:s.doc.body], func(other *statement) bool {
		return other != s && !other.story && !strings.Contains(strings.ToLower(other.text), "how to apply")
	})
}

// allowance keeps possible findings to what a person would read: a number that
// grows with the files, and one of each kind between any two files.
type allowance struct {
	left  map[bool]float32 // by whether they are conflicts
	spent map[[3]string]bool
}

func (a *Audit) newAllowance() allowance {
	files := map[string]bool{}
	for _, doc := range a.documents {
		files[doc.file()] = true
	}
	count := float32(len(files))
	return allowance{map[bool]float32{true: 4 + count*0.85, false: 3 + count*0.06}, map[[3]string]bool{}}
}

func (a allowance) spend(l *link) bool {
	x, y := l.a.doc.file(), l.b.doc.file()
	key := [3]string{min(x, y), max(x, y), strconv.FormatBool(l.Contradicts())}
	// An index of inline facts is many entries in one file.
	if a.left[l.Contradicts()] < 1 || a.spent[key] && x != y {
		return false
	}
	a.spent[key] = true
	a.left[l.Contradicts()]--
	return true
}

// file counts each record as a file of its own.
func (d *document) file() string {
	if d.entry.Shape == memory.Record {
		return d.entry.ID
	}
	return d.entry.Path
}
