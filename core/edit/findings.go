package edit

import (
	"slices"

	"memtend/core/memory"
)

// AtFault returns the entries that are stale or hold a secret. A pair blames neither of its sides.
func (e *Editor) AtFault(findings ...memory.Finding) []*memory.Entry {
	var quotes []memory.Evidence
	for _, finding := range findings {
		if finding.Kind == memory.Stale || finding.Kind == memory.Secret {
			quotes = append(quotes, finding.Evidence...)
		}
	}
	return e.Catalog.Quoted(slices.DeleteFunc(quotes, func(quote memory.Evidence) bool { return quote.Proof }))
}

// Settleable reports whether one side of a finding can be kept in place of the others. What several projects
// repeat is needed in each of them.
func Settleable(finding *memory.Finding) bool {
	return finding.IsPair() && finding.Rule != memory.AcrossProjects
}

// FixParts divides a finding's evidence into the parts that Fix can do without one another: one for each note, or
// for each dead line of an index. It returns nil for a fix that is all or nothing.
func FixParts(finding *memory.Finding) (parts [][]memory.Evidence) {
	byLine := finding.Rule == memory.Dangling
	if len(finding.Fixes) > 0 || finding.Rename == nil && finding.Rule != memory.Orphan && !byLine {
		return nil
	}
	type owner struct {
		entry, path string
		line        int
	}
	partOf := map[owner]int{}
	for _, quote := range finding.Evidence {
		key := owner{entry: quote.Entry}
		if byLine {
			key = owner{path: quote.Path, line: quote.Line}
		}
		if quote.Proof {
			continue
		}
		if _, known := partOf[key]; !known {
			partOf[key], parts = len(parts), append(parts, nil)
		}
		parts[partOf[key]] = append(parts[partOf[key]], quote)
	}
	if len(parts) == 1 {
		return nil
	}
	return parts
}
