package change

import (
	"context"
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"memtend/core/memory"
)

// everyKindOfWrite replaces, creates, removes and appends.
func (f *fixture) everyKindOfWrite() *Plan {
	f.Write("index.md", "- a\n- b\n")
	f.Write("a.md", "A\n")
	f.Write("log.jsonl", "old\n")
	return f.plan(writing("archive/a.md", "A\n"), removing("a.md"), writing("index.md", "- b\n"),
		appending("log.jsonl", "new\n"), appending("fresh.jsonl", "first\n"))
}

func TestAFileThatChangedSinceItWasReadIsNotWritten(t *testing.T) {
	f := newFixture(t)
	plan := f.everyKindOfWrite()
	f.Write("index.md", "- a\n- b\n- c\n")
	f.refuses(func() error { return f.apply(plan) }, "index.md", "changed by something else")
	equal(t, f.verbs(), nil)
}

func TestAFileThatChangesJustBeforeItsRenameIsNotWritten(t *testing.T) {
	f := newFixture(t)
	plan := f.everyKindOfWrite()
	f.at("publish", 3, func() error {
		f.Write("index.md", "- a\n- b\n- c\n")
		return nil
	})
	if _, changed := errors.AsType[*ChangedError](f.apply(plan)); !changed {
		t.Fatal("the change was not noticed")
	}
	f.holds("index.md", "- a\n- b\n- c\n")
	f.holds("a.md", "A\n")
	f.holds("log.jsonl", "old\n")
	equal(t, f.Exists("archive/a.md"), false)
}

func TestAFullDiskAtAnyWriteChangesNothing(t *testing.T) {
	f := newFixture(t)
	plan := f.everyKindOfWrite()
	writes := 0
	for ; ; writes++ {
		before := f.files()
		f.at(anyMoment, writes+1, func() error { return syscall.ENOSPC })
		err := f.apply(plan)
		if err == nil {
			break
		}
		equal(t, strings.Contains(err.Error(), "free some space"), true)
		equal(t, f.files(), before)
	}
	equal(t, writes >= len(plan.Edits)+len(plan.Appends), true)
	equal(t, f.verbs(), []Verb{Done})
}

func TestAKillAtAnyWriteIsRolledBackEvenIfTheRollbackIsKilled(t *testing.T) {
	f := newFixture(t)
	plan := f.everyKindOfWrite()
	before := f.files()
	for nth := 1; f.killed(anyMoment, nth, func() error { return f.apply(plan) }); nth++ {
		f.killed(anyMoment, 2, func() error { return f.journal.Recover(t.Context()) })
		f.restart()
		equal(t, f.files(), before)
	}
	f.holds("index.md", "- b\n")
	equal(t, f.verbs(), []Verb{Done})
}

func TestRollbackKeepsWhatWasAddedAfterTheCrash(t *testing.T) {
	f := newFixture(t)
	f.crash("commit", 1, f.everyKindOfWrite())
	f.Write("index.md", "- b\n- c\n")
	f.Write("log.jsonl", "old\nnew\nby hand\n")
	f.restart()
	f.holds("index.md", "- a\n- b\n- c\n")
	f.holds("log.jsonl", "old\nnew\nby hand\nundo\n")
}

func TestRollbackThatCannotBeWholeKeepsTheOldBytesInHistory(t *testing.T) {
	f := newFixture(t)
	f.crash("commit", 1, f.everyKindOfWrite())
	f.Write("a.md", "Another note\n")
	f.restart()
	f.holds("a.md", "Another note\n")
	equal(t, f.verbs(), []Verb{Interrupted})
	recorded, err := f.journal.Recorded(1)
	f.ok(err)
	equal(t, recorded.Edits[1].Before.Text(), "A\n")
	f.refuses(f.undo, "nothing to undo")
}

func TestRollbackCutsOffATornLine(t *testing.T) {
	f := newFixture(t)
	f.crash("append", 1, f.everyKindOfWrite())
	f.Write("log.jsonl", "old\nne")
	f.restart()
	f.holds("log.jsonl", "old\n")
}

func TestASecondWriterWaitsForTheFirst(t *testing.T) {
	f := newFixture(t)
	second, plan := &Journal{Dir: f.journal.Dir, Now: f.Env.Now}, f.plan(writing("second.md", "2\n"))
	var meanwhile error
	f.at("commit", 1, func() error {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		meanwhile = second.Apply(ctx, plan)
		return nil
	})
	f.do(writing("first.md", "1\n"))
	f.refuses(func() error { return meanwhile }, "another memtend is still writing")
	f.ok(second.Apply(t.Context(), plan))
	equal(t, f.verbs(), []Verb{Done, Done})
}

func TestAnAppendEndsATornLineAndKeepsTheEncoding(t *testing.T) {
	f := newFixture(t)
	for log, want := range map[string]string{
		"a":                   "a\nb\n",
		"\uFEFFa\n":           "\uFEFFa\nb\n",
		"\xff\xfea\x00\n\x00": "\xff\xfea\x00\n\x00b\x00\n\x00",
	} {
		f.Write("log.jsonl", log)
		f.do(appending("log.jsonl", "b\n"))
		f.holds("log.jsonl", want)
	}
}

func TestAHooksAppendsStayOutOfHistory(t *testing.T) {
	f := newFixture(t)
	plan := f.plan(appending("log.jsonl", "a\n"))
	plan.Actor = memory.Hook
	f.ok(f.apply(plan))
	f.holds("log.jsonl", "a\n")
	equal(t, f.verbs(), nil)
}

func TestTheJournalKeepsTwoThousandSteps(t *testing.T) {
	f := newFixture(t)
	for number := 1; number <= 2000; number++ {
		f.Write(f.journal.stepPath(number), "")
	}
	f.do(writing("a.md", "A\n"))
	numbers, err := f.journal.numbers()
	f.ok(err)
	equal(t, []int{len(numbers), numbers[0]}, []int{2000, 2})
}

func TestTheJournalDropsItsOldestStepsPastItsSize(t *testing.T) {
	f := newFixture(t)
	f.do(writing("a.md", "1\n"))
	f.do(writing("a.md", "2\n"))
	f.ok(os.Truncate(f.journal.stepPath(1), 256<<20))
	f.do(writing("a.md", "3\n"))
	numbers, err := f.journal.numbers()
	f.ok(err)
	equal(t, numbers, []int{2, 3})
}
