package widget

import (
	"strings"

	"charm.land/lipgloss/v2"

	"memtend/tui/text"
)

// Box is a border with a title, around lines that may be a window on more.
type Box struct {
	Border *lipgloss.Style
	Title  text.Spans
	Foot   text.Spans // at the right of the bottom border
	// Lines start one cell further left when Flush, so that a selection bar can fill the box.
	Lines []string
	Flush bool
	// Top, Visible and Total place what is in view among all there is, for the scroll bar.
	Top, Visible, Total int
}

// Draw returns exactly area.Height lines of area.Width cells.
func (b Box) Draw(area Rect) []string {
	inner, height := area.Width-2, area.Height-2
	title, foot := label(b.Title, inner-1), label(b.Foot, inner-1)
	rule := func(taken string) string { return strings.Repeat("─", max(inner-text.Width(taken), 0)) }
	side, thumb := b.Border.Render("│"), b.Border.Render("┃")
	thumbStart, thumbEnd := b.thumb(height)

	lines := []string{b.Border.Render("╭") + title + b.Border.Render(rule(title)+"╮")}
	for row := range height {
		line, right := "", side
		if row < len(b.Lines) {
			line = b.Lines[row]
		}
		if b.Flush {
			line = text.Fit(line, inner)
		} else {
			line = " " + text.Fit(line, inner-2) + " "
		}
		if row >= thumbStart && row < thumbEnd {
			right = thumb
		}
		lines = append(lines, side+line+right)
	}
	return append(lines, b.Border.Render("╰"+rule(foot))+foot+b.Border.Render("╯"))
}

func label(spans text.Spans, width int) string {
	if spans.Width() == 0 {
		return ""
	}
	return " " + spans.Cut(width-2).Render() + " "
}

func (b Box) thumb(height int) (start, end int) {
	if b.Total <= b.Visible {
		return 0, 0
	}
	size := max(height*b.Visible/b.Total, 1)
	start = (height - size) * b.Top / (b.Total - b.Visible)
	return start, start + size
}

// Scroll is how far down a text is read.
type Scroll struct {
	Top    int
	height int
}

// By moves down some lines, or up.
func (s *Scroll) By(lines int) { s.Top = max(s.Top+lines, 0) }

// Clamp keeps a window of some height from scrolling past the last line.
func (s *Scroll) Clamp(lines, height int) { s.Top, s.height = max(min(s.Top, lines-height), 0), height }

// Window fills a box with the lines in view.
func (s Scroll) Window(box Box, lines []string) Box {
	box.Lines, box.Top, box.Visible, box.Total = lines[s.Top:], s.Top, s.height, len(lines)
	return box
}
