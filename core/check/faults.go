package check

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memtend/core/audit"
	"memtend/core/catalog"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/textfile"
)

// The rules of the index faults that memtend cannot repair.
const (
	switchedOff memory.Rule = "switched-off"
	sharedSlug  memory.Rule = "shared-slug"
)

// faultIn is a fault whose quotes may belong to no entry, so that only their files tell it from another.
func faultIn(
	rule memory.Rule, confidence memory.Confidence, headline, reason memory.Message, evidence []memory.Evidence,
) memory.Finding {
	found := fault(rule, confidence, headline, reason, evidence)
	found.ID = memory.Hash(found.ID, evidence[0].Path)
	return found
}

func fault(
	rule memory.Rule, confidence memory.Confidence, headline, reason memory.Message, evidence []memory.Evidence,
) memory.Finding {
	return audit.Identified(memory.Finding{
		Kind: memory.IndexFault, Confidence: confidence, Rule: rule, Headline: headline, Reason: reason,
		Evidence: evidence,
	})
}

// faults finds what keeps a project's memory from reaching Claude. stamp covers its entries and the global ones.
func (c *Checker) faults(p *catalog.Part, stamp source.Stamp) []memory.Finding {
	home := filepath.Dir(c.Sources.Claude.DefaultDir(p.Project))
	stamp.Add(home)
	for _, owner := range []*catalog.Part{p, c.Catalog.Global()} {
		folders, _ := c.Sources.Claude.Folders(owner.Project)
		for _, folder := range folders {
			stamp.Add(folder.Index())
			stamp.Add(folder.Dir)
		}
	}
	findings := c.cached("faults", p, stamp, func() (found outcome) {
		instructions := slices.DeleteFunc(slices.Concat(c.Catalog.Global().Entries, p.Entries),
			func(e *memory.Entry) bool {
				return !e.Traits().Instructs || e.Retired()
			})
		for _, index := range append(c.Sources.Indexes(c.Catalog.Global()), c.Sources.Indexes(p)...) {
			file := c.loadedFile(p, index.Path, strings.Join(index.Text, "\n"))
			found.findings = slices.Concat(found.findings, cutFault(index), danglingFault(index),
				repeatedLineFault(index), orphanFaults(index, instructions), markerFault(file), encodingFault(file))
		}
		found.findings = append(found.findings, c.slugFault(p, home)...)
		found.partial = !stamp.Settled()
		return found
	})
	if off, ok := c.Sources.Claude.SwitchedOff(p.Project); ok && hasNotes(p) {
		findings = append(findings, fault(switchedOff, memory.Likely, memory.Say("Auto memory is switched off"),
			memory.Say("%s keeps Claude Code from loading any of these notes; remove it if that is not meant",
				off.Setting),
			[]memory.Evidence{{Path: off.Path, Quote: off.Setting}}))
	}
	return findings
}

func hasNotes(p *catalog.Part) bool {
	return slices.ContainsFunc(p.Entries, func(e *memory.Entry) bool { return e.Traits().Indexed && !e.Retired() })
}

func cutFault(ix catalog.Index) []memory.Finding {
	lost := ix.Lost()
	if len(lost) == 0 {
		return nil
	}
	rule, reason := memory.PastCut,
		memory.Say(
			"Claude Code loads only 200 lines or 25,000 characters of the index. The fix slims it, as `memtend slim` does")
	if facts := ix.Facts(); len(facts) > 2 {
		rule, reason = memory.InlineFacts,
			memory.Say(
				"Claude Code loads only 200 lines or 25,000 characters of the index. The fix slims it, as `memtend slim` does; %s of its entries are facts that a note could hold",
				strconv.Itoa(len(facts)))
	}
	return []memory.Finding{
		fault(rule, memory.Likely, memory.Say("Index lines that never load: %s", strconv.Itoa(len(lost))),
			reason, lost),
	}
}

func (c *Checker) slugFault(p *catalog.Part, home string) []memory.Finding {
	if p.Project.Root == "" {
		return nil
	}
	dirs := c.Sources.Claude.Claimants(home)
	if claudecode.HasSlug(p.Project.Root, filepath.Base(home)) && !textfile.HasPath(dirs, p.Project.Root) {
		dirs = slices.Sorted(slices.Values(append(dirs, p.Project.Root)))
	}
	if len(dirs) < 2 {
		return nil
	}
	var evidence []memory.Evidence
	for _, dir := range dirs {
		evidence = append(evidence, memory.Evidence{Path: home, Quote: dir})
	}
	return []memory.Finding{
		fault(sharedSlug, memory.Possible, memory.Say("%s directories share one memory", strconv.Itoa(len(dirs))),
			memory.Say(
				"Claude Code gives their paths one folder, so each sees the other's notes; rename one, or give it its own autoMemoryDirectory"),
			evidence),
	}
}
