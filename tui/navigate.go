package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/tui/keys"
	"memtend/tui/text"
)

// rowOffers are the actions on the selection or, without one, on the current row.
func (s *screen) rowOffers() []offer {
	front := s.front()
	if len(front.selection.items) > 0 {
		return s.selectionOffers(front)
	}
	current := front.current()
	if current == nil {
		return nil
	}
	label := ""
	if s.layout.Detail.Width == 0 {
		label = s.t("read")
	}
	return append(current.offers(s), offer{keys.Open, label, func() tea.Cmd {
		return s.show(func(p *page) text.Spans { return current.preview(s, p) })
	}})
}

// paneOffers are the actions that need no row, most useful first.
func (s *screen) paneOffers() []offer {
	front := s.front()
	var offers []offer
	if len(s.pages) > 0 {
		offers = append(offers, offer{keys.Back, s.t("back"), does(func() { s.pages = s.pages[:len(s.pages)-1] })})
	}
	if front.offers != nil {
		offers = append(offers, front.offers()...)
	}
	if front.input != nil {
		offers = append(offers, offer{front.input.action, front.input.label, does(func() { front.typing = true })})
	}
	return slices.Concat(offers, front.selecting(), s.switching(), s.commonOffers())
}

func (s *screen) commonOffers() []offer {
	leaving := []offer{{keys.Help, s.t("help"), s.showHelp}, {keys.Quit, s.t("quit"), func() tea.Cmd { return tea.Quit }}}
	if s.loaded == nil {
		return leaving
	}
	return append([]offer{
		{keys.Copy, s.copyLabel(), s.copyBundle},
		{keys.Down, s.t("next"), does(func() { s.front().move(1) })},
		{keys.Task, s.t("task"), s.typeIn(bundlePane)},
		{keys.Find, s.t("search"), s.typeIn(searchPane)},
		{keys.Undo, s.t("undo"), s.undo},
		{keys.Project, s.t("project"), s.openProjects},
		{keys.New, s.t("new"), s.newEntry},
		{keys.History, s.t("history"), s.openHistory},
		{keys.SpotCheck, s.t("spot check"), s.spotCheck},
		{keys.Redo, "", s.redo},
		{keys.Write, "", s.writeBundle},
		{keys.Back, "", does(func() { s.goTo(reviewPane) })},
		{keys.Mouse, "", s.toggleMouse},
		s.revealing(""),
	}, leaving...)
}

// paneActions are the keys of the six panes, in order.
func paneActions() []keys.Action {
	return []keys.Action{keys.Review, keys.Search, keys.Pairs, keys.Stale, keys.Bundle, keys.Health}
}

func (s *screen) switching() []offer {
	offers := []offer{
		{keys.NextPane, "", does(func() { s.goTo((s.active + 1) % len(s.panes)) })},
		{keys.PreviousPane, "", does(func() { s.goTo((s.active + len(s.panes) - 1) % len(s.panes)) })},
	}
	for pane, action := range paneActions() {
		offers = append(offers, offer{action, "", does(func() { s.goTo(pane) })})
	}
	return offers
}

func (s *screen) goTo(pane int) {
	s.front().typing = false
	s.active, s.pages = pane, nil
}

func (s *screen) typeIn(pane int) func() tea.Cmd {
	return does(func() {
		s.goTo(pane)
		s.front().typing = true
	})
}

// push opens a page over the panes.
func (s *screen) push(p *pane) tea.Cmd {
	s.pages = append(s.pages, p)
	return nil
}

// typeInto gives a key or a paste to a pane's input. Every letter is text, and
// so are the keys that edit a line; the arrows still move.
func (s *screen) typeInto(p *pane, msg tea.Msg) tea.Cmd {
	if press, ok := msg.(tea.KeyPressMsg); ok && press.Text == "" {
		if cmd, ok := s.dispatch(press, s.typingOffers(p)); ok {
			return cmd
		}
	}
	if p.input.Type(msg) {
		return p.input.changed()
	}
	return nil
}

func (s *screen) typingOffers(p *pane) []offer {
	stop := does(func() { p.typing = false })
	offers := []offer{{keys.Open, s.t("done"), stop}, {keys.Back, "", stop}}
	if p.input.opens {
		offers = append(s.rowOffers(), offer{keys.Back, s.t("back"), does(func() { s.pages = s.pages[:len(s.pages)-1] })})
	}
	stepping := p.moving(s.layout)[:4] // home, end and ctrl+u belong to the line
	return slices.Concat(offers, stepping, s.switching())
}

func (s *screen) revealing(label string) offer {
	return offer{keys.Reveal, label, func() tea.Cmd {
		s.revealed = !s.revealed
		s.revision++
		if s.revealed {
			return s.warn(s.t("Secrets are shown; %s masks them again. Bundles stay redacted.", s.keys.Key(keys.Reveal)))
		}
		return s.tell(s.t("Secrets are masked"))
	}}
}

func (s *screen) toggleMouse() tea.Cmd {
	if s.settings.Mouse = !s.settings.Mouse; s.settings.Mouse {
		return s.tell(s.t("The mouse clicks and scrolls again"))
	}
	return s.tell(s.t("The mouse now selects text; %s takes it back", s.keys.Key(keys.Mouse)))
}

func (s *screen) showHelp() tea.Cmd {
	return s.show(func(p *page) text.Spans {
		for _, group := range s.keys.Groups {
			p.gap()
			p.words(s.theme.Heading, s.language.Word(group.Title))
			for _, binding := range group.Bindings {
				bound := text.Fit(strings.Join(binding.Keys, " "), min(18, p.width/2))
				p.bullet(text.In(s.theme.Accent, bound), text.Plain(s.language.Word(binding.Help)))
			}
		}
		p.gap()
		p.words(s.theme.Muted, s.t("To change a key, see `memtend help keys`."))
		return text.In(s.theme.Heading, s.t("Keys"))
	})
}
