package audit

import (
	"cmp"
	"slices"

	"memtend/core/audit/claim"
	"memtend/core/memory"
)

// More findings than these would bury the rest. Others come up as these are settled.
const (
	mostPairs       = 200
	mostPerSentence = 3 // of the pairs that turn on one sentence which many files have
)

// pair is a duplicate or conflict before it is worded.
type pair struct {
	kind    memory.FindingKind
	likely  bool
	matches []match // the strongest first
	sides   []side  // oldest first
	// redundant is the side of a duplicate that adds least.
	redundant int
}

// side is what one file, or one place in a file, brings to a pair.
type side []quote

type quote struct {
	*statement
	entry       *memory.Entry // the statement's, or a copy of it
	whole       bool
	sectionLine int
	deciding    string
}

// findPairs returns one finding for each two files that repeat or contradict
// each other, and one for each group of entries that are all alike.
func findPairs(entries []*memory.Entry) []memory.Finding {
	l := readLibrary(entries)
	matches := l.matches()
	var pairs []pair
	for _, between := range groupBy(matches, match.files) {
		slices.SortStableFunc(between, func(x, y match) int { return cmp.Compare(y.Strength, x.Strength) })
		conflicts := findConflicts(between)
		pairs = append(pairs, conflicts...)
		// Keeping either side of a duplicate would decide the conflict unseen.
		if len(conflicts) == 0 || between[0].inOneFile() {
			pairs = append(pairs, findDuplicates(between)...)
		}
	}
	pairs = mergeAlike(append(pairs, l.copies()...))
	slices.SortStableFunc(pairs, func(a, b pair) int {
		return cmp.Or(cmp.Compare(confidence(a.likely), confidence(b.likely)), cmp.Compare(b.quotes(), a.quotes()))
	})
	groups, reported := groupRepeats(matches), map[*repeatGroup]int{}
	var findings []memory.Finding
	for _, p := range pairs {
		group := groups[p.sides[p.redundant][0].statement]
		reported[group]++
		if len(findings) < mostPairs && (group == nil || reported[group] <= mostPerSentence) {
			findings = append(findings, p.finding(groups))
		}
	}
	Sort(findings)
	return findings
}

func (p pair) quotes() (count int) {
	for _, s := range p.sides {
		count += len(s)
	}
	return count
}

func (m match) files() [2]*file { return [2]*file{m.sides[0].doc.file, m.sides[1].doc.file} }

func (m match) inOneFile() bool { return m.sides[0].doc.file == m.sides[1].doc.file }

// copies returns a duplicate of one side for each record that has copies; mergeAlike gives them their sides.
func (l *library) copies() (pairs []pair) {
	for _, doc := range l.documents {
		if len(doc.copies) > 0 && len(doc.body) > 0 {
			only := side{{statement: doc.body[0], entry: doc.entry, whole: true}}
			pairs = append(pairs, pair{kind: memory.Duplicate, likely: true, sides: []side{only}})
		}
	}
	return pairs
}

// interchangeable reports whether each side is a whole note or record, with the same words but for a value.
func (p pair) interchangeable() bool {
	if p.kind == memory.Conflict && (p.matches[0].Strength < sameWords || p.matches[0].Relation == claim.Polarity) {
		return false
	}
	return p.likely && !slices.ContainsFunc(p.sides, func(s side) bool {
		return !s[0].whole || s[0].entry.Shape == memory.Passage
	})
}

// mergeAlike makes one group of the pairs among entries that are all alike, so
// that a thousand repeats are one finding.
func mergeAlike(pairs []pair) []pair {
	type member struct {
		doc  *document
		kind memory.FindingKind
	}
	alike := sets[member]{}
	groupOf := func(p pair, side int) member { return alike.find(member{p.sides[side][0].doc, p.kind}) }
	var merged, mergeable []pair
	for _, p := range pairs {
		if p.interchangeable() {
			alike.join(groupOf(p, 0), groupOf(p, len(p.sides)-1))
			mergeable = append(mergeable, p)
		}
	}
	for _, group := range groupBy(mergeable, func(p pair) member { return groupOf(p, 0) }) {
		merged = append(merged, merge(group))
	}
	// Of the pairs that join the same two groups, one speaks for all.
	seen := map[[2]member]bool{}
	for _, p := range pairs {
		if p.interchangeable() {
			continue
		}
		ends := [2]member{groupOf(p, 0), groupOf(p, 1)}
		if p.matches[0].inOneFile() || ends[0] != ends[1] && !seen[ends] {
			merged, seen[ends] = append(merged, p), true
		}
	}
	return merged
}

// merge gives the first pair a side for each entry of any, copies included.
func merge(pairs []pair) pair {
	group := pairs[0]
	if len(pairs) == 1 && len(group.sides) == 2 {
		if len(group.sides[0][0].doc.copies)+len(group.sides[1][0].doc.copies) == 0 {
			return group
		}
	}
	group.sides, group.redundant = nil, 0
	seen := map[*document]bool{}
	for _, p := range pairs {
		for i := range p.sides {
			q := p.best(i)
			if seen[q.doc] {
				continue
			}
			seen[q.doc] = true
			for _, entry := range slices.Concat([]*memory.Entry{q.entry}, q.doc.copies) {
				q.entry = entry
				group.sides = append(group.sides, side{q})
			}
		}
	}
	slices.SortFunc(group.sides, func(a, b side) int { return oldestFirst(a[0].entry, b[0].entry) })
	// Value after value is more often a log of measurements than a disagreement.
	group.likely = group.kind == memory.Duplicate || distinctValues(group.sides) == 2
	return group
}

// best is the quote that stands for a side which goes whole: its sentence in the strongest match.
func (p pair) best(side int) quote {
	q := p.sides[side][0]
	if p.kind == memory.Duplicate && len(p.matches) > 0 {
		q.statement = p.matches[0].sides[side]
	}
	return q
}

func distinctValues(sides []side) int {
	values := map[string]bool{}
	for _, s := range sides {
		values[s[0].deciding] = true
	}
	return len(values)
}

func (p pair) finding(groups repeatGroups) memory.Finding {
	f := memory.Finding{Kind: p.kind, Confidence: confidence(p.likely)}
	if p.kind == memory.Conflict {
		f.Rule, f.Headline, f.Reason = p.describeConflict()
	} else {
		f.Rule, f.Headline, f.Reason = p.describeDuplicate()
	}
	for n, s := range p.sides {
		for _, q := range s {
			e := q.evidence(q.entry)
			if q.entry != q.doc.entry {
				e.Path, e.Line = q.entry.Path, q.entry.Line
			}
			e.Side, e.Whole, e.Section = n, q.whole, q.sectionLine
			if q.deciding != "" {
				e.Deciding = []string{q.deciding}
			}
			if n == 0 || len(p.sides) == 2 {
				e.Former = groups.formerIDs(q.doc, p)
			}
			f.Evidence = append(f.Evidence, e)
		}
	}
	return Identified(f)
}
