package pane

import (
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
func Essential(s State, onRow func() []Action) []Action {
	help := func() tea.Msg {
		actions := onRow()
		return Show(func(s State, p *widget.Page) text.Spans { return writeHelp(s, p, actions) })
	}
	return []Action{{keys.Help, s.T("help"), help}, Send(keys.Quit, s.T("quit"), FinishedMsg{})}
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
