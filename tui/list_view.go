package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// widestProse is the longest line of what an empty list says.
const widestProse = 76

func (l *list) rowHeight() int {
	if l.listing.Tall {
		return 2
	}
	return 1
}

// inputHeight is the lines that the line of typing and its rule take.
func (l *list) inputHeight() int {
	if l.listing.Input == nil || l.listing.Input.Transient && !l.typing {
		return 0
	}
	return 2
}

func (l *list) visibleRows() int {
	return max((l.layout.List.Inside().Height-l.inputHeight())/l.rowHeight(), 1)
}

// view fills the layout's body.
func (l *list) view() ([]string, *tea.Cursor) {
	s := l.state
	if l.listing.Count == 0 || s.PreviewWidth == 0 {
		return l.viewRows(l.layout.Body)
	}
	var more text.Spans
	if !l.preview.AtBottom() {
		more = text.In(s.Theme.Muted, s.Keys.Key(keys.ScrollDown)+" ↓")
	}
	rows, cursor := l.viewRows(l.layout.List)
	preview := l.preview.Draw(s.Theme.Border, more)
	if l.layout.Detail.X == 0 {
		return append(rows, preview...), cursor
	}
	for y := range rows {
		rows[y] += preview[y]
	}
	return rows, cursor
}

func (l *list) viewRows(area widget.Rect) ([]string, *tea.Cursor) {
	s, inside := l.state, area.Inside()
	flush := inside.Width + 2 // the cursor's bar reaches the border
	var lines []string
	var cursor *tea.Cursor
	if input := l.listing.Input; l.inputHeight() > 0 {
		line, column := l.field.Draw(s.Theme, input.Hint, inside.Width-widget.PromptWidth)
		prompt := s.Keys.Key(input.Key)
		if l.typing || text.Width(prompt) > 1 {
			prompt = "›"
		}
		if l.typing {
			cursor = tea.NewCursor(inside.X+widget.PromptWidth+column, inside.Y)
		}
		lines = []string{" " + s.Theme.Key.Render(prompt) + " " + line, draw.Rule(s.Theme, flush)}
		if l.listing.Columns != nil {
			lines[1] = "  " + l.listing.Columns.Render()
		}
	}
	if l.listing.Count == 0 {
		said := text.Plain(l.listing.Empty).Wrap(min(inside.Width-2, widestProse))
		lines = slices.Concat(lines, []string{""}, text.Hang("  ", "  ", said))
	}
	box := widget.Box{
		Border: s.Theme.Accent, Title: text.In(s.Theme.Heading, l.listing.Title), Foot: l.selection.summary(s),
		Top: l.cursor.Top, Visible: l.visibleRows(), Total: l.listing.Count,
	}
	if box.Foot == nil {
		box.Foot = l.listing.Foot
	}
	for at := box.Top; at < min(box.Top+box.Visible, box.Total); at++ {
		row, current := l.listing.At(at), at == l.cursor.At && l.stopsAt(at)
		lines = append(lines, row.Line(s).Draw(s.Theme, flush, l.rowHeight(), current, l.selection.has(row))...)
	}
	return box.Draw(area, lines), cursor
}
