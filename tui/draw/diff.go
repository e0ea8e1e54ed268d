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

// wordDiff marks what differs between two texts: by word, and by character in scripts that have no spaces.
func wordDiff(t *theme.Theme, before, after string) (left, right text.Spans) {
	removed, added := differences(before, after)
	return marked(t, before, removed, t.Removed, "[-", "-]"), marked(t, after, added, t.Added, "{+", "+}")
}

func marked(t *theme.Theme, whole string, changed []text.Range, style *lipgloss.Style, open, shut string) text.Spans {
	if !t.Mono {
		return text.Plain(whole).Mark(changed, style)
	}
	var out strings.Builder
	done := 0
	for _, r := range changed {
		out.WriteString(whole[done:r.Start] + open + whole[r.Start:r.End] + shut)
		done = r.End
	}
	return text.Plain(out.String() + whole[done:])
}

// occurrences finds the deciding words, preferring a place where one stands whole.
func occurrences(quote string, deciding []string) []text.Range {
	var found []text.Range
	_, edges := tokens(quote)
	for _, words := range deciding {
		at := strings.Index(quote, words)
		for _, edge := range edges {
			_, ends := slices.BinarySearch(edges, edge+len(words))
			if ends && strings.HasPrefix(quote[edge:], words) {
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
	if before == "" || after == "" {
		return nil, nil
	}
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
	lines, rule := make([]string, max(len(left), len(right))), t.Border.Render(" │ ")
	copy(lines, left)
	for i, line := range lines {
		lines[i] = text.Fit(line, column) + rule
	}
	for i, line := range right {
		lines[i] += line
	}
	return lines
}

// Changes draws only the lines that differ between two versions of a file, and at most so many of them.
func Changes(t *theme.Theme, before, after string, width, most int) (lines []string) {
	old, current := splitLines(before), splitLines(after)
	hidden := 0
	take := func(changed []string) []string {
		shown := changed[:min(len(changed), most)]
		most, hidden = most-len(shown), hidden+len(changed)-len(shown)
		return shown
	}
	for _, diff := range lcs.DiffLines(old, current) {
		removed := take(old[diff.Start:diff.End])
		lines = append(lines, hunk(t, removed, take(current[diff.ReplStart:diff.ReplEnd]), width)...)
	}
	if hidden > 0 {
		lines = append(lines, t.Muted.Render("… ±"+Number(hidden)))
	}
	return lines
}

// hunk draws lines that go, then those that come in their place. Only the first row of a wrapped line has its sign.
func hunk(t *theme.Theme, removed, added []string, width int) (lines []string) {
	left, right := wordDiff(t, strings.Join(removed, "\n"), strings.Join(added, "\n"))
	add := func(style *lipgloss.Style, sign string, spans text.Spans) {
		at := 0
		for line := range strings.SplitSeq(spans.String(), "\n") {
			wrapped := tinted(spans.Slice(at, at+len(line)), style).Wrap(width - 2)
			lines, at = append(lines, text.Hang(style.Render(sign), "  ", wrapped)...), at+len(line)+1
		}
	}
	if len(removed) > 0 {
		add(t.Bad, "- ", left)
	}
	if len(added) > 0 {
		add(t.Good, "+ ", right)
	}
	return lines
}

// Unified draws the lines that differ between two versions of a file, with the
// changed words marked and a little context.
func Unified(t *theme.Theme, before, after string, width int) []string {
	old, current := splitLines(before), splitLines(after)
	var lines []string
	dimmed := func(line string) {
		lines = append(lines, text.Hang("  ", "  ", text.In(t.Muted, line).Wrap(width-2))...)
	}
	context := func(from, to int) {
		for _, line := range old[from:max(from, to)] {
			dimmed(line)
		}
	}
	shown := 0
	diffs := lcs.DiffLines(old, current)
	for i, diff := range diffs {
		if diff.Start-contextLines > shown {
			dimmed("…")
		}
		context(max(shown, diff.Start-contextLines), diff.Start)
		lines = append(lines, hunk(t, old[diff.Start:diff.End], current[diff.ReplStart:diff.ReplEnd], width)...)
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
