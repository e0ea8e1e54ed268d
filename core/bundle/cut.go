package bundle

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"memtend/core/markdown"
)

const gapMark = "\n[…]\n"

// passage is a stretch of an entry that can stand alone: a paragraph, a list
// item or a code block, or one sentence of a paragraph that is too long.
type passage struct {
	start, end int
	size       int
	worth      float64
	heading    *passage // the one above it
	isHeading  bool
	chosen     bool
}

// cut shortens a block to its description and best passages. It reports false,
// and changes nothing, when what fits in limit would tell the model too little.
func (p *packer) cut(b *block, limit int) bool {
	short := *b
	short.text, short.cut = gapMark, true
	room := limit - p.size(&short)
	if room < 0 {
		return false
	}
	passages := p.passages(b.text, room)
	gap := p.measure(gapMark)
	for _, best := range slices.SortedStableFunc(slices.Values(passages), func(a, b *passage) int { return cmp.Compare(b.worth, a.worth) }) {
		cost := best.size + gap
		if best.heading != nil && !best.heading.chosen {
			cost += best.heading.size + gap
		}
		if best.isHeading || cost > room {
			continue
		}
		if best.chosen, room = true, room-cost; best.heading != nil {
			best.heading.chosen = true
		}
	}
	if short.text = joinChosen(b.text, passages); short.text == "" && b.description == "" && limit < shortEntry {
		return false
	}
	*b = short
	return true
}

func (p *packer) passages(text string, room int) (passages []*passage) {
	sentences := markdown.Sentences(text)
	var heading *passage
	for n := 0; n < len(sentences); {
		first, last := sentences[n], n
		for last+1 < len(sentences) && sentences[last+1].Block == first.Block {
			last++
		}
		if first.Kind != markdown.Heading && p.measure(text[first.Start:sentences[last].End]) > room/2 {
			last = n
		}
		next := &passage{start: first.Start, end: sentences[last].End, heading: heading, isHeading: first.Kind == markdown.Heading}
		if n == 0 || sentences[n-1].Block != first.Block {
			next.start = strings.LastIndexByte(text[:first.Start], '\n') + 1 // with its list mark
		}
		if len(passages) > 0 {
			next.start = max(next.start, passages[len(passages)-1].end)
		}
		if next.isHeading {
			heading = next
		}
		// A note says its main point first, and a long passage meets more words by chance.
		next.size = p.measure(text[next.start:next.end])
		next.worth = p.Bearing(text[next.start:next.end])/math.Pow(1+float64(next.size)/200, 0.5) + 1/float64(1+len(passages))
		passages, n = append(passages, next), last+1
	}
	return passages
}

func joinChosen(text string, passages []*passage) string {
	var joined strings.Builder
	end := 0
	for _, next := range passages {
		if !next.chosen {
			continue
		}
		if between := text[end:next.start]; len(between) <= 2 && strings.TrimSpace(between) == "" {
			joined.WriteString(between)
		} else {
			joined.WriteString(gapMark)
		}
		joined.WriteString(text[next.start:next.end])
		end = next.end
	}
	return strings.TrimLeft(joined.String(), "\n")
}
