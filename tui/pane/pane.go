// Package pane holds what the screen lists: its panes, their rows, and the dialogs that rows open.
//
// A pane owns its state, reads a State, and answers with the messages in messages.go. It cannot reach the
// screen, and it does I/O only in the Work of a job.
package pane

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// Pane is a list of rows: one of the tabs, or a page opened over them.
type Pane interface {
	// Title is the name on its tab, with the number of things that wait in it.
	Title(State) (name string, waiting int)
	// Update hears what is typed into the pane, that memory was loaded, and what its jobs found. It may return nil.
	Update(State, tea.Msg) tea.Msg
	// Rows is asked again after each Update, and whenever the State is replaced.
	Rows(State) Listing
	// Actions are those that need no row.
	Actions(State) []Action
}

// Tab is a pane with the key that shows it.
type Tab struct {
	Key  keys.Name
	Pane Pane
}

// Tabs returns the six panes, in order.
func Tabs() []Tab {
	return []Tab{
		{keys.Review, reviewPane{}}, {keys.Search, &searchPane{}}, {keys.Pairs, pairsPane{}},
		{keys.Stale, stalePane{}}, {keys.Bundle, bundlePane{}}, {keys.Health, &healthPane{}},
	}
}

// plain is embedded by a pane for the methods that it has no use for.
type plain struct{}

func (plain) Title(State) (string, int)     { return "", 0 }
func (plain) Update(State, tea.Msg) tea.Msg { return nil }
func (plain) Actions(State) []Action        { return nil }

// Wide is a pane whose rows have columns, so its list takes more of the window than the preview.
type Wide interface{ isWide() }

// wide is embedded by such a pane.
type wide struct{}

func (wide) isWide() {}

// page is a pane with no state of its own.
type page struct {
	plain
	rows func(State) Listing
}

func (p page) Rows(s State) Listing { return p.rows(s) }

func openPage(rows func(State) Listing) PageOpenedMsg { return PageOpenedMsg{Pane: page{rows: rows}} }

// Loading stands in for every pane while there is no catalog, so that none has to allow for that.
func Loading() Pane {
	return page{rows: func(s State) Listing { return Listing{Title: s.ScopeName(), Empty: s.T("Reading…")} }}
}

// Listing is what a pane holds now. Rows are made on demand, as there may be 100,000.
type Listing struct {
	Title string
	Count int
	At    func(int) Row
	Tall  bool   // rows have two lines
	Empty string // what to say, and suggest, when Count is 0
	Input *Input // may be nil
	// Columns name the rows' columns, in place of the rule below the Input.
	Columns text.Spans
	Foot    text.Spans // in the bottom border, while nothing is selected
	// Query is what the rows answer. When it changes, the cursor goes back to the top.
	Query string
	// Awaits names the job that replaces these rows. While it runs, keys that would act on them wait.
	Awaits JobName
}

func listOf(title, empty string, rows []Row) Listing {
	return Listing{Title: title, Empty: empty, Count: len(rows), At: func(i int) Row { return rows[i] }}
}

// Input is a line of typing above the rows. The pane hears of each change as a TypedMsg.
type Input struct {
	Value string
	Key   keys.Name // starts the typing
	Label string    // of that key, in the footer
	Hint  string    // shown while nothing is typed
	Help  string    // in the footer, while typing
	// Picker inputs are always typed in, and enter opens the current row.
	Picker bool
	// Transient inputs take a line only while they are typed in.
	Transient bool
}

// Row is a line of a pane, with its preview and what can be done to it.
type Row interface {
	ID() RowID
	Line(State) widget.Row
	// Preview fills the page and returns its title.
	Preview(State, *widget.Page) text.Spans
	Actions(State) []Action
}

// Preparable is a row whose preview and actions need work off the main loop. That is done for the rows near the
// cursor.
type Preparable interface {
	Row
	// Prepare returns the row that stands in for this one, with the same ID.
	Prepare(context.Context, State) Row
	// Awaited are the keys that wait for it.
	Awaited() []keys.Name
}

// RowID identifies a row across reloads. A row that stands for an entry has the entry's id as its Name, so that
// the cursor can follow the entry through an edit. Headings have the zero RowID, and the cursor skips them.
type RowID struct{ Kind, Name string }

// Action is something that a key does now. One list of them is both dispatched and drawn in the footer, so the
// two cannot disagree. Of two with the same key, the first counts.
type Action struct {
	Key   keys.Name
	Label string // for the footer; empty keeps it out
	Run   func() tea.Msg
}

// Send is an action that answers with a message.
func Send(key keys.Name, label string, msg tea.Msg) Action {
	return Action{key, label, func() tea.Msg { return msg }}
}

// Do is an action that only changes its owner's state.
func Do(key keys.Name, label string, change func()) Action {
	return Action{key, label, func() tea.Msg {
		change()
		return nil
	}}
}

// unlabelled keeps actions working but out of the footer.
func unlabelled(actions []Action) []Action {
	for i := range actions {
		actions[i].Label = ""
	}
	return actions
}
