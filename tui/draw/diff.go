package draw

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"charm.land/lipgloss/v2"
	"github.com/aymanbagabas/go-udiff/lcs"

	"memtend/search/words"
	"memtend/tui/text"
	"memtend/tui/theme"
)

const (
	// minShared is the share of two texts that must be the same before marking
	// their differences helps; below it nearly every word would be marked.
	minShared = 0.4
	// minColumns is the narrowest width that holds two readable columns.
	minColumns = 60
	// contextLines stay around each change in a file.
	contextLines = 2
)

// Side is one of two texts to compare.
type Side struct {
	Text     string
	Deciding []string // the words on which a finding turns
}

// Words marks what differs between two texts: by word, and by character in
// scripts that have no spaces.
func Words(t *theme.Theme, before, after Side) (left, right text.Spans) {
	removed, added := differences(before.Text, after.Text)
	return marked(t, before, removed, t.Removed, "[-", "-]"), marked(t, after, added, t.Added, "{+", "+}")
}

// Quote marks the deciding words of a text that stands alone.
func Quote(t *theme.Theme, side Side) text.Spans {
	return text.Plain(side.Text).Mark(occurrences(side), text.Over(t.Deciding, t.Warn))
}

func marked(t *theme.Theme, side Side, changed []text.Range, style *lipgloss.Style, open, shut string) text.Spans {
	deciding := occurrences(side)
	if len(changed) == 0 {
		changed = deciding
	}
	spans := text.Plain(side.Text).Mark(changed, style).Mark(deciding, t.Deciding)
	if !t.Mono {
		return spans
	}
	var out text.Spans
	done := 0
	for _, r := range changed {
		if r.Start >= done {
			out = slices.Concat(out, spans.Slice(done, r.Start), text.Plain(open), spans.Slice(r.Start, r.End),
				text.Plain(shut))
			done = r.End
		}
	}
	return append(out, spans.Slice(done, len(side.Text))...)
}

// occurrences finds the deciding words, preferring a place where one stands whole.
func occurrences(side Side) []text.Range {
	var found []text.Range
	_, edges := tokens(side.Text)
	for _, words := range side.Deciding {
		at := strings.Index(side.Text, words)
		for _, edge := range edges {
			_, ends := slices.BinarySearch(edges, edge+len(words))
			if ends && strings.HasPrefix(side.Text[edge:], words) {
				at = edge
				break
			}
		}
		if at >= 0 && words != "" {
			found = append(found, text.Range{Start: at, End: at + len(words)})
		}
	}
	slices.SortFunc(found, func(a, b text.Range) int { return a.Start - b.Start })
	return found
}

func differences(before, after string) (removed, added []text.Range) {
	left, leftEdges := tokens(before)
	right, rightEdges := tokens(after)
	changed := 0
	for _, diff := range lcs.DiffLines(left, right) {
		removed = extend(removed, before, leftEdges[diff.Start], leftEdges[diff.End])
		added = extend(added, after, rightEdges[diff.ReplStart], rightEdges[diff.ReplEnd])
	}
	for _, r := range slices.Concat(removed, added) {
		changed += r.End - r.Start
	}
	if float64(changed) > (1-minShared)*float64(len(before)+len(after)) {
		return nil, nil
	}
	return removed, added
}

// extend adds a changed stretch of s without its outer spaces, joining it to
// the last when only spaces lie between.
func extend(ranges []text.Range, s string, start, end int) []text.Range {
	end = start + len(strings.TrimRightFunc(s[start:end], unicode.IsSpace))
	start = end - len(strings.TrimLeftFunc(s[start:end], unicode.IsSpace))
	if start == end {
		return ranges
	}
	if last := len(ranges) - 1; last >= 0 && strings.Trim(s[ranges[last].End:start], " ") == "" {
		ranges[last].End = end
		return ranges
	}
	return append(ranges, text.Range{Start: start, End: end})
}

// tokens splits s into words and single other characters. Token i lies between
// edges i and i+1.
func tokens(s string) (words []string, edges []int) {
	edges = []int{0}
	for at := 0; at < len(s); {
		size := len(s[at:]) - len(strings.TrimLeftFunc(s[at:], joinsWord))
		if size == 0 {
			_, size = utf8.DecodeRuneInString(s[at:])
		}
		words, at = append(words, s[at:at+size]), at+size
		edges = append(edges, at)
	}
	return words, edges
}

func joinsWord(r rune) bool {
	return (r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)) && !words.IsCJK(r)
}

// ColumnWidth is the width of each of two columns, and whether they fit at all.
func ColumnWidth(width int) (int, bool) { return (width - 3) / 2, width >= minColumns }

// Columns draws two blocks of lines side by side.
func Columns(t *theme.Theme, left, right []string, width int) []string {
	column, _ := ColumnWidth(width)
	first := lipgloss.NewStyle().Width(column+2).Height(max(len(left), len(right))).PaddingRight(1).
		Border(lipgloss.NormalBorder(), false, true, false, false).BorderForeground(t.Border.GetForeground())
	joined := lipgloss.JoinHorizontal(lipgloss.Top, first.Render(strings.Join(left, "\n")), " ",
		strings.Join(right, "\n"))
	return strings.Split(joined, "\n")
}

// Unified draws the lines that differ between two versions of a file, with the
// changed words marked and a little context.
func Unified(t *theme.Theme, before, after string, width int) []string {
	old, current := splitLines(before), splitLines(after)
	var lines []string
	add := func(style *lipgloss.Style, sign string, spans text.Spans) {
		lines = append(lines, text.Hang(style.Render(sign), style.Render(sign), spans.Wrap(width-2))...)
	}
	context := func(from, to int) {
		for _, line := range old[from:max(from, to)] {
			add(t.Muted, "  ", text.In(t.Muted, line))
		}
	}
	shown := 0
	diffs := lcs.DiffLines(old, current)
	for i, diff := range diffs {
		if diff.Start-contextLines > shown {
			add(t.Muted, "  ", text.In(t.Muted, "…"))
		}
		context(max(shown, diff.Start-contextLines), diff.Start)
		left, right := Words(t, Side{Text: strings.Join(old[diff.Start:diff.End], "\n")},
			Side{Text: strings.Join(current[diff.ReplStart:diff.ReplEnd], "\n")})
		if diff.End > diff.Start {
			add(t.Bad, "- ", tinted(left, t.Bad))
		}
		if diff.ReplEnd > diff.ReplStart {
			add(t.Good, "+ ", tinted(right, t.Good))
		}
		if shown = min(diff.End+contextLines, len(old)); i+1 < len(diffs) {
			shown = min(shown, diffs[i+1].Start)
		}
		context(diff.End, shown)
	}
	return lines
}

// tinted gives a style to the spans that have none.
func tinted(spans text.Spans, style *lipgloss.Style) text.Spans {
	for i := range spans {
		if spans[i].Style == nil {
			spans[i].Style = style
		}
	}
	return spans
}

func splitLines(file string) []string {
	if file == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(file, "\r\n", "\n"), "\n"), "\n")
}
