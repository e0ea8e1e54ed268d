// Package tui is the full-screen curator. Its root only routes input and messages, runs jobs, and draws a frame
// around the list in front. What is listed, and what each key does to it, is in package pane.
package tui

import (
	"os/exec"
	"slices"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"memtend/core"
	"memtend/tui/keys"
	"memtend/tui/pane"
	"memtend/tui/theme"
	"memtend/tui/widget"
)

// screen is the root model.
type screen struct {
	state   pane.State
	loader  loader
	jobs    jobs
	tabs    tabs
	dialog  *dialog // nil when none is open
	notice  pane.NoticeMsg
	outcome Outcome

	// held is input that came while the screen was busy. It waits, so that it does the same however fast it came.
	held     []tea.Msg
	editing  bool
	handOver func(*exec.Cmd, tea.ExecCallback) tea.Cmd // gives the terminal to an editor

	terminal      theme.Terminal
	ascii         bool
	width, height int
	layout        widget.Layout
}

type editorClosedMsg struct{ next tea.Msg }

func newScreen(curator *core.Curator, options Options) (*screen, error) {
	s := &screen{
		tabs: newTabs(), handOver: tea.ExecProcess, ascii: curator.Settings.Borders == "ascii",
		terminal: theme.Terminal{Setting: curator.Settings.Theme, NoColour: curator.Env.Get("NO_COLOR") != ""},
	}
	s.jobs.spinner = spinner.New()
	s.loader = loader{running: s.jobs.running, reviewed: map[string]*core.Curator{}}
	look, err := pane.NewLook(curator.Env, curator.Settings, s.terminal.Theme())
	s.state = pane.State{Look: look, Program: options.Program, Piped: options.Piped}.In(curator)
	return s, err
}

func (s *screen) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, s.route(pane.MemoryChangedMsg{}), s.loader.watch())
}

func (s *screen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmds := []tea.Cmd{s.receive(msg)}
	for s.refresh(); len(s.held) > 0 && !s.busy() && !s.awaitsRow(); s.refresh() {
		input := s.held[0]
		s.held = s.held[1:]
		cmds = append(cmds, s.route(s.take(input)))
	}
	if !s.jobs.running(prepareJob) {
		cmds = append(cmds, s.route(s.front().prepareNext()))
	}
	return s, tea.Batch(cmds...)
}

func (s *screen) awaitsRow() bool { return s.dialog == nil && s.front().awaitsRow(s.held[0]) }

// receive handles what comes from outside: the terminal, the disk and jobs.
func (s *screen) receive(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseClickMsg, tea.MouseWheelMsg:
		looked := s.route(s.lookedAt(msg))
		if press, ok := msg.(tea.KeyPressMsg); ok && press.String() == "ctrl+c" {
			return tea.Quit
		}
		s.held = append(s.held, msg)
		return looked
	case tea.WindowSizeMsg:
		s.width, s.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		s.terminal.Light = !msg.IsDark()
		s.restyle()
	case tea.ColorProfileMsg:
		s.terminal.FewColours = msg.Profile < colorprofile.ANSI256
		s.restyle()
	case pane.FilesChangedMsg:
		return tea.Batch(s.route(msg), s.loader.watch())
	case editorClosedMsg:
		s.editing, s.held = false, nil // keys typed ahead were meant for the editor
		return s.route(msg.next)
	case jobFinishedMsg:
		before := s.dialog
		cmd := s.route(s.jobs.finish(msg))
		if s.dialog != before {
			s.held = nil // keys typed ahead were not meant for a question or an error
		}
		return cmd
	default:
		return s.jobs.spin(msg)
	}
	return nil
}

// lookedAt tells of the row whose preview was showing when an input came. Quitting at once is no look.
func (s *screen) lookedAt(input tea.Msg) tea.Msg {
	front := s.front()
	press, isKey := input.(tea.KeyPressMsg)
	quits := isKey && (press.String() == "ctrl+c" || s.state.Keys.Matches(press, keys.Quit))
	opens := isKey && !front.typing && s.state.Keys.Matches(press, keys.Open)
	hidden := s.dialog != nil || s.tooSmall() || s.state.PreviewWidth == 0 && !opens
	if hidden || quits && front.wanted != front.previewed {
		return nil
	}
	return pane.LookedAt(s.state, front.current())
}

// route acts on a message from a pane, a dialog or a job.
func (s *screen) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case nil:
	case tea.Cmd:
		return msg
	case pane.Batch:
		var cmds []tea.Cmd
		for _, one := range msg {
			cmds = append(cmds, s.route(one))
		}
		return tea.Batch(cmds...)
	case pane.NoticeMsg:
		s.notice = msg
	case pane.LookChangedMsg:
		s.state.Look = msg.Look
	case pane.DialogOpenedMsg:
		s.dialog = &dialog{content: msg.Dialog}
	case pane.DialogClosedMsg:
		s.dialog = nil
	case pane.PageOpenedMsg:
		s.tabs.openPage(msg)
	case pane.PageClosedMsg:
		s.tabs.closePage()
	case pane.TabChosenMsg:
		s.tabs.choose(msg)
		s.state.Tab = msg.Key
		return s.broadcast(msg)
	case pane.RowsChangedMsg:
		s.front().listed, s.front().wanted = false, msg.At
	case pane.SelectionUsedMsg:
		s.front().selection = selection{}
	case pane.JobRequestedMsg:
		return s.jobs.start(msg)
	case rowPreparedMsg:
		msg.list.keepPrepared(msg.preparedRow)
	case pane.EditorRequestedMsg:
		s.editing = true
		return s.handOver(msg.Editor, func(err error) tea.Msg { return editorClosedMsg{msg.Closed(err)} })
	case pane.FinishedMsg:
		s.outcome, s.held = msg, nil
		return tea.Quit
	case pane.ProjectChosenMsg:
		s.jobs.stop(func(running *job) bool { return !running.Lasting }) // their results are about another project
		s.tabs.rewind()
		return s.broadcast(msg)
	default:
		return s.broadcast(msg)
	}
	return nil
}

// broadcast gives a message to the panes, then to the loader.
func (s *screen) broadcast(msg tea.Msg) tea.Cmd {
	var replies pane.Batch
	if s.state.Loaded != nil {
		replies = s.tabs.broadcast(s.state, msg)
	}
	state, reply := s.loader.update(s.state, msg)
	s.state = state
	return s.route(append(replies, reply))
}

func (s *screen) restyle() {
	s.state.Look = s.state.With(func(look *pane.Look) { look.Theme = s.terminal.Theme() })
}

// busy reports that what is on screen is about to be replaced as a result of a key.
func (s *screen) busy() bool {
	front := s.front()
	rowsAreLate := s.jobs.running(front.listing.Awaits) && !front.typing && s.dialog == nil && !s.startsTyping()
	return s.editing || s.loader.settling || s.jobs.running(pane.Foreground) || rowsAreLate
}

// startsTyping reports whether the next key begins a query, which needs no rows.
func (s *screen) startsTyping() bool {
	input := s.front().listing.Input
	if input == nil || len(s.held) == 0 {
		return false
	}
	press, isKey := s.held[0].(tea.KeyPressMsg)
	return isKey && s.state.Keys.Matches(press, input.Key)
}

// front is the list that has the keys.
func (s *screen) front() *list {
	if s.state.Loaded == nil {
		return s.tabs.loading
	}
	return s.tabs.top()
}

// refresh brings what is in front up to date, so that View only draws.
func (s *screen) refresh() {
	s.loader.noteIfSettled()
	s.layout = widget.Arrange(max(s.width, widget.MinWidth), max(s.height, widget.MinHeight), len(s.status())+hintLines)
	if _, wide := s.front().pane.(pane.Wide); wide {
		s.layout = s.layout.Widened()
	}
	s.state.ListWidth, s.state.PreviewWidth = s.layout.List.Inside().Width, s.layout.Detail.Inside().Width
	s.state.PreviewHeight = s.layout.Detail.Inside().Height
	s.state.Filtering, s.state.DeepChecking = s.front().filter.on, s.jobs.running(pane.DeepJob)
	s.state.Typing = s.front().typing && !s.state.Filtering
	s.front().refresh(s.state, s.layout)
	if s.dialog != nil {
		s.dialog.refresh(s.state, s.layout)
	}
}

// take gives one input to the dialog, the line being typed in, the current row or its pane, whichever comes first.
func (s *screen) take(input tea.Msg) tea.Msg {
	front, state := s.front(), s.state
	front.anchorCursor()
	if mouse, ok := input.(tea.MouseMsg); ok {
		return s.takeMouse(mouse)
	}
	s.notice = pane.NoticeMsg{}
	press, isKey := input.(tea.KeyPressMsg)
	isCommand := isKey && press.Text == "" // not text, even while typing
	switch {
	case isCommand && state.Keys.Matches(press, keys.Suspend):
		return tea.Cmd(tea.Suspend)
	case s.dialog != nil:
		return s.dialog.take(input)
	case front.typing && isCommand:
		if action, ok := bound(state, press, s.typingActions()); ok {
			return action.Run()
		}
		return front.typeIn(input)
	case front.typing, !isKey && front.listing.Input != nil:
		return front.typeIn(input)
	case !isKey:
		return pasteIgnored(state)
	}
	actions := slices.Concat(front.rowActions(), s.paneActions(), pane.Essential(state, front.rowActions))
	if action, ok := bound(state, press, actions); ok {
		return action.Run()
	}
	return notForThisRow(state, press)
}

func (s *screen) takeMouse(msg tea.MouseMsg) tea.Msg {
	mouse := msg.Mouse()
	notches := map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[mouse.Button]
	switch {
	case s.tooSmall():
	case s.dialog != nil:
		s.dialog.window.Scroll(notches * wheelLines)
	case notches != 0:
		s.front().wheel(mouse, notches)
	case mouse.Button != tea.MouseLeft:
	case mouse.Y == 0:
		return s.tabs.header(s.state, s.width).click(s.state, mouse.X)
	default:
		s.front().click(mouse)
	}
	return nil
}

// paneActions are the actions that need no row, most useful first.
func (s *screen) paneActions() []pane.Action {
	if s.state.Loaded == nil {
		return nil
	}
	front := s.front()
	return slices.Concat(front.clearingFilter(), s.tabs.actions(s.state), front.paneActions(), pane.Common(s.state))
}

func (s *screen) typingActions() []pane.Action {
	return append(s.front().typingActions(), s.tabs.actions(s.state)...)
}
