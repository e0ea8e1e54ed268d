package core

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/markdown"
	"memtend/core/memory"
)

func (w *world) loads() map[string]catalog.Loads {
	loaded, loads := w.load(), map[string]catalog.Loads{}
	for _, file := range loaded.Sources.Files(context.Background(), loaded.Catalog) {
		loads[filepath.Base(file.Path)] = file.Loads
	}
	return loads
}

func (w *world) slim(request edit.SlimRequest) {
	w.t.Helper()
	plan, _, err := w.load().Organize.Slim(request)
	w.apply(plan, err)
}

func TestFilesSayWhenClaudeLoadsThem(t *testing.T) {
	w := newWorld(t)
	w.File("CLAUDE.md", "- Lint first.\n")
	w.Note("MEMORY.md", "- [Ops](ops.md)\n"+strings.Repeat("- A fact.\n", 200)+"- [Late](late.md)\n", 1)
	w.Note("ops.md", "Nights are quiet; see [[backups]].\n", 1)
	for _, name := range []string{"backups.md", "late.md", "stray.md"} {
		w.Note(name, "Text.\n", 1)
	}
	equal(w, w.loads(), map[string]catalog.Loads{
		"CLAUDE.md": catalog.AtStart, "MEMORY.md": catalog.AtStart, "ops.md": catalog.OnDemand,
		"backups.md": catalog.OnDemand, "late.md": catalog.Never, "stray.md": catalog.Never,
	})
}

func TestAChangeSaysWhatItFreesAndWhatItPushesPastTheCut(t *testing.T) {
	w := newWorld(t)
	w.Note("MEMORY.md", "- [Ops](ops.md) — at night\n"+strings.Repeat("- A fact.\n", 199), 1)
	w.Note("ops.md", strings.Repeat("abc ", 99)+"abc\n", 1)
	loaded, found := w.find("abc")
	w.contains(fmt.Sprint(w.apply(loaded.Edit.Archive(found, memory.Person)).Notes), "107 tokens, 7 of them")
	w.Note("MEMORY.md", w.index()+"- One more.\n", 1)
	loaded, found = w.find("abc")
	w.contains(fmt.Sprint(w.apply(loaded.Edit.Restore(found)).Notes), "past its cut, which never load: 1")
}

func TestSlimMovesOldWorkFirstAndPreferencesLast(t *testing.T) {
	w := newWorld(t)
	facts := func(what string) string { return strings.Repeat("- "+what+".\n", 5) }
	w.Note("MEMORY.md", "# Memory\n\n## 2026-05-02\n"+facts("Newer")+"\n## 2026-01-09\n"+facts("Older")+
		"\n## Ovens\n"+facts("Hot")+"\n## Mixers\n"+facts("Loud")+"\n## Notes\n", 1)
	w.note("style", "Short subjects", "Keep subjects short.", 400)
	w.slim(edit.SlimRequest{Lines: 30})
	w.contains(w.index(), "Newer", "!Older", "Hot", "(earlier-work.md) — 2026-01-09")
	w.reverse(change.Undone)
	w.slim(edit.SlimRequest{Lines: 18, Keep: []string{"mixers"}})
	w.contains(w.index(), "!Newer", "!Hot", "[Ovens](ovens.md)", "Loud", "(style.md)")
	_, _, err := w.load().Organize.Slim(edit.SlimRequest{Lines: 9, Keep: []string{"Fridges"}})
	w.fails(err, "Fridges")
}

func TestSlimKeepsALinkWithWhatIsSaidOfIt(t *testing.T) {
	w := newWorld(t)
	w.Note("plan.md", "---\ntype: feedback\n---\nOvens first.\n", 1)
	w.Note("MEMORY.md", "## Plan\n- [Plan](plan.md)\n- Read this file first.\n\n## Notes\n- [A](a.md)\n- [B](b.md)\n"+
		"- [C](c.md)\n- [D](d.md)\n- [E](e.md)\n- [F](f.md)\n", 1)
	for _, name := range strings.Fields("a b c d e f") {
		w.Note(name+".md", "---\ntype: project\n---\nAbout "+name+".\n", 9)
	}
	w.slim(edit.SlimRequest{Lines: 8})
	w.contains(w.index(), "(plan.md)\n- Read this file first.")
}

func TestRenamingAndMovingTakeLinksAndMarksAlong(t *testing.T) {
	w := newWorld(t)
	ops := w.other("ops")
	w.note("tax", "Rounding", "Tax is rounded; see [the totals](totals.md).", 9)
	linking := w.note("totals", "Sums", "Totals follow [[tax|the rule]] and [it](tax.md#why).", 9)
	w.pin("is rounded", false)
	loaded, found := w.find("is rounded")
	w.fails(second(loaded.Organize.Rename(found[0], "totals")), "exists already")
	w.fails(second(loaded.Organize.Rename(found[0], "../out")), "cannot be")
	w.apply(loaded.Organize.Rename(found[0], "rounding"))
	w.contains(w.Read(linking)+w.index(), "[[rounding|the rule]]", "[it](rounding.md#why)",
		"[rounding](rounding.md) — Rounding", "!tax")
	equal(w, w.entry("is rounded").Sticky, true)

	w.apply(w.curator().PlanMove(t.Context(), []*memory.Entry{w.entry("is rounded")}, ops.curator().Project()))
	equal(w, ops.index(), "- [rounding](rounding.md) — Rounding\n")
	equal(w, ops.entry("is rounded").Sticky && len(having(w.load(), "is rounded")) == 0, true)
	w.contains(w.Read(linking), "-ops/memory/rounding.md#why)")
	w.contains(ops.entry("is rounded").Text, "-shop/memory/totals.md)")
}

func TestAPreferenceThatIsStickyEverywhereHasOneText(t *testing.T) {
	w := newWorld(t)
	other := w.other("ops")
	path := w.note("indent", "Indentation", "Indent with tabs.", 9)
	w.pin("Indent with", true)
	w.Write(path, strings.Replace(w.Read(path), "tabs", "spaces", 1))
	w.contains(other.recall(""), "spaces", "!tabs")

	loaded, found := other.find("Indent with")
	before, err := edit.Editable(found[0])
	w.ok(err)
	other.apply(loaded.Edit.Rewrite(found[0], before, strings.Replace(before, "spaces", "two spaces", 1)))
	w.contains(w.Read(path), "two spaces")
	other.archive("Indent with")
	equal(w, w.Exists(path), false)
	w.contains(other.recall("")+w.recall(""), "!Indent with")
}

// TestPruningLosesNoLineAndUndoGivesBackEveryByte runs any few of the ways to prune on a generated folder.
func TestPruningLosesNoLineAndUndoGivesBackEveryByte(t *testing.T) {
	w := newWorld(t)
	ops, applied := w.other("ops"), 0
	folders := filepath.Dir(filepath.Dir(w.Memory))
	statement := regexp.MustCompile(`s\d+x`)
	count := func() map[string]int {
		counts := map[string]int{}
		for _, entry := range w.everywhere().load().Entries {
			for _, found := range statement.FindAllString(entry.Text, -1) {
				counts[found]++
			}
		}
		return counts
	}
	rapid.Check(t, func(t *rapid.T) {
		index, _ := generatedNote(t)
		body, _ := generatedNote(t)
		w.Note("MEMORY.md", "# Memory\n\n- [Bakery](bakery.md)\n\n"+index+"\n", 2)
		w.Note("bakery.md", body+"\n", 9)
		before, statements, steps := w.Snapshot(folders), count(), 0
		for _, way := range rapid.SliceOfN(rapid.IntRange(0, 4), 1, 3).Draw(t, "ways") {
			loaded := w.load()
			if len(loaded.Live()) == 0 {
				break
			}
			entry := rapid.SampledFrom(loaded.Live()).Draw(t, "entry")
			selection, err := edit.Select(entry)
			w.ok(err)
			selection.Blocks = []*markdown.Block{selection.Document.At(entry.Line)}
			var plan *change.Plan
			switch way {
			case 0:
				plan, _, err = loaded.Organize.Slim(edit.SlimRequest{Lines: 8})
			case 1:
				plan, err = loaded.Organize.ArchiveBlocks(selection)
			case 2:
				plan, err = loaded.Organize.Split(selection, "Part", false)
			case 3:
				plan, err = loaded.Organize.Rename(entry, "renamed")
			case 4:
				plan, err = w.curator().PlanMove(t.Context(), []*memory.Entry{entry}, ops.curator().Project())
			}
			if err == nil && !plan.Empty() { // a refusal changes nothing
				w.apply(plan, nil)
				steps++
			}
		}
		if now := count(); !reflect.DeepEqual(now, statements) {
			t.Fatalf("the statements were %v, and are %v", statements, now)
		}
		for range steps {
			w.reverse(change.Undone)
		}
		if applied += steps; !reflect.DeepEqual(w.Snapshot(folders), before) {
			t.Fatalf("undo left %v", w.Snapshot(folders))
		}
	})
	if applied == 0 {
		t.Error("nothing was pruned")
	}
}
