// Package check gathers the evidence for findings, calls audit, and caches the answers.
package check

import (
	"context"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"memtend/core/audit"
	"memtend/core/catalog"
	"memtend/core/deep"
	"memtend/core/llm"
	"memtend/core/memory"
	"memtend/core/source"
)

// Checker finds what may need the person in one catalog.
type Checker struct {
	Catalog *catalog.Catalog
	Sources *catalog.Sources
	LLM     llm.Client
	Deep    *deep.Checker

	read similarities
}

// Request says how to look for findings.
type Request struct {
	// SkipGit gives at once the findings that need no git. A full check has them all too.
	SkipGit  bool
	Progress func(done, total int) // in projects; may be nil
	// Trouble is told once of each thing that git could not answer; it may be nil.
	Trouble func(memory.Message)
}

// Findings returns what may need the person, most urgent first, without what they dismissed.
func (c *Checker) Findings(ctx context.Context, request Request) ([]memory.Finding, error) {
	// The global part goes last, so that a finding that it shares with a project is the project's.
	parts := append(slices.Clone(c.Catalog.Parts[1:]), c.Catalog.Global())
	found := make([][]memory.Finding, len(parts))
	trouble := make([][]memory.Message, len(parts))
	var reporting sync.Mutex
	var checks errgroup.Group
	checks.SetLimit(runtime.GOMAXPROCS(0))
	done := 0
	for i, p := range slices.Backward(parts) {
		checks.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			found[i], trouble[i] = c.inPart(ctx, p, request)
			reporting.Lock()
			defer reporting.Unlock()
			done++
			if request.Progress != nil {
				request.Progress(done, len(parts))
			}
			return ctx.Err()
		})
	}
	err := checks.Wait()
	request.tell(slices.Concat(trouble...))
	seen := map[string]bool{}
	findings := slices.DeleteFunc(slices.Concat(found...), func(f memory.Finding) bool {
		repeated := seen[f.ID] // every project is checked against the global entries
		seen[f.ID] = true
		return repeated || c.Catalog.Dismissed(f)
	})
	audit.Sort(findings)
	findings = audit.WithoutMereAge(findings)
	c.verdicts().addTo(findings)
	if err == nil && !request.SkipGit {
		c.keepKnown(findings)
	}
	return findings, err
}

func (r Request) tell(trouble []memory.Message) {
	told := map[string]bool{}
	for _, message := range trouble {
		if r.Trouble != nil && !told[message.String()] {
			r.Trouble(message)
		}
		told[message.String()] = true
	}
}

func (c *Checker) inPart(ctx context.Context, p *catalog.Part, request Request) ([]memory.Finding, []memory.Message) {
	if p.Project.IsGlobal() {
		return slices.Concat(c.acrossProjects(), c.strandedFaults(ctx), c.aged(p)), nil
	}
	entries, others := c.checked(p)
	stamp := stampOf(entries)
	findings, trouble := c.inText(ctx, p, entries, stamp, request.SkipGit)
	stamp.Join("others", stampOf(others))
	return slices.Concat(findings, secretsSetAside(others), c.faults(p, stamp), c.loadingFaults(ctx, p),
		c.aged(p)), trouble
}

// inText finds what is wrong with what the entries say.
func (c *Checker) inText(
	ctx context.Context, p *catalog.Part, entries []*memory.Entry, stamp source.Stamp, skipGit bool,
) ([]memory.Finding, []memory.Message) {
	var audited []memory.Finding
	var auditing sync.WaitGroup // while git is asked
	auditing.Go(func() {
		audited = c.cached("words", p, stamp, func() outcome { return outcome{findings: audit.Check(entries)} })
	})
	outdated, trouble := c.stale(ctx, p, entries, stamp, skipGit)
	auditing.Wait()
	merged, unread := c.Deep.Merge(p, slices.Concat(audited, outdated))
	return merged, append(trouble, unread...)
}

// checked returns the entries of a project that are in play, together with the global ones, and the project's others.
func (c *Checker) checked(p *catalog.Part) (entries, others []*memory.Entry) {
	entries = slices.DeleteFunc(slices.Clone(c.Catalog.Global().Entries), outOfPlay)
	for _, entry := range p.Entries {
		if outOfPlay(entry) {
			others = append(others, entry)
		} else {
			entries = append(entries, entry)
		}
	}
	return entries, others
}

func outOfPlay(e *memory.Entry) bool {
	return e.Retired() || e.Status == memory.Proposed || e.IsLog() || e.IsOwnSummary() || e.SetAside()
}

// secretsSetAside is all that still matters about notes that are no longer current.
func secretsSetAside(entries []*memory.Entry) []memory.Finding {
	return audit.Secrets(slices.DeleteFunc(catalog.Live(entries), func(e *memory.Entry) bool { return !e.SetAside() }))
}

// ByID finds a finding by its id, or by a prefix that only one has.
func ByID(findings []memory.Finding, prefix string) (memory.Finding, error) {
	return catalog.ByPrefix(findings, prefix, func(f memory.Finding) string { return f.ID }, "check")
}

// Outdates reports whether a finding that was made from an earlier catalog may no longer hold.
func (c *Checker) Outdates(finding memory.Finding, earlier *catalog.Catalog) bool {
	return c.Catalog.Dismissed(finding) || slices.ContainsFunc(finding.Evidence, func(e memory.Evidence) bool {
		was, is := earlier.ByID(e.Entry), c.Catalog.ByID(e.Entry)
		return was != nil &&
			(is == nil || is.Status != was.Status || is.Version != was.Version || is.Line != was.Line ||
				finding.Kind == memory.Stale &&
					(!is.KeptOn.Equal(was.KeptOn) || !is.SnoozedUntil.Equal(was.SnoozedUntil)))
	})
}

func (c *Checker) aged(p *catalog.Part) (findings []memory.Finding) {
	for _, entry := range p.Entries {
		if finding, ok := audit.Aged(entry, p.Settings.TTLDays, c.Catalog.Now); ok && !entry.IsOwnSummary() &&
			!entry.SetAside() {
			findings = append(findings, finding)
		}
	}
	return findings
}

// acrossProjects finds the preferences that had to be taught in more than one project.
func (c *Checker) acrossProjects() []memory.Finding {
	if !c.Catalog.All {
		return nil
	}
	preferences := slices.DeleteFunc(slices.Clone(c.Catalog.Entries), func(entry *memory.Entry) bool {
		return entry.Status != memory.Active || entry.Global() || !entry.IsPreference()
	})
	return c.cached("across", c.Catalog.Global(), stampOf(preferences), func() outcome {
		gists := make([]*memory.Entry, len(preferences))
		for i, entry := range preferences {
			gist := *entry
			gist.Pointers = nil
			gist.Text, _, _ = strings.Cut(entry.Text, "\n\n")
			gists[i] = &gist
		}
		var found outcome
		for _, f := range audit.Pairs(gists) {
			projects, promoted := map[string]bool{}, false
			for _, entry := range c.Catalog.Quoted(f.Evidence) {
				projects[entry.Project], promoted = true, promoted || entry.StickyGlobal
			}
			if f.Kind == memory.Duplicate && f.Confidence == memory.Likely && len(projects) > 1 && !promoted {
				f.Rule = memory.AcrossProjects
				f.Reason = memory.Say("%s projects were each taught this; make it sticky everywhere",
					strconv.Itoa(len(projects)))
				found.findings = append(found.findings, f)
			}
		}
		return found
	})
}

// Neighbours is how many of the entries most like a new one are worth giving to Clashes.
const Neighbours = 30

// Clashes returns what a new entry repeats or contradicts among its neighbours, but for the value that it replaces.
func Clashes(entry *memory.Entry, neighbours []*memory.Entry) []memory.Finding {
	return audit.Against(entry, slices.DeleteFunc(neighbours, func(other *memory.Entry) bool {
		return entry.Key != "" && strings.EqualFold(other.Key, entry.Key)
	}))
}
