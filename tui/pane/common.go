package pane

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/change"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// Common are the actions of every pane, most useful first.
func Common(s State) []Action {
	return append(showingBundleFirst(s),
		Send(keys.Task, s.T("task"), TabChosenMsg{Key: keys.Bundle, Typing: true}),
		Send(keys.Find, s.T("search"), TabChosenMsg{Key: keys.Search, Typing: true}),
		Send(keys.Undo, s.T("undo"), reverse(s, change.Undone, 0)),
		Send(keys.Project, s.T("project"), OpenProjects(s)),
		Action{keys.New, s.T("new"), openNewEntry},
		Send(keys.History, s.T("history"), openHistory(s)),
		deepChecking(s, keys.DeepCheck),
		Send(keys.Connect, "", connect(s)),
		slimming(s, ""),
		Send(keys.Charts, "", Show(writeCharts)),
		Action{keys.SpotCheck, "", func() tea.Msg { return openSpotCheck(s) }},
		Send(keys.Redo, "", reverse(s, change.Redone, 0)),
		Send(keys.Back, "", TabChosenMsg{Key: keys.Review}),
		Action{keys.Mouse, "", func() tea.Msg { return toggleMouse(s) }},
		revealing(s, ""))
}

// Essential are the actions that work even when memory cannot be read. The footer always shows them.
func Essential(s State) []Action {
	return []Action{Send(keys.Help, s.T("help"), Show(writeHelp)), Send(keys.Quit, s.T("quit"), FinishedMsg{})}
}

func revealing(s State, label string) Action {
	return Action{keys.Reveal, label, func() tea.Msg {
		changed := LookChangedMsg{s.With(func(l *Look) { l.Revealed = !l.Revealed })}
		if s.Revealed {
			return Batch{changed, Tell(s.T("Secrets are masked"))}
		}
		again := s.Keys.Key(keys.Reveal)
		return Batch{changed, Warn(s.T("Secrets are shown; %s masks them again. Bundles stay redacted.", again))}
	}}
}

func toggleMouse(s State) tea.Msg {
	changed := LookChangedMsg{s.With(func(l *Look) { l.Mouse = !l.Mouse })}
	if s.Mouse {
		return Batch{changed, Tell(s.T("The mouse now selects text; %s takes it back", s.Keys.Key(keys.Mouse)))}
	}
	return Batch{changed, Tell(s.T("The mouse clicks and scrolls again"))}
}

// writeHelp lists every key. Bubbles' full help cannot wrap a description, which a narrow window needs.
func writeHelp(s State, p *widget.Page) text.Spans {
	const keysWidth = 18
	for _, group := range s.Keys.Groups {
		p.Gap()
		p.Words(s.Theme.Heading, s.Language.Word(group.Title))
		for _, binding := range group.Bindings {
			bound := text.Fit(strings.Join(binding.Keys(), " "), min(keysWidth, p.Width/2))
			p.Bullet(text.In(s.Theme.Accent, bound), text.Plain(s.Language.Word(binding.Help().Desc)))
		}
	}
	p.Gap()
	p.Words(s.Theme.Muted, s.T("To change a key, see `memtend help keys`."))
	return text.In(s.Theme.Heading, s.T("Keys"))
}
