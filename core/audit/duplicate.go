package audit

import (
	"cmp"
	"slices"
	"strconv"

	"memtend/core/audit/claim"
	"memtend/core/memory"
)

// repeatGroups joins sentences that firmly repeat each other.
type repeatGroups struct {
	parent  map[*statement]*statement
	members []*statement
	roots   map[*document][]*statement
}

func groupRepeats(documents []*document, links []*link) *repeatGroups {
	g := &repeatGroups{parent: map[*statement]*statement{}, roots: map[*document][]*statement{}}
	for _, doc := range documents {
		if len(doc.twins) > 0 && doc.body > 0 {
			g.add(doc.statements[0])
		}
	}
	for _, l := range links {
		if !l.Firm || l.Contradicts() {
			continue
		}
		g.join(l.a, l.b)
		// Entries that repeat each other whole are one group, whichever sentences matched best.
		records := l.a.doc.entry.Shape == memory.Record && l.b.doc.entry.Shape == memory.Record
		if l.a.doc != l.b.doc && (l.topic >= sameEntry || records) && l.a.doc.body > 0 && l.b.doc.body > 0 {
			g.join(l.a, l.a.doc.statements[0])
			g.join(l.b, l.b.doc.statements[0])
		}
	}
	for _, s := range g.members {
		g.roots[s.doc] = append(g.roots[s.doc], g.first(s))
	}
	return g
}

// sameEntry is the share of an entry's words that another must have to make it needless.
const sameEntry = 0.8

func (g *repeatGroups) add(s *statement) {
	if g.parent[s] == nil {
		g.parent[s], g.members = s, append(g.members, s)
	}
}

func (g *repeatGroups) join(a, b *statement) {
	g.add(a)
	g.add(b)
	g.parent[g.first(b)] = g.first(a)
}

// first returns the sentence that stands for the group of s, or s if it is in none.
func (g *repeatGroups) first(s *statement) *statement {
	for g.parent[s] != nil && g.parent[s] != s {
		g.parent[s], s = g.parent[g.parent[s]], g.parent[s]
	}
	return s
}

func (g *repeatGroups) together(a, b *document) bool {
	return slices.ContainsFunc(g.roots[a], func(root *statement) bool { return slices.Contains(g.roots[b], root) })
}

func (g *repeatGroups) findings() []memory.Finding {
	var order []*statement
	groups := map[*statement][]*statement{}
	for _, s := range g.members {
		root := g.first(s)
		if groups[root] == nil {
			order = append(order, root)
		}
		groups[root] = append(groups[root], s)
	}
	findings := make([]memory.Finding, len(order))
	for i, root := range order {
		group := groups[root]
		slices.SortStableFunc(group, func(a, b *statement) int { return cmp.Compare(a.doc.order, b.doc.order) })
		if group[0].doc != group[len(group)-1].doc {
			group = slices.CompactFunc(group, func(a, b *statement) bool { return a.doc == b.doc })
		}
		findings[i] = duplicateFinding(group, memory.Likely)
	}
	slices.SortStableFunc(findings, func(a, b memory.Finding) int { return cmp.Compare(len(b.Evidence), len(a.Evidence)) })
	return findings
}

// duplicateFinding reports sentences, oldest first, that say the same.
func duplicateFinding(group []*statement, confidence memory.Confidence) memory.Finding {
	type side struct {
		memory.Evidence
		entry *memory.Entry
	}
	var sides []side
	newest, shortest, instructions := group[len(group)-1], group[0], 0
	for _, s := range group {
		other := newest
		if s == newest {
			other = group[0]
		}
		e := s.evidence(s.doc.entry)
		e.Whole = s.doc.coveredBy(other.doc) || len(group) == 1
		sides, shortest = append(sides, side{e, s.doc.entry}), shorter(shortest, s)
		for _, twin := range s.doc.twins {
			e.Entry, e.Path, e.Line = twin.ID, twin.Path, twin.Line
			sides = append(sides, side{e, twin})
		}
		if s.doc.entry.Source == memory.Instructions {
			instructions++
		}
	}
	slices.SortStableFunc(sides, func(a, b side) int { return a.entry.Updated.Compare(b.entry.Updated) })
	count := strconv.Itoa(len(sides))
	f := memory.Finding{
		Kind: memory.Duplicate, Confidence: confidence, Rule: "repeat",
		Headline: memory.Say("\"%s\", %s times", Brief(shortest.Text), count), Reason: memory.Say("%s entries say the same thing", count),
	}
	switch {
	case instructions > 0 && instructions < len(group):
		f.Rule, f.Reason = "repeats-instructions", memory.Say("Memory repeats an instruction file, which Claude reads anyway")
	case len(group) > 1 && group[0].path == newest.path && newest.doc.entry.Shape != memory.Record:
		f.Rule, f.Reason = "repeats-itself", memory.Say("One file says the same thing %s times", count)
	}
	for i, s := range sides {
		s.Side = i
		f.Evidence = append(f.Evidence, s.Evidence)
	}
	return Identified(f)
}

// coveredBy reports whether other holds nearly all that d says.
func (d *document) coveredBy(other *document) bool {
	return d != other && claim.Shared(d.terms, other.terms) >= sameEntry*d.mass
}
