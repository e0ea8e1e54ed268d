package draw

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"memtend/core/markdown"
	"memtend/tui/text"
	"memtend/tui/theme"
)

// contextBytes is about how much text is rendered on each side of the quotes.
const contextBytes = 600

// Quote is a part of a text that a finding is about.
type Quote struct {
	text.Range
	Deciding []string // the words on which the finding turns
	Against  string   // the other side's words, if any
}

// Change says which side of a difference a text is.
type Change int

// A text that stands Alone has only its deciding words marked.
const (
	Alone Change = iota
	Older
	Newer
)

// Excerpt is Markdown drawn with its quotes lit and the rest dimmed.
type Excerpt struct {
	theme  *theme.Theme
	lines  []string
	quoted []bool
}

// NewExcerpt draws the part of a source that holds some quotes.
func NewExcerpt(t *theme.Theme, source string, quotes []Quote, change Change, width int) Excerpt {
	slices.SortFunc(quotes, func(a, b Quote) int { return a.Start - b.Start })
	var dimmed []text.Range
	var marks []sourceMark
	done := 0
	for _, quote := range quotes {
		dimmed, done = append(dimmed, text.Range{Start: done, End: quote.Start}), max(done, quote.End)
		marks = append(marks, quote.marks(t, source, change)...)
	}
	marks = append(marks, sourceMark{append(dimmed, text.Range{Start: done, End: len(source)}), t.Muted})
	from, to := window(source, quotes[0].Start, done)
	render := func(marks ...sourceMark) []string {
		m := renderer{theme: t, source: []byte(source[from:to]), offset: from, marks: marks}
		return m.document(width - 1)
	}
	// The quoted lines are those that come out differently when everything is dimmed.
	excerpt := Excerpt{theme: t, lines: render(marks...)}
	for i, line := range render(sourceMark{[]text.Range{{End: len(source)}}, t.Muted}) {
		excerpt.quoted = append(excerpt.quoted, i < len(excerpt.lines) && excerpt.lines[i] != line)
	}
	if !slices.Contains(excerpt.quoted, true) { // markup that is not rendered, or is dim anyway
		excerpt.lines = text.Plain(source[quotes[0].Start:done]).Wrap(width - 1)
		excerpt.quoted = slices.Repeat([]bool{done > quotes[0].Start}, len(excerpt.lines))
	}
	return excerpt
}

// marks are the words that differ from the other side's, and those that decide.
func (q Quote) marks(t *theme.Theme, source string, change Change) []sourceMark {
	own := source[q.Start:q.End]
	deciding := occurrences(own, q.Deciding)
	var changed []text.Range
	style := t.Warn
	switch change {
	case Older:
		changed, _ = differences(own, q.Against)
		style = t.Removed
	case Newer:
		_, changed = differences(q.Against, own)
		style = t.Added
	}
	if len(changed) == 0 {
		changed = deciding
	}
	return []sourceMark{{shifted(changed, q.Start), style}, {shifted(deciding, q.Start), t.Deciding}}
}

// window widens a range by some context, to blank lines outside any code fence.
func window(source string, start, end int) (from, to int) {
	at, lines := 0, strings.Split(source, "\n")
	for i, kind := range markdown.Classify(lines) {
		opens := strings.TrimSpace(lines[i]) == "" || strings.HasPrefix(lines[i], "- ")
		switch {
		case at >= end+contextBytes:
			return from, at
		case kind != markdown.Fenced && at <= start-contextBytes && opens:
			from = at
		}
		at += len(lines[i]) + 1
	}
	return from, len(source)
}

// Around returns the quoted lines behind a bar, with some lines of context above and below each.
func (e Excerpt) Around(context int) (lines []string) {
	last := -1
	for i, line := range e.lines[:min(len(e.lines), len(e.quoted))] {
		near := e.quoted[max(i-context, 0):min(i+context+1, len(e.quoted))]
		if !slices.Contains(near, true) || isBlank(line) {
			continue
		}
		if last >= 0 && !isBlank(strings.Join(e.lines[last+1:i], "")) {
			lines = append(lines, e.theme.Muted.Render(" …"))
		}
		bar := " "
		if e.quoted[i] {
			bar = e.theme.Warn.Render("▌")
		}
		lines, last = append(lines, bar+line), i
	}
	return lines
}

func isBlank(drawn string) bool { return strings.TrimSpace(drawn) == "" }

// sourceMark is a style for some ranges of the Markdown source, in order.
type sourceMark struct {
	ranges []text.Range
	style  *lipgloss.Style
}

func shifted(ranges []text.Range, by int) []text.Range {
	moved := make([]text.Range, len(ranges))
	for i, r := range ranges {
		moved[i] = text.Range{Start: r.Start + by, End: r.End + by}
	}
	return moved
}
