package pane

import (
	"slices"
	"sort"

	"memtend/core/memory"
	"memtend/tui/keys"
)

// Findings are those of one check, most urgent first, sorted out for the panes.
type Findings struct {
	ready                     bool // the check is whole
	all, pairs, stale, faults []*memory.Finding
	// listed are the ids that Review had among the most urgent before. They stay, as the cursor may be on one.
	listed map[string]bool
	// late are the ids that came after the first findings were shown. They stay below those, where reading goes on.
	late map[string]bool
}

// newFindings sorts out a check's findings.
func newFindings(found []memory.Finding) *Findings {
	set := &Findings{ready: true}
	for i := range found {
		set.add(&found[i])
	}
	return set
}

// FirstFindings sorts out those that are shown while git is still asked.
func FirstFindings(found []memory.Finding) *Findings {
	set := newFindings(found)
	set.ready = false
	return set
}

// Ready reports whether a whole check has ended.
func (f *Findings) Ready() bool { return f.ready }

// Replaced returns the findings of a whole check.
func (f *Findings) Replaced(found []memory.Finding) *Findings {
	late := f.late
	if !f.ready && len(f.all) > 0 {
		late = map[string]bool{}
		for _, finding := range found {
			late[finding.ID] = true
		}
		for _, finding := range f.all {
			delete(late, finding.ID)
		}
	}
	place := func(finding memory.Finding) int {
		switch {
		case finding.Confidence != memory.Likely:
			return 2
		case late[finding.ID]:
			return 1
		}
		return 0
	}
	found = slices.Clone(found)
	slices.SortStableFunc(found, func(a, b memory.Finding) int { return place(a) - place(b) })
	set := newFindings(found)
	set.listed, set.late = f.urgentIDs(), late
	return set
}

func (f *Findings) add(finding *memory.Finding) {
	f.all = append(f.all, finding)
	switch finding.Kind {
	case memory.Conflict, memory.Duplicate:
		f.pairs = append(f.pairs, finding)
	case memory.Stale:
		f.stale = append(f.stale, finding)
	default:
		f.faults = append(f.faults, finding)
	}
}

// Without takes findings off the screen at once, ahead of the next check.
func (f *Findings) Without(gone func(memory.Finding) bool) *Findings {
	rest := &Findings{ready: f.ready, listed: f.urgentIDs(), late: f.late}
	for _, finding := range f.all {
		if !gone(*finding) {
			rest.add(finding)
		}
	}
	return rest
}

// urgent are the likely findings that Review lists.
func (f *Findings) urgent() (urgent []*memory.Finding) {
	for i, finding := range f.all[:countLikely(f.all)] {
		if i < mostUrgent || f.listed[finding.ID] {
			urgent = append(urgent, finding)
		}
	}
	return urgent
}

func (f *Findings) urgentIDs() map[string]bool {
	ids := map[string]bool{}
	for _, finding := range f.urgent() {
		ids[finding.ID] = true
	}
	return ids
}

func countLikely(findings []*memory.Finding) int {
	return sort.Search(len(findings), func(i int) bool { return findings[i].Confidence != memory.Likely })
}

// pairsPane is the pane of conflicts and duplicates.
type pairsPane struct{ plain }

func (pairsPane) Title(s State) (string, int) { return s.T("Pairs"), countLikely(s.Findings.pairs) }

func (pairsPane) Rows(s State) Listing {
	empty := s.T(
		"No entries contradict or repeat each other. To look across projects, press %s and choose all projects.",
		s.Keys.Key(keys.Project))
	return listFindings(s, s.T("Conflicts and duplicates"), empty, s.Findings.pairs)
}

// stalePane is the pane of what may be out of date.
type stalePane struct{ plain }

func (stalePane) Title(s State) (string, int) { return s.T("Stale"), countLikely(s.Findings.stale) }

func (stalePane) Rows(s State) Listing {
	empty := s.T(
		"Nothing looks out of date. Entries come here when they expire, pass a deadline, or name something that git shows is gone.")
	return listFindings(s, s.T("May be out of date"), empty, s.Findings.stale)
}

func listFindings(s State, title, empty string, findings []*memory.Finding) Listing {
	if !s.Findings.ready {
		empty = s.T("Checking…")
	}
	rows, likely := findingRows(findings), countLikely(findings)
	return listOf(title, empty, slices.Concat(section(s.T("Likely"), rows[:likely]),
		section(s.T("Possible"), rows[likely:])))
}

func findingRows(findings []*memory.Finding) (rows []Row) {
	for _, finding := range findings {
		rows = append(rows, findingRow{Finding: finding})
	}
	return rows
}
