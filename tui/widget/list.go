package widget

import (
	"slices"

	"memtend/tui/text"
	"memtend/tui/theme"
)

// Row is one line of a list.
type Row struct {
	Symbol text.Span // one cell
	Title  text.Spans
	Note   text.Spans // at the right edge
	// Under is a second line, in lists whose rows have two.
	Under text.Spans
	// Heading rows have no gutter, so their section looks indented.
	Heading bool
}

// Draw returns the row in height lines of exactly width cells. The cursor and
// the selection have symbols as well as colours.
func (r Row) Draw(t *theme.Theme, width, height int, current, selected bool) []string {
	gutter := text.Plain(" ")
	if current {
		gutter = text.In(t.Accent, "▸")
	}
	if selected {
		gutter = gutter.Add(t.Heading, "●")
	} else if !r.Heading {
		gutter = gutter.Add(nil, " ")
	}
	if r.Symbol.Text != "" {
		gutter = gutter.Add(r.Symbol.Style, r.Symbol.Text).Add(nil, " ")
	}
	room := width - gutter.Width() - 1
	lines := []text.Spans{slices.Concat(gutter, text.Apart(r.Title, r.Note.Cut(room/2), room))}
	if height > 1 {
		lines = append(lines, slices.Concat(text.Plain(text.Spaces(gutter.Width())), text.Apart(r.Under, nil, room)))
	}
	var drawn []string
	for _, line := range lines {
		if line = line.Add(nil, " "); current {
			line = highlighted(t, line)
		}
		drawn = append(drawn, line.Render())
	}
	return drawn
}

func highlighted(t *theme.Theme, line text.Spans) text.Spans {
	if t.Selected.GetReverse() {
		return text.In(t.Selected, line.String())
	}
	for i, span := range line {
		if line[i].Style = t.Selected; span.Style != nil {
			line[i].Style = text.Over(span.Style, t.Selected)
		}
	}
	return line
}

// Cursor is the current row of a list and the first one in view.
type Cursor struct{ At, Top int }

// Move steps over count rows, landing only where stops says it may.
func (c *Cursor) Move(by, count int, stops func(int) bool) {
	target, step := min(max(c.At+by, 0), count-1), 1
	if by < 0 {
		step = -1
	}
	for _, step := range []int{step, -step} {
		for at := target; at >= 0 && at < count; at += step {
			if stops(at) {
				c.At = at
				return
			}
		}
	}
	c.At = 0
}

// Follow scrolls so that the cursor is in view, with a row to spare on each side.
func (c *Cursor) Follow(count, visible int) {
	spare := min(1, (visible-1)/2)
	c.Top = min(max(c.Top, c.At+spare+1-visible), c.At-spare)
	c.Top = max(min(c.Top, count-visible), 0)
}
