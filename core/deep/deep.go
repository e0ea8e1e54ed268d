// Package deep has the user's own model read a project's memory, verifies what it says, and keeps the
// findings and search cues that pass. The model proposes; nothing here changes a note.
package deep

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"memtend/core/catalog"
	"memtend/core/llm"
	"memtend/core/memory"
	"memtend/core/secret"
)

// Checker runs the deep check on the projects of one catalog, and reads what earlier ones found.
type Checker struct {
	Catalog *catalog.Catalog
	Sources *catalog.Sources
	// LLM gives the model that a project's settings name.
	LLM func(*catalog.Part) llm.Client
}

// Status is how far memory has moved on since its last deep check.
type Status struct {
	Checked time.Time // zero when there has been none
	Cost    float64   // of that one, in US dollars; 0 when none was reported
	Changed int       // the files that are new or different
}

// Status sums up the projects in scope. It reads no memory file.
func (c *Checker) Status() (status Status) {
	for _, p := range c.Catalog.Parts[1:] {
		kept, _ := c.read(p) // Merge tells of a damaged file
		if kept.Checked.After(status.Checked) {
			status.Checked, status.Cost = kept.Checked, kept.Cost
		}
		status.Changed += c.filesOf(p).countChanged(kept.seenSet())
	}
	return status
}

// Cues returns the words that a model wrote to find each note by, by entry id. They are for the index alone.
func (c *Checker) Cues() map[string]string {
	cues := map[string]string{}
	for _, p := range c.Catalog.Parts[1:] {
		kept, _ := c.read(p)
		if len(kept.Cues) == 0 {
			continue
		}
		for _, f := range c.filesOf(p).all {
			if found, ok := kept.Cues[f.name]; ok && f.takesCues() {
				cues[f.entries[0].ID] = strings.Join(found.Words, "\n")
			}
		}
	}
	return cues
}

// Brief asks a model that has tools to check a project's memory against its code, and to Report what it finds.
func (c *Checker) Brief(p *catalog.Part) string {
	var brief strings.Builder
	brief.WriteString(prompt("verify.txt") + "\n")
	for _, f := range c.filesOf(p).all {
		if f.onDisk() {
			brief.WriteString(secret.Redact(f.path) + "\n")
		}
	}
	return brief.String()
}

// Report takes findings that a model offers unasked, under the same checks as a reply.
func (c *Checker) Report(ctx context.Context, p *catalog.Part, findings []Finding) (Outcome, error) {
	var outcome Outcome
	files := c.filesOf(p)
	err := c.update(ctx, p, func(kept *results) error {
		kept.addFindings(files, findings, c.Catalog, &outcome)
		return nil
	})
	return outcome, err
}

// prompt fills in the rules for findings, which both requests share.
func prompt(name string) string {
	return strings.Replace(llm.Prompt(name), "{{findings}}", llm.Prompt("findings.txt"), 1)
}

// Outcome is what came of a deep check.
type Outcome struct {
	Requests int // that were answered
	Findings int // that passed
	// RefusedFindings and RefusedFixes say why each one that failed a check was dropped.
	RefusedFindings, RefusedFixes []string
	Cost                          float64 // in US dollars, as Claude Code reports it
}

// Plus adds another project's outcome.
func (o Outcome) Plus(other Outcome) Outcome {
	return Outcome{
		Requests: o.Requests + other.Requests, Findings: o.Findings + other.Findings, Cost: o.Cost + other.Cost,
		RefusedFindings: slices.Concat(o.RefusedFindings, other.RefusedFindings),
		RefusedFixes:    slices.Concat(o.RefusedFixes, other.RefusedFixes),
	}
}

// Summary tells the person.
func (o Outcome) Summary() (summary []memory.Message) {
	if o.Requests > 0 {
		summary = append(summary, memory.Say("Deep check findings: %s", count(o.Findings)))
	}
	if len(o.RefusedFindings)+len(o.RefusedFixes) > 0 {
		summary = append(summary, memory.Say("Dropped, since their quotes are not in the files: findings %s, fixes %s",
			count(len(o.RefusedFindings)), count(len(o.RefusedFixes))))
	}
	if o.Cost > 0 {
		summary = append(summary, SayCost(o.Cost))
	}
	return summary
}

func count(n int) string { return strconv.Itoa(n) }

// SayCost words a cost in US dollars.
func SayCost(cost float64) memory.Message {
	const cent = 0.01
	dollars := fmt.Sprintf("$%.2f", cost)
	if cost < cent {
		dollars = "<$0.01"
	}
	return memory.Say("Claude Code reports a cost of %s", dollars)
}
