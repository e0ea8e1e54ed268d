package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// promptWidth is the room before an input's text.
const promptWidth = 2

// prepare scrolls the list and draws the preview if what it shows has changed.
func (p *pane) prepare(s *screen) {
	p.cursor.Follow(p.listing.count, p.visibleRows(s.layout))
	inside := s.layout.Detail.Inside()
	want := preview{width: inside.Width, revision: s.revision}
	current := p.current()
	if current != nil {
		want.key = current.key()
	}
	if want.key != p.shown.key {
		p.scroll.Top = 0
	}
	if want.key != p.shown.key || want.width != p.shown.width || want.revision != p.shown.revision {
		if current != nil && want.width > 0 {
			page := page{width: want.width, brief: true}
			want.title = current.preview(s, &page)
			want.lines = page.lines
		}
		p.shown = want
	}
	p.scroll.Clamp(len(p.shown.lines), inside.Height)
}

func (p *pane) view(s *screen) ([]string, *tea.Cursor) {
	list, detail := s.layout.List, s.layout.Detail
	if p.listing.count == 0 {
		list, detail = s.layout.Body, widget.Rect{}
	}
	lines, cursor := p.viewList(s, list)
	if detail.Width == 0 {
		return lines, cursor
	}
	box := widget.Box{Border: s.theme.Border, Title: p.shown.title}
	if len(p.shown.lines) > p.scroll.Top+detail.Inside().Height {
		box.Foot = text.In(s.theme.Muted, s.keys.Key(keys.ScrollDown)+" ↓")
	}
	beside := p.scroll.Window(box, p.shown.lines).Draw(detail)
	if detail.X == 0 {
		return append(lines, beside...), cursor
	}
	for i := range lines {
		lines[i] += beside[i]
	}
	return lines, cursor
}

func (p *pane) viewList(s *screen, area widget.Rect) ([]string, *tea.Cursor) {
	inside := area.Inside()
	box := widget.Box{Border: s.theme.Accent, Title: text.In(s.theme.Heading, p.listing.title), Flush: true, Foot: p.selection.summary(s)}
	var cursor *tea.Cursor
	if p.inputHeight() > 0 {
		line, column := p.input.Draw(s.theme, p.input.hint, inside.Width-promptWidth)
		prompt := text.In(s.theme.Key, s.keys.Key(p.input.action))
		if p.typing || prompt.Width() > 1 {
			prompt = text.In(s.theme.Key, "›")
		}
		if p.typing {
			cursor = tea.NewCursor(inside.X+promptWidth+column, inside.Y)
		}
		box.Lines = []string{" " + prompt.Render() + " " + line, draw.Rule(s.theme, inside.Width+2)}
	}
	if p.listing.count == 0 {
		box.Lines = slices.Concat(box.Lines, []string{""}, text.Hang("  ", "  ", text.Plain(p.listing.empty).Wrap(min(inside.Width-2, 76))))
	}
	visible := p.visibleRows(s.layout)
	for row := p.cursor.Top; row < min(p.cursor.Top+visible, p.listing.count); row++ {
		item := p.listing.at(row)
		current := row == p.cursor.At && item.key() != ""
		box.Lines = append(box.Lines, item.row(s).Draw(s.theme, inside.Width+2, p.rowHeight(), current, p.selection.has(item))...)
	}
	box.Top, box.Total, box.Visible = p.cursor.Top, p.listing.count, visible
	return box.Draw(area), cursor
}

// overlay draws a dialog's lines over the faded body.
func (s *screen) overlay(body, dialog []string, area widget.Rect) []string {
	for y, line := range body {
		line = ansi.Strip(line)
		if row := y + s.layout.Body.Y - area.Y; row >= 0 && row < len(dialog) {
			left := text.Fit(ansi.Truncate(line, area.X, ""), area.X)
			right := ansi.TruncateLeft(line, area.X+area.Width, "")
			if room := s.width - area.X - area.Width; text.Width(right) > room { // half of a wide character
				right = " " + ansi.TruncateLeft(right, 2, "")
			}
			body[y] = s.theme.Border.Render(left) + dialog[row] + s.theme.Border.Render(right)
		} else {
			body[y] = s.theme.Border.Render(line)
		}
	}
	return body
}
