// Package stale finds statements that the repository, another note or the
// calendar proves to be out of date. It does no I/O: it says what to ask git,
// and takes the answers.
package stale

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"memtend/core/audit"
	"memtend/core/gitfacts"
	"memtend/core/memory"
)

// Memory is the entries of one project, read.
type Memory struct {
	entries   []*memory.Entry
	documents []*document // oldest first, without those that record history
}

// Read prepares entries for checking. It leaves out retired ones.
func Read(entries []*memory.Entry) *Memory {
	m := &Memory{entries: slices.DeleteFunc(slices.Clone(entries), (*memory.Entry).Retired)}
	slices.SortFunc(m.entries, func(a, b *memory.Entry) int {
		return cmp.Or(a.Updated.Compare(b.Updated), cmp.Compare(a.Path, b.Path), a.Line-b.Line, cmp.Compare(a.ID, b.ID))
	})
	seen := map[uint64]bool{} // stores repeat a record thousands of times over, which is a duplicate
	for _, entry := range m.entries {
		repeated := entry.Shape == memory.Record && seen[entry.Version]
		seen[entry.Version] = true
		if !repeated && !audit.IsHistory(entry) {
			m.documents = append(m.documents, read(entry))
		}
	}
	return m
}

// statements yields them all, oldest entry first.
func (m *Memory) statements() iter.Seq[*statement] {
	return func(yield func(*statement) bool) {
		for _, doc := range m.documents {
			for _, s := range doc.statements {
				if !yield(s) {
					return
				}
			}
		}
	}
}

// aboutRepository yields the statements that speak of the project as it is.
func (m *Memory) aboutRepository() iter.Seq[*statement] {
	return func(yield func(*statement) bool) {
		for s := range m.statements() {
			if !s.recounts() && !s.doc.entry.Global() && !yield(s) {
				return
			}
		}
	}
}

// Questions returns what to ask the repository.
func (m *Memory) Questions() []gitfacts.Question {
	questions := map[gitfacts.Question]bool{}
	for s := range m.aboutRepository() {
		for _, c := range slices.Concat(s.citations, s.definitions(), s.settings(), s.openWork(), s.absences()) {
			questions[c.Question] = true
		}
	}
	return slices.SortedFunc(maps.Keys(questions), func(a, b gitfacts.Question) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Detail, b.Detail))
	})
}

// Citations returns the paths, scripts and identifiers that the project's entries
// name, each dated by the oldest entry that does.
func (m *Memory) Citations() (citations []gitfacts.Citation) {
	seen := map[gitfacts.Question]bool{}
	for s := range m.statements() {
		for _, c := range s.citations {
			if !seen[c.Question] && !s.doc.entry.Global() {
				seen[c.Question] = true
				citations = append(citations, gitfacts.Citation{Question: c.Question, Since: s.doc.entry.Updated})
			}
		}
	}
	return citations
}

// Report is what a check found.
type Report struct {
	Findings []memory.Finding
	// Until is when a deadline or a snooze will change the findings; zero if none will.
	Until time.Time
}

// Check returns one finding for each cause. Those that come from age alone are audit.Aged's.
// With nil facts it gives the findings that need no git, none of which facts take back.
func (m *Memory) Check(now time.Time, facts gitfacts.Facts) Report {
	c := &checker{Memory: m, now: now, facts: facts, byKey: map[string]*cause{}}
	c.toldRenames()
	c.supersededNotes()
	if facts != nil {
		for s := range m.aboutRepository() {
			c.goneNames(s)
			c.movedDefinitions(s)
			c.changedSettings(s)
			c.mergedWork(s)
			c.nowPresent(s)
			c.missingPaths(s)
		}
		c.retiredNames()
		c.missingNotes()
	}
	c.goneSections()
	for _, doc := range m.documents {
		c.finishedWork(doc)
	}
	for s := range m.statements() {
		c.passedDate(s)
		c.relativeDate(s)
	}
	for _, entry := range m.entries {
		c.junk(entry)
	}
	return Report{Findings: c.findings(), Until: c.until}
}

// TellsOfPast returns the line of a sentence in which an entry uses a name to tell how things once were.
func TellsOfPast(entry *memory.Entry, name string) (path string, line int, found bool) {
	for _, s := range read(entry).statements {
		if (s.recounts() || s.mentions()) && audit.ContainsName(s.text, name) {
			return s.path, s.line, true
		}
	}
	return "", 0, false
}
