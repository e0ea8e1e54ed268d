package core

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/source/store"
)

const preference = "Keep every answer short, lead with the result, " +
	"and never add a recap of the diff at the end of a reply."

func TestMarksFollowAnOutsideEditAndRename(t *testing.T) {
	w := newWorld(t)
	path := w.note("short", "Answers", preference, 1)
	w.File("CLAUDE.md", "- Run the linter and the unit tests before every commit to main.\n- Another rule.\n")
	w.pin("recap", false)
	loaded, rule := w.find("linter")
	w.apply(loaded.Edit.Tag(rule, []string{"ci"}, nil))

	w.ok(os.Rename(path, filepath.Join(w.Memory, "brief.md")))
	w.File("CLAUDE.md", "- Another rule.\n- Run the linter and all the unit tests before every commit to main.\n")
	equal(w, []bool{w.entry("recap").Sticky, w.entry("recap").Copy}, []bool{true, false})
	equal(w, w.entry("linter").Tags, []string{"ci"})

	loaded, renamed := w.find("recap")
	w.apply(loaded.Edit.Unpin(renamed))
	equal(w, len(w.search("is:sticky")), 0)
}

func TestAMarkDoesNotJumpToALookAlike(t *testing.T) {
	w := newWorld(t)
	path := w.note("short", "Answers", preference, 1)
	w.note("twin", "Answers", preference, 1)
	w.pin("recap", false)
	w.ok(os.Remove(path))
	sticky := slices.DeleteFunc(w.load().Entries, func(e *memory.Entry) bool { return !e.Sticky })
	equal(w, len(sticky) == 1 && sticky[0].Copy, true)
}

// A preference need not be taught again in each project.
func TestAPreferenceRepeatedAcrossProjectsBecomesStickyEverywhere(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"a", "b", "c"} {
		w.other(name).note("pnpm", "Prefer pnpm for installing packages", "Prefer pnpm for installing packages.", 1)
	}
	loaded, found := w.everywhere().only(memory.Duplicate)
	equal(w, found[0].Rule == memory.AcrossProjects && len(found[0].Evidence) == 3, true)
	w.contains(w.recall(""), "!pnpm")
	w.apply(loaded.Edit.Pin(loaded.Quoted(found[0].Evidence)[:1], true))
	w.contains(w.recall("unrelated work"), "Prefer pnpm")
	_, found = w.everywhere().findings(memory.Duplicate)
	equal(w, len(found), 0)

	w.everywhere().apply(w.everywhere().load().Edit.Archive(having(w.everywhere().load(), "pnpm"), memory.Person))
	w.contains(w.recall(""), "!pnpm")
}

func TestAStickyPreferenceOutlivesItsFileAndCanStillBeEdited(t *testing.T) {
	w := newWorld(t)
	path := w.note("short", "Answers", preference, 1)
	w.pin("recap", false)
	w.ok(os.Remove(path))
	loaded, kept := w.find("recap")
	w.apply(loaded.Edit.Rewrite(kept[0], preference, "Be brief."))
	w.contains(w.recall("anything"), "Be brief.", "!recap")
}

func TestMarksSurviveGainingARemote(t *testing.T) {
	w := newWorld(t)
	w.note("short", "Answers", preference, 1)
	w.pin("recap", false)
	w.record(edit.NewEntry{Text: "recorded before git"})
	w.commit("start")
	w.Git("remote", "add", "origin", "git@example.com:team/shop.git")
	equal(w, w.load().Project.Key, "example.com/team/shop")
	equal(w, w.entry("recap").Sticky && !w.entry("recap").Copy && len(w.search("recorded")) == 1, true)
}

func TestAKeyedFactKeepsItsOldValueAsSuperseded(t *testing.T) {
	w := newWorld(t)
	w.record(edit.NewEntry{Text: "port 5432", Key: "db", Sticky: true})
	current := w.record(edit.NewEntry{Text: "port 5433", Key: "DB"})
	equal(w, w.entry("5432").SupersededBy, current.ID)
	w.contains(w.recall("weather"), "5433", "!5432")
	_, _, err := w.load().Edit.Record(edit.NewEntry{Text: "port 1", Key: "db", Actor: memory.Model})
	w.fails(err, "sticky")

	loaded, old := w.find("5432")
	w.apply(loaded.Edit.Restore(old))
	w.contains(w.recall(""), "5432", "!5433")
}

func TestTagWhitelist(t *testing.T) {
	w := newWorld(t)
	w.settings(`tag_whitelist = ["ci"]`)
	w.record(edit.NewEntry{Text: "a fact", Tags: []string{"CI"}})
	loaded, found := w.find("fact")
	w.fails(second(loaded.Edit.Tag(found, []string{"other"}, nil)), `"other"`, "tag_whitelist")
	w.apply(loaded.Edit.Tag(found, nil, []string{"ci"}))
	equal(w, len(w.entry("fact").Tags), 0)
}

func TestAnEntryIsTaggedByItsOwnProjectsWhitelist(t *testing.T) {
	w := newWorld(t)
	w.settings("tag_whitelist = ['ci']\n[projects.blog]\ntag_whitelist = ['draft']")
	w.other("blog").note("post", "About posts", "Posts go out on Fridays.", 1)
	loaded, found := w.everywhere().find("Fridays")
	w.fails(second(loaded.Edit.Tag(found, []string{"ci"}, nil)), `"ci"`, "draft")
	w.apply(loaded.Edit.Tag(found, []string{"draft"}, nil))
}

func TestUndoTakesOnlyThePersonsActionInThisProject(t *testing.T) {
	w := newWorld(t)
	w.record(edit.NewEntry{Text: "mine"})
	w.record(edit.NewEntry{Text: "the model's", Actor: memory.Model})
	w.other("blog").record(edit.NewEntry{Text: "elsewhere"})
	w.reverse(change.Undone)
	w.contains(strings.Join(w.everywhere().search(""), "\n"), "!mine", "model", "elsewhere")
	w.reverse(change.Redone)
	w.entry("mine")
}

func TestSpotChecksAreSummedByMonth(t *testing.T) {
	w := newWorld(t)
	for n := range 12 {
		w.note(fmt.Sprint("n", n), "About", fmt.Sprint("Fact number ", n), 1)
	}
	for _, useful := range []bool{false, true} {
		loaded := w.load()
		hand := loaded.Sample()
		w.apply(loaded.Edit.Rate(hand, slices.Repeat([]store.Rating{{Accurate: true, Useful: useful}}, len(hand))))
		w.Now = w.Now.AddDate(0, 1, 0)
	}
	equal(w, w.load().Stats().SpotChecks,
		[]catalog.Rates{
			{Month: "2026-06", Rated: 10, Accurate: 10, Current: 0, Useful: 0}, {
				Month: "2026-07", Rated: 10, Accurate: 10, Current: 0, Useful: 10,
			},
		})
}
