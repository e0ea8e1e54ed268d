package core

import (
	"bytes"
	"context"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"memtend/core/audit"
	"memtend/core/history"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/threelayer"
)

// acrossProjects is the rule of a preference that several projects repeat.
const acrossProjects memory.Rule = "across-projects"

// CheckRequest says how to look for findings.
type CheckRequest struct {
	// Early compares by words alone where vectors are not built yet.
	Early    bool
	Progress func(done, total int) // in projects; may be nil
}

// Findings returns what may need the person, most urgent first, without what they dismissed.
func (c *Catalog) Findings(ctx context.Context, request CheckRequest) ([]memory.Finding, error) {
	projects := c.parts[1:]
	found := make([][]memory.Finding, len(projects)+1)
	var reporting sync.Mutex
	done := 0
	inParallel(len(found), func(i int) {
		switch {
		case ctx.Err() != nil:
			return
		case i == 0:
			found[len(projects)] = slices.Concat(c.acrossProjects(), c.strandedFaults(ctx), c.aged(c.global()))
		default:
			p := projects[i-1]
			found[i-1] = slices.Concat(c.audit(ctx, p, request.Early), c.faults(p), c.aged(p))
		}
		reporting.Lock()
		defer reporting.Unlock()
		if done++; request.Progress != nil {
			request.Progress(done, len(found))
		}
	})
	seen := map[string]bool{}
	findings := slices.DeleteFunc(slices.Concat(found...), func(f memory.Finding) bool {
		repeated := seen[f.ID] // every project is checked against the global entries
		seen[f.ID] = true
		return repeated || c.dismissed(f)
	})
	audit.Sort(findings)
	findings = audit.WithoutMereAge(findings)
	c.addVerdicts(findings)
	return findings, ctx.Err()
}

// FindingByID finds a finding by its id, or by a prefix that only one has.
func FindingByID(findings []memory.Finding, prefix string) (memory.Finding, error) {
	return byPrefix(findings, prefix, func(f memory.Finding) string { return f.ID }, "check")
}

func (c *Catalog) dismissed(finding memory.Finding) bool {
	return slices.ContainsFunc(c.parts, func(p *part) bool { return p.said.dismissed[finding.ID] })
}

// Outdates reports whether a finding that was made from an earlier catalog may no longer hold.
func (c *Catalog) Outdates(finding memory.Finding, earlier *Catalog) bool {
	return c.dismissed(finding) || slices.ContainsFunc(finding.Evidence, func(e memory.Evidence) bool {
		was, is := earlier.ByID(e.Entry), c.ByID(e.Entry)
		return was != nil && (is == nil || is.Status != was.Status || is.Version != was.Version || is.Line != was.Line ||
			finding.Kind == memory.Stale && (!is.KeptOn.Equal(was.KeptOn) || !is.SnoozedUntil.Equal(was.SnoozedUntil)))
	})
}

func (c *Catalog) aged(p *part) (findings []memory.Finding) {
	ttlDays := c.curator.settingsOf(p.project).TTLDays
	for _, entry := range p.Entries {
		if finding, ok := audit.Aged(entry, ttlDays, c.Now); ok {
			findings = append(findings, finding)
		}
	}
	return findings
}

// audit checks one project together with the global entries.
func (c *Catalog) audit(ctx context.Context, p *part, early bool) []memory.Finding {
	entries := slices.DeleteFunc(slices.Concat(c.global().Entries, p.Entries), func(entry *memory.Entry) bool {
		return entry.Retired() || entry.Status == memory.Proposed || entry.Source == memory.ThreeLayer && entry.Kind == threelayer.LogKind
	})
	stamp := stampOf(entries)
	history.Watch(&stamp, p.project)
	check := func(byMeaning bool) func() (audit.Report, bool) {
		return func() (audit.Report, bool) {
			read := audit.Read(entries)
			facts, complete := history.Ask(ctx, c.curator.Env, p.project, read.Names())
			evidence := audit.Evidence{Now: c.Now, Repository: facts}
			if byMeaning {
				evidence.Closeness = c.closeness(ctx, p, read.Sentences(), early)
			}
			return read.Check(evidence), complete && (!byMeaning || evidence.Closeness != nil)
		}
	}
	if model := c.curator.meaning.id(); model != "" {
		stamp.AddText(model)
		return c.remembered("meaning", p, stamp, check(true))
	}
	return c.remembered("words", p, stamp, check(false))
}

// acrossProjects finds the preferences that had to be taught in more than one project.
func (c *Catalog) acrossProjects() []memory.Finding {
	if !c.All {
		return nil
	}
	preferences := slices.DeleteFunc(slices.Clone(c.Entries), func(entry *memory.Entry) bool {
		return entry.Status != memory.Active || entry.Global() || entry.Kind != "feedback" && entry.Kind != "user" && entry.Kind != "preference"
	})
	return c.remembered("across", c.global(), stampOf(preferences), func() (audit.Report, bool) {
		gists := make([]*memory.Entry, len(preferences))
		for i, entry := range preferences {
			gist := *entry
			gist.Pointers = nil
			gist.Text, _, _ = strings.Cut(entry.Text, "\n\n")
			gists[i] = &gist
		}
		var report audit.Report
		for _, f := range audit.Pairs(gists) {
			projects, promoted := map[string]bool{}, false
			for _, entry := range c.entriesOf(f) {
				projects[entry.Project], promoted = true, promoted || entry.StickyGlobal
			}
			if f.Kind == memory.Duplicate && f.Confidence == memory.Likely && len(projects) > 1 && !promoted {
				f.Rule, f.Reason = acrossProjects, memory.Say("%s projects were each taught this; make it sticky everywhere", strconv.Itoa(len(projects)))
				report.Findings = append(report.Findings, f)
			}
		}
		return report, true
	})
}

// SpansProjects reports whether a finding is settled by making one entry sticky everywhere, and not by retiring any.
func SpansProjects(finding *memory.Finding) bool { return finding.Rule == acrossProjects }

// stampOf changes with anything about the entries that a finding depends on.
func stampOf(entries []*memory.Entry) (stamp source.Stamp) {
	var facts []byte
	for _, e := range entries {
		facts = append(append(append(facts[:0], e.ID...), e.Path...), e.Status...)
		facts = strconv.AppendBool(strconv.AppendBool(facts, e.Sticky), e.StickyGlobal)
		for _, number := range []int64{int64(e.Version), e.Updated.Unix(), int64(e.Line), int64(e.DescriptionLine), e.KeptOn.Unix(), e.SnoozedUntil.Unix()} {
			facts = binary.AppendVarint(facts, number)
		}
		for _, pointer := range e.Pointers {
			facts = binary.AppendVarint(facts, int64(pointer.Line))
		}
		stamp.AddText(string(facts))
	}
	return stamp
}

// program changes with the binary, whose rules the kept findings came from.
var program = sync.OnceValue(func() (stamp source.Stamp) {
	path, _ := os.Executable()
	stamp.Add(path)
	return stamp
})

// remembered returns the findings kept under a name while their stamp holds. It
// keeps new ones only when find says that they are complete.
func (c *Catalog) remembered(name string, p *part, stamp source.Stamp, find func() (audit.Report, bool)) []memory.Finding {
	path := filepath.Join(c.curator.Env.CacheDir, "findings", memory.Hash(name, p.project.Key, p.project.Root, p.project.FormerRoot))
	label := []byte(memory.Hash(stamp.String(), program().String()))
	data, _ := os.ReadFile(path)
	if body, current := bytes.CutPrefix(source.Unseal(data), label); current {
		if findings, until := source.DecodeFindings(body); until.IsZero() || c.Now.Before(until) {
			return findings
		}
	}
	report, complete := find()
	if complete {
		source.WriteCache(path, source.Seal(source.EncodeFindings(label, report.Findings, report.Until)))
	}
	return report.Findings
}
