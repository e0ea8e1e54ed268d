package change

import (
	"os"
	"runtime"
	"testing"
	"time"
)

func TestManyWritesMakeOneEditAndNoChangeMakesNone(t *testing.T) {
	f := newFixture(t)
	f.Write("a.md", "0\n")
	plan := f.plan(writing("a.md", "1\n"), writing("a.md", "2\n"))
	equal(t, len(plan.Edits), 1)
	equal(t, plan.Edits[0].Before.Text()+plan.Edits[0].After.Text(), "0\n2\n")
	equal(t, f.plan(writing("a.md", "1\n"), writing("a.md", "0\n"), removing("absent.md")).Empty(), true)
}

func TestAWriteKeepsEncodingAndLineEnds(t *testing.T) {
	f := newFixture(t)
	for before, after := range map[string]string{
		"a\r\n":               "a\r\nb\r\n",
		"\uFEFFa\n":           "\uFEFFa\nb\n",
		"a\nx\r\ny\r\n":       "a\nb\r\n",
		"\xff\xfea\x00\n\x00": "\xff\xfea\x00\n\x00b\x00\n\x00",
	} {
		f.Write("a.md", before)
		f.do(writing("a.md", "a\nb\n"))
		f.holds("a.md", after)
	}
}

func TestAWriteKeepsTheTimeUnlessTouched(t *testing.T) {
	f := newFixture(t)
	path, old := f.Write("a.md", "0\n"), f.Now.Add(-time.Hour)
	f.ok(os.Chtimes(path, old, old))
	f.do(writing("a.md", "1\n"))
	equal(t, f.files()[path].Modified, old.UnixNano())
	f.do(writing("a.md", "2\n"), func(_ *fixture, draft *Draft) error {
		draft.Touch(path)
		return nil
	})
	equal(t, f.files()[path].Modified, f.Now.UnixNano())
}

func TestANewFileIsAsPrivateAsItsFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	f := newFixture(t)
	f.ok(os.Mkdir(f.Env.Abs("private"), 0o700))
	f.do(writing("private/sub/a.md", "A\n"))
	equal(t, f.files()[f.Env.Abs("private/sub/a.md")].Mode, 0o600)
}

func TestAWriteGoesThroughALinkAndARemovalTakesOnlyTheLink(t *testing.T) {
	f := newFixture(t)
	f.Write("dotfiles/a.md", "0\n")
	f.link("a.md", "dotfiles/a.md")
	f.do(writing("a.md", "1\n"))
	f.do(removing("a.md"))
	f.holds("dotfiles/a.md", "1\n")
	equal(t, f.Exists("a.md"), false)
	f.ok(f.undo())
	equal(t, Resolve(f.Env.Abs("a.md")), f.Env.Abs("dotfiles/a.md"))
}

func TestALinkOutOfAConfinedFolderIsRefused(t *testing.T) {
	f := newFixture(t)
	f.Write("outside/a.md", "A\n")
	f.link("repo/folder", "outside")
	f.link("repo/dangling.md", "outside/new.md")
	for _, operate := range []operation{
		writing("repo/folder/a.md", "B\n"), writing("repo/dangling.md", "B\n"),
		removing("repo/folder/a.md"), appending("repo/folder/log.jsonl", "b\n"),
	} {
		draft := NewDraft(f.Now)
		draft.Confine(f.Env.Abs("repo"))
		f.refuses(func() error { return operate(f, draft) }, "leads outside")
	}
	equal(t, Within(f.Env.Abs("repo"), f.Env.Abs("repository/a.md")), false)
}

func TestALogThatIsReplacedTakesItsNewLinesAlong(t *testing.T) {
	f := newFixture(t)
	f.Write("log.jsonl", "a\nb\n")
	f.do(appending("log.jsonl", "c\n"), writing("log.jsonl", "a\n"))
	f.holds("log.jsonl", "a\nc\n")
}

func TestRebase(t *testing.T) {
	const conflict = "(conflict)"
	for name, c := range map[string]struct{ base, wanted, current, want string }{
		"a line returns after its neighbour": {"a\nc\n", "a\nb\nc\n", "x\na\nc\n", "x\na\nb\nc\n"},
		"a line that is back is not doubled": {"a\n", "a\nb\n", "b\na\n", "b\na\n"},
		"a line goes beside a new one":       {"a\nb\n", "a\n", "a\nb\nc\n", "a\nc\n"},
		"the right one of two equal lines":   {"a\nx\nb\nx\n", "a\nx\nb\n", "a\nx\nb\nx\nc\n", "a\nx\nb\nc\n"},
		"no last line end stays so":          {"a\n", "b\na\n", "a\nc", "b\na\nc"},
		"both changed one line":              {"a\n", "b\n", "c\n", conflict},
	} {
		got, ok := Rebase(c.base, c.wanted, c.current)
		if !ok {
			got = conflict
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
