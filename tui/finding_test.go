package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"memtend/core/memory"
	"memtend/core/testhome"
)

// found puts findings on the screen as a check would. Each quote is placed by the name of its note's file.
func (d driver) found(findings ...memory.Finding) {
	for _, finding := range findings {
		for i, quote := range finding.Evidence {
			for _, entry := range d.state.Loaded.Entries {
				above, _, has := strings.Cut(entry.Text, quote.Quote)
				if has && filepath.Base(entry.Path) == quote.Path {
					placed := &finding.Evidence[i]
					placed.Entry, placed.Path = entry.ID, entry.Path
					placed.Line = entry.Line + strings.Count(above, "\n")
				}
			}
		}
	}
	d.run(d.route(checkedMsg{findings: findings}))
	d.send(tea.WindowSizeMsg{Width: d.width, Height: d.height})
}

func likely(kind memory.FindingKind, headline string, evidence ...memory.Evidence) memory.Finding {
	return memory.Finding{
		ID: headline, Kind: kind, Confidence: memory.Likely, Headline: memory.Verbatim(headline), Evidence: evidence,
	}
}

const (
	shipNote = "Shipping:\n\n- Sign each commit.\n- Push at once.\n- Tag it. Tell the team.\n"
	holdNote = "Wait before any push.\n"
	indexOf  = "- [Ship](ship.md) — steps\n- [Hold](hold.md) — pausing\n"
)

func openShipping(t *testing.T, editor string) driver {
	project := testhome.New(t).Project("shop")
	project.Note("MEMORY.md", indexOf, 1)
	project.Note("ship.md", shipNote, 9)
	project.Note("hold.md", holdNote, 2)
	d := open(t, project.Env.With("EDITOR", editor))
	d.send(tea.WindowSizeMsg{Width: 80, Height: 24})
	return d
}

func pushOrWait() memory.Finding {
	return likely(memory.Conflict, "Push, or wait?", memory.Evidence{Path: "ship.md", Quote: "Push at once."},
		memory.Evidence{Path: "hold.md", Quote: "Wait before any push.", Whole: true, Side: 1})
}

func TestEachChoiceShowsItsLinesAndChangesExactlyThose(t *testing.T) {
	for key, want := range map[string]string{
		"a": shipNote + "absent- [Ship](ship.md) — steps\n",
		"b": "Shipping:\n\n- Sign each commit.\n- Tag it. Tell the team.\n" + holdNote + indexOf,
	} {
		d := openShipping(t, "true")
		d.found(pushOrWait())
		d.press("g")
		d.shows("▌• Push at once.", "▌Wait before any push.",
			"a  Keep ship.md", "archives hold.md", "- - [Hold](hold.md) — pausing",
			"b  Keep hold.md", "- - Push at once.")
		d.press(key)
		if got := d.file("ship.md") + d.file("hold.md") + d.file("MEMORY.md"); got != want {
			t.Errorf("%s wrote\n%s", key, got)
		}
	}
}

func TestAChoiceAppliesThePlanThatWasShownOrNothing(t *testing.T) {
	d := openShipping(t, "true")
	d.found(pushOrWait())
	d.press("g")
	meanwhile := shipNote + "- Rest.\n"
	path := filepath.Join(filepath.Dir(d.state.Survey.Health.Index.Path), "ship.md")
	if err := os.WriteFile(path, []byte(meanwhile), 0o600); err != nil {
		t.Fatal(err)
	}
	d.press("b")
	d.shows("That did not work")
	d.has(d.file("ship.md"), meanwhile)
}

func TestAChoiceThatNeedsWordingOpensTheEditorAtItsLine(t *testing.T) {
	editor := filepath.Join(t.TempDir(), "vim")
	script := "#!/bin/sh\nnew=$(sed \"${1#+}s/Tag it. //\" \"$2\") && echo \"$new\" > \"$2\"\n"
	if err := os.WriteFile(editor, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	d := openShipping(t, editor)
	d.found(likely(memory.Stale, "Tags are gone", memory.Evidence{Path: "ship.md", Quote: "Tag it."}))
	d.press("g")
	d.shows("a  It still holds", "b  Take out the stale text", "Opens your editor at ship.md:5")
	d.press("b")
	d.has(d.file("ship.md"), "- Push at once.\n- Tell the team.\n")
}

func TestAModelsFixesTakeTheSameKeys(t *testing.T) {
	for key, want := range map[string]string{"a": "Push when told.", "f": "Push when told.", "b": "absent"} {
		d := openShipping(t, "true")
		folder, finding := filepath.Dir(d.state.Survey.Health.Index.Path), pushOrWait()
		edit := memory.TextEdit{Path: filepath.Join(folder, "ship.md"), Old: "at once", New: "when told"}
		finding.Fixes = []memory.Fix{
			{Label: "Wait to be told", Edits: []memory.TextEdit{edit}},
			{Label: "Push at once", Archive: []string{filepath.Join(folder, "hold.md")}},
		}
		d.found(finding)
		d.press("g")
		d.shows("a  Wait to be told", "+ - Push when told.", "b  Push at once", "archives hold.md")
		d.press(key)
		d.has(d.file("ship.md")+d.file("hold.md"), want)
	}
}

func TestSingleNotesCanBeUntickedFromAFix(t *testing.T) {
	project := testhome.New(t).Project("shop")
	project.Note("MEMORY.md", "- [Ship](ship.md) — steps\n", 1)
	for _, name := range []string{"ship", "buses", "ferries", "trams"} {
		project.Note(name+".md", "All about "+name+".\n", 3)
	}
	d := open(t, project.Env)
	d.shows("f  Repair the index", "(buses.md)", "(ferries.md)", "(trams.md)", "x untick some")
	d.press("x")
	d.moveTo("ferries")
	d.press("x")
	d.shows("(buses.md)", "!(ferries.md)", "(trams.md)")
	d.press("f")
	d.has(d.file("MEMORY.md"), "(buses.md)", "!ferries", "(trams.md)")
}

func TestASelectionOfFindingsShowsItsPlanFirst(t *testing.T) {
	const steps = "- Sign each commit.\n- Push at once.\n- Tag it. Tell the team.\n"
	project := testhome.New(t).Project("shop")
	project.Note("MEMORY.md", "- [Ship](ship.md) — steps\n", 1)
	project.Note("ship.md", steps, 9)
	d := open(t, project.Env)
	d.found(likely(memory.Stale, "Signing is gone", memory.Evidence{Path: "ship.md", Quote: "Sign each commit."}),
		likely(memory.Stale, "Pushing is gone", memory.Evidence{Path: "ship.md", Quote: "Push at once."}))
	d.press("g")
	d.press("4", "ctrl+a", "b")
	d.shows("Make this change?", "- - Sign each commit.", "- - Push at once.")
	d.has(d.file("ship.md"), steps)
	d.press("y")
	d.has(d.file("ship.md"), "- Tag it. Tell the team.\n", "!Sign", "!Push")
}

func TestProofIsShownAsProofAndAFloodIsCapped(t *testing.T) {
	d := openShipping(t, "true")
	proved := likely(memory.Stale, "Signing is off", memory.Evidence{Path: "ship.md", Quote: "Sign each commit."},
		memory.Evidence{Path: filepath.Join(d.state.Loaded.Project.Root, "ci", "git.yml"), Line: 4, Quote: "sign: no",
			Proof: true})
	proved.Commit, proved.Reason = "1a2b3c4", memory.Verbatim("Commit 1a2b3c4 changed sign")
	flood := pushOrWait()
	for side := range 5000 {
		flood.Evidence = append(flood.Evidence, memory.Evidence{Path: fmt.Sprint(side, ".md"), Side: 2 + side})
	}
	d.found(proved, flood)
	d.press("g")
	d.shows("✓ Proof", "Commit 1a2b3c4 changed sign", filepath.Join("ci", "git.yml:4"), "sign: no")
	d.press("j")
	d.shows("and 5,000 more", "a  Keep", "b  Keep")
}

func TestFindingsThatArriveLaterNeverMoveTheCursor(t *testing.T) {
	d := openShipping(t, "true")
	d.found(pushOrWait())
	d.press("g")
	var later []memory.Finding
	for i := range 9 {
		later = append(later, likely(memory.Stale, fmt.Sprint("More urgent ", i), memory.Evidence{Path: "ship.md"}))
	}
	d.found(append(later, pushOrWait())...)
	d.has(d.cursorRow(), "Push, or wait?")
	d.shows("More urgent 6", "and 2 more")
}

func TestAChoiceWhoseLinesAreOutOfViewAsksFirst(t *testing.T) {
	for _, size := range []tea.WindowSizeMsg{{Width: 80, Height: 13}, {Width: 50, Height: 16}} {
		d := openShipping(t, "true")
		d.send(size)
		d.found(pushOrWait())
		d.press("g")
		d.shows("!- - Push at once.")
		d.press("b")
		d.shows("Make this change?")
		d.has(d.file("ship.md"), shipNote)
		d.press("y")
		d.has(d.file("ship.md"), "!Push at once")
	}
}

func TestALeadInIsNotTakenFromItsList(t *testing.T) {
	project := testhome.New(t).Project("shop")
	const leadIn = "Every change to the server must be made in both of these places, always:"
	project.File("CLAUDE.md", leadIn+"\n\n1. The installer.\n2. The updater.\n")
	d := open(t, project.Env)
	d.found(likely(memory.Stale, "One place is left", memory.Evidence{Path: "CLAUDE.md", Quote: leadIn}))
	d.press("g")
	d.shows("Opens your editor at CLAUDE.md:1")
}
