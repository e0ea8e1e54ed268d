package change

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"memtend/core/memory"
	"memtend/core/testhome"
)

// fixture is a throw-away home with a journal. Paths are relative to the home.
type fixture struct {
	*testhome.Home
	t       *testing.T
	journal *Journal
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	home := testhome.New(t)
	return &fixture{home, t, &Journal{Dir: home.Env.Abs("journal"), Now: home.Env.Now}}
}

// operation is one thing that a test does to a draft.
type operation func(*fixture, *Draft) error

func writing(path, text string) operation {
	return func(f *fixture, draft *Draft) error { return draft.Write(f.Env.Abs(path), text) }
}

func removing(path string) operation {
	return func(f *fixture, draft *Draft) error { return draft.Remove(f.Env.Abs(path)) }
}

func appending(path, lines string) operation {
	return func(f *fixture, draft *Draft) error {
		return draft.Append(Append{Path: f.Env.Abs(path), Lines: lines, Undo: "undo\n", Redo: "redo\n"})
	}
}

func (f *fixture) plan(operations ...operation) *Plan {
	f.t.Helper()
	draft := NewDraft(f.Now)
	for _, operate := range operations {
		f.ok(operate(f, draft))
	}
	return draft.Plan(memory.Say("Changed %s", "something"))
}

func (f *fixture) apply(plan *Plan) error { return f.journal.Apply(f.t.Context(), plan) }

func (f *fixture) do(operations ...operation) {
	f.t.Helper()
	f.ok(f.apply(f.plan(operations...)))
}

func (f *fixture) reverse(turn Turn) error {
	if turn.InScope == nil {
		turn.InScope = func(Step) bool { return true }
	}
	_, err := f.journal.Reverse(f.t.Context(), turn)
	return err
}

func (f *fixture) undo() error { return f.reverse(Turn{Verb: Undone}) }
func (f *fixture) redo() error { return f.reverse(Turn{Verb: Redone}) }

// at runs event just before the nth write of a kind, counted from 1.
func (f *fixture) at(moment string, nth int, event func() error) {
	f.journal.Checkpoint = func(now string) error {
		if now != moment && moment != anyMoment {
			return nil
		}
		nth--
		if nth != 0 {
			return nil
		}
		return event()
	}
}

const anyMoment = ""

var errKilled = errors.New("killed")

// killed runs work until the nth write of a kind, and reports whether it got that far.
func (f *fixture) killed(moment string, nth int, work func() error) (reached bool) {
	f.at(moment, nth, func() error { panic(errKilled) })
	defer func() {
		f.journal.Checkpoint = nil
		cause := recover()
		reached = cause != nil
		if err, _ := cause.(error); reached && !errors.Is(err, errKilled) {
			panic(cause)
		}
	}()
	f.ok(work())
	return false
}

// crash applies a plan as far as the nth write of a kind.
func (f *fixture) crash(moment string, nth int, plan *Plan) {
	f.t.Helper()
	if !f.killed(moment, nth, func() error { return f.apply(plan) }) {
		f.t.Fatalf("the plan has no %s number %d", moment, nth)
	}
}

func (f *fixture) restart() {
	f.t.Helper()
	f.ok(f.journal.Recover(f.t.Context()))
}

// files is everything but the journal. A log's mtime means nothing.
func (f *fixture) files() map[string]testhome.FileState {
	files := map[string]testhome.FileState{}
	for path, state := range f.Snapshot(f.Env.Home) {
		if filepath.Ext(path) == ".jsonl" {
			state.Modified = 0
		}
		if !Within(f.journal.Dir, path) {
			files[path] = state
		}
	}
	return files
}

func (f *fixture) verbs() (verbs []Verb) {
	f.t.Helper()
	steps, err := f.journal.Steps()
	f.ok(err)
	for _, step := range steps {
		verbs = append(verbs, step.Verb)
	}
	return verbs
}

func (f *fixture) link(path, target string) {
	f.t.Helper()
	f.ok(os.RemoveAll(f.Env.Abs(path)))
	f.ok(os.MkdirAll(filepath.Dir(f.Env.Abs(path)), 0o755))
	f.Link(f.Env.Abs(target), f.Env.Abs(path))
}

func (f *fixture) ok(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// refuses wants work to fail with all of some words, and to leave every file alone.
func (f *fixture) refuses(work func() error, words ...string) {
	f.t.Helper()
	before := f.files()
	err := work()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			f.t.Fatalf("got %v, want an error with %q", err, word)
		}
	}
	equal(f.t, f.files(), before)
}

func (f *fixture) holds(path, want string) {
	f.t.Helper()
	equal(f.t, f.Read(path), want)
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %#v\nwant %#v", got, want)
	}
}
