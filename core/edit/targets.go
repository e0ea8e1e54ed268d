package edit

import (
	"slices"

	"memtend/core/memory"
)

// Targets are the parts of some findings that each action on them can take.
type Targets struct {
	Pairs   []memory.Finding // for Settle
	Fixable []memory.Finding // for Fix
	Stale   []*memory.Entry  // for Archive, Keep and Snooze
	Leaking []*memory.Entry  // for PurgeSecrets
}

// TargetsOf sorts findings out by what can be done about them.
func (e *Editor) TargetsOf(findings []memory.Finding) (targets Targets) {
	var stale, leaking []memory.Evidence
	for _, finding := range findings {
		if Settleable(&finding) {
			targets.Pairs = append(targets.Pairs, finding)
		}
		if Fixable(&finding) {
			targets.Fixable = append(targets.Fixable, finding)
		}
		switch finding.Kind {
		case memory.Stale:
			stale = append(stale, finding.Evidence[0])
		case memory.Secret:
			leaking = append(leaking, finding.Evidence[0])
		}
	}
	targets.Stale, targets.Leaking = e.Catalog.Quoted(stale), e.Catalog.Quoted(leaking)
	return targets
}

// Entries are those that the findings blame. A pair blames none: acting on both sides is never meant.
func (t Targets) Entries() []*memory.Entry { return slices.Concat(t.Stale, t.Leaking) }

// Settleable reports whether one side of a finding can be kept in place of the others. What several projects
// repeat is needed in each of them.
func Settleable(finding *memory.Finding) bool {
	return finding.IsPair() && finding.Rule != memory.AcrossProjects
}

// LosesWhole reports whether settling against a quote retires its entry, and not only the quoted words.
func LosesWhole(entry *memory.Entry, quote memory.Evidence) bool {
	return quote.Whole || entry.Traits().Foreign
}
