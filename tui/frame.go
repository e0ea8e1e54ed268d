package tui

import (
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"memtend/tui/draw"
	"memtend/tui/pane"
	"memtend/tui/text"
	"memtend/tui/theme"
	"memtend/tui/widget"
)

const (
	hintLines       = 2 // the footer's keys: the row's, then the pane's
	mostNoticeLines = 3
	meterCells      = 6
	tokensFrom      = 82 // columns; below this the bundle's tokens make way for the index's meter
	indexMeterFrom  = 70 // columns; from here the index's meter may cut the bundle's short
)

func (s *screen) tooSmall() bool { return s.width < widget.MinWidth || s.height < widget.MinHeight }

func (s *screen) View() tea.View {
	lines, cursor := s.frame()
	view := tea.View{Content: strings.Join(lines, "\n"), AltScreen: true, Cursor: cursor}
	if s.ascii {
		view.Content = theme.ASCII(view.Content)
	}
	if s.state.Mouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}

func (s *screen) frame() ([]string, *tea.Cursor) {
	if s.tooSmall() {
		lines := text.Plain(windowTooSmall(s.state)).Wrap(s.width)
		return s.fitted(lines[:min(len(lines), s.height)]...), nil
	}
	body, cursor := s.front().view()
	if s.dialog != nil {
		var box []string
		box, cursor = s.dialog.view()
		area := s.dialog.window.Area
		both := lipgloss.NewCompositor(
			lipgloss.NewLayer(s.state.Theme.Border.Render(ansi.Strip(strings.Join(body, "\n")))),
			lipgloss.NewLayer(strings.Join(box, "\n")).X(area.X).Y(area.Y-s.layout.Body.Y).Z(1),
		)
		body = s.fitted(strings.Split(both.Render(), "\n")...)
	}
	header, foot := s.tabs.header(s.state, s.width).view(), append(s.status(), s.footer()...)
	return slices.Concat(s.fitted(header), body, s.fitted(text.Hang(" ", " ", foot)...)), cursor
}

func (s *screen) fitted(lines ...string) []string {
	for i, line := range lines {
		lines[i] = text.Fit(line, s.width)
	}
	return lines
}

func windowTooSmall(s pane.State) string {
	return s.T("The window is too small: memtend needs %s by %s.", strconv.Itoa(widget.MinWidth),
		strconv.Itoa(widget.MinHeight))
}

// footWidth is the width of the lines below the boxes, which have a margin of one cell.
func (s *screen) footWidth() int { return max(s.width, widget.MinWidth) - 2 }

func (s *screen) footer() []string {
	front, state, width := s.front(), s.state, s.footWidth()
	switch {
	case s.dialog != nil:
		return []string{hints(state, s.dialog.actions(), width), ""}
	case front.typing:
		return []string{
			hints(state, s.typingActions(), width),
			text.In(state.Theme.Muted, front.listing.Input.Help).Cut(width).Render(),
		}
	}
	essential := hints(state, pane.Essential(state, front.rowActions), width)
	ofRow := front.rowActions()
	ofPane := slices.DeleteFunc(s.paneActions(), func(action pane.Action) bool { // the row's keys come first
		return slices.ContainsFunc(ofRow, func(first pane.Action) bool { return first.Key == action.Key })
	})
	others := strings.TrimRight(hints(state, ofPane, width-text.Width(hintGap+essential)), " ")
	return []string{hints(state, ofRow, width), strings.TrimLeft(others+hintGap+essential, " ")}
}

// status is the line above the keys: the notice, which may need more lines, or the meters.
func (s *screen) status() []string {
	state, notice := s.state, s.notice
	if notice.Text == "" {
		return []string{meters(state, s.jobs.view(state), s.footWidth())}
	}
	symbol, words := text.In(state.Theme.Good, "✓"), text.Plain(notice.Text)
	if notice.Warning {
		symbol = text.In(state.Theme.Warn, "!")
	}
	if notice.Key != "" {
		words = words.Add(state.Theme.Muted, " · ").Add(state.Theme.Key, state.Keys.Key(notice.Key))
		words = words.Add(nil, "\u00a0"+notice.Label)
	}
	page := widget.Page{Width: s.footWidth()}
	page.Bullet(symbol, words)
	return page.Lines[:min(len(page.Lines), mostNoticeLines)]
}

// meters has the bundle's size at the left. At the right are a mode and the index's size, or work under way.
func meters(s pane.State, work string, width int) string {
	var left, mode string
	if made := s.Bundle; made != nil {
		size := s.T("%s/%s chars", draw.Number(made.Chars), draw.Number(made.Budget))
		if width >= tokensFrom || s.Survey.Health.Index == nil {
			size += " · " + s.T("~%s tokens", draw.Number(made.Tokens))
		}
		left = s.Theme.Muted.Render(s.T("Bundle")+" ") + draw.Progress(s.Theme, made.Chars, made.Budget, meterCells) +
			s.Theme.Muted.Render(" "+size)
	}
	switch {
	case s.Revealed:
		mode = s.Theme.Bad.Render(s.T("secrets shown"))
	case s.MeaningFailed:
		mode = s.Theme.Warn.Render(s.T("words only"))
	case s.MeaningOn:
		mode = s.Theme.Special.Render(s.T("meaning on"))
	}
	right := strings.TrimSpace(mode + "  " + work)
	if work == "" {
		full := strings.TrimSpace(mode + "  " + pane.IndexMeter(s, meterCells))
		if text.Width(left+full) < width || mode == "" && width >= indexMeterFrom {
			right = full
		}
	}
	return text.Fit(left, width-text.Width(right)-1) + " " + right
}
