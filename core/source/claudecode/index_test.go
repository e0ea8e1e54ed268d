package claudecode

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source"
)

// folder is a memory folder on disk, what was read from it, and a draft over it.
type folder struct {
	*testing.T
	dir     string
	reading source.Reading
	draft   *change.Draft
}

func newFolder(t *testing.T, files map[string]string) *folder {
	f := &folder{T: t, dir: t.TempDir(), draft: change.NewDraft(time.Now())}
	for name, text := range files {
		put(t, filepath.Join(f.dir, name), text)
	}
	f.reading = Folder{Dir: f.dir}.Parse(memory.Project{Key: "shop"}, slices.Collect(maps.Keys(files)))
	return f
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func withIndex(index string) map[string]string {
	return map[string]string{
		IndexName: index, "a.md": "---\nname: first-note\ndescription: one\n---\nA.\n", "b.md": "B.\n", "c#.md": "C.\n",
	}
}

func (f *folder) note(name string) *memory.Entry {
	at := slices.IndexFunc(f.reading.Entries, func(e *memory.Entry) bool {
		return e.Path == filepath.Join(f.dir, name)
	})
	return f.reading.Entries[at]
}

func (f *folder) must(err error) {
	if f.Helper(); err != nil {
		f.Fatal(err)
	}
}

func (f *folder) wants(name, want string) {
	f.Helper()
	if got, err := f.draft.Read(filepath.Join(f.dir, name)); got != want {
		f.Errorf("%s is %q (%v), want %q", name, got, err, want)
	}
}

func (f *folder) remove(name string) source.Removal {
	f.Helper()
	removal, err := AutoMemory{}.Remove(f.draft, f.note(name))
	f.must(err)
	return removal
}

func (f *folder) putBack(removal source.Removal) {
	for _, cut := range slices.Backward(removal.Cuts) {
		f.must(source.PutBack(f.draft, cut))
	}
}

func TestRemovingANoteTouchesOnlyItsLink(t *testing.T) {
	for before, after := range map[string]string{
		"- [A](a.md) — one\n  wrapped\n- [B](b.md)":         "- [B](b.md)",
		"- [A](a.md) — one; [B](b.md) — two":                "- [B](b.md) — two",
		"- [B](b.md) — two, three; [A](a.md) — one":         "- [B](b.md) — two, three",
		"- [B](b.md)：二；[A](a.md)：一；[D](d.md)：四":             "- [B](b.md)：二；[D](d.md)：四",
		"- Money: [A](a.md) · [B](b.md)":                    "- Money: [B](b.md)",
		"- **[B](b.md)** and **[A](a.md)** — both on tax":   "- **[B](b.md)** — both on tax",
		"- Fonts: [A](a.md); Tax: [B](b.md)":                "- Tax: [B](b.md)",
		"- [A](a.md) — one (see also [B](b.md))":            "- [B](b.md)",
		"- [A](a.md) — one, unlike [B](b.md)\n- [B](b.md)":  "- [B](b.md)",
		"- [B](b.md) — unlike [the first](a.md), it rounds": "- [B](b.md) — unlike the first, it rounds",
		"- [A](a.md) — one\n  - [B](b.md)":                  "- A\n  - [B](b.md)",
		"## Old\n\n- [A](a.md)\n\n## New\n\n- [B](b.md)":    "## New\n\n- [B](b.md)",
		"1. [A](a.md)\n2. [B](b.md)":                        "1. [B](b.md)",
		"| n |\n|-|\n| [A](a.md) | x |\n| [B](b.md) | y |":  "| n |\n|-|\n| [B](b.md) | y |",
		"| n | m |\n|-|-|\n| [A](a.md), [B](b.md) | x |":    "| n | m |\n|-|-|\n| [B](b.md) | x |",
		"| n | m |\n|-|-|\n| [A](a.md) | [B](b.md) |":       "| n | m |\n|-|-|\n| A | [B](b.md) |",
		"- [[a]], [[b]]": "- [[b]]",
		"<private>\n- [A](a.md) — one\n</private>": "<private>\n- A — one\n</private>",
		"```\n- [A](a.md)\n```":                    "```\n- [A](a.md)\n```",
	} {
		f := newFolder(t, withIndex(before+"\n"))
		removal := f.remove("a.md")
		f.wants(IndexName, after+"\n")
		f.putBack(removal)
		f.wants(IndexName, before+"\n")
	}
}

func TestIndexLinksAsPeopleWriteThem(t *testing.T) {
	for line, name := range map[string]string{
		"- [[a]] — hook": "a.md", "- [[first-note|A]]: hook": "a.md", "- a.md — hook": "a.md",
		"* **a.md**: hook": "a.md", "- `memory/a.md` — hook": "a.md", `- [A](.\a.md) — hook`: "a.md",
		"• [A]（a.md）— hook": "a.md", "- [A](<./a.md#top>) - hook": "a.md", "- [C](c#.md) — hook": "c#.md",
		"1、[C](c%23.md)：hook": "c#.md",
	} {
		f := newFolder(t, withIndex("- [B](b.md)\n"+line+"\n"))
		if got := f.note(name).Pointers; len(got) != 1 || got[0].Hook != "hook" || len(f.reading.Entries) != 3 {
			t.Errorf("%q gives %+v", line, got)
		}
		f.remove(name)
		f.wants(IndexName, "- [B](b.md)\n")
	}
}

func TestANameThatStaysInTheIndexIsReported(t *testing.T) {
	for index, notes := range map[string]int{"- [A][1]\n\n[1]: a.md\n": 1, "- See data.md\n": 0} {
		f := newFolder(t, withIndex(index))
		f.remove("a.md")
		if got := f.draft.Plan(memory.Message{}).Notes; len(got) != notes {
			t.Errorf("%q gives the notes %v", index, got)
		}
	}
}

func TestLinksOfOneLineComeBackInAnyOrder(t *testing.T) {
	f := newFolder(t, withIndex("# T\n\n- [A](a.md) — one; [B](b.md) — two\n"))
	first, second := f.remove("a.md"), f.remove("b.md")
	f.putBack(first)
	f.wants(IndexName, "# T\n\n- [A](a.md) — one\n")
	f.putBack(second)
	f.wants(IndexName, "# T\n\n- [B](b.md) — two\n- [A](a.md) — one\n")
}

func TestANewDescriptionReachesOnlyItsOwnHook(t *testing.T) {
	f := newFolder(t, withIndex("- [A](a.md) — one; [B](b.md) — one\r\n"))
	_, err := AutoMemory{}.Rewrite(f.draft, f.note("a.md"), source.Revision{Text: "New.", Description: "uno: 1"})
	f.must(err)
	f.wants(IndexName, "- [A](a.md) — uno: 1; [B](b.md) — one\n")
	f.wants("a.md", "---\nname: first-note\ndescription: \"uno: 1\"\n---\nNew.\n")
}

func TestALineInAPrivateSpanIsNoPointer(t *testing.T) {
	f := newFolder(t, withIndex("<private>\n- [A](a.md) — salary\n</private>\n\n- [B](b.md) — two\n"))
	if a, b := f.note("a.md").Pointers, f.note("b.md").Pointers; len(a) != 0 || len(b) != 1 {
		t.Errorf("got %v and %v", a, b)
	}
}

func TestHubs(t *testing.T) {
	const hub = "---\nname: ops\n---\n# Ops\n\n- [A](../a.md) — one\n- [More](more.md)\n"
	files := withIndex("- [Ops](ops/hub.md)\n- [Story](story.md)\n")
	files["ops/hub.md"], files["ops/more.md"], files["unlinked.md"] = hub, "- [[b]] — two\n", "- [A](a.md)\n"
	files["story.md"] = "It began.\nIt went on.\nIt ended.\n\n- [A](a.md) — related\n"
	f := newFolder(t, files)
	want := []memory.Pointer{
		{Path: filepath.Join(f.dir, "ops", "hub.md"), Line: 6, Text: "- [A](../a.md) — one", Title: "A", Hook: "one"},
	}
	if got := f.note("a.md").Pointers; !slices.Equal(got, want) || len(f.note("b.md").Pointers) != 1 {
		t.Errorf("got %+v, and %+v from the hub's hub", got, f.note("b.md").Pointers)
	}
	f.remove("a.md")
	left := strings.Replace(hub, want[0].Text+"\n", "", 1)
	f.wants("ops/hub.md", left)
	f.wants("story.md", files["story.md"])
	if got := f.remove("ops/hub.md").File.Text(); got != left {
		t.Errorf("the hub is archived as %q", got)
	}
}

func TestANoteThatChangedSinceItWasReadIsLeftAlone(t *testing.T) {
	f := newFolder(t, withIndex("- [B](b.md)\n"))
	put(t, filepath.Join(f.dir, "b.md"), "B, and more.\n")
	_, removed := AutoMemory{}.Remove(f.draft, f.note("b.md"))
	_, rewritten := AutoMemory{}.Rewrite(f.draft, f.note("b.md"), source.Revision{Text: "New."})
	if removed == nil || rewritten == nil || len(f.draft.Plan(memory.Message{}).Edits) > 0 {
		t.Errorf("got %v and %v", removed, rewritten)
	}
}

func TestRetargetSparesCodeAndOtherLinks(t *testing.T) {
	files := withIndex("")
	files["d.md"] = "See [[first-note]], [it](a.md) and [C](c%23.md).\n```\n[[a]]\n```"
	f := newFolder(t, files)
	const want = "See [[b]], [it](b.md) and [C](c%23.md).\n```\n[[a]]\n```"
	if got := Retarget(f.note("d.md"), f.note("a.md"), f.note("b.md")); got != want {
		t.Errorf("got %q", got)
	}
}

func TestUnreadableFrontMatterIsWarnedOf(t *testing.T) {
	f := newFolder(t,
		map[string]string{"a.md": "---\nname: a\n\nA.\n", "b.md": "+++\nname = 'b'\n+++\nB.\n", "c.md": "C."})
	if got := fmt.Sprint(f.reading.Warnings); len(f.reading.Warnings) != 2 || !strings.Contains(got, "not YAML") {
		t.Errorf("got %s", got)
	}
}

func TestMeasureCutsWhereClaudeCodeDoes(t *testing.T) {
	const skipped = "---\nname: a\n---\n<!-- note -->\n\n"
	lines := func(count int) string { return strings.Repeat("x\n", count) }
	for name, c := range map[string]struct {
		text     string
		verbatim bool
		cut      int
	}{
		"200 lines fit":               {lines(200) + "\n\n", false, 0},
		"201 do not":                  {lines(201), false, 201},
		"comments are free":           {skipped + lines(201), false, 206},
		"but not for a subagent":      {skipped + lines(201), true, 201},
		"25,000 Chinese letters fit":  {strings.Repeat("字", 24998) + "\nx", false, 0},
		"a carriage return counts":    {strings.Repeat("字", 24998) + "\r\nx", false, 2},
		"an emoji counts for two":     {strings.Repeat("😀", 12500) + "\nx", false, 2},
		"a long first line is broken": {strings.Repeat("x", 25001), false, 1},
	} {
		if got := Measure(c.text, c.verbatim); got.Cut != c.cut {
			t.Errorf("%s: got %+v, want the cut at %d", name, got, c.cut)
		}
	}
}

func TestANewIndexLineIsNeverMadeOfAFragment(t *testing.T) {
	for want, note := range map[string]memory.Entry{
		"- [a](a.md)":               {Title: "U2FsdGVkX19r", Text: "U2FsdGVkX19r\nmore"},
		"- [Tax](a.md)":             {Title: "Tax", Text: "# Tax\n\nRounded."},
		"- [a](a.md) — Tax by line": {Title: "Tax by…", Description: "Tax by line", Text: "Rounded."},
	} {
		note.Path = filepath.Join("m", "a.md")
		if got := IndexLine(filepath.Join("m", IndexName), &note); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
