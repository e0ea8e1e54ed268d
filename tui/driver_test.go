package tui

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"memtend/config"
	"memtend/core"
	"memtend/core/demo"
	"memtend/core/source/claudecode"
	"memtend/core/testhome"
	"memtend/tui/pane"
	"memtend/tui/text"
)

// driver presses keys and runs the work that they start until the screen is idle.
type driver struct {
	*screen
	t   testing.TB
	env config.Environment
}

func drive(t testing.TB, curator *core.Curator) driver {
	program := filepath.Join(t.TempDir(), "memtend") // setup counts as done only while its program exists
	if err := os.WriteFile(program, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	s, err := newScreen(curator, Options{Program: program})
	if err != nil {
		t.Fatal(err)
	}
	s.handOver = func(editor *exec.Cmd, ended tea.ExecCallback) tea.Cmd {
		return func() tea.Msg { return ended(editor.Run()) }
	}
	d := driver{s, t, curator.Env}
	d.send(tea.WindowSizeMsg{Width: 100, Height: 30})
	d.run(s.Init())
	return d
}

// withOwnPath leaves the screen only git and what the tests' editors need, so that no key can start anything else.
func withOwnPath(t testing.TB, env config.Environment) config.Environment {
	dir := t.TempDir()
	env = env.With("SSH_TTY", "remote") // Windows needs no program to reach the real clipboard
	if env.Get("EDITOR") != "" {
		testhome.NeedsUnix(t, "a shell script as the editor")
	}
	if runtime.GOOS == "windows" {
		return env.With("PATH", dir)
	}
	for _, program := range []string{"git", "sh", "sed", "touch"} {
		path, err := exec.LookPath(program)
		if err == nil {
			err = os.Symlink(path, filepath.Join(dir, program))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return env.With("PATH", dir)
}

func open(t testing.TB, env config.Environment) driver {
	curator, err := core.Open(t.Context(), withOwnPath(t, env), core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return drive(t, curator)
}

func openDemo(t testing.TB, variables ...string) driver {
	env := testhome.New(t).Env
	env.Vars = append(env.Vars, variables...)
	curator, err := demo.Open(t.Context(), withOwnPath(t, env), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return drive(t, curator)
}

// deliver gives the screen a message, and returns the work that this starts.
func (d driver) deliver(msg tea.Msg) []tea.Cmd {
	switch msg := msg.(type) {
	case tea.BatchMsg:
		return msg
	case nil, spinner.TickMsg: // turning the spinner would only sleep
		return nil
	}
	if _, next := d.Update(msg); next != nil {
		return []tea.Cmd{next}
	}
	return nil
}

func (d driver) run(queue ...tea.Cmd) {
	for ; len(queue) > 0; queue = queue[1:] {
		queue = append(queue, d.deliver(queue[0]())...)
	}
}

func (d driver) send(msg tea.Msg) { d.run(d.deliver(msg)...) }

func (d driver) reload() { d.run(d.route(pane.FilesChangedMsg{})) }

// presses takes keys by name, and types any other word.
func presses(words ...string) (all []tea.KeyPressMsg) {
	named := map[string]tea.KeyPressMsg{
		"enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEscape}, "space": {Code: tea.KeySpace, Text: " "},
		"tab": {Code: tea.KeyTab}, "shift+tab": {Code: tea.KeyTab, Mod: tea.ModShift},
		"down": {Code: tea.KeyDown}, "pgdown": {Code: tea.KeyPgDown}, "pgup": {Code: tea.KeyPgUp},
	}
	for _, word := range words {
		if key, ok := named[word]; ok {
			all = append(all, key)
		} else if letter, ok := strings.CutPrefix(word, "ctrl+"); ok {
			all = append(all, tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl})
		} else {
			for _, r := range word {
				all = append(all, tea.KeyPressMsg{Code: r, Text: string(r)})
			}
		}
	}
	return all
}

// press lets the screen finish with each key before the next.
func (d driver) press(words ...string) {
	for _, key := range presses(words...) {
		d.send(key)
	}
}

// hurry presses all the keys before any work that they start has ended.
func (d driver) hurry(words ...string) {
	var work []tea.Cmd
	for _, key := range presses(words...) {
		work = append(work, d.deliver(key)...)
	}
	d.run(work...)
}

// fits checks that the frame fills the window exactly.
func (d driver) fits() bool {
	lines := strings.Split(d.View().Content, "\n")
	return (len(lines) == d.height || d.tooSmall()) &&
		!slices.ContainsFunc(lines, func(line string) bool { return text.Width(line) != d.width })
}

// cursorRow is the title of the row under the cursor.
func (d driver) cursorRow() string {
	if d.front().current() == nil {
		return ""
	}
	return d.front().current().Line(d.state).Title.String()
}

func (d driver) text() string { return ansi.Strip(d.View().Content) }

// moveTo puts the cursor on the first row that shows some words.
func (d driver) moveTo(words string) {
	d.t.Helper()
	d.press("g")
	for range d.front().listing.Count {
		if strings.Contains(d.cursorRow(), words) {
			return
		}
		d.press("j")
	}
	d.t.Fatalf("no row has %q:\n%s", words, d.text())
}

// has checks that text has each wanted string, and none that starts with "!".
func (d driver) has(text string, wanted ...string) {
	d.t.Helper()
	for _, want := range wanted {
		if unwanted, negated := strings.CutPrefix(want, "!"); strings.Contains(text, unwanted) == negated {
			d.t.Fatalf("want %q in:\n%s", want, text)
		}
	}
}

func (d driver) shows(wanted ...string) {
	d.t.Helper()
	d.has(d.text(), wanted...)
}

// file reads a file of the project's memory folder, or "absent".
func (d driver) file(name string) string {
	return d.read(filepath.Join(d.env.ClaudeDir(), "projects", claudecode.Slug(d.state.Curator.Project().Root),
		"memory", name))
}

func (d driver) read(path string) string {
	data, err := os.ReadFile(d.env.Abs(path))
	if err != nil {
		return "absent"
	}
	return string(data)
}

func (d driver) copied() string {
	d.press("y")
	return d.read(filepath.Join(d.env.CacheDir, "copied.md"))
}
