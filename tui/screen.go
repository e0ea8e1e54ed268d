// Package tui is the full-screen curator. The root in this file only routes: to
// the dialog, the input being typed in, the current row, its pane, and then the
// keys that work everywhere. All I/O runs in jobs, and all logic is in core.
package tui

import (
	"os/exec"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"memtend/core"
	"memtend/tui/keys"
	"memtend/tui/widget"
)

// The six panes, in the order of their tabs.
const (
	reviewPane = iota
	searchPane
	pairsPane
	stalePane
	bundlePane
	healthPane
)

// screen is the root model.
type screen struct {
	look
	scope
	jobs     jobs
	search   searchState
	bundle   bundleState
	options  Options
	outcome  Outcome
	watcher  *watcher                                  // nil where files cannot be watched
	reviewed map[string]*core.Curator                  // the projects whose changes were shown, by key
	handOver func(*exec.Cmd, tea.ExecCallback) tea.Cmd // gives the terminal to an editor

	panes  []*pane
	active int
	pages  []*pane // opened over the active pane, topmost last
	dialog *dialog
	notice notice

	// revision counts changes to anything that panes list or draw.
	revision      int
	width, height int
	layout        widget.Layout
	// held are keys typed ahead of a change that is still being made. They wait,
	// so that each applies to the row that the person expects to come next.
	held []tea.Msg
}

func (s *screen) Init() tea.Cmd {
	if s.watcher == nil {
		return tea.Batch(tea.RequestBackgroundColor, s.load())
	}
	return tea.Batch(tea.RequestBackgroundColor, s.load(), s.watcher.wait)
}

func (s *screen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmds := []tea.Cmd{s.route(msg)}
	s.settling = s.settling && (s.jobs.load.running() || s.jobs.survey.running() || s.jobs.bundle.running())
	for s.prepare(); len(s.held) > 0 && !s.busy(); s.prepare() {
		next := s.held[0]
		s.held = s.held[1:]
		typing := s.front().typing
		if cmds = append(cmds, s.take(next)); s.front().typing != typing {
			s.revision++ // Review lists only the bundle while its task is typed
		}
	}
	return s, tea.Batch(cmds...)
}

func (s *screen) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if msg.String() == "ctrl+c" {
			return tea.Quit
		}
		s.held = append(s.held, msg)
	case tea.PasteMsg:
		s.held = append(s.held, msg)
	case tea.MouseClickMsg:
		return s.click(msg.Mouse())
	case tea.MouseWheelMsg:
		s.wheel(msg.Mouse())
	case tea.WindowSizeMsg:
		s.width, s.height = msg.Width, msg.Height
		s.revision++
	case tea.BackgroundColorMsg:
		s.light = !msg.IsDark()
		s.restyle()
	case tea.ColorProfileMsg:
		s.fewColours = msg.Profile < colorprofile.ANSI256
		s.restyle()
	case jobFinishedMsg:
		before, cmd := s.dialog, tea.Cmd(nil)
		if cmd = msg.deliver(); s.dialog != before {
			s.held = nil // keys typed ahead were not meant for a question or an error
		}
		return cmd
	case jobProgressedMsg:
		return msg.deliver()
	case editorClosedMsg:
		return s.readDraft(msg)
	case filesChangedMsg:
		return tea.Batch(s.load(), s.watcher.wait)
	}
	return nil
}

// take handles a key press or a paste.
func (s *screen) take(msg tea.Msg) tea.Cmd {
	s.notice = notice{}
	press, isKey := msg.(tea.KeyPressMsg)
	front := s.front()
	switch {
	case isKey && press.Text == "" && s.keys.Does(press, keys.Suspend):
		return tea.Suspend
	case s.dialog != nil:
		return s.dialog.take(s, msg)
	case front.typing:
		return s.typeInto(front, msg)
	case !isKey && front.input != nil:
		front.typing = true
		return s.typeInto(front, msg)
	case !isKey:
		return s.warn(s.t("Pasted text was ignored. Press %s or %s first, to paste a search or a new entry.", s.keys.Key(keys.Find), s.keys.Key(keys.New)))
	}
	cmd, ok := s.dispatch(press, slices.Concat(s.rowOffers(), s.paneOffers(), front.moving(s.layout)))
	if help := s.keys.Help(press); !ok && help != "" {
		return s.warn(s.t("Not for this row: %s (%s)", press.String(), s.language.Word(help)))
	}
	return cmd
}

// busy reports that what is on screen is about to be replaced as a result of a key.
func (s *screen) busy() bool {
	return s.jobs.change.running() || s.settling ||
		s.jobs.search.running() && s.front() == s.panes[searchPane] && !s.front().typing && s.dialog == nil
}

// front is the pane or page that has the keys.
func (s *screen) front() *pane {
	if len(s.pages) > 0 {
		return s.pages[len(s.pages)-1]
	}
	return s.panes[s.active]
}

func (s *screen) restyle() {
	s.pickTheme()
	s.revision++
}

// prepare brings what is in front up to date, so that View only draws.
func (s *screen) prepare() {
	s.layout = widget.Arrange(s.width, s.height, len(s.status())+hintLines)
	s.front().refresh(s.revision)
	if s.tooSmall() {
		return
	}
	s.front().prepare(s)
	if s.dialog != nil {
		s.dialog.prepare(s)
	}
}
