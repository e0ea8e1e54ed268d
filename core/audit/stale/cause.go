package stale

import (
	"slices"
	"time"

	"memtend/core/audit"
	"memtend/core/gitfacts"
	"memtend/core/memory"
)

// checker gathers stale text under its causes.
type checker struct {
	*Memory
	now    time.Time
	facts  gitfacts.Facts
	causes []*cause
	byKey  map[string]*cause
	until  time.Time
}

// cause is one event that made text stale. The first report of a key words its finding.
type cause struct {
	key      string
	since    time.Time
	commit   string // that proves it
	rule     memory.Rule
	firm     bool
	headline memory.Message
	reason   memory.Message
	rename   *memory.Rename
	proof    []memory.Evidence

	stale []memory.Evidence
	// names are the things that one commit deleted or moved, and keys tell them apart.
	names, keys []string
}

// gather adds a name, and reports whether it is new.
func (why *cause) gather(key, name string) bool {
	if slices.Contains(why.keys, key) {
		return false
	}
	why.keys, why.names = append(why.keys, key), append(why.names, name)
	return true
}

// report adds stale text to its cause, unless the person has snoozed the entry or has kept it since.
// It returns the cause as gathered so far, or nil.
func (c *checker) report(entry *memory.Entry, text memory.Evidence, why cause) *cause {
	if c.now.Before(entry.SnoozedUntil) {
		c.changesAt(entry.SnoozedUntil)
		return nil
	}
	if entry.KeptOn.After(why.since) && entry.KeptOn.After(entry.Updated) {
		return nil
	}
	known := c.byKey[why.key]
	if known == nil {
		known = &why
		c.byKey[why.key], c.causes = known, append(c.causes, known)
	}
	known.firm = known.firm || why.firm
	at := slices.IndexFunc(known.stale, func(e memory.Evidence) bool {
		return e.Entry == text.Entry && e.Path == text.Path && e.Line == text.Line && e.Quote == text.Quote
	})
	if at < 0 {
		known.stale = append(known.stale, text)
	} else if e := &known.stale[at]; len(text.Deciding) > 0 && !slices.Contains(e.Deciding, text.Deciding[0]) {
		e.Deciding = append(e.Deciding, text.Deciding...)
	}
	return known
}

func (c *checker) changesAt(when time.Time) {
	if c.until.IsZero() || when.Before(c.until) {
		c.until = when
	}
}

// findings puts first the causes that reach the most text.
func (c *checker) findings() (findings []memory.Finding) {
	taken := map[string]bool{}
	for _, why := range c.causes {
		f := why.finding(c.tellers(why.rename))
		if taken[f.ID] { // one sentence can be stale for two causes
			f.ID = memory.Hash(f.ID, why.key)
		}
		taken[f.ID], findings = true, append(findings, f)
	}
	slices.SortStableFunc(findings, func(a, b memory.Finding) int { return len(b.Evidence) - len(a.Evidence) })
	return findings
}

// tellers quotes the sentences that have both names of a rename.
func (c *checker) tellers(rename *memory.Rename) (found []memory.Evidence) {
	if rename == nil {
		return nil
	}
	for s := range c.statements() {
		if audit.ContainsName(s.text, rename.From) && audit.ContainsName(s.text, rename.To) {
			found = append(found, s.proof(""))
		}
	}
	return found
}

func (why *cause) finding(tellers []memory.Evidence) memory.Finding {
	f := memory.Finding{
		Kind: memory.Stale, Confidence: memory.Possible, Rule: why.rule,
		Headline: why.headline, Reason: why.reason, Rename: why.rename, Commit: why.commit,
	}
	if why.firm {
		f.Confidence = memory.Likely
	}
	// The id leaves out lines of the repository, so that a dismissal outlasts a commit.
	told := slices.DeleteFunc(slices.Clone(why.proof), func(e memory.Evidence) bool { return e.Entry == "" })
	f.ID = findingID(why.rule, slices.Concat(why.stale, told)...)
	former := map[string][]string{}
	for _, e := range why.stale {
		former[e.Entry] = append(former[e.Entry], formerIDs(why.rule, e, slices.Concat(told, tellers))...)
	}
	for _, e := range why.stale {
		e.Former = former[e.Entry]
		f.Evidence = append(f.Evidence, e)
	}
	f.Evidence = append(f.Evidence, why.proof...)
	return f
}

func findingID(rule memory.Rule, evidence ...memory.Evidence) string {
	return audit.Identified(memory.Finding{Kind: memory.Stale, Rule: rule, Evidence: evidence}).ID
}

// formerIDs are those that the first release could give a quote. It made a finding of one quote for
// each entry, with at most one other entry's as proof, and did not always tell a rename from a deletion.
func formerIDs(rule memory.Rule, text memory.Evidence, proofs []memory.Evidence) []string {
	ids := []string{findingID(rule, text)}
	if rule == ruleDeleted || rule == ruleRenamed {
		ids = []string{findingID(ruleDeleted, text), findingID(ruleRenamed, text)}
	}
	for _, proof := range proofs {
		ids = append(ids, findingID(rule, text, proof))
		if rule == ruleClosed {
			ids = append(ids, findingID(ruleFinished, proof))
		}
	}
	return ids
}

// The rules, as the JSON output spells them.
const (
	ruleDeleted      memory.Rule = "deleted"
	ruleRenamed      memory.Rule = "renamed"
	ruleMoved        memory.Rule = "moved"
	ruleMerged       memory.Rule = "merged"
	ruleMissing      memory.Rule = "missing"
	ruleNowExists    memory.Rule = "now-exists"
	ruleRetired      memory.Rule = "retired"
	ruleSuperseded   memory.Rule = "superseded-note"
	ruleSectionGone  memory.Rule = "section-gone"
	ruleClosed       memory.Rule = "closed"
	ruleFinished     memory.Rule = "finished"
	ruleDatePassed   memory.Rule = "date-passed"
	ruleRelativeDate memory.Rule = "relative-date"
	ruleJunk         memory.Rule = "junk"
)
