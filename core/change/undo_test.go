package change

import (
	"os"
	"slices"
	"strings"
	"testing"

	"memtend/core/memory"
)

func TestUndoAndRedoPutBackBytesModesAndTimes(t *testing.T) {
	f := newFixture(t)
	f.ok(os.Chmod(f.Write("a.md", "A\r\n"), 0o600))
	f.Write("b.md", "B\n")
	before := f.files()
	f.do(removing("a.md"), writing("b.md", "C\n"), writing("new/c.md", "C\n"))
	after := f.files()
	f.ok(f.undo())
	equal(t, f.files(), before)
	f.ok(f.redo())
	equal(t, f.files(), after)
}

func TestUndoOfAnAppendIsAnAppend(t *testing.T) {
	f := newFixture(t)
	f.do(appending("log.jsonl", "a\n"))
	f.ok(f.undo())
	f.ok(f.redo())
	f.ok(f.undo())
	f.holds("log.jsonl", "a\nundo\nredo\nundo\n")
}

func TestUndoKeepsOtherLinesThatChangedSince(t *testing.T) {
	f := newFixture(t)
	f.Write("index.md", "- a\n- b\n- c\n")
	f.do(writing("index.md", "- a\n- c\n"))
	f.Write("index.md", "- a\r\n- c, reworded\r\n- d\r\n")
	f.ok(f.undo())
	f.holds("index.md", "- a\r\n- b\r\n- c, reworded\r\n- d\r\n")
}

func TestUndoRefusesALineThatChangedSince(t *testing.T) {
	f := newFixture(t)
	f.Write("a.md", "Port 1\n")
	f.do(writing("a.md", "Port 2\n"), writing("b.md", "B\n"))
	f.Write("a.md", "Port 3\n")
	f.refuses(f.undo, "a.md", "changed since", "memtend history 1")
}

func TestUndoRefusesAFileThatWasCreatedAgain(t *testing.T) {
	f := newFixture(t)
	f.Write("a.md", "Old note\n")
	f.do(removing("a.md"))
	f.Write("a.md", "New note\n")
	f.refuses(f.undo, "a.md", "changed since")
}

func TestUndoRefusesAFileThatWasDeletedSince(t *testing.T) {
	f := newFixture(t)
	f.Write("a.md", "1\n")
	f.do(writing("a.md", "2\n"))
	f.ok(os.Remove(f.Env.Abs("a.md")))
	f.refuses(f.undo, "a.md", "changed since")
}

func TestANewActionEndsRedo(t *testing.T) {
	f := newFixture(t)
	f.do(writing("a.md", "A\n"))
	f.ok(f.undo())
	f.do(writing("b.md", "B\n"))
	f.refuses(f.redo, "nothing to redo")
	f.ok(f.reverse(Turn{Verb: Redone, Action: 1}))
	f.holds("a.md", "A\n")
}

func TestUndoAndRedoWalkTheHistoryInOrder(t *testing.T) {
	f := newFixture(t)
	f.Write("a.md", "0\n")
	f.do(writing("a.md", "1\n"))
	f.do(writing("a.md", "2\n"))
	var seen []string
	for _, turn := range []func() error{f.undo, f.undo, f.redo, f.redo} {
		f.ok(turn())
		seen = append(seen, f.Read("a.md"))
	}
	equal(t, seen, []string{"1\n", "0\n", "1\n", "2\n"})
	f.refuses(f.redo, "nothing to redo")
	f.refuses(func() error { return f.reverse(Turn{Verb: Undone, Action: 99}) }, "no action 99")
}

func TestUndoTakesOnlyThePersonsActionInScope(t *testing.T) {
	f := newFixture(t)
	for _, step := range []struct {
		file, project string
		actor         memory.Actor
	}{{"mine.md", "here", memory.Person}, {"far.md", "far", memory.Person}, {"hook.md", "here", memory.Hook}} {
		plan := f.plan(writing(step.file, "x\n"))
		plan.Projects, plan.Actor = []string{step.project}, step.actor
		f.ok(f.apply(plan))
	}
	f.ok(f.reverse(Turn{Verb: Undone, InScope: func(step Step) bool { return slices.Contains(step.Projects, "here") }}))
	equal(t, []bool{f.Exists("mine.md"), f.Exists("far.md"), f.Exists("hook.md")}, []bool{false, true, true})
}

func TestADryUndoWritesNothing(t *testing.T) {
	f := newFixture(t)
	f.do(writing("a.md", "A\n"))
	f.ok(f.reverse(Turn{Verb: Undone, DryRun: true}))
	f.holds("a.md", "A\n")
	equal(t, f.verbs(), []Verb{Done})
}

func TestAStepOfANewerFormatIsNotUndone(t *testing.T) {
	f := newFixture(t)
	f.do(writing("a.md", "A\n"))
	f.Write(f.journal.stepPath(1), strings.Replace(f.Read(f.journal.stepPath(1)), `"v":1`, `"v":2`, 1))
	f.refuses(f.undo, "newer memtend")
}
