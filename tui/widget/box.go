package widget

import (
	"strings"

	"charm.land/bubbles/v2/viewport"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"memtend/tui/text"
)

// Box is a border with a title and, when it shows only a part, a scroll bar.
type Box struct {
	Border *lipgloss.Style
	Title  text.Spans
	Foot   text.Spans // at the right of the bottom border
	// Top, Visible and Total place what is in view among all there is.
	Top, Visible, Total int
}

// Draw fills area with the box around lines, which start right at the border.
func (b Box) Draw(area Rect, lines []string) string {
	width, height := area.Width-2, area.Height-2
	fitted := make([]string, height)
	copy(fitted, lines)
	for i, line := range fitted {
		fitted[i] = text.Fit(line, width)
	}
	border := lipgloss.RoundedBorder()
	border.Right = b.scrollBar(border.Right, height) // Lip Gloss draws one character of a side on each line
	style := lipgloss.NewStyle().Border(border).BorderForeground(b.Border.GetForeground())
	drawn := strings.Split(style.Render(strings.Join(fitted, "\n")), "\n")

	title, foot := label(b.Title, width-1), label(b.Foot, width-1)
	drawn[0] = inlay(drawn[0], title, 1)
	drawn[height+1] = inlay(drawn[height+1], foot, 1+width-text.Width(foot))
	return strings.Join(drawn, "\n")
}

func label(spans text.Spans, width int) string {
	if spans.Width() == 0 {
		return ""
	}
	return " " + spans.Cut(width-2).Render() + " "
}

// inlay writes a label over a line of border, from column x.
func inlay(line, label string, x int) string {
	return ansi.Truncate(line, x, "") + label + ansi.TruncateLeft(line, x+text.Width(label), "")
}

func (b Box) scrollBar(track string, height int) string {
	if b.Total <= b.Visible {
		return track
	}
	size := max(height*b.Visible/b.Total, 1)
	start := (height - size) * b.Top / (b.Total - b.Visible)
	return strings.Repeat(track, start) + strings.Repeat("┃", size) + strings.Repeat(track, height)
}

// Window is a text that scrolls in a box.
type Window struct {
	viewport.Model
	Title text.Spans
	Area  Rect
}

// Place moves the window, keeping as much text in view as fits.
func (w *Window) Place(area Rect) {
	w.Area = area
	w.SetWidth(area.Inside().Width)
	w.SetHeight(area.Inside().Height)
	w.Scroll(0)
}

// Scroll moves down some lines, or up.
func (w *Window) Scroll(lines int) { w.SetYOffset(w.YOffset() + lines) }

// Draw fills the window's area.
func (w *Window) Draw(border *lipgloss.Style, foot text.Spans) string {
	box := Box{Border: border, Title: w.Title, Foot: foot, Top: w.YOffset(), Visible: w.Height(),
		Total: w.TotalLineCount()}
	return box.Draw(w.Area, text.Hang(" ", " ", strings.Split(w.View(), "\n")))
}
