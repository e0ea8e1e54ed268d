package edit

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source/claudecode"
)

// worthSaying is the fewest freed tokens that are more than the estimate's rounding.
const worthSaying = 2

// noteEffects says what a plan's edits do to Claude's context: the tokens that they free, and any index
// lines that they push past the cut.
func noteEffects(plan *change.Plan, c *catalog.Catalog, sources *catalog.Sources) {
	editsIndex := slices.ContainsFunc(plan.Edits, func(edit change.Edit) bool { return claudecode.IsIndex(edit.Path) })
	if len(plan.Entries) == 0 && !editsIndex { // it is not about memory
		return
	}
	data := change.Resolve(sources.Env.DataDir)
	atStart := sync.OnceValue(func() map[string]bool { return filesAtStart(c, sources) })
	freed, freedAtStart := 0, 0
	for _, edit := range plan.Edits {
		if !strings.EqualFold(filepath.Ext(edit.Path), ".md") || change.Within(data, edit.Path) {
			continue
		}
		before, after := edit.Before.Text(), edit.After.Text()
		freed += memory.Tokens(before) - memory.Tokens(after)
		if claudecode.IsIndex(edit.Path) {
			var lostBefore, lostAfter int
			before, lostBefore = aboveCut(before)
			after, lostAfter = aboveCut(after)
			if lostAfter > lostBefore {
				plan.Notes = append(plan.Notes, memory.Say(
					"MEMORY.md then has lines past its cut, which never load: %s. `memtend slim` makes room",
					strconv.Itoa(lostAfter)))
			}
		}
		if atStart()[edit.Path] {
			freedAtStart += memory.Tokens(before) - memory.Tokens(after)
		}
	}
	all, start := strconv.Itoa(freed), strconv.Itoa(max(freedAtStart, 0))
	switch {
	case max(freed, freedAtStart) < worthSaying:
		return
	case freedAtStart > max(freed, 0):
		plan.Saving = memory.Say("Frees about %s tokens at each start of Claude Code", start)
	default:
		plan.Saving = memory.Say("Frees about %s tokens, %s of them at each start of Claude Code", all, start)
	}
	plan.Notes = append(plan.Notes, plan.Saving)
}

// aboveCut returns the part of an index that loads, and how many lines with words do not.
func aboveCut(text string) (loaded string, lost int) {
	index := catalog.Index{Meter: claudecode.Measure(text, false), Text: strings.Split(text, "\n")}
	lines := index.LoadedLines()
	for _, line := range index.Text[len(lines):] {
		if strings.TrimSpace(line) != "" {
			lost++
		}
	}
	return strings.Join(lines, "\n"), lost
}

// filesAtStart has the real paths of the files that Claude Code loads at each start.
func filesAtStart(c *catalog.Catalog, sources *catalog.Sources) map[string]bool {
	paths, resolved := map[string]bool{}, map[string]bool{}
	for _, entry := range c.Entries {
		if entry.Preloaded {
			paths[entry.Path] = true
		}
	}
	for _, p := range c.Parts {
		if main, _, _ := sources.Claude.Main(p.Project); main.Dir != "" {
			paths[main.Index()] = true
		}
	}
	for path := range paths {
		resolved[change.Resolve(path)] = true
	}
	return resolved
}
