package tui

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"memtend/tui/keys"
	"memtend/tui/pane"
)

var seeds = flag.Int("seeds", 4, "how many random sittings to try")

func TestKeysDoTheSameHoweverFastTheyCome(t *testing.T) {
	for _, words := range [][]string{
		{"2Tp", "enter"}, {"2Tp", "tea", "enter", "2"}, {"2Tj"}, {"t", "rate limits", "enter", "y"},
		{"2/", "season", "enter", "d"}, {"2sjs5"}, {"2dHr"},
	} {
		slow, quick := openDemo(t), openDemo(t)
		slow.press(words...)
		quick.hurry(words...)
		// Previews are not compared: they name the home, which differs.
		gist := func(d driver) string { return d.front().listing.Title + d.cursorRow() + d.notice.Text }
		if gist(slow) != gist(quick) {
			t.Errorf("%v: slowly\n%s\nquickly\n%s", words, slow.text(), quick.text())
		}
	}
}

func TestWhatWasFoundInOneProjectNeverShowsInTheNext(t *testing.T) {
	d := openDemo(t)
	d.press("p", "tea")
	var late []tea.Msg
	for work := d.deliver(d.route(pane.FilesChangedMsg{})()); len(work) > 0; work = work[1:] {
		msg := work[0]()
		if batch, ok := msg.(tea.BatchMsg); ok {
			work = append(work, batch...)
		} else {
			late = append(late, msg)
		}
	}
	loading := d.deliver(presses("enter")[0])
	for _, msg := range late {
		d.send(msg)
		d.shows("tea-shop", "Reading…", "!Pairs·")
	}
	d.run(loading...)
	d.shows("tea-shop", "!Reading…", "!with npm or")
}

// sitting is a person pressing keys at random, while jobs start and end in any order.
type sitting struct {
	driver
	random  *rand.Rand
	keys    []tea.KeyPressMsg
	work    []tea.Cmd // not yet run
	results []tea.Msg // not yet delivered
}

func newSitting(t *testing.T, seed uint64) *sitting {
	language := []string{"LANG=C", "LANG=zh_CN.UTF-8"}[seed%2]
	d := openDemo(t, language, `EDITOR=sh -c 'echo "More words." >> "$0"'`)
	s := &sitting{driver: d, random: rand.New(rand.NewPCG(seed, 0))}
	for _, group := range d.state.Keys.Groups {
		for _, binding := range group.Bindings {
			// A path typed at random could lead out of the test's home.
			if binding.Name != keys.Write && binding.Name != keys.Quit {
				s.keys = append(s.keys, presses(binding.Keys()[0])...)
			}
		}
	}
	// These come more often, as they lead into and out of typing, dialogs and other projects.
	s.keys = append(s.keys, slices.Repeat(presses("enter", "enter", "esc", "down", "p", "y"), 4)...)
	return s
}

func takeAny[T any](random *rand.Rand, from *[]T) T {
	at := random.IntN(len(*from))
	taken := (*from)[at]
	*from = slices.Delete(*from, at, at+1)
	return taken
}

// next is the next thing to reach the screen, or nil when a job only ran.
func (s *sitting) next(folder string) tea.Msg {
	x, y := s.random.IntN(130), s.random.IntN(45)
	switch n := s.random.IntN(100); {
	case n < 35 && len(s.work) > 0:
		s.results = append(s.results, takeAny(s.random, &s.work)())
		return nil
	case n < 70 && len(s.results) > 0:
		return takeAny(s.random, &s.results)
	case n < 96:
		return s.keys[s.random.IntN(len(s.keys))]
	}
	switch s.random.IntN(5) {
	case 0:
		return tea.MouseClickMsg{X: x, Y: y / 3, Button: tea.MouseLeft}
	case 1:
		return tea.MouseWheelMsg{X: x, Y: y, Button: tea.MouseWheelDown}
	case 2:
		return tea.PasteMsg{Content: "登录\n\x1b[2J"}
	case 3: // something else empties, rewrites or adds a note
		name := []string{"MEMORY.md", "tooling.md", "pricing.md", "new.md"}[x%4]
		words := strings.Repeat("Use npm.\n", y%3)
		if err := os.WriteFile(filepath.Join(folder, name), []byte(words), 0o600); err != nil {
			s.t.Fatal(err)
		}
		return pane.FilesChangedMsg{}
	}
	return tea.WindowSizeMsg{Width: 20 + x, Height: 5 + y}
}

func TestRandomKeysResizesAndLateJobsNeverBreakTheScreen(t *testing.T) {
	const steps = 1200
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := newSitting(t, seed)
			folder := filepath.Dir(s.state.Survey.Health.Index.Path)
			for step := range steps {
				msg := s.next(folder)
				s.work = append(s.work, s.deliver(msg)...)
				if _, isBatch := msg.(tea.BatchMsg); msg == nil || isBatch {
					continue
				}
				if !s.fits() {
					t.Fatalf("step %d, at %dx%d:\n%s", step, s.width, s.height, s.text())
				}
			}
			for _, msg := range s.results {
				s.send(msg)
			}
			s.run(s.work...)
			if s.busy() || len(s.held) > 0 || len(s.jobs.all) > 0 {
				t.Errorf("the screen still waits, with nothing left to end:\n%s", s.text())
			}
		})
	}
}
