package pane

import (
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/text"
)

// mostQuotes is how many places a preview shows of one finding, and how many quotes of one place.
const mostQuotes = 8

// excerpt is some quotes from one place, drawn in their context under the name of their file.
type excerpt struct {
	heading string
	draw.Excerpt
}

func (e excerpt) lines(context int) []string {
	return append([]string{e.heading}, e.Around(context)...)
}

// excerpts draws quotes, one excerpt for each text that they stand in. Each is diffed with the quote at its position
// in against, if any.
func excerpts(s State, quotes, against []memory.Evidence, change draw.Change, width int) (all []excerpt) {
	var marked []draw.Quote
	quotes = quotes[:min(len(quotes), mostQuotes)]
	source, first := "", 0
	flush := func(next int) {
		if len(marked) > 0 {
			drawn := draw.NewExcerpt(s.Theme, source, marked, change, width)
			all = append(all, excerpt{placeOf(s, quotes[first], width), drawn})
		}
		marked, first = nil, next
	}
	for i, quote := range quotes {
		shown := s.maskedWithin(quote.Quote, s.entry(quote.Entry))
		around, at := surroundings(s, quote, shown)
		if around != source || quote.Path != quotes[first].Path {
			flush(i)
		}
		source = around
		mark := draw.Quote{Range: text.Range{Start: at, End: at + len(shown)}, Deciding: quote.Deciding}
		if i < len(against) {
			mark.Against = s.maskedWithin(against[i].Quote, s.entry(against[i].Entry))
		}
		marked = append(marked, mark)
	}
	flush(0)
	return all
}

// surroundings returns the masked text that a quote stands in, and the quote's offset in it.
func surroundings(s State, quote memory.Evidence, shown string) (source string, at int) {
	entry := s.entry(quote.Entry)
	if entry == nil || shown == "" {
		return shown, 0
	}
	own, line := entry.Text, quote.Line-entry.Line
	isPointer := func(p memory.Pointer) bool { return p.Path == quote.Path && p.Line == quote.Line }
	pointer := slices.IndexFunc(entry.Pointers, isPointer)
	switch {
	case pointer >= 0:
		own = entry.Pointers[pointer].Text
	case entry.Shape == memory.Note && quote.Line == entry.DescriptionLine:
		own = entry.Description
	}
	own = s.Masked(own)
	if at = nearestOccurrence(own, shown, line); at < 0 {
		return shown, 0
	}
	if entry.Shape != memory.Passage || pointer >= 0 {
		return own, at
	}
	above, below := neighbours(s, entry)
	return above + own + below, len(above) + at
}

// nearestOccurrence is the offset of the quote that starts nearest to a line, counted from 0. It is -1 if none.
func nearestOccurrence(source, quote string, line int) int {
	best, bestDistance, at, atLine := -1, 0, 0, 0
	for {
		next := strings.Index(source[at:], quote)
		if next < 0 {
			return best
		}
		atLine += strings.Count(source[at:at+next], "\n")
		if distance := max(atLine-line, line-atLine); best < 0 || distance < bestDistance {
			best, bestDistance = at+next, distance
		}
		at, atLine = at+next+len(quote), atLine+strings.Count(quote, "\n")
	}
}

// neighbours is the masked text of the other passages under a passage's heading.
func neighbours(s State, passage *memory.Entry) (above, below string) {
	const mostPassages = 60
	var section []*memory.Entry
	for _, other := range s.Loaded.PartOf(passage).Entries {
		if other.Path == passage.Path && other.Section == passage.Section && !other.Retired() && !other.Copy {
			section = append(section, other)
		}
	}
	if len(section) > mostPassages {
		section = nil
	}
	if passage.Section != "" && !markdown.IsHeading(passage.Text) {
		above = "# " + s.Masked(passage.Section) + "\n\n"
	}
	for _, other := range section {
		switch {
		case other.Line < passage.Line:
			above += s.Masked(other.Text) + "\n\n"
		case other.Line > passage.Line:
			below += "\n\n" + s.Masked(other.Text)
		}
	}
	return above, below
}

// placeOf names where a quote stands, with its entry's age.
func placeOf(s State, quote memory.Evidence, width int) string {
	where, after := filepath.Base(quote.Path), text.In(s.Theme.Accent, lineSuffix(quote.Line))
	if entry := s.entry(quote.Entry); entry != nil {
		if entry.Shape == memory.Record {
			where, after = placeName(entry), nil
		}
		after = after.Add(s.Theme.Muted, " · "+s.ago(entry.Updated))
		if s.Loaded.All || entry.Global() {
			where = filepath.Join(entry.ProjectName, where)
		}
	}
	return append(text.In(s.Theme.Accent, s.Masked(where)).Cut(width-after.Width()), after...).Render()
}
