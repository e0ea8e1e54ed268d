package core

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/setup"
	"memtend/core/testhome"
)

// everyPlan makes a plan of each kind from one home.
var everyPlan = map[string]func(*world, *Loaded) (*change.Plan, error){
	"archive": func(_ *world, c *Loaded) (*change.Plan, error) { return c.Edit.Archive(c.Entries, memory.Person) },
	"restore": func(_ *world, c *Loaded) (*change.Plan, error) { return c.Edit.Restore(c.Entries) },
	"pin":     func(_ *world, c *Loaded) (*change.Plan, error) { return c.Edit.Pin(having(c, "npm"), true) },
	"purge":   func(_ *world, c *Loaded) (*change.Plan, error) { return c.Edit.Purge(having(c, "Install")) },
	"init":    func(_ *world, c *Loaded) (*change.Plan, error) { return c.Edit.Init(false, false) },
	"record": func(_ *world, c *Loaded) (*change.Plan, error) {
		plan, _, err := c.Edit.Record(edit.NewEntry{Text: "new", Sticky: true})
		return plan, err
	},
	"edit": func(w *world, c *Loaded) (*change.Plan, error) {
		entry := having(c, "with npm")[0]
		return c.Edit.Rewrite(entry, w.Read(entry.Path), "---\ndescription: Other\n---\nOther.")
	},
	"settle": func(w *world, c *Loaded) (*change.Plan, error) {
		_, conflict := w.only(memory.Conflict)
		return c.Edit.Settle(conflict, edit.Newest)
	},
	"merge": func(_ *world, c *Loaded) (*change.Plan, error) {
		return c.Edit.Merge(having(c, "dependencies"), "Merged.")
	},
	"promote": func(_ *world, c *Loaded) (*change.Plan, error) {
		return c.Edit.Promote(having(c, "pnpm")[0], c.Sources.InstructionFiles(c.Project)[0], "")
	},
	"import": func(w *world, c *Loaded) (*change.Plan, error) {
		plan, _, err := c.Exchange.Import(w.Env.Abs("~/facts.txt"))
		return plan, err
	},
	"setup": func(w *world, _ *Loaded) (*change.Plan, error) {
		return setup.Install(w.Env, setup.Target{Program: "/bin/memtend"})
	},
}

func furnished(t *testing.T) *world {
	w := newWorld(t)
	w.note("a", "Tooling", "Install dependencies with npm.", 90)
	w.note("b", "Installer", "Install dependencies with pnpm.", 1)
	w.note("c", "Old", "Shelved earlier.", 1)
	w.archive("Shelved")
	w.record(edit.NewEntry{Text: "Install the hooks first."})
	w.Write("facts.txt", "one\ntwo\n")
	return w
}

// precious is every file but the journal, the caches and the token that a purge changes first.
// A log's mtime means nothing.
func (w *world) precious() map[string]testhome.FileState {
	files := w.Snapshot(w.Env.Home)
	delete(files, home.LastPurge.Path(w.Env))
	for path, state := range files {
		if filepath.Ext(path) == ".jsonl" {
			state.Modified = 0
		}
		if files[path] = state; change.Within(w.Env.CacheDir, path) || change.Within(w.curator().journal.Dir, path) {
			delete(files, path)
		}
	}
	return files
}

// interrupt makes the write with that number fail or die, and reports whether there was one.
func interrupt(curator *Curator, number int, kill bool, work func() error) (reached bool, err error) {
	curator.journal.Checkpoint = func(string) error {
		if number--; number != -1 {
			return nil
		}
		if reached = true; kill {
			panic("killed")
		}
		return syscall.ENOSPC
	}
	defer func() {
		if cause := recover(); cause != nil && cause != "killed" {
			panic(cause)
		}
	}()
	return reached, work()
}

func TestAFullDiskOrAKillAtEveryStepLeavesFilesWhollyBeforeOrWhollyAfter(t *testing.T) {
	for name, compose := range everyPlan {
		for _, kill := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " kill=", kill), func(t *testing.T) {
				t.Parallel()
				w := furnished(t)
				plan, err := compose(w, w.load())
				w.ok(err)
				plan.Projects = []string{w.load().Project.Key}
				steps := w.interruptEach(kill, plan, func(c *Curator) error { return c.Apply(t.Context(), plan) })
				if steps < 3 {
					t.Fatalf("only %d steps were interrupted", steps)
				}
				if plan.Purge == nil {
					w.interruptEach(kill, plan, func(c *Curator) error {
						return second(c.Reverse(t.Context(), change.Undone, 0, false))
					})
				}
			})
		}
	}
}

func (w *world) interruptEach(kill bool, plan *change.Plan, work func(*Curator) error) (steps int) {
	before := w.precious()
	for ; ; steps++ {
		curator := w.curator()
		_, err := interrupt(curator, steps, kill, func() error { return work(curator) })
		w.curator() // the next start
		if !reflect.DeepEqual(w.precious(), before) {
			break
		}
		if !kill {
			w.fails(err, "nothing was changed", "free some space")
		}
		if steps > 100 {
			w.t.Fatal("the plan changes nothing")
		}
	}
	// Something changed, so all of it must have: the whole plan, or the whole of its undo.
	history, err := w.curator().History()
	w.ok(err)
	for _, edit := range plan.Edits {
		want := edit.After
		if history[0].Verb == change.Undone {
			want = edit.Before
		}
		equal(w, w.Snapshot(w.Env.Home)[edit.Path].Text, want.Text())
	}
	for path := range w.precious() {
		w.contains(path, "!.tmp")
	}
	return steps
}

func TestNoTextIsEverUnrecoverable(t *testing.T) {
	property(t, func(rt *rapid.T, w *world) {
		var written []string
		for n := range rapid.IntRange(4, 12).Draw(rt, "steps") {
			if n > 1 && rapid.IntRange(0, 3).Draw(rt, "who") > 0 {
				act(rt, w)
				continue
			}
			words := fmt.Sprintf("outside-%d-words", n)
			written = append(written, words)
			name := rapid.SampledFrom([]string{"a.md", "b.md", "MEMORY.md"}).Draw(rt, "file")
			if w.Exists(filepath.Join(w.Memory, name)) {
				w.Note(name, w.Read(filepath.Join(w.Memory, name))+"- "+words+"\n", 0)
			} else {
				w.Note(name, "- "+words+"\n", 0)
			}
		}
		var everything string
		for _, entry := range w.load().Entries {
			everything += entry.Text + "\n"
		}
		w.contains(everything, written...)
	})
}

func TestDamagedCachesAreRebuiltWithTheSameResults(t *testing.T) {
	w := furnished(t)
	w.commit("start")
	// files are cached only once they are older than a tick of the file system's clock
	time.Sleep(2100 * time.Millisecond)
	answers := func() string {
		_, conflicts := w.everywhere().findings(memory.Conflict)
		return fmt.Sprint(summary(w.everywhere().load()), w.search("install"),
			w.recall("install dependencies"), conflicts)
	}
	want := answers()
	caches := w.Snapshot(w.Env.CacheDir)
	maps.Copy(caches, w.Snapshot(w.Env.StateDir))
	w.contains(fmt.Sprint(slices.Collect(maps.Keys(caches))), "entries", "index", "findings", "projects")
	for path, state := range caches {
		if state.Text == "" { // a lock
			continue
		}
		flipped := []byte(state.Text)
		flipped[len(flipped)/2] ^= 0x10
		for _, damaged := range []string{string(flipped), state.Text[:len(state.Text)/2], ""} {
			_ = os.Remove(path) // an index may still have it mapped, or have replaced it
			w.Write(path, damaged)
			equal(w, answers(), want)
		}
	}
	w.ok(os.RemoveAll(w.Env.CacheDir))
	equal(w, answers(), want)
}

func TestSeparatorsInNamesStayInsideTheStore(t *testing.T) {
	w := newWorld(t)
	w.record(edit.NewEntry{Text: "a fact", Session: "../../../escape"})
	w.importFile(
		w.Write("mem.json",
			`{"observations":[{"id":1,"project":"../../up","type":"x","title":"T","narrative":"far","created_at_epoch":1781000000000}]}`))
	for _, entry := range w.everywhere().load().Entries {
		equal(w, filepath.Dir(filepath.Dir(entry.Path)), w.curator().Settings.MemoryDir)
	}
	imported := w.importFile(
		w.Write("bad.jsonl",
			`{"memtend":1,"log":"../../x.jsonl","line":"{}"}`+"\n"+
				`{"memtend":1,"note":{"v":1,"project":{"key":"global"},"file":"../x.md","text":"x"}}`))
	equal(w, len(imported.BadRows), 2)
}
