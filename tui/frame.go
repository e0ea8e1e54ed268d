package tui

import (
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/theme"
	"memtend/tui/widget"
)

// hintLines are the footer's two lines of keys: the row's, then the pane's.
const hintLines = 2

func (s *screen) tooSmall() bool { return s.width < widget.MinWidth || s.height < widget.MinHeight }

func (s *screen) View() tea.View {
	lines, cursor := s.frame()
	for i, line := range lines {
		lines[i] = text.Fit(line, s.width)
	}
	view := tea.View{Content: strings.Join(lines, "\n"), AltScreen: true, Cursor: cursor}
	if s.settings.Borders == "ascii" {
		view.Content = theme.ASCII(view.Content)
	}
	if s.settings.Mouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}

func (s *screen) frame() ([]string, *tea.Cursor) {
	if s.tooSmall() {
		lines := text.Plain(s.t("The window is too small: memtend needs %s by %s.", strconv.Itoa(widget.MinWidth), strconv.Itoa(widget.MinHeight))).Wrap(s.width)
		return lines[:min(len(lines), s.height)], nil
	}
	body, cursor := s.front().view(s)
	if s.dialog != nil {
		var over []string
		over, cursor = s.dialog.view(s)
		body = s.overlay(body, over, s.dialog.area)
	}
	name, tabs := s.headerParts()
	header := append(name, slices.Concat(tabs...)...).Render()
	return slices.Concat([]string{header}, body, text.Hang(" ", " ", append(s.status(), s.footer()...))), cursor
}

// headerParts are the project's name and the tabs, as full as the width allows.
func (s *screen) headerParts() (name text.Spans, tabs []text.Spans) {
	const shortestName = 10
	name = text.In(s.theme.Strong, " "+s.scopeName()+" ")
	if tabs = s.tabs(true); slices.Concat(tabs...).Width()+min(name.Width(), shortestName) > s.width {
		tabs = s.tabs(false)
	}
	room := s.width - slices.Concat(tabs...).Width()
	if branded := slices.Concat(text.In(s.theme.Heading, " memtend").Add(s.theme.Muted, " ·"), name, text.Plain("  ")); branded.Width() <= room {
		return branded, tabs
	}
	return name.Cut(room), tabs
}

func (s *screen) tabs(named bool) []text.Spans {
	names := []string{s.t("Review"), s.t("Search"), s.t("Pairs"), s.t("Stale"), s.t("Bundle"), s.t("Health")}
	waiting := map[int]int{pairsPane: countLikely(s.findings.pairs), stalePane: countLikely(s.findings.stale), healthPane: countLikely(s.findings.faults)}
	var tabs []text.Spans
	for pane, action := range paneActions() {
		tab := text.In(s.theme.Key, " "+s.keys.Key(action))
		if named || pane == s.active {
			tab = tab.Add(nil, " "+names[pane])
		}
		if named && waiting[pane] > 0 {
			tab = tab.Add(s.theme.Muted, "·"+strconv.Itoa(waiting[pane]))
		}
		if tab = tab.Add(nil, " "); pane == s.active {
			tab = text.In(s.theme.Tab, tab.String())
			if s.theme.Mono {
				tab = text.In(s.theme.Tab, "["+strings.TrimSpace(tab.String())+"]")
			}
		}
		tabs = append(tabs, tab)
	}
	return tabs
}

func (s *screen) footer() []string {
	front, width := s.front(), s.width-2
	switch {
	case s.dialog != nil:
		return []string{s.hints(append(s.dialog.offers(), s.dialog.scrolling(s)...), 0, width), ""}
	case front.typing:
		return []string{s.hints(s.typingOffers(front), 0, width), text.In(s.theme.Muted, front.input.help).Cut(width).Render()}
	}
	return []string{s.hints(s.rowOffers(), 0, width), s.hints(s.paneOffers(), 2, width)}
}

// notice is what the last action had to say. It stays until the next key.
type notice struct {
	text    string
	warning bool
	offer   keys.Action // the way back, such as undo
	label   string
}

func (s *screen) tell(what string) tea.Cmd {
	s.notice = notice{text: what}
	return nil
}

func (s *screen) warn(what string) tea.Cmd {
	s.notice = notice{text: what, warning: true}
	return nil
}

// fail shows an error whole, since it names a file and the next step.
func (s *screen) fail(err error) tea.Cmd {
	return s.show(func(p *page) text.Spans {
		p.words(nil, s.masked(err.Error()))
		return text.In(s.theme.Bad, s.t("That did not work"))
	})
}

// status is the line above the keys: the notice, which may need more lines, or the meters.
func (s *screen) status() []string {
	width := max(s.width-2, widget.MinWidth-2)
	if s.notice.text == "" {
		return []string{s.meters(width).Render()}
	}
	symbol, words := text.In(s.theme.Good, "✓"), text.Plain(s.notice.text)
	if s.notice.warning {
		symbol = text.In(s.theme.Warn, "!")
	}
	if s.notice.offer != "" {
		words = words.Add(s.theme.Muted, " · ").Add(s.theme.Key, s.keys.Key(s.notice.offer)).Add(nil, "\u00a0"+s.notice.label)
	}
	p := page{width: width}
	p.bullet(symbol, words)
	return p.lines[:min(len(p.lines), 3)]
}

func (s *screen) meters(width int) text.Spans {
	const cells = 6
	var left, middle text.Spans
	if made := s.bundle.made; made != nil {
		left = slices.Concat(text.In(s.theme.Muted, s.t("Bundle")+" "), draw.Progress(s.theme, made.Chars, made.Budget, cells)).
			Add(s.theme.Muted, " "+s.t("%s/%s chars · ~%s tokens", draw.Number(made.Chars), draw.Number(made.Budget), draw.Number(made.Tokens)))
	}
	if s.revealed {
		middle = text.In(s.theme.Bad, s.t("secrets shown"))
	} else {
		middle = s.meaningIndicator()
	}
	right := s.indexMeter(cells)
	if label, job := s.longJob(); job != nil {
		right = slices.Concat(text.In(s.theme.Muted, label+" "), draw.Progress(s.theme, job.done, job.total, cells)).
			Add(s.theme.Muted, " "+strconv.Itoa(100*job.done/job.total)+"%")
	} else if middle != nil && left.Width()+middle.Width()+right.Width()+4 > width {
		right = nil
	}
	if middle != nil && right != nil {
		middle = middle.Add(nil, "  ")
	}
	if right = append(middle, right...); left.Width()+right.Width() >= width && width < 70 && !s.revealed {
		right = nil
	}
	return text.Apart(left, right, width)
}
