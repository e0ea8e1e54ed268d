package change

import (
	"os"
	"runtime"
	"strings"
	"testing"
)

const refused = "(refused)"

// undoCase is a file before a step, after it, as something else then left it, and after undo.
type undoCase struct{ before, after, since, want string }

func (c undoCase) check(t *testing.T, file string) {
	f := newFixture(t)
	if c.before != "" {
		f.Write(file, c.before)
	}
	f.do(writing(file, c.after))
	f.Write(file, c.since)
	if c.want == refused {
		f.refuses(f.undo, file, "nothing was written")
		return
	}
	f.ok(f.undo())
	f.holds(file, c.want)
}

func TestJSONIsUndoneByWholeValues(t *testing.T) {
	for name, c := range map[string]undoCase{
		"a key was added after ours": {
			"{\n  \"a\": 1\n}\n", "{\n  \"a\": 1,\n  \"ours\": {\n    \"x\": 1\n  }\n}\n",
			"{\n  \"a\": 2,\n  \"ours\": {\n    \"x\": 1\n  },\n  \"new\": {\n    \"y\": 1\n  }\n}\n",
			"{\n  \"a\": 2,\n  \"new\": {\n    \"y\": 1\n  }\n}\n",
		},
		"the last key goes":      {`{"a":1}`, `{"a":1,"b":2}`, `{"a":3 ,"b": 2}`, `{"a":3 }`},
		"a key returns":          {`{"a":1,"b":2}`, `{"a":1}`, `{"a":1,"c":3}`, `{"a":1,"c":3,"b":2}`},
		"a value returns":        {`{"a":{"b":1}}`, `{"a":{"b":2}}`, `{"a":{"b":2,"c":3}}`, `{"a":{"b":1,"c":3}}`},
		"an element goes":        {`{"a":[1]}`, `{"a":[1,2]}`, `{"a":[1,2,3]}`, `{"a":[1,3]}`},
		"comments stay":          {`{"a":1}`, `{"a":1,"b":2}`, `/*x*/{"a":1,"b":2}`, `/*x*/{"a":1}`},
		"we made the file":       {"", `{"b":2}`, `{"b":2,"c":3}`, `{"c":3}`},
		"our value was tuned":    {`{}`, `{"b":{"x":1}}`, `{"b":{"x":1,"y":2}}`, refused},
		"our element was tuned":  {`{"a":[]}`, `{"a":[{"x":1}]}`, `{"a":[{"x":2}]}`, refused},
		"both changed a value":   {`{"a":1}`, `{"a":2}`, `{"a":3}`, refused},
		"our change was deleted": {`{"a":1}`, `{"a":2}`, `{"b":3}`, refused},
		"a key was set again":    {`{"a":1}`, `{}`, `{"a":3}`, refused},
		"it changed its type":    {`{"a":{}}`, `{"a":{"b":1}}`, `{"a":[]}`, refused},
		"it is broken now":       {`{}`, "{\n\"a\":1\n}", "{\n\"a\":1\n}\n}", refused},
	} {
		t.Run(name, func(t *testing.T) { c.check(t, "settings.json") })
		t.Run(name+", under another name", func(t *testing.T) { c.check(t, "claude-state") })
	}
}

func TestUndoLeavesNoFragment(t *testing.T) {
	for name, c := range map[string]undoCase{
		"a file that we made has grown": {"", "Deploy with make.\n", "Deploy with make.\nTell support.\n", refused},
		"our item has a child":          {"- a\n", "- a\n- b\n", "- a\n- b\n  - why\n", refused},
		"our paragraph goes on":         {"A.\n", "A.\n\nB and\n", "A.\n\nB and\nmore.\n", refused},
		"our section has a rule":        {"- a\n", "- a\n\n## Live\n- b\n", "- a\n\n## Live\n- b\n- c\n", refused},
		"our code has a line":           {"A.\n", "A.\n\n```\nx\n```\n", "A.\n\n```\nx\ny\n```\n", refused},
		"our front matter has a key":    {"A.\n", "---\na: 1\n---\nA.\n", "---\na: 1\nb: 2\n---\nA.\n", refused},
		"the parent has gone":           {"- a\n  - b\n- c\n", "- a\n- c\n", "- c\n", refused},
		"the table has gone":            {"A.\n\n|a|\n|-|\n|1|\n|2|\n", "A.\n\n|a|\n|-|\n|1|\n", "A.\n", refused},
		"our item has a neighbour":      {"- a\n", "- a\n- b\n", "- a\n- b\n- c\n", "- a\n- c\n"},
		"a reworded item has a child":   {"- a\n", "- b\n", "- b\n  - why\n", "- a\n  - why\n"},
		"the parent was reworded":       {"- a\n  - b\n", "- a\n", "- A\n", "- A\n  - b\n"},
		"an index lost its heading":     {"- a\n## B\n- b\n", "- a\n## B\n", "- a\n", "- a\n- b\n"},
		"it is no longer text":          {"a\n", "", "\xff\xff", refused},
	} {
		t.Run(name, func(t *testing.T) { c.check(t, "note.md") })
	}
}

func TestUndoTakesItsOwnLinesOutOfALogThatItMade(t *testing.T) {
	undoCase{"", "{\"a\":1}\n", "{\"a\":1}\n{\"b\":2}\n", "{\"b\":2}\n"}.check(t, "log.jsonl")
}

func TestAModeThatWasChangedMeanwhileStays(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	f := newFixture(t)
	path := f.Write("a.md", "1\n")
	plan := f.plan(writing("a.md", "2\n"))
	f.ok(os.Chmod(path, 0o640))
	f.ok(f.apply(plan))
	equal(t, f.files()[path].Mode, 0o640)
	f.ok(os.Chmod(path, 0o600))
	f.ok(f.undo())
	equal(t, f.files()[path].Mode, 0o600)
}

func TestNothingIsWrittenThroughAFolderThatBecameALink(t *testing.T) {
	for name, operate := range map[string]operation{
		"a removal": removing("repo/notes/a.md"), "a write": writing("repo/notes/a.md", "B\n"),
		"an append": appending("repo/notes/log.jsonl", "a\n"),
	} {
		relink := func(f *fixture) {
			f.ok(os.Rename(f.Env.Abs("repo/notes"), f.Env.Abs("outside")))
			f.link("repo/notes", "outside")
		}
		t.Run("undo of "+name, func(t *testing.T) {
			f := newFixture(t)
			f.Write("repo/notes/a.md", "A\n")
			f.do(operate)
			relink(f)
			f.refuses(f.undo, "through a link", f.Env.Abs("outside"))
		})
		t.Run("rollback of "+name, func(t *testing.T) {
			f := newFixture(t)
			f.Write("repo/notes/a.md", "A\n")
			f.crash("commit", 1, f.plan(operate))
			relink(f)
			before := f.files()
			f.restart()
			equal(t, f.files(), before)
		})
	}
}

func TestUndoWorksInAFolderThatWasALinkAllAlong(t *testing.T) {
	f := newFixture(t)
	f.Write("dotfiles/a.md", "A\n")
	f.link("claude", "dotfiles")
	f.do(removing("claude/a.md"), appending("claude/log.jsonl", "a\n"))
	f.ok(f.undo())
	f.holds("claude/a.md", "A\n")
}

func TestUndoNeverPassesOverADamagedStep(t *testing.T) {
	for name, damage := range map[string]func(string) string{
		"empty":                func(string) string { return "" },
		"cut in its header":    func(step string) string { return step[:40] },
		"cut in its writes":    func(step string) string { return step[:len(step)-10] },
		"another object":       func(string) string { return "{}\n{}\n" },
		"one byte of old text": func(step string) string { return strings.Replace(step, `"data":"Q`, `"data":"R`, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.Write("b.md", "B\n")
			f.do(writing("a.md", "A\n"))
			f.do(removing("b.md"))
			step := f.journal.stepPath(2)
			f.Write(step, damage(f.Read(step)))
			f.refuses(f.undo, step, "damaged")
			f.do(writing("c.md", "C\n"))
			f.ok(f.undo())
			f.refuses(f.undo, step, "damaged")
			f.ok(f.reverse(Turn{Verb: Undone, Action: 1}))
		})
	}
}

func TestRollbackLeavesAloneWhatWasNeverWritten(t *testing.T) {
	for _, moment := range []string{"stage", "append", "begin", "publish"} {
		t.Run(moment, func(t *testing.T) {
			f := newFixture(t)
			f.crash(moment, 1, f.everyKindOfWrite())
			f.Write("index.md", "- a, reworded\n- b\n")
			f.ok(os.Remove(f.Env.Abs("a.md")))
			f.Write("fresh.jsonl", "by hand\n")
			f.restart()
			f.holds("index.md", "- a, reworded\n- b\n")
			f.holds("fresh.jsonl", "by hand\n")
			equal(t, f.Exists("a.md"), false)
			equal(t, f.verbs(), nil)
		})
	}
}

func TestRollbackTellsWrittenFilesFromUnwrittenOnes(t *testing.T) {
	f := newFixture(t)
	f.crash("publish", 3, f.everyKindOfWrite())
	f.Write("index.md", "- a, reworded\n- b\n")
	f.restart()
	f.holds("index.md", "- a, reworded\n- b\n")
	f.holds("a.md", "A\n")
	equal(t, f.Exists("archive/a.md"), false)
}
