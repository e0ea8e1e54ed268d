package tui

import (
	"slices"
	"sort"

	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
)

// findingSet is the findings, most urgent first, sorted out for the panes.
type findingSet struct {
	ready                bool
	all                  []memory.Finding
	pairs, stale, faults []*memory.Finding
}

func sortOut(all []memory.Finding) findingSet {
	set := findingSet{ready: true, all: all}
	for i := range all {
		switch finding := &all[i]; finding.Kind {
		case memory.Conflict, memory.Duplicate:
			set.pairs = append(set.pairs, finding)
		case memory.Stale:
			set.stale = append(set.stale, finding)
		default:
			set.faults = append(set.faults, finding)
		}
	}
	return set
}

func countLikely(findings []*memory.Finding) int {
	return sort.Search(len(findings), func(i int) bool { return findings[i].Confidence != memory.Likely })
}

// without takes findings off the screen at once, ahead of the next check.
func (set findingSet) without(gone func(memory.Finding) bool) findingSet {
	if !set.ready {
		return set
	}
	return sortOut(slices.DeleteFunc(slices.Clone(set.all), gone))
}

func (s *screen) listPairs() listing {
	return s.listFindings(s.t("Conflicts and duplicates"), s.findings.pairs,
		s.t("No entries contradict or repeat each other. To look across projects, press %s and choose all projects.", s.keys.Key(keys.Project)))
}

func (s *screen) listStale() listing {
	return s.listFindings(s.t("May be out of date"), s.findings.stale,
		s.t("Nothing looks out of date. Entries come here when they expire, pass a deadline, or name something that git shows is gone."))
}

func (s *screen) listFindings(title string, findings []*memory.Finding, empty string) listing {
	if !s.findings.ready {
		empty = s.t("Checking…")
	}
	var likely, possible []item
	for _, finding := range findings {
		if finding.Confidence == memory.Likely {
			likely = append(likely, findingItem{finding})
		} else {
			possible = append(possible, findingItem{finding})
		}
	}
	return listOf(title, empty, slices.Concat(section(s.t("Likely"), likely), section(s.t("Possible"), possible)))
}

// section puts a heading over some items, if there are any.
func section(name string, items []item) []item {
	if len(items) == 0 {
		return nil
	}
	return append([]item{heading{name, draw.Number(len(items))}}, items...)
}
