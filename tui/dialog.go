package tui

import (
	"math"
	"slices"

	tea "charm.land/bubbletea/v2"

	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// dialog is a box over the pane that takes every key until it closes.
type dialog struct {
	// write fills the page and returns the title. It runs again when the
	// screen's revision or width changes.
	write  func(p *page) text.Spans
	offers func() []offer
	// typed, when set, takes text and editing keys; write then places the page's cursor.
	typed func(tea.Msg)

	shown  preview
	cursor *tea.Position
	scroll widget.Scroll
	area   widget.Rect
}

// open shows a dialog.
func (s *screen) open(d *dialog) tea.Cmd {
	s.dialog = d
	return nil
}

// closing makes an offer that closes the dialog and then runs.
func (s *screen) closing(action keys.Action, label string, run func() tea.Cmd) offer {
	return offer{action, label, func() tea.Cmd {
		s.dialog = nil
		return run()
	}}
}

func (s *screen) closer(action keys.Action, label string) offer {
	return s.closing(action, label, func() tea.Cmd { return nil })
}

// show opens a dialog that only has something to read.
func (s *screen) show(write func(p *page) text.Spans) tea.Cmd {
	return s.open(&dialog{write: write, offers: func() []offer {
		return []offer{s.closer(keys.Back, s.t("close")), s.closer(keys.Open, ""), s.closer(keys.Quit, ""), s.closer(keys.Help, ""), s.revealing("")}
	}})
}

// ask opens a question. Only the confirm key goes ahead; enter, which people
// press by habit, takes the safe way out.
func (s *screen) ask(title, yes string, write func(p *page), run func() tea.Cmd, more ...offer) tea.Cmd {
	return s.open(&dialog{
		write: func(p *page) text.Spans {
			write(p)
			return text.In(s.theme.Heading, title)
		},
		offers: func() []offer {
			return slices.Concat([]offer{s.closing(keys.Confirm, yes, run)}, more, []offer{
				s.closer(keys.Back, s.t("cancel")), s.closer(keys.Open, ""), s.closer(keys.Dismiss, ""), s.closer(keys.Quit, ""), s.revealing(""),
			})
		},
	})
}

// prompt asks for one line.
func (s *screen) prompt(title, help, value, verb string, run func(string) tea.Cmd) tea.Cmd {
	field := widget.NewField(value)
	return s.open(&dialog{
		typed: func(msg tea.Msg) { field.Type(msg) },
		write: func(p *page) text.Spans {
			line, column := field.Draw(s.theme, "", p.width-promptWidth)
			p.cursor = &tea.Position{X: promptWidth + column}
			p.add(s.theme.Key.Render("› ")+line, "")
			p.words(s.theme.Muted, help)
			return text.In(s.theme.Heading, title)
		},
		offers: func() []offer {
			return []offer{s.closing(keys.Open, verb, func() tea.Cmd { return run(field.Value()) }), s.closer(keys.Back, s.t("cancel"))}
		},
	})
}

// choice is a row of a menu.
type choice struct {
	label, note string
	run         func() tea.Cmd
}

// choose opens a menu.
func (s *screen) choose(title string, choices []choice) tea.Cmd {
	at := 0
	step := func(by int) func() tea.Cmd { return does(func() { at = min(max(at+by, 0), len(choices)-1) }) }
	return s.open(&dialog{
		write: func(p *page) text.Spans {
			for i, choice := range choices {
				p.add(widget.Row{Title: text.Plain(choice.label), Note: text.In(s.theme.Muted, choice.note)}.Draw(s.theme, p.width, 1, i == at, false)...)
			}
			return text.In(s.theme.Heading, title)
		},
		offers: func() []offer {
			return []offer{
				s.closing(keys.Open, s.t("choose"), choices[at].run), {keys.Down, s.t("down"), step(1)}, {keys.Up, s.t("up"), step(-1)},
				s.closer(keys.Back, s.t("cancel")), s.closer(keys.Quit, ""),
			}
		},
	})
}

func (d *dialog) scrolling(s *screen) []offer {
	height := d.area.Inside().Height
	if d.typed != nil || len(d.shown.lines) <= height {
		return nil
	}
	by := func(action keys.Action, label string, lines int) offer {
		return offer{action, label, does(func() { d.scroll.By(lines) })}
	}
	return []offer{
		by(keys.Down, s.t("scroll"), 1), by(keys.Up, "", -1), by(keys.PageDown, "", height), by(keys.PageUp, "", -height), by(keys.Select, "", height),
		by(keys.ScrollDown, "", height/2), by(keys.ScrollUp, "", -height/2), by(keys.First, "", -math.MaxInt32), by(keys.Last, "", math.MaxInt32),
	}
}

// take handles a key press or a paste.
func (d *dialog) take(s *screen, msg tea.Msg) tea.Cmd {
	if press, ok := msg.(tea.KeyPressMsg); ok && (d.typed == nil || press.Text == "") {
		if cmd, ok := s.dispatch(press, d.offers()); ok {
			d.shown.width = 0 // draw it again
			return cmd
		}
		s.dispatch(press, d.scrolling(s))
	}
	if d.typed != nil {
		d.typed(msg)
		d.shown.width = 0
	}
	return nil
}

func (d *dialog) prepare(s *screen) {
	if width := s.layout.Dialog(0).Inside().Width; width != d.shown.width || s.revision != d.shown.revision {
		page := page{width: width}
		title := d.write(&page)
		d.shown, d.cursor = preview{width: width, revision: s.revision, title: title, lines: page.lines}, page.cursor
	}
	d.area = s.layout.Dialog(len(d.shown.lines))
	d.scroll.Clamp(len(d.shown.lines), d.area.Inside().Height)
}

func (d *dialog) view(s *screen) ([]string, *tea.Cursor) {
	lines := d.scroll.Window(widget.Box{Border: s.theme.Accent, Title: d.shown.title}, d.shown.lines).Draw(d.area)
	if d.cursor == nil {
		return lines, nil
	}
	return lines, tea.NewCursor(d.area.Inside().X+d.cursor.X, d.area.Inside().Y+d.cursor.Y)
}
