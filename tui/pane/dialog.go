package pane

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// Dialog is a box over the pane that takes every key until it closes.
type Dialog interface {
	// Write fills the page and returns the title. It runs again after each key, and when the State is replaced.
	Write(State, *widget.Page) text.Spans
	Actions(State) []Action
}

// Form is a dialog that is typed in. Its Write places the page's cursor.
type Form interface {
	Dialog
	// Type takes text, pastes and the keys that edit them.
	Type(tea.Msg)
}

// closing is an action that closes the dialog and then runs.
func closing(key keys.Name, label string, run func() tea.Msg) Action {
	return Action{key, label, func() tea.Msg { return Batch{DialogClosedMsg{}, run()} }}
}

// leaving closes the dialog with the back key, and with some others that the footer does not show.
func leaving(label string, others ...keys.Name) []Action {
	actions := []Action{Send(keys.Back, label, DialogClosedMsg{})}
	for _, key := range others {
		actions = append(actions, Send(key, "", DialogClosedMsg{}))
	}
	return actions
}

// reading is a dialog that only has something to read.
type reading func(State, *widget.Page) text.Spans

// Show opens a dialog that only has something to read.
func Show(write func(State, *widget.Page) text.Spans) tea.Msg { return DialogOpenedMsg{reading(write)} }

func (r reading) Write(s State, p *widget.Page) text.Spans { return r(s, p) }

func (reading) Actions(s State) []Action {
	return append(leaving(s.T("close"), keys.Open, keys.Quit, keys.Help), revealing(s, ""))
}

// question goes ahead only on the confirm key. Enter, which people press by habit, takes the safe way out.
type question struct {
	title, yes string
	write      func(State, *widget.Page)
	confirmed  func() tea.Msg
}

func (q question) Write(s State, p *widget.Page) text.Spans {
	q.write(s, p)
	return text.In(s.Theme.Heading, q.title)
}

func (q question) Actions(s State) []Action {
	return slices.Concat(
		[]Action{closing(keys.Confirm, q.yes, q.confirmed), revealing(s, "")},
		leaving(s.T("cancel"), keys.Open, keys.Dismiss, keys.Quit))
}

// prompt asks for one line.
type prompt struct {
	title, help, verb string
	field             *widget.Field
	answered          func(State, string) tea.Msg
}

func (pr prompt) Type(msg tea.Msg) { pr.field.Type(msg) }

func (pr prompt) Write(s State, p *widget.Page) text.Spans {
	line, column := pr.field.Draw(s.Theme, "", p.Width-widget.PromptWidth)
	p.Cursor = &tea.Position{X: widget.PromptWidth + column}
	p.Add(s.Theme.Key.Render("› ")+line, "")
	p.Words(s.Theme.Muted, pr.help)
	return text.In(s.Theme.Heading, pr.title)
}

func (pr prompt) Actions(s State) []Action {
	answering := closing(keys.Open, pr.verb, func() tea.Msg { return pr.answered(s, pr.field.Value()) })
	return append([]Action{answering}, leaving(s.T("cancel"))...)
}

// menu asks for one of some items. It needs at least one.
type menu struct {
	title string
	items []menuItem
	at    int
}

type menuItem struct {
	label, note string
	run         func() tea.Msg
}

func (m *menu) Write(s State, p *widget.Page) text.Spans {
	for i, item := range m.items {
		line := widget.Row{Title: text.Plain(item.label), Note: text.In(s.Theme.Muted, item.note)}
		p.Add(line.Draw(s.Theme, p.Width, 1, i == m.at, false)...)
	}
	return text.In(s.Theme.Heading, m.title)
}

func (m *menu) Actions(s State) []Action {
	return append([]Action{
		closing(keys.Open, s.T("choose"), m.items[m.at].run),
		Do(keys.Down, s.T("down"), func() { m.at = min(m.at+1, len(m.items)-1) }),
		Do(keys.Up, s.T("up"), func() { m.at = max(m.at-1, 0) }),
	}, leaving(s.T("cancel"), keys.Quit)...)
}
