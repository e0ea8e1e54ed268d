package core

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
)

// quoting makes a finding whose older side is some quotes from one note, and whose newer side is all of another.
func quoting(kind memory.FindingKind, loser, winner *memory.Entry, quotes ...string) memory.Finding {
	finding := memory.Finding{ID: "f", Kind: kind}
	for _, quote := range quotes {
		line := loser.Line + strings.Count(loser.Text[:max(strings.Index(loser.Text, quote), 0)], "\n")
		finding.Evidence = append(finding.Evidence,
			memory.Evidence{Entry: loser.ID, Path: loser.Path, Line: line, Quote: quote})
	}
	kept := memory.Evidence{
		Entry: winner.ID, Path: winner.Path, Line: winner.Line, Quote: winner.Text, Side: 1, Whole: true,
	}
	if kind == memory.Stale {
		kept.Side, kept.Whole, kept.Proof = 0, false, true
	}
	finding.Evidence = append(finding.Evidence, kept)
	return finding
}

func TestWhatNoWholeBlockCanSettleIsLeftToTheEditor(t *testing.T) {
	const quote = "Install dependencies with npm."
	for name, c := range map[string]struct {
		description, body, why string
		line                   int
	}{
		"a paragraph that says more": {"Tools", "Builds are slow. " + quote, "says more", 6},
		"an item with children": {"Tools", "- Tag releases.\n- " + quote + "\n  - Commit the lock file.",
			"says more", 7},
		"a rule with its reason": {"Tools", quote + "\n\n**Why:** The image has it.", "explains", 6},
		"a description": {"Install dependencies with npm", "- Tag releases.\n- " + quote,
			"description", 3},
		"a list's only item": {"Tools",
			"Builds are slow, so keep to this on each machine. For one:\n- " + quote, "leads in", 7},
		"one of two that are announced": {"Tools",
			"A release on any one of our build machines always needs both of these:\n- " + quote + "\n- Tag it.",
			"leads in", 7},
		"a step": {"Tools", "**Steps:**\n1. Clone it.\n2. " + quote + "\n3. Build.", "steps", 8},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.note("tooling", c.description, c.body, 90)
			w.note("installer", "The installer", "Install dependencies with pnpm.", 1)
			loaded := w.load()
			finding := quoting(memory.Conflict, having(loaded, quote)[0], having(loaded, "pnpm")[0], quote)
			first := loaded.Edit.Resolutions(t.Context(), finding)[0]
			wording, ok := errors.AsType[*edit.WordingError](first.Err)
			if !ok || first.Plan != nil {
				t.Fatalf("got %+v", first)
			}
			w.contains(wording.Error(), c.why, fmt.Sprintf("tooling.md:%d:", c.line))
		})
	}
}

func TestARepeatGoesOnlyWhereAllOfItIsKeptAndItsFileCanSpareIt(t *testing.T) {
	const kept = "Label every tub with its day. Chill it at once."
	settle := func(file, text string, quotes ...string) error {
		w := newWorld(t)
		w.Note(file, text, 9)
		w.note("kept", "Tubs", kept, 1)
		loaded := w.load()
		return second(loaded.Edit.Settle([]memory.Finding{
			quoting(memory.Duplicate, having(loaded, quotes[0])[0], having(loaded, kept)[0], quotes...),
		}, edit.Newest))
	}
	w := newWorld(t)
	w.ok(settle("a.md", "- Trays go low.\n- Label each tub with its day.\n", "Label each tub with its day."))
	w.fails(settle("a.md", "- Trays go low.\n- Label tubs in red ink.\n", "Label tubs in red ink."), "does not say all")
	w.fails(settle("a.md", "## Tubs\n\n```\nChill it at once.\n```\n\nTrays go low.\n", "```\nChill it at once.\n```"),
		"complete")
	w.fails(settle("a.md", "- Every tub, with its day.\n- Chill it at once.\n- Trays go low.\n",
		"Every tub, with its day.", "Chill it at once."), "complete")
	w.fails(settle("a.md", "- Chill it, at once.\n- Label every tub. Use ink.\n", "Chill it, at once.",
		"Label every tub."), "says more")
	w.fails(settle("MEMORY.md",
		"Label every tub with its day, and chill it at once; label every tub, each day:\n\n- Use ink.\n- Use tape.\n",
		"Label every tub with its day, and chill it at once; label every tub, each day:"), "leads in")
}

func TestANoteThatRepeatsARuleKeepsWhatOnlyItSays(t *testing.T) {
	const rule = "Stack the proofing baskets upside down on the drying rack."
	w := newWorld(t)
	w.File("CLAUDE.md", "- "+rule+"\n")
	path := w.note("baskets", "Storage", "- The lamp hangs by the door.\n- "+rule+"\n- Trays go low.", 3)
	loaded, found := w.only(memory.Duplicate)
	first := loaded.Edit.Resolutions(t.Context(), found[0])[0]
	w.apply(first.Plan, first.Err)
	w.contains(w.Read(path), "door.\n- Trays go low.\n")

	w.Write(path, rule+"\n")
	loaded, found = w.only(memory.Duplicate)
	w.fails(loaded.Edit.Resolutions(t.Context(), found[0])[1].Err, "it is an instruction")

	w.Write(path, rule+"\n\n**Why:** They went mouldy.\n\nBrush them first.\n")
	loaded, found = w.only(memory.Duplicate)
	choices := loaded.Edit.Resolutions(t.Context(), found[0])
	w.fails(choices[0].Err, "explains")

	whole := choices[len(choices)-1]
	equal(w, whole.Archives, true)
	w.apply(whole.Plan, whole.Err)
	equal(w, having(w.load(), "mouldy")[0].Status, memory.Superseded)
}

func TestAStaleLineGoesOnlyIfItIsAboutNothingElse(t *testing.T) {
	remove := func(line string) error {
		w := newWorld(t)
		w.Note("a.md", "- Trays go low.\n- "+line+"\n", 9)
		loaded, found := w.find(line)
		quote := memory.Evidence{
			Entry: found[0].ID, Path: found[0].Path, Line: 2, Quote: line, Deciding: []string{"old.ts"},
		}
		return second(
			loaded.Edit.RemoveStale([]memory.Finding{{Kind: memory.Stale, Evidence: []memory.Evidence{quote}}}))
	}
	w := newWorld(t)
	w.ok(remove("Tokens are checked in `old.ts`."))
	w.fails(remove("Script: `old.ts`"), "beside it")
	w.fails(remove("Test `old.ts` and `new.ts`."), "says more")
	w.fails(remove("Raise the count and the header together whenever a check is added, as `old.ts` once showed us."),
		"says more")
}

func TestANewIndexLineStandsWhereItBelongs(t *testing.T) {
	w := newWorld(t)
	w.Note("MEMORY.md", "## Rules\n- [Old](old.md)\n\n## Ovens\n- They run hot.\n", 1)
	w.Note("old.md", "Wipe the bench.\n", 9)
	w.Note("new.md", "Wipe the bench down.\n", 1)
	w.Note("stray.md", "Flour comes on Mondays.\n", 1)
	loaded := w.load()
	w.apply(loaded.Edit.Merge([]*memory.Entry{having(loaded, "down")[0], having(loaded, "bench.")[0]},
		"Wipe the bench down.\n"))
	loaded, orphans := w.only(memory.IndexFault)
	w.apply(loaded.Edit.Fix(t.Context(), orphans))
	equal(w, w.index(),
		"## Rules\n- [new](new.md)\n\n## Ovens\n- They run hot.\n\n## Other notes\n\n- [stray](stray.md)\n")

	w.Note("MEMORY.md", strings.Repeat("#\n", 199)+"- [new](new.md)\n", 1)
	loaded, orphans = w.only(memory.IndexFault)
	w.fails(second(loaded.Edit.Fix(t.Context(), orphans)), "is full", "memtend slim")
}

func TestAnIndexLineIsRewordedInItsNotesDraft(t *testing.T) {
	w := newWorld(t)
	path := w.Note("scripts.md", "Write scripts in Perl.\n", 3)
	w.Note("MEMORY.md", "- [Scripts in Perl](scripts.md) — default to Perl\n- Perl is installed.\n", 3)
	loaded, found := w.find("Write scripts")
	before, err := edit.Editable(found[0])
	w.ok(err)
	w.fails(second(loaded.Edit.Rewrite(found[0], before, strings.Replace(before, "(scripts.md)", "", 1))),
		"no longer links")
	w.fails(second(loaded.Edit.Rewrite(found[0], before, strings.Replace(before, "-->", "", 1))), "never ends")
	w.apply(loaded.Edit.Rewrite(found[0], before, strings.ReplaceAll(before, "Perl", "Ruby")+"Keep them short.\n"))
	equal(w, w.Read(path), "Write scripts in Ruby.\nKeep them short.\n")
	equal(w, w.index(), "- [Scripts in Ruby](scripts.md) — default to Ruby\n- Perl is installed.\n")
}

func TestAModelsFixMakesItsEditsAndLeavesSoundMarkdown(t *testing.T) {
	w := newWorld(t)
	path := w.note("ship", "Push at once", "1. Sign it.\n2. Push at once, always.\n3. Tag it.", 3)
	other := w.note("old", "An old plan", "Ship on Fridays.", 3)
	loaded := w.load()
	finding := memory.Finding{
		Kind: memory.Conflict, Fixes: []memory.Fix{{Label: "Wait", Archive: []string{other}, Edits: []memory.TextEdit{
			{Path: path, Old: "Push at once, always."},
			{Path: path, Old: "description: Push at once", New: "description: How to ship"},
			{Path: filepath.Join(w.Memory, "MEMORY.md"), Old: "— Push at once", New: "— sign and tag"},
		}}, {Label: "Outdated", Edits: []memory.TextEdit{{Path: path, Old: "no such text"}}}},
	}
	choices := loaded.Edit.Resolutions(t.Context(), finding)
	w.fails(choices[1].Err, "changed by something else")
	w.apply(choices[0].Plan, choices[0].Err)
	w.contains(w.Read(path), "description: How to ship\n", "1. Sign it.\n2. Tag it.\n")
	equal(w, w.index(), "- [ship](ship.md) — sign and tag\n")
	equal(w, w.Exists(other), false)
}

func TestALinkedNoteComesBackAsALink(t *testing.T) {
	w := newWorld(t)
	target, link := w.Write("dotfiles/style.md", "Keep subjects short.\n"), filepath.Join(w.Memory, "style.md")
	w.Link(target, link)
	w.archive("subjects")
	loaded, found := w.find("subjects")
	w.apply(loaded.Edit.Restore(found))
	leadsTo, _ := os.Readlink(link)
	equal(w, leadsTo, target)
}

// generatedNote draws a note's body. Each of its statements is different, and stands in it once.
func generatedNote(t *rapid.T) (body string, statements []string) {
	next := func() string {
		forms := []string{"Shelf s%dx holds the rye.", "第s%dx号货架放黑麦。", "Use bin s%dx, e.g. for `flour`."}
		statements = append(statements, fmt.Sprintf(rapid.SampledFrom(forms).Draw(t, "form"), len(statements)))
		return statements[len(statements)-1]
	}
	shapes := []func() string{
		next,
		func() string { return next() + " " + next() },
		func() string { return "- " + next() + "\n- " + next() + "\n  - " + next() },
		func() string { return "**Steps:**\n1. " + next() + "\n2. " + next() + "\n3. " + next() },
		func() string { return "| a |\n|---|\n| " + next() + " |\n| " + next() + " |" },
		func() string { return "Run this:\n\n```sh\n" + next() + "\n\nmake\n```" },
		func() string { return "## Part\n\n" + next() },
	}
	var parts []string
	for _, shape := range rapid.SliceOfN(rapid.IntRange(0, len(shapes)-1), 1, 5).Draw(t, "shapes") {
		parts = append(parts, shapes[shape]())
	}
	return strings.Join(parts, "\n\n"), statements
}

func TestEveryResolutionWritesWhatItShowsAndUndoRestoresAll(t *testing.T) {
	w := newWorld(t)
	w.note("other", "Another note", "Ovens are cleaned on Mondays.", 1)
	path := w.note("bakery", "The bakery", "", 9)
	listNumber, applied := regexp.MustCompile(`(?m)^\d+\. `), 0
	rapid.Check(t, func(t *rapid.T) {
		body, statements := generatedNote(t)
		w.Note("bakery.md", "---\ndescription: The bakery\n---\n"+body+"\n", 9)
		quotes := rapid.SliceOfNDistinct(rapid.SampledFrom(statements), 1, 3, rapid.ID).Draw(t, "quotes")
		kind := rapid.SampledFrom([]memory.FindingKind{memory.Duplicate, memory.Conflict, memory.Stale}).Draw(t, "kind")
		loaded, before := w.load(), w.Snapshot(w.Memory)
		finding := quoting(kind, having(loaded, statements[0])[0], having(loaded, "Ovens")[0], quotes...)
		for _, resolution := range loaded.Edit.Resolutions(t.Context(), finding) {
			if resolution.NeedsWording() {
				continue
			}
			shown := map[string]string{}
			for file, state := range before {
				shown[file] = state.Text
			}
			for _, edit := range w.curator().Shown(w.apply(resolution.Plan, resolution.Err)) {
				shown[edit.Path] = edit.After.Text()
			}
			applied++
			after := w.Snapshot(w.Memory)
			for file, text := range shown {
				if after[file].Text != text {
					t.Fatalf("%s was shown as %q and written as %q", file, text, after[file].Text)
				}
			}
			left := after[path].Text
			if resolution.Archives && left != "" {
				t.Fatalf("an archived note left:\n%s", left)
			}
			for line := range strings.Lines(body) {
				unquoted := slices.ContainsFunc(statements, func(s string) bool {
					return strings.Contains(line, s) && !slices.Contains(quotes, s)
				})
				if unquoted && !resolution.Archives && !strings.Contains(left, listNumber.ReplaceAllString(line, "")) {
					t.Fatalf("%q is not left whole in:\n%s", line, left)
				}
			}
			unsound := regexp.MustCompile(`(?m)\*\*\n(\n|[^1]|\z)|^1\. .*\n3|^## Part\n*(## |\z)|---\|\n(\n|\z)`)
			if unsound.MatchString(left) {
				t.Fatalf("unsound:\n%s", left)
			}
			w.reverse(change.Undone)
			if !reflect.DeepEqual(w.Snapshot(w.Memory), before) {
				t.Fatalf("undo left:\n%s", w.Read(path))
			}
		}
	})
	if applied == 0 {
		t.Error("no resolution was applied")
	}
}

func TestASwapTouchesOnlyWhatIsKnownToHaveChanged(t *testing.T) {
	swap := func(text, quote string, rule memory.Rule, rename memory.Rename, deciding ...string) string {
		w := newWorld(t)
		path := w.Note("a.md", text, 9)
		loaded, found := w.find(quote)
		evidence := memory.Evidence{Entry: found[0].ID, Path: path, Line: 1, Quote: quote, Deciding: deciding}
		finding := memory.Finding{
			Kind: memory.Stale, Rule: rule, Rename: &rename, Evidence: []memory.Evidence{evidence},
		}
		w.apply(loaded.Edit.Fix(t.Context(), []memory.Finding{finding}))
		return w.Read(path)
	}
	w := newWorld(t)
	equal(w, swap("MAX_TRAYS is 5. We have 5 vans.\n", "MAX_TRAYS is 5.", memory.ValueChanged,
		memory.Rename{From: "5", To: "8"}, "5"), "MAX_TRAYS is 8. We have 5 vans.\n")
	equal(w, swap("Set OLD_ENV.\n\n## OLD_ENV\n\n```\nOLD_ENV=1\n```\n", "Set OLD_ENV.", "renamed",
		memory.Rename{From: "OLD_ENV", To: "NEW_ENV"}, "OLD_ENV"),
		"Set NEW_ENV.\n\n## NEW_ENV\n\n```\nNEW_ENV=1\n```\n")
	equal(w, swap("In `web/ui` is `web/ui/a.ts`. Keep `web/ui/b.ts`.\n", "In `web/ui` is `web/ui/a.ts`.", "renamed",
		memory.Rename{From: "web/ui", To: "app/ui"}, "web/ui", "web/ui/a.ts"),
		"In `app/ui` is `app/ui/a.ts`. Keep `web/ui/b.ts`.\n")
}

func TestARepeatedSectionStaysWhenItsNumberingGoesOn(t *testing.T) {
	const rules = "1. Label every tub.\n2. Chill it at once.\n"
	settle := func(after string) error {
		w := newWorld(t)
		w.Note("a.md", "## Tubs\n\n"+rules+"\n## Trays\n\n"+after, 9)
		w.note("kept", "Kept", rules+"Nothing more.", 1)
		loaded := w.load()
		finding := quoting(memory.Duplicate, having(loaded, "Stack")[0], having(loaded, "Nothing")[0],
			"Label every tub.")
		finding.Evidence[0].Section = 1
		return second(loaded.Edit.Settle([]memory.Finding{finding}, edit.Newest))
	}
	w := newWorld(t)
	w.ok(settle("1. Stack them low.\n"))
	w.fails(settle("3. Stack them low.\n"), "numbered")
}

func TestArchivingSaysWhichNoteStillLinks(t *testing.T) {
	w := newWorld(t)
	w.note("ovens", "Ovens", "They run hot.", 9)
	w.note("bread", "Bread", "Bake it low; see [[ovens]].", 9)
	loaded, found := w.find("run hot")
	plan := w.apply(loaded.Edit.Archive(found, memory.Person))
	w.contains(fmt.Sprint(plan.Notes), "bread.md still links to ovens.md")
}

func TestARenameLeavesANoteThatTellsOfThePastToThePerson(t *testing.T) {
	w := newWorld(t)
	path := w.Note("a.md", "Set OLD_ENV.\n\nThe first kit was run with OLD_ENV.\n", 9)
	loaded, found := w.find("Set OLD_ENV.")
	w.fails(second(loaded.Edit.Fix(t.Context(), []memory.Finding{{
		Kind: memory.Stale, Rename: &memory.Rename{From: "OLD_ENV", To: "NEW_ENV"},
		Evidence: []memory.Evidence{
			{Entry: found[0].ID, Path: path, Line: 1, Quote: "Set OLD_ENV.", Deciding: []string{"OLD_ENV"}},
		},
	}})), "a.md:3: it tells of the past")
}
