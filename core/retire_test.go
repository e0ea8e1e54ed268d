package core

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/source/sourcetest"
	"memtend/core/testhome"
)

// property runs a check on many generated cases, each in its own home.
func property(t *testing.T, check func(*rapid.T, *world)) {
	rapid.Check(t, func(rt *rapid.T) {
		home := generated{rt, t}
		check(rt, &world{Project: testhome.New(home).Project("shop"), t: home})
	})
}

type generated struct {
	*rapid.T
	outer *testing.T
}

func (g generated) TempDir() string { return g.outer.TempDir() }

// generateFolder writes notes and an index in the shapes that real folders have.
func generateFolder(rt *rapid.T, w *world) {
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(rt, "shape") }
	newline := pick("\n", "\r\n")
	index := pick("", "\ufeff") + pick("", "# Memory\n\n", "---\ntitle: x\n---\n")
	for n := range rapid.IntRange(1, 6).Draw(rt, "notes") {
		name := fmt.Sprint(pick("note", "笔记", "sub/deep", "with space"), n, ".md")
		front := pick("", "---\nname: n\ndescription: fixed in PR #456\n---\n", "---\nmetadata:\n  type: user\n---\n\n")
		path := w.Note(name,
			strings.ReplaceAll(fmt.Sprint(front, "Fact ", n, pick("", "\n", "\n\n第二行\n")), "\n", newline),
			rapid.IntRange(0, 400).Draw(rt, "age"))
		w.ok(os.Chmod(path, rapid.SampledFrom([]fs.FileMode{0o600, 0o644}).Draw(rt, "mode")))
		link := "[Note](" + strings.ReplaceAll(name, " ", "%20") + ")"
		index += pick("", "- "+link+" — hook\n", "- "+link+" — wrapped\n  hook\n", "\n"+link+"\n\n",
			fmt.Sprint("- inline fact ", n, "\n"), "## Part\n- **"+link+"**: x\n")
	}
	w.Note("MEMORY.md", strings.ReplaceAll(strings.TrimSuffix(index, pick("", "\n")), "\n", newline), 2)
}

func TestArchivingEverythingAndUndoingRestoresEveryByteAndMtime(t *testing.T) {
	property(t, func(rt *rapid.T, w *world) {
		generateFolder(rt, w)
		before, loaded := w.Snapshot(w.Memory), w.load()
		w.apply(loaded.Edit.Archive(loaded.Entries, memory.Person))
		equal(w, len(w.search("")), 0)
		w.contains(w.index(), "!.md)")
		w.reverse(change.Undone)
		equal(w, w.Snapshot(w.Memory), before)

		index, original := filepath.Join(w.Memory, "MEMORY.md"), strings.Fields(strings.TrimPrefix(w.index(), "\ufeff"))
		w.reverse(change.Redone)
		w.Write(index, w.index()+"\nADDED\n")
		w.reverse(change.Undone)
		w.contains(w.index(), "ADDED")
		equal(w, strings.Join(strings.Fields(strings.NewReplacer("ADDED", "", "\ufeff", "").Replace(w.index())), " "),
			strings.Join(original, " "))
		after := w.Snapshot(w.Memory)
		after[index] = before[index]
		equal(w, after, before)
	})
}

func TestRestoreBringsBackTheFileAndItsLine(t *testing.T) {
	w := newWorld(t)
	w.note("a", "First", "Alpha.", 9)
	w.note("b", "Second", "Beta.", 9)
	before, id := w.Snapshot(w.Memory), w.entry("Alpha").ID
	w.archive("Alpha")
	loaded, archived := w.find("Alpha")
	equal(w, []string{archived[0].ID, string(archived[0].Status)}, []string{id, "archived"})

	usurper := w.Note("a.md", "Another.", 0)
	w.fails(second(loaded.Edit.Restore(archived)), usurper, "exists again")
	equal(w, w.entry("Alpha").ID != w.entry("Another").ID, true)
	w.ok(os.Remove(usurper))
	w.apply(loaded.Edit.Restore(archived))
	equal(w, w.Snapshot(w.Memory), before)
}

// A file that changed after it was read is left alone.
func TestNothingIsWrittenOverAnotherWritersChange(t *testing.T) {
	w := newWorld(t)
	path := w.note("a", "First", "Alpha.", 9)
	loaded, found := w.find("Alpha")
	plan, err := loaded.Edit.Archive(found, memory.Person)
	w.ok(err)
	w.note("b", "Written meanwhile", "Beta.", 0)
	before := w.Snapshot(w.Memory)
	w.fails(w.curator().Apply(t.Context(), plan), "MEMORY.md", "changed by something else")
	equal(w, w.Snapshot(w.Memory), before)

	draft := w.Read(path)
	w.Write(path, draft+"More.\n")
	w.fails(second(loaded.Edit.Rewrite(found[0], draft, "Mine.")), path)
}

// A # in a value, invalid YAML and the order of keys all survive.
func TestFrontMatterIsReadLenientlyAndNeverRewritten(t *testing.T) {
	for front, description := range map[string]string{
		"description: fixed in PR #456\n":                              "fixed in PR #456",
		"name: \"\"\ndescription: \"abc \"def\" ghi\"\n":               `abc "def" ghi`,
		"triggers: [a]\nmetadata:\n  type: user\ndescription: plain\n": "plain",
	} {
		w := newWorld(t)
		head := "---\n" + front + "---\n"
		path := w.Note("a.md", head+"Deploy on Fridays.\n\nInstall dependencies with npm.\n", 9)
		w.Note("b.md", "Install dependencies with pnpm.\n", 1)
		equal(w, w.entry("Fridays").Description, description)
		w.pin("Fridays", false)
		loaded, conflict := w.only(memory.Conflict)
		w.apply(loaded.Edit.Settle(conflict, edit.Newest))
		equal(w, w.Read(path), head+"Deploy on Fridays.\n")
	}
}

// Chinese has no spaces, so any part of a phrase must match.
func TestChineseIsFoundDownToOneCharacter(t *testing.T) {
	w := newWorld(t)
	w.record(edit.NewEntry{Text: "修复用户身份验证"})
	w.record(edit.NewEntry{Text: "Call getUserByID first."})
	for _, query := range []string{"用户身份", "身份", "验", "user"} {
		equal(w, len(w.search(query)), 1)
	}
}

// A wrong row can be retired without writing to claude-mem's database.
func TestAClaudeMemRowIsRetiredByAMarkAlone(t *testing.T) {
	w := newWorld(t)
	database := sourcetest.NewClaudeMem(t, w.Env.Home, sourcetest.Current)
	database.Observe(sourcetest.Observation{
		Project: "shop", Type: "decision", Title: "Installer", Narrative: "Install dependencies with npm.",
		Time: w.Now.AddDate(0, 0, -5),
	})
	database.Close()
	w.note("pnpm", "Tooling", "Install dependencies with pnpm.", 1)
	before := w.Read(database.Path)
	loaded, conflict := w.only(memory.Conflict)
	plan := w.apply(loaded.Edit.Settle(conflict, edit.Newest))
	w.contains(fmt.Sprint(plan.Notes), "claude-mem itself still has the row")
	equal(w, w.entry("with npm").SupersededBy, w.entry("with pnpm").ID)
	equal(w, w.Read(database.Path), before)
}

// Many rows that say the same must not crowd out the others.
func TestRepeatedRowsAreOneGroupAndOneClean(t *testing.T) {
	w := newWorld(t)
	w.note("old", "Untouched", "Claude Code's own.", 999)
	database := sourcetest.NewClaudeMem(t, w.Env.Home, sourcetest.Current)
	for n := range 300 {
		database.Observe(sourcetest.Observation{
			Project: "shop", Type: "decision", Narrative: "Checkout retries the payment twice.",
			Time: w.Now.Add(-time.Duration(n) * time.Minute),
		})
	}
	database.Observe(sourcetest.Observation{
		Project: "shop", Type: "decision", Title: "Old", Narrative: "Long expired.", Time: w.Now.AddDate(0, -3, 0),
	})
	_, group := w.only(memory.Duplicate)
	equal(w, len(group[0].Evidence), 300)
	equal(w, strings.Count(w.recall("checkout payment"), "retries"), 1)

	plan, sweeps, err := w.load().Edit.Clean()
	w.apply(plan, err)
	equal(w, []int{len(sweeps), len(w.search(""))}, []int{300, 2})
	equal(w, w.entry("retries").Updated.Equal(w.Now), true)
	w.reverse(change.Undone)
	equal(w, len(w.search("")), 302)
}

func TestPromoteMovesAnEntryIntoAnInstructionFile(t *testing.T) {
	w := newWorld(t)
	path := w.note("tabs", "Style", "Indent with tabs.", 1)
	file := w.File("CLAUDE.md", "# Shop\n")
	loaded, found := w.find("tabs")
	plan := w.apply(loaded.Edit.Promote(found[0], loaded.Sources.InstructionFiles(loaded.Project)[0], ""))
	equal(w, plan.Confirm && !w.Exists(path), true)
	equal(w, w.Read(file), "# Shop\n\n- Indent with tabs.\n")
}
