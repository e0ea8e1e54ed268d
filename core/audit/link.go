package audit

import (
	"cmp"
	"math"
	"slices"

	"memtend/core/audit/claim"
	"memtend/core/memory"
)

// How many candidates each sentence and each entry is compared with.
const (
	sentenceNeighbours = 10
	entryNeighbours    = 3
)

// link is the best evidence that two entries, or two parts of one, repeat or contradict each other.
type link struct {
	claim.Verdict
	a, b    *statement // a's entry is the older
	score   float32
	topic   float32 // how alike the two entries are as wholes
	support int     // how many pairs of sentences say so
}

type linkKey struct {
	a, b        int
	contradicts bool
	index       bool // one side is an index line
}

type linker struct {
	*Audit
	links    map[linkKey]*link
	compared map[[2]*statement]bool
	meaning  meaning
}

// link compares each sentence with its nearest neighbours, and returns the strongest links first.
func (a *Audit) link(closeness func(i, j int) float32) []*link {
	l := &linker{Audit: a, links: map[linkKey]*link{}, compared: map[[2]*statement]bool{}, meaning: a.newMeaning(closeness)}
	l.linkSentences()
	l.linkByMeaning()
	l.linkEntries()
	links := make([]*link, 0, len(l.links))
	for _, found := range l.links {
		found.settle()
		links = append(links, found)
	}
	doubtSeries(links)
	slices.SortFunc(links, func(x, y *link) int {
		if x.score != y.score {
			return cmp.Compare(y.score, x.score)
		}
		return cmp.Or(cmp.Compare(x.a.doc.order, y.a.doc.order), cmp.Compare(x.b.doc.order, y.b.doc.order),
			cmp.Compare(x.Relation, y.Relation), cmp.Compare(x.a.part, y.a.part), cmp.Compare(x.b.part, y.b.part))
	})
	return links
}

// doubtSeries takes a sentence that recurs in one file with value after value for a row of a table, not for a contradiction.
func doubtSeries(links []*link) {
	rivals := map[*statement]int{}
	inSeries := func(l *link) bool {
		return l.Relation == claim.TwoValues && l.a.path == l.b.path && l.a.doc.entry.Shape != memory.Record
	}
	for _, l := range links {
		if inSeries(l) {
			rivals[l.a]++
			rivals[l.b]++
		}
	}
	for _, l := range links {
		if inSeries(l) && max(rivals[l.a], rivals[l.b]) > 1 {
			l.Firm, l.score = false, l.score/4
		}
	}
}

func (l *linker) linkSentences() {
	index := newTermIndex(l.reader.TermCount(), func(yield func([]claim.Weighted, float32) bool) {
		for _, s := range l.statements {
			if !yield(s.Terms, s.Mass) {
				return
			}
		}
	})
	for i, s := range l.statements {
		for _, n := range index.neighbours(i, sentenceNeighbours, termsTried, func(int) bool { return true }) {
			l.compare(s, l.statements[n.item])
		}
	}
}

// linkEntries finds entries that are alike as wholes, though no two of their sentences are.
func (l *linker) linkEntries() {
	index := newTermIndex(l.reader.TermCount(), func(yield func([]claim.Weighted, float32) bool) {
		for _, doc := range l.documents {
			if !yield(doc.terms, doc.mass) {
				return
			}
		}
	})
	for i, doc := range l.documents {
		if doc.body < 3 {
			continue
		}
		for _, n := range index.neighbours(i, entryNeighbours, 4*termsTried, func(other int) bool { return l.documents[other].body >= 3 }) {
			l.linkWholes(l.documents[min(i, n.item)], l.documents[max(i, n.item)])
		}
	}
}

func (l *linker) linkWholes(a, b *document) {
	key := linkKey{a: a.order, b: b.order}
	if l.links[key] != nil || alike(a, b) < leastTopic || !mayRepeat(a.statements[0], b.statements[0]) {
		return
	}
	best := link{Verdict: claim.Verdict{Relation: claim.Repeat}}
	for _, x := range a.statements {
		for _, y := range b.statements {
			if x.part == inIndex || y.part == inIndex || !x.gist() && !y.gist() {
				continue
			}
			if strength := claim.Shared(x.Terms, y.Terms) / (1 + geometricMean(x.Mass, y.Mass)); strength > best.Strength {
				best.a, best.b, best.Strength = x, y, strength
			}
		}
	}
	if best.a != nil {
		best.score = best.Strength
		l.links[key] = &best
	}
}

const leastTopic = 0.18

func geometricMean(a, b float32) float32 { return float32(math.Sqrt(float64(a * b))) }

func alike(a, b *document) float32 {
	return claim.Shared(a.terms, b.terms) / geometricMean(a.mass, b.mass)
}

func (l *linker) compare(a, b *statement) {
	if a.doc.order > b.doc.order || a.doc == b.doc && (a.part > b.part || a.part == b.part && a.line > b.line) {
		a, b = b, a
	}
	if claim.Shared(a.Terms, b.Terms) < 0.15*min(a.Mass, b.Mass) && l.meaning.between(a, b) == 0 {
		return
	}
	verdict := claim.Compare(a.Claim, b.Claim, l.meaning.between(a, b))
	if verdict.Relation == claim.Unrelated || l.compared[[2]*statement{a, b}] || claim.Apart(a.heading, b.heading) {
		return
	}
	l.compared[[2]*statement{a, b}] = true
	found := link{Verdict: verdict, a: a, b: b, support: 1}
	key := linkKey{a.doc.order, b.doc.order, verdict.Contradicts(), a.doc == b.doc && b.part == inIndex}
	switch {
	case verdict.Contradicts() && mayContradict(a, b):
		found.score = verdict.Strength * a.authority() * b.authority()
	case !verdict.Contradicts() && mayRepeat(a, b):
		found.score = verdict.Strength * substance(a, b)
	default:
		return
	}
	if known := l.links[key]; known != nil {
		found.support += known.support
		if known.support++; known.score >= found.score {
			return
		}
	}
	l.links[key] = &found
}

func mayRepeat(a, b *statement) bool {
	x, y := a.doc.entry, b.doc.entry
	switch {
	case a.part == inIndex || b.part == inIndex:
		return false // an index line is meant to repeat its note
	case a.doc == b.doc:
		return a.part == inBody && b.part == inBody && a.block != b.block && memory.Normalize(a.text) == memory.Normalize(b.text) && a.Mass >= 4
	case x.Source == memory.AutoMemory && IsHistory(x) || y.Source == memory.AutoMemory && IsHistory(y):
		return false
	}
	return x.Kind != "summary" && y.Kind != "summary" || a.lead && b.lead
}

func mayContradict(a, b *statement) bool {
	x, y := a.doc.entry, b.doc.entry
	switch {
	case IsHistory(x) || IsHistory(y) || lapsed(x) || lapsed(y):
		return false
	case a.inverted() || b.inverted() || a.doc == b.doc && x.Shape == memory.Record || a.row && b.row && x.Path == y.Path:
		return false
	case a.doc == b.doc && a.part == b.part:
		return a.part == inBody && b.block-a.block > 2 // close together, they are a contrast made on purpose
	case x.Path == y.Path && x.Shape == memory.Passage && x.Section == y.Section && x.Section != "":
		return a.Has(claim.Rule|claim.Denies) && b.Has(claim.Rule|claim.Denies)
	}
	return true
}

// lapsed is true of an entry that no longer reaches Claude. Other tools go on sending theirs when it has expired here.
func lapsed(entry *memory.Entry) bool {
	return entry.Status == memory.Expired && entry.Source == memory.Store
}

// inverted is true of an item under "Never:", which means the opposite of what it says.
func (s *statement) inverted() bool { return s.heading != nil && s.heading.Forbids() }

// authority is how much a sentence lays something down, as against describing or recounting it.
func (s *statement) authority() float32 {
	switch {
	case s.story || s.Has(claim.Past) && !s.Has(claim.Change):
		return 0.6
	case s.gist():
		return 1
	case s.Has(claim.Rule | claim.Change):
		return 0.95
	}
	return 0.85
}

// substance discounts a match between two scraps of longer entries.
func substance(a, b *statement) float32 {
	if a.doc.body <= 2 && b.doc.body <= 2 && a.doc.entry.Shape != memory.Passage && b.doc.entry.Shape != memory.Passage {
		return 1
	}
	return min(1, claim.Shared(a.Terms, b.Terms)/4) * min(1, 0.2+(a.authority()+b.authority())/2)
}

// settle weighs in what the two entries have in common besides the two sentences.
func (l *link) settle() {
	l.topic = alike(l.a.doc, l.b.doc)
	if l.Contradicts() {
		if l.a.doc == l.b.doc {
			l.topic = 0.1
		}
		l.score *= 0.7 + min(0.3, 1.5*l.topic)
		l.Firm = l.Firm && l.score >= 0.45 && (l.a.doc != l.b.doc || l.b.part == inIndex) && (l.a.Plain() && l.b.Plain() || l.Relation == claim.Superseded)
		l.Firm = l.Firm && (l.Relation != claim.TwoValues || l.oneSubject())
		if l.a.doc.endorses(l.b, l.a) || l.b.doc.endorses(l.a, l.b) {
			l.Firm = false
		}
		// Instruction files are written and reviewed as a whole, so they seldom contradict themselves.
		if !l.Firm && l.a.doc.entry.Source == memory.Instructions && l.b.doc.entry.Source == memory.Instructions {
			l.score *= 0.6
		}
		return
	}
	if l.a.doc != l.b.doc {
		l.score += 0.8*min(l.topic, 0.5) + 0.04*float32(min(l.support, 5))
	}
	l.Firm = l.Firm && l.score >= 0.9 && l.a.states() && l.b.states()
	// A scrap that stands inside a longer sentence repeats it only when the scrap is all that its note says.
	if smaller, larger := max(l.Covered[0], l.Covered[1]), min(l.Covered[0], l.Covered[1]); l.a.doc.body+l.b.doc.body > 4 || l.a.doc.entry.Shape == memory.Passage {
		l.Firm = l.Firm && larger >= 0.5 && smaller >= 0.7
	}
	if l.a.path == l.b.path && l.a.doc.entry.Shape != memory.Record {
		l.Firm = l.Firm && l.topic >= 0.6
	}
}

// oneSubject reports whether two values surely belong to one thing. In a table, under
// another heading or in a long note, a sentence leaves its subject to what is around it.
func (l *link) oneSubject() bool {
	x, y := l.a.doc.entry, l.b.doc.entry
	switch {
	case l.a.row || l.b.row, x.Path == y.Path && x.Section != y.Section:
		return false
	case l.a.gist() && l.b.gist() && x.Shape != memory.Passage && y.Shape != memory.Passage:
		return true
	}
	return min(l.Covered[0], l.Covered[1]) >= 0.45 && claim.Shared(l.a.Terms, l.b.Terms) >= 1.5
}

// states is false of a description that only names its note's subject.
func (s *statement) states() bool {
	return s.part == inBody || s.doc.body == 0 || s.Mass >= 3 || s.Has(claim.Rule|claim.Denies)
}

// endorses reports whether the document also says what a sentence says, besides the one that seems to contradict it.
func (d *document) endorses(sentence, against *statement) bool {
	return slices.ContainsFunc(d.statements, func(own *statement) bool {
		if own == sentence || own == against || own.part == inIndex || claim.Shared(own.Terms, sentence.Terms) < claim.Shared(against.Terms, sentence.Terms) {
			return false
		}
		return claim.Compare(own.Claim, sentence.Claim, 0).Relation == claim.Repeat
	})
}
