package change

import (
	"os"
	"strings"
	"testing"
)

// history is the text of every file that the journal keeps.
func (f *fixture) history() string {
	f.t.Helper()
	numbers, err := f.journal.numbers()
	f.ok(err)
	var all strings.Builder
	for _, number := range numbers {
		plan, err := f.journal.Recorded(number)
		f.ok(err)
		all.WriteString(plan.Title.String() + "\n")
		for _, edit := range plan.Edits {
			all.WriteString(edit.Path + "\n" + edit.Before.Text() + edit.After.Text())
		}
	}
	return all.String()
}

// purgeOfNote writes a note and its index line, and plans their purge.
func (f *fixture) purgeOfNote() *Plan {
	f.Write("index.md", "- other\n")
	f.Write("cache", "pangolin")
	f.do(writing("a.md", "The pangolin.\n"), writing("index.md", "- other\n- a pangolin\n"))
	plan := f.plan(removing("a.md"), writing("index.md", "- other\n"))
	plan.Purge = &Purge{
		Forget: func() error { return os.RemoveAll(f.Env.Abs("cache")) },
		Clear: func(step *Past) bool {
			step.Edits, step.Final = step.Edits[1:], true
			step.Edits[0].After = step.Edits[0].After.With("- other\n")
			return true
		},
	}
	return plan
}

func TestAPurgeLeavesNothingInHistoryAndNothingToUndo(t *testing.T) {
	f := newFixture(t)
	f.ok(f.apply(f.purgeOfNote()))
	equal(t, strings.Contains(f.history(), "pangolin"), false)
	equal(t, strings.Contains(f.history(), "- other"), true)
	f.refuses(f.undo, "nothing to undo")
	for action := 1; action <= 2; action++ {
		f.refuses(func() error { return f.reverse(Turn{Verb: Undone, Action: action}) }, "nothing to undo")
	}
}

func TestAPurgeThatIsKilledAfterItsOldBytesAreGoneIsFinished(t *testing.T) {
	f := newFixture(t)
	f.crash("commit", 1, f.purgeOfNote())
	f.restart()
	equal(t, f.Exists("a.md") || f.Exists("cache"), false)
	equal(t, f.verbs(), []Verb{Done, Done})
	equal(t, strings.Contains(f.history(), "pangolin"), false)
}
