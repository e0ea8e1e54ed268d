package audit

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"memtend/core/audit/claim"
	"memtend/core/memory"
)

// staleness collects stale findings.
type staleness struct {
	*Audit
	Evidence
	findings []memory.Finding
	explains map[*link]bool
	until    time.Time
	seen     map[string]bool
}

func (a *Audit) findStale(evidence Evidence, links []*link) *staleness {
	s := &staleness{Audit: a, Evidence: evidence, explains: map[*link]bool{}, seen: map[string]bool{}}
	current := slices.DeleteFunc(slices.Clone(a.documents), func(doc *document) bool { return isHistory(doc.entry) })
	for _, doc := range current {
		s.removedNames(doc)
	}
	s.renamedNames(current, links)
	s.closedWork(links)
	sections := newSectionIndex(a.entries)
	for _, doc := range current {
		for _, st := range doc.statements {
			s.nowPresent(st)
			s.passedDate(st)
			s.goneSection(st, sections)
		}
	}
	for _, doc := range current {
		s.finished(doc)
	}
	for _, entry := range a.entries {
		s.junk(entry)
	}
	return s
}

// report adds a finding about an entry that has been stale since the given
// time, unless the person has snoozed the entry or has kept it since then.
func (s *staleness) report(entry *memory.Entry, since time.Time, f memory.Finding) {
	if s.Now.Before(entry.SnoozedUntil) {
		s.changesAt(entry.SnoozedUntil)
		return
	}
	if entry.KeptOn.After(since) && entry.KeptOn.After(entry.Updated) {
		return
	}
	f.Kind = memory.Stale
	if f = Identified(f); !s.seen[f.ID] {
		s.seen[f.ID], s.findings = true, append(s.findings, f)
	}
}

func (s *staleness) changesAt(when time.Time) {
	if s.until.IsZero() || when.Before(s.until) {
		s.until = when
	}
}

// quoted is a sentence as evidence, turning on the given words.
func (s *statement) quoted(deciding string) memory.Evidence {
	e := s.evidence(s.doc.entry)
	e.Whole = s.carriesEntry()
	if deciding != "" && strings.Contains(e.Quote, deciding) {
		e.Deciding = []string{deciding}
	}
	return e
}

// recounts is true of a sentence that tells what was, and so stays true.
func (s *statement) recounts() bool {
	const told = claim.Past | claim.Change | claim.Gone
	return s.story || s.Has(told) || s.heading != nil && s.heading.Has(told)
}

// closedWork reports a to-do that a newer entry says is done.
func (s *staleness) closedWork(links []*link) {
	for _, l := range links {
		open, done, word := l.a, l.b, l.Deciding[0]
		if l.a.doc == l.b.doc && l.b.part == inIndex {
			open, done, word = l.b, l.a, l.Deciding[1]
		}
		if l.Relation != claim.OpenDone || !l.Firm || open.Has(claim.Done) && !open.Has(claim.Open) {
			continue
		}
		s.explains[l] = true
		s.report(open.doc.entry, done.doc.entry.Updated, memory.Finding{
			Confidence: memory.Likely, Rule: "closed", Headline: memory.Say("Done by now: %s", brief(open.Text)),
			Reason:   memory.Say("It calls work open that %s says is done", label(done.doc.entry)),
			Evidence: []memory.Evidence{open.quoted(word), done.quoted("")},
		})
	}
}

// passedDate reports a deadline that is over, and a planned day that has gone by.
func (s *staleness) passedDate(st *statement) {
	if st.recounts() || st.Has(claim.Done|claim.Example) {
		return
	}
	written := st.doc.entry.Updated
	var last time.Time
	var date claim.Date
	for _, d := range st.Dates {
		if end := d.End(written); end.After(last) {
			last, date = end, d
		}
	}
	foreseen := last.After(written.Add(memory.Day))
	switch {
	case last.IsZero() || !date.Due && (!foreseen || !st.Has(claim.Schedule|claim.Deadline|claim.Open)):
	case s.Now.Before(last):
		s.changesAt(last)
	default:
		s.report(st.doc.entry, last, memory.Finding{
			Confidence: confidence(date.Due && (foreseen || st.Has(claim.Deadline) && st.gist()) && !inBrackets(st.Text, date.Text)), Rule: "date-passed",
			Headline: memory.Say("%s has passed", date.Text),
			Reason:   memory.Say("It looks ahead to a date that was %s days ago", days(last.Add(-memory.Day), s.Now)),
			Evidence: []memory.Evidence{st.quoted(date.Text)},
		})
	}
}

// finished reports a note whose title, description or first line calls it done or retired.
func (s *staleness) finished(doc *document) {
	entry := doc.entry
	if entry.Source == memory.Instructions || entry.Sticky {
		return
	}
	for _, st := range doc.statements {
		word, stamped := st.Stamp()
		if !stamped || !st.gist() || entry.Shape == memory.Passage && doc.body > 2 {
			continue
		}
		lesson := slices.Contains([]string{"feedback", "user", "preference", "reference"}, entry.Kind)
		if lesson && !st.Has(claim.Gone) {
			continue
		}
		e := st.quoted(word)
		e.Whole = true
		stillOpen := slices.ContainsFunc(doc.statements, func(other *statement) bool { return other.gist() && other.Has(claim.Open) })
		s.report(entry, entry.Updated, memory.Finding{
			Confidence: confidence(!stillOpen && entry.Shape == memory.Note), Rule: "finished", Headline: memory.Say("Finished: %s", brief(entry.Title)),
			Reason: memory.Say("It is marked \"%s\" and still takes room in memory", word), Evidence: []memory.Evidence{e},
		})
		return
	}
}

// observerProject is where claude-mem files the notes that it takes about its own note-taking.
const observerProject = "observer-sessions"

func (s *staleness) junk(entry *memory.Entry) {
	f := memory.Finding{Confidence: memory.Likely, Rule: "junk"}
	switch {
	case entry.Source == memory.ClaudeMem && entry.ProjectName == observerProject:
		f.Reason = memory.Say("claude-mem recorded this about its own background sessions")
	case entry.Shape != memory.Passage && saysNothing(entry.Text) && saysNothing(entry.Description):
		f.Reason = memory.Say("It holds no words, only an id, a number or nothing at all")
	default:
		return
	}
	f.Headline, f.Evidence = memory.Say("Junk: %s", brief(entry.Title)), []memory.Evidence{opening(entry)}
	s.report(entry, entry.Updated, f)
}

// saysNothing is true of text made only of UUIDs, hashes, numbers and punctuation.
func saysNothing(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }) {
		if strings.Trim(strings.ToLower(word), "0123456789abcdef-") != "" || !strings.ContainsAny(word, "0123456789-") {
			return false
		}
	}
	return true
}

// inBrackets is true of an aside, whose date says when something was counted or seen.
func inBrackets(sentence, words string) bool {
	before, _, _ := strings.Cut(sentence, words)
	return strings.LastIndexAny(before, "(（") > strings.LastIndexAny(before, ")）")
}
