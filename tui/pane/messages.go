package pane

import (
	"context"
	"os/exec"

	tea "charm.land/bubbletea/v2"

	"memtend/core"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// What panes, dialogs and jobs tell the screen, which acts on each before it takes the next key.
// A tea.Cmd is run, and a message that the screen does not know goes to every pane's Update.
type (
	// Batch is several messages, in order.
	Batch []tea.Msg

	// NoticeMsg is shown above the footer until the next key.
	NoticeMsg struct {
		Text    string
		Warning bool
		Key     keys.Name // the way back, such as undo; may be empty
		Label   string    // of that key
	}

	// DialogOpenedMsg gives every key to a dialog.
	DialogOpenedMsg struct{ Dialog Dialog }
	// DialogClosedMsg gives them back.
	DialogClosedMsg struct{}

	// PageOpenedMsg puts a pane over the tabs, with the cursor on a row or at the top.
	PageOpenedMsg struct {
		Pane Pane
		At   RowID
	}
	// PageClosedMsg takes the topmost page away.
	PageClosedMsg struct{}

	// TabChosenMsg shows the tab that has a key, and may start typing in it. Panes hear it too.
	TabChosenMsg struct {
		Key    keys.Name
		Typing bool
	}
	// RowsChangedMsg has the pane in front listed again, with the cursor on a row.
	RowsChangedMsg struct{ At RowID }
	// SelectionUsedMsg clears the selection.
	SelectionUsedMsg struct{}
	// LookChangedMsg replaces the State's Look.
	LookChangedMsg struct{ Look *Look }

	// JobRequestedMsg starts work off the main loop, in place of any job with the same name. What Work returns
	// is the next message, unless the job was replaced, or the project left, meanwhile.
	JobRequestedMsg struct {
		Name  JobName
		Label string // beside a spinner, if the job takes long; may be empty
		// Lasting work goes on when the project is left, so its result must suit any State.
		Lasting bool
		Work    func(context.Context, Progress) tea.Msg
	}
	// EditorRequestedMsg gives the terminal to an editor. What Closed returns is the next message.
	EditorRequestedMsg struct {
		Editor *exec.Cmd
		Closed func(error) tea.Msg
	}

	// ProjectChosenMsg leaves the memory on screen for another's. Panes hear it too.
	ProjectChosenMsg struct{ Curator *core.Curator }
	// MemoryChangedMsg follows a write. Keys wait until it shows.
	MemoryChangedMsg struct{}
	// FilesChangedMsg says that something else may have written to memory.
	FilesChangedMsg struct{}
	// FindingsChangedMsg says that a new check would answer differently.
	FindingsChangedMsg struct{}
	// ChoicesChangedMsg replaces the State's Choices, and so the bundle.
	ChoicesChangedMsg struct{ Choices Choices }

	// FinishedMsg quits, with what the person asked for on leaving.
	FinishedMsg struct {
		Bundle string // to write to standard output
		Demo   bool
	}
)

// What the screen tells panes.
type (
	// TypedMsg is the new value of a pane's Input.
	TypedMsg struct{ Value string }
	// LoadedMsg says that the State has a new catalog, or that more of it can now be searched.
	LoadedMsg struct{}
)

// JobName is a kind of background work, of which only the newest run counts.
type JobName string

// Foreground is the job that a key starts when the person needs its answer to go on. Later keys wait for it, so
// that they do what they would have done if typed slowly.
const Foreground JobName = "foreground"

// Progress is how long work reports how far it is.
type Progress = func(done, total int)

func foreground(work func(context.Context) tea.Msg) JobRequestedMsg {
	quietly := func(ctx context.Context, _ Progress) tea.Msg { return work(ctx) }
	return JobRequestedMsg{Name: Foreground, Work: quietly}
}

// Tell is a notice that all went well.
func Tell(what string) NoticeMsg { return NoticeMsg{Text: what} }

// Warn is a notice that something did not.
func Warn(what string) NoticeMsg { return NoticeMsg{Text: what, Warning: true} }

// Fail shows an error whole, since it names a file and the next step.
func Fail(err error) tea.Msg {
	return Show(func(s State, p *widget.Page) text.Spans {
		p.Words(nil, s.Problem(err))
		return text.In(s.Theme.Bad, s.T("That did not work"))
	})
}
