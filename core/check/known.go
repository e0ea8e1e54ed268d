package check

import (
	"context"
	"strconv"

	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/source"
)

// mostKnown keeps the file quick for a hook to read.
const mostKnown = 300

// known is a finding that a bundle would mark, and the stamp of the entries that it quotes.
type known struct {
	Finding memory.Finding
	Stamp   string
}

func (c *Checker) knownFile() home.Sealed {
	return c.cacheFile("known "+strconv.FormatBool(c.Catalog.All), c.Catalog.Current(), source.Stamp{})
}

func (c *Checker) stampOfQuoted(f memory.Finding) string {
	stamp := stampOf(c.Catalog.Quoted(f.Evidence))
	return stamp.String()
}

func (c *Checker) keepKnown(findings []memory.Finding) {
	var kept []known
	for _, f := range findings {
		marked := f.Confidence == memory.Likely && (f.Kind == memory.Conflict || f.Kind == memory.Stale)
		if marked && len(kept) < mostKnown {
			f.Fixes = nil
			kept = append(kept, known{f, c.stampOfQuoted(f)})
		}
	}
	home.CacheJSON(c.knownFile(), kept)
}

// Known returns the likely conflicts and stale findings of the last check whose entries have not changed since.
// It runs no check, so a hook can afford it.
func (c *Checker) Known() (findings []memory.Finding) {
	var kept []known
	home.ReadJSON(c.knownFile(), &kept)
	for _, k := range kept {
		if k.Stamp == c.stampOfQuoted(k.Finding) {
			findings = append(findings, k.Finding)
		}
	}
	return findings
}

// mostRechecked is the most entries that Current checks anew. More would keep a bundle waiting.
const mostRechecked = 2000

// Current is the findings that a bundle may mark, as they stand now. A very large scope is not checked.
func (c *Checker) Current(ctx context.Context) (findings []memory.Finding, checked bool) {
	p := c.Catalog.Current()
	entries, _ := c.checked(p)
	if c.Catalog.All || len(entries) > mostRechecked {
		return nil, false
	}
	findings, _ = c.inText(ctx, p, entries, stampOf(entries), false)
	return findings, true
}
