package widget

import (
	"strings"

	"charm.land/bubbles/v2/viewport"
	"charm.land/lipgloss/v2"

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

// Draw returns the box around lines, which start right at the border, as lines of exactly the area's width.
// It sets the border itself: Lip Gloss measures every line several times to do that, which took half of each frame.
func (b Box) Draw(area Rect, lines []string) []string {
	width, height, border := area.Width-2, area.Height-2, lipgloss.RoundedBorder()
	ink := lipgloss.NewStyle().Foreground(b.Border.GetForeground())
	rule := func(label string) string { return strings.Repeat(border.Top, width-text.Width(label)) }
	title, foot := label(b.Title, width-1), label(b.Foot, width-1)
	side, thumb := ink.Render(border.Left), ink.Render("┃")
	thumbFrom, thumbTo := b.thumb(height)

	drawn := make([]string, area.Height)
	drawn[0] = ink.Render(border.TopLeft) + title + ink.Render(rule(title)+border.TopRight)
	copy(drawn[1:1+height], lines)
	for y := range height {
		right := side
		if y >= thumbFrom && y < thumbTo {
			right = thumb
		}
		drawn[1+y] = side + text.Fit(drawn[1+y], width) + right
	}
	drawn[1+height] = ink.Render(border.BottomLeft+rule(foot)) + foot + ink.Render(border.BottomRight)
	return drawn
}

func label(spans text.Spans, width int) string {
	if spans.Width() == 0 {
		return ""
	}
	return " " + spans.Cut(width-2).Render() + " "
}

// thumb is the part of the scroll bar that stands for what is in view.
func (b Box) thumb(height int) (from, to int) {
	if b.Total <= b.Visible {
		return 0, 0
	}
	size := max(height*b.Visible/b.Total, 1)
	from = (height - size) * b.Top / (b.Total - b.Visible)
	return from, from + size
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
func (w *Window) Draw(border *lipgloss.Style, foot text.Spans) []string {
	box := Box{Border: border, Title: w.Title, Foot: foot, Top: w.YOffset(), Visible: w.Height(),
		Total: w.TotalLineCount()}
	return box.Draw(w.Area, text.Hang(" ", " ", strings.Split(w.View(), "\n")))
}
