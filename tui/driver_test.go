package tui

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"memtend/config"
	"memtend/core"
	"memtend/core/demo"
	"memtend/core/source/claudecode"
	"memtend/core/testhome"
)

// driver presses keys and runs the work that they start until the screen is idle.
type driver struct {
	*screen
	t *testing.T
}

func drive(t *testing.T, curator *core.Curator) driver {
	s, err := newScreen(curator, Options{})
	if err != nil {
		t.Fatal(err)
	}
	s.handOver = func(editor *exec.Cmd, ended tea.ExecCallback) tea.Cmd {
		return func() tea.Msg { return ended(editor.Run()) }
	}
	d := driver{s, t}
	d.send(tea.WindowSizeMsg{Width: 100, Height: 30})
	d.run(s.load())
	return d
}

func open(t *testing.T, env config.Environment) driver {
	curator, err := core.Open(t.Context(), env, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return drive(t, curator)
}

func openDemo(t *testing.T, variables ...string) driver {
	env := testhome.New(t).Env
	env.Vars = append(env.Vars, variables...)
	curator, err := demo.Open(t.Context(), env, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return drive(t, curator)
}

func (d driver) run(cmd tea.Cmd) {
	for queue := []tea.Cmd{cmd}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == nil {
			continue
		}
		switch msg := queue[0]().(type) {
		case tea.BatchMsg:
			queue = append(queue, msg...)
		case nil:
		default:
			_, next := d.Update(msg)
			queue = append(queue, next)
		}
	}
}

func (d driver) send(msg tea.Msg) { d.run(func() tea.Msg { return msg }) }

// press takes keys by name, and types any other word.
func (d driver) press(words ...string) {
	named := map[string]tea.KeyPressMsg{
		"enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEscape}, "tab": {Code: tea.KeyTab}, "down": {Code: tea.KeyDown},
		"ctrl+a": {Code: 'a', Mod: tea.ModCtrl}, "ctrl+u": {Code: 'u', Mod: tea.ModCtrl},
	}
	for _, word := range words {
		if key, ok := named[word]; ok {
			d.send(key)
			continue
		}
		for _, r := range word {
			d.send(tea.KeyPressMsg{Code: r, Text: string(r)})
		}
	}
}

func (d driver) text() string { return ansi.Strip(d.View().Content) }

// moveTo puts the cursor on the first row that shows some words.
func (d driver) moveTo(words string) {
	d.t.Helper()
	d.press("g")
	for range d.front().listing.count {
		if strings.Contains(d.front().current().row(d.screen).Title.String(), words) {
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
	return d.read(filepath.Join(d.env.ClaudeDir(), "projects", claudecode.Slug(d.curator.Project().Root), "memory", name))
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
