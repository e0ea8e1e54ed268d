package text

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/rivo/uniseg"
)

// Span is a run of text in one style. Everything that draws a Span makes it
// Safe first, so it may hold stored text.
type Span struct {
	Text  string
	Style *lipgloss.Style // nil is the terminal's own
}

// Spans is a line or a paragraph.
type Spans []Span

// Range is a stretch of a text, in bytes.
type Range struct{ Start, End int }

// In is s in one style.
func In(style *lipgloss.Style, s string) Spans { return Spans{{s, style}} }

// Plain is s in the terminal's own style.
func Plain(s string) Spans { return In(nil, s) }

// Add returns p followed by s in a style.
func (p Spans) Add(style *lipgloss.Style, s string) Spans {
	return append(p[:len(p):len(p)], Span{s, style})
}

// String is the text without its styles.
func (p Spans) String() string {
	var all strings.Builder
	for _, span := range p {
		all.WriteString(span.Text)
	}
	return all.String()
}

// Width is how many cells p takes on one line.
func (p Spans) Width() int { return Width(Safe(p.String())) }

// Render draws p on one line.
func (p Spans) Render() string {
	var line strings.Builder
	for _, span := range p {
		safe := Safe(strings.ReplaceAll(span.Text, "\n", " "))
		if span.Style != nil && safe != "" {
			safe = styled(span.Style, safe)
		}
		line.WriteString(safe)
	}
	return line.String()
}

// styled is Style.Render for one line and a style that sets only colours and attributes. Render also lays out
// margins, borders and alignment, for which it measures the text again and again.
func styled(style *lipgloss.Style, line string) string {
	var codes ansi.Style
	add := func(set bool, with func(ansi.Style, bool) ansi.Style) {
		if set {
			codes = with(codes, true)
		}
	}
	add(style.GetBold(), func(s ansi.Style, _ bool) ansi.Style { return s.Bold() })
	add(style.GetFaint(), func(s ansi.Style, _ bool) ansi.Style { return s.Faint() })
	add(style.GetItalic(), ansi.Style.Italic)
	add(style.GetUnderline(), ansi.Style.Underline)
	add(style.GetReverse(), ansi.Style.Reverse)
	add(style.GetStrikethrough(), ansi.Style.Strikethrough)
	if colour := style.GetForeground(); colour != (lipgloss.NoColor{}) {
		codes = codes.ForegroundColor(colour)
	}
	if colour := style.GetBackground(); colour != (lipgloss.NoColor{}) {
		codes = codes.BackgroundColor(colour)
	}
	return codes.Styled(line)
}

// Under lays style over all of p.
func (p Spans) Under(style *lipgloss.Style) Spans {
	out := make(Spans, len(p))
	for i, span := range p {
		out[i] = Span{span.Text, Over(style, span.Style)}
	}
	return out
}

// Mark lays style over the ranges, which are in order.
func (p Spans) Mark(ranges []Range, style *lipgloss.Style) Spans {
	var out Spans
	done, size := 0, len(p.String())
	for _, r := range ranges {
		if start := max(r.Start, done); start < r.End {
			out = append(append(out, p.Slice(done, start)...), p.Slice(start, r.End).Under(style)...)
			done = r.End
		}
	}
	return append(out, p.Slice(done, size)...)
}

// Over combines two styles; top wins where both set something.
func Over(top, bottom *lipgloss.Style) *lipgloss.Style {
	if bottom == nil {
		return top
	}
	return new(top.Inherit(*bottom))
}

// Slice is the part of p between two byte offsets.
func (p Spans) Slice(start, end int) Spans {
	var out Spans
	for _, span := range p {
		if from, to := max(start, 0), min(end, len(span.Text)); from < to {
			out = append(out, Span{span.Text[from:to], span.Style})
		}
		if start, end = start-len(span.Text), end-len(span.Text); end <= 0 {
			break
		}
	}
	return out
}

func (p Spans) safe() Spans {
	out := make(Spans, len(p))
	for i, span := range p {
		out[i] = Span{Safe(span.Text), span.Style}
	}
	return out
}

// Cut shortens p to at most width cells, ending in an ellipsis when it must.
func (p Spans) Cut(width int) Spans {
	p = p.safe()
	all := p.String()
	if Width(all) <= width {
		return p
	}
	if width < 1 {
		return nil
	}
	kept := p.Slice(0, len(ansi.Truncate(all, width-1, "")))
	if len(kept) == 0 {
		return Plain("…")
	}
	return kept.Add(kept[len(kept)-1].Style, "…")
}

// Wrap draws p in lines of at most width cells. It breaks where Unicode allows,
// so Chinese fills its lines and no line starts with a full stop.
func (p Spans) Wrap(width int) []string {
	p = p.safe()
	all := p.String()
	var lines []string
	start, at, used, state := 0, 0, 0, -1
	endLine := func() {
		end := start + len(strings.TrimRight(all[start:at], " \n"))
		lines = append(lines, p.Slice(start, end).Render())
		start, used = at, 0
	}
	for rest := all; rest != ""; {
		var word string
		word, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
		need := Width(strings.TrimRight(word, " \n"))
		if used > 0 && used+need > width {
			endLine()
		}
		for need > max(width, 0) { // a word longer than a line
			head := longestHead(word, width)
			at, word = at+len(head), word[len(head):]
			endLine()
			need = Width(strings.TrimRight(word, " \n"))
		}
		at, used = at+len(word), used+Width(word)
		if strings.HasSuffix(word, "\n") {
			endLine()
		}
	}
	if start < len(all) || len(lines) == 0 {
		endLine()
	}
	return lines
}

// longestHead is the start of word that fits in width, and at least one character.
func longestHead(word string, width int) string {
	size, used := 0, 0
	for size < len(word) {
		character, cells := ansi.FirstGraphemeCluster(word[size:], ansi.GraphemeWidth)
		if used += cells; used > width && size > 0 {
			break
		}
		size += len(character)
	}
	return word[:size]
}

// Width is how many cells a drawn line takes.
func Width(line string) int { return ansi.StringWidth(line) }

// Fit cuts or pads a drawn line to exactly width cells.
func Fit(line string, width int) string {
	used := Width(line)
	if used > width {
		line = ansi.Truncate(line, max(width, 0), "…")
		used = Width(line)
	}
	return line + Spaces(width-used)
}

// Spaces is n spaces, or none.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Hang puts first before the first of the drawn lines and rest before the others.
func Hang(first, rest string, lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i], first = first+line, rest
	}
	return out
}

// Apart draws left and right at the two ends of a line. Left is cut first.
func Apart(left, right Spans, width int) Spans {
	right = right.Cut(width)
	room := width - right.Width()
	left = left.Cut(room - min(right.Width(), 1))
	return append(left.Add(nil, Spaces(room-left.Width())), right...)
}
