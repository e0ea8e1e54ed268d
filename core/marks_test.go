package core

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memtend/core/change"
	"memtend/core/memory"
)

const preference = "Keep every answer short, lead with the result, and never add a recap of the diff at the end of a reply."

func TestMarksFollowAnOutsideEditAndRename(t *testing.T) {
	w := newWorld(t)
	path := w.note("short", "Answers", preference, 1)
	w.File("CLAUDE.md", "- Run the linter and the unit tests before every commit to main.\n- Another rule.\n")
	w.pin("recap", false)
	catalog, rule := w.find("linter")
	w.apply(catalog.Tag(rule, []string{"ci"}, nil))

	w.ok(os.Rename(path, filepath.Join(w.Memory, "brief.md")))
	w.File("CLAUDE.md", "- Another rule.\n- Run the linter and all the unit tests before every commit to main.\n")
	equal(w, []bool{w.entry("recap").Sticky, w.entry("recap").Copy}, []bool{true, false})
	equal(w, w.entry("linter").Tags, []string{"ci"})

	catalog, renamed := w.find("recap")
	w.apply(catalog.Unpin(renamed))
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

// Report 9: a preference had to be taught again in each project.
func TestAPreferenceRepeatedAcrossProjectsBecomesStickyEverywhere(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"a", "b", "c"} {
		w.other(name).note("pnpm", "Prefer pnpm for installing packages", "Prefer pnpm for installing packages.", 1)
	}
	catalog, found := w.everywhere().only(memory.Duplicate)
	equal(w, SpansProjects(&found[0]) && len(found[0].Evidence) == 3, true)
	w.contains(w.recall(""), "!pnpm")
	w.apply(catalog.Pin(catalog.entriesOf(found[0])[:1], true))
	w.contains(w.recall("unrelated work"), "Prefer pnpm")
	_, found = w.everywhere().findings(memory.Duplicate)
	equal(w, len(found), 0)

	w.everywhere().apply(w.everywhere().load().Archive(having(w.everywhere().load(), "pnpm"), memory.Person))
	w.contains(w.recall(""), "!pnpm")
}

func TestAStickyPreferenceOutlivesItsFileAndCanStillBeEdited(t *testing.T) {
	w := newWorld(t)
	path := w.note("short", "Answers", preference, 1)
	w.pin("recap", false)
	w.ok(os.Remove(path))
	catalog, kept := w.find("recap")
	w.apply(catalog.Edit(kept[0], preference, "Be brief."))
	w.contains(w.recall("anything"), "Be brief.", "!recap")
}

func TestMarksSurviveGainingARemote(t *testing.T) {
	w := newWorld(t)
	w.note("short", "Answers", preference, 1)
	w.pin("recap", false)
	w.record(NewEntry{Text: "recorded before git"})
	w.commit("start")
	w.Git("remote", "add", "origin", "git@example.com:team/shop.git")
	equal(w, w.load().Project.Key, "example.com/team/shop")
	equal(w, w.entry("recap").Sticky && !w.entry("recap").Copy && len(w.search("recorded")) == 1, true)
}

func TestAKeyedFactKeepsItsOldValueAsSuperseded(t *testing.T) {
	w := newWorld(t)
	w.record(NewEntry{Text: "port 5432", Key: "db", Sticky: true})
	current := w.record(NewEntry{Text: "port 5433", Key: "DB"})
	equal(w, w.entry("5432").SupersededBy, current.ID)
	w.contains(w.recall("weather"), "5433", "!5432")
	_, _, err := w.load().Record(NewEntry{Text: "port 1", Key: "db", Actor: memory.Model})
	w.fails(err, "sticky")

	catalog, old := w.find("5432")
	w.apply(catalog.Restore(old))
	w.contains(w.recall(""), "5432", "!5433")
}

func TestTagWhitelist(t *testing.T) {
	w := newWorld(t)
	w.settings(`tag_whitelist = ["ci"]`)
	w.record(NewEntry{Text: "a fact", Tags: []string{"CI"}})
	catalog, found := w.find("fact")
	w.fails(second(catalog.Tag(found, []string{"other"}, nil)), `"other"`, "tag_whitelist")
	w.apply(catalog.Tag(found, nil, []string{"ci"}))
	equal(w, len(w.entry("fact").Tags), 0)
}

func TestUndoTakesOnlyThePersonsActionInThisProject(t *testing.T) {
	w := newWorld(t)
	w.record(NewEntry{Text: "mine"})
	w.record(NewEntry{Text: "the model's", Actor: memory.Model})
	w.other("blog").record(NewEntry{Text: "elsewhere"})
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
		catalog := w.load()
		hand := catalog.Deal()
		w.apply(catalog.Rate(hand, slices.Repeat([]Rating{{Accurate: true, Useful: useful}}, len(hand))))
		w.Now = w.Now.AddDate(0, 1, 0)
	}
	equal(w, w.load().Stats().SpotChecks, []Rates{{"2026-06", 10, 10, 0, 0}, {"2026-07", 10, 10, 0, 10}})
}
