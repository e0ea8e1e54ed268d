package bundle

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"memtend/core/markdown"
)

const (
	gapMark      = "[…]"
	mostSections = 3
)

// piece is a stretch of a note that can be read without the rest.
type piece struct {
	start, end int
	above      *markdown.Block // the section that it stands in, or nil
	worth      float64
}

// heading is how the piece starts, which is with its heading or label if it has one.
func (p piece) heading(d *markdown.Document) string {
	const longest = 120 // bytes
	line, _, _ := strings.Cut(d.Text[p.start:min(p.end, p.start+longest)], "\n")
	return line
}

// asSections shortens an entry to the pieces that bear most on the task, or returns nil. The main entry of a
// bundle gets its introduction and may be divided below its headings. Only a strong match on the subject gets several
// pieces, and a doubtful one gets none unless the piece itself is about the task.
func (p *packer) asSections(whole *block, limit int, main, weaker bool) *block {
	d := markdown.Parse(whole.text)
	blocks := d.Blocks
	if title := d.Title(); title != nil {
		blocks = title.Children
	}
	shorter := *whole
	shorter.form, shorter.text = Sections, ""
	room := limit - p.size(&shorter)
	pieces := p.piecesOf(d, blocks, room, main)
	if len(pieces) == 0 {
		return nil
	}
	wanted := p.bestPieces(d, pieces)
	if p.Relevance != nil {
		doubtful := weaker || whole.score < strongScore && !p.namesTask(whole.candidate)
		if (doubtful || !main) && !p.standsFor(d, wanted) || doubtful && p.Bearing(wanted[0].heading(d)) == 0 {
			return nil
		}
		if doubtful || !main || !p.onSubject(whole.candidate) {
			wanted = wanted[:min(len(wanted), 1)]
		}
	}
	first := pieces[0]
	if main && first.start == blocks[0].Start && p.measure(d.Text[first.start:first.end]) <= shortNote {
		wanted = append(wanted, first) // a note says its main point first
	}
	var chosen []piece
	for _, next := range wanted {
		more, trial := append(slices.Clone(chosen), next), shorter
		trial.text = join(d, more)
		if !slices.Contains(chosen, next) && p.size(&trial) <= limit {
			chosen, shorter = more, trial
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	return &shorter
}

// bestPieces returns those that stand out from the rest of the note, best first. With no task, all are wanted in order.
func (p *packer) bestPieces(d *markdown.Document, pieces []piece) []piece {
	if p.Relevance == nil {
		return pieces
	}
	for i, next := range pieces {
		// A long piece meets more words by chance.
		text := d.Text[next.start:next.end]
		pieces[i].worth = p.Bearing(text)/math.Sqrt(1+float64(p.measure(text))/unaskedText) +
			p.Bearing(next.heading(d))/2
	}
	ranked := slices.Clone(pieces)
	slices.SortStableFunc(ranked, func(a, b piece) int { return cmp.Compare(b.worth, a.worth) })
	best, usual := ranked[0].worth, ranked[len(ranked)/2].worth
	ranked = ranked[:min(len(ranked), mostSections)]
	return slices.DeleteFunc(ranked, func(p piece) bool { return p.worth == 0 || p.worth < (best+usual)/2 })
}

// standsFor is false when a note's match is spread over it, so that not even its best piece has most of it.
func (p *packer) standsFor(d *markdown.Document, best []piece) bool {
	return len(best) > 0 && p.Bearing(d.Text[best[0].start:best[0].end]) > p.Bearing(d.Text)/2
}

// piecesOf divides blocks as little as it takes for each piece to fit and to have one subject.
func (p *packer) piecesOf(d *markdown.Document, blocks []*markdown.Block, room int, belowHeadings bool) []piece {
	var pieces []piece
	isSection := func(b *markdown.Block) bool { return b.Kind == markdown.Section }
	sectioned := slices.ContainsFunc(blocks, isSection)
	if !sectioned && !belowHeadings {
		return nil
	}
	for _, run := range runsOf(d, blocks, sectioned) {
		first, last := run[0], run[len(run)-1]
		size := p.measure(d.Text[first.Start:last.End])
		// A long chapter whose heading is beside the task has matched through one of its sections.
		chapter := p.Relevance != nil && size > shortNote && len(run) == 1 &&
			slices.ContainsFunc(first.Children, isSection) && p.Bearing(d.Opening(first)) == 0
		switch {
		case size <= room && !chapter:
			pieces = append(pieces, piece{start: first.Start, end: last.End, above: first.Parent})
		case len(run) == 1 && len(first.Children) > 0 && first.Kind != markdown.Item && !leadsSteps(first):
			pieces = append(pieces, p.piecesOf(d, first.Children, room, belowHeadings)...)
		case sectioned && !slices.ContainsFunc(run, isSection):
			pieces = append(pieces, p.piecesOf(d, run, room, belowHeadings)...)
		}
	}
	return pieces
}

// leadsSteps tells a sentence that introduces numbered steps, of which one alone would mislead.
func leadsSteps(b *markdown.Block) bool { return b.Kind != markdown.Section && b.Children[0].Numbered }

// runsOf groups sibling blocks that need each other: all before the first heading, a paragraph and its code,
// and a symptom with everything up to its fix.
func runsOf(d *markdown.Document, blocks []*markdown.Block, sectioned bool) (runs [][]*markdown.Block) {
	roles := make([]role, len(blocks))
	for i, b := range blocks {
		roles[i] = roleOf(d, b)
	}
	fixAt := -1
	for i, b := range blocks {
		follows := i <= fixAt || roles[i] == explains || roles[i] == mends || b.Kind == markdown.Code ||
			b.Kind == markdown.Rule || sectioned && b.Kind != markdown.Section
		if roles[i] == complains && i > fixAt {
			next := slices.IndexFunc(roles[i+1:], func(r role) bool { return r == mends || r == complains })
			if next >= 0 && roles[i+1+next] == mends {
				fixAt = i + 1 + next
			}
		}
		if follows && i > 0 {
			runs[len(runs)-1] = append(runs[len(runs)-1], b)
		} else {
			runs = append(runs, []*markdown.Block{b})
		}
	}
	return runs
}

// join writes pieces in the note's order, each under its headings, and marks what is missing between them.
func join(d *markdown.Document, pieces []piece) string {
	var parts []string
	end := 0
	add := func(start int, text string) {
		if start < end {
			return // a heading that an earlier piece brought
		}
		if strings.TrimSpace(d.Text[end:start]) != "" {
			parts = append(parts, gapMark)
		} else if len(parts) > 0 && strings.Count(d.Text[end:start], "\n") == 1 {
			parts[len(parts)-1] += "\n" + text
			end = start + len(text)
			return
		}
		parts, end = append(parts, text), start+len(text)
	}
	for _, next := range slices.SortedFunc(slices.Values(pieces), func(a, b piece) int { return a.start - b.start }) {
		var above []*markdown.Block
		for b := next.above; b != nil; b = b.Parent {
			above = append(above, b)
		}
		for _, b := range slices.Backward(above) {
			add(b.Start, d.Opening(b))
		}
		add(next.start, d.Text[next.start:next.end])
	}
	return strings.TrimSuffix(strings.Join(parts, "\n\n"), "\n\n---") // a rule before nothing
}
