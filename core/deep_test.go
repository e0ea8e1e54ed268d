package core

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"memtend/core/change"
	"memtend/core/deep"
	"memtend/core/edit"
	"memtend/core/memory"
)

// report hands in a model's finding, given as pairs of a path and a quote.
func (w *world) report(kind memory.FindingKind, quotes ...string) {
	w.t.Helper()
	finding := deep.Finding{Kind: kind}
	for pair := range slices.Chunk(quotes, 2) {
		finding.Evidence = append(finding.Evidence, deep.Quote{Path: pair[0], Quote: pair[1]})
	}
	loaded := w.load()
	outcome, err := loaded.Deep.Report(context.Background(), loaded.Current(), []deep.Finding{finding})
	w.ok(err)
	equal(w, strings.Join(outcome.RefusedFindings, ""), "")
}

func (w *world) count(kind memory.FindingKind) int {
	_, findings := w.findings(kind)
	return len(findings)
}

func (w *world) dismissOnly(kind memory.FindingKind) {
	loaded, findings := w.only(kind)
	w.apply(loaded.Edit.Dismiss(findings))
}

func TestADismissalOutlivesTheModelsRewording(t *testing.T) {
	w := newWorld(t)
	w.note("ship", "Push at once", "Push as soon as a commit is made.", 3)
	w.note("hold", "Holding", "Wait for a go-ahead before anything leaves the laptop.", 2)
	w.report(memory.Conflict, "ship.md", "Push as soon as a commit is made.", "hold.md", "Wait for a go-ahead")
	w.dismissOnly(memory.Conflict)
	w.report(memory.Stale, "ship.md", "description: Push at once",
		"hold.md", "leaves the laptop", "MEMORY.md", "(ship.md)")
	equal(w, w.count(memory.Conflict)+w.count(memory.Stale), 0)
	w.reverse(change.Undone)
	equal(w, w.count(memory.Conflict)+w.count(memory.Stale), 1)
}

func TestOneDismissalSettlesOurFindingAndTheModels(t *testing.T) {
	for _, oursFirst := range []bool{true, false} {
		w := newWorld(t)
		w.note("old", "Installing", "Install dependencies with npm.", 9)
		w.note("new", "The installer", "Install dependencies with pnpm.", 2)
		if oursFirst {
			w.dismissOnly(memory.Conflict)
		}
		w.report(memory.Conflict, "old.md", "with npm", "new.md", "with pnpm")
		if !oursFirst {
			w.dismissOnly(memory.Conflict)
		}
		equal(w, w.count(memory.Conflict), 0)
	}
}

func TestKeepingOrSnoozingAnswersTheModelsStaleFinding(t *testing.T) {
	w := newWorld(t)
	w.note("freeze", "The freeze", "Only fixes ship for now.", 3)
	w.report(memory.Stale, "freeze.md", "Only fixes ship")
	loaded, entries := w.find("Only fixes")
	w.apply(loaded.Edit.Snooze(entries, 1))
	equal(w, w.count(memory.Stale), 0)
	w.Now = w.Now.Add(25 * time.Hour)
	equal(w, w.count(memory.Stale), 1)
	w.apply(w.load().Edit.Keep(entries))
	equal(w, w.count(memory.Stale), 0)
}

func TestARecordCanBeOneSideOfTheModelsFinding(t *testing.T) {
	w := newWorld(t)
	w.note("ship", "Shipping", "Push as soon as a commit is made.", 3)
	record := w.record(edit.NewEntry{Text: "Wait for a go-ahead."})
	w.report(memory.Conflict, "records/"+memory.Hash(record.Locator), "go-ahead",
		"ship.md", "Push as soon as a commit is made.")
	loaded, findings := w.only(memory.Conflict)
	w.apply(loaded.Edit.Settle(findings, 0))
	equal(w, w.load().ByID(record.ID).Retired(), true)
	equal(w, w.count(memory.Conflict), 0)
}

func TestAPurgeClearsOnlyItsOwnFindingsAndCues(t *testing.T) {
	for _, archivedFirst := range []bool{false, true} {
		w := newWorld(t)
		w.note("will", "Estate", "The notary Canary keeps the will in a green safe.", 3)
		w.note("fonts", "Fonts", "Fonts are self-hosted for now.", 3)
		curator := w.curator()
		curator.Canned = func(memory.Project) string {
			return `{"findings": [{"kind": "stale", "evidence": [{"path": "will.md", "quote": "notary Canary"}]},
				{"kind": "stale", "evidence": [{"path": "fonts.md", "quote": "for now"}]},
				{"kind": "stale", "evidence": [{"path": "fonts.md", "quote": "description: Fonts"}],
				 "reason": "Compare: The notary Canary keeps the will in a green safe."}],
				"cues": [{"path": "will.md", "words": ["Canary's office"]},
					{"path": "fonts.md", "words": ["typeface"]}]}`
		}
		loaded, err := curator.Load(t.Context())
		w.ok(err)
		question, err := loaded.Deep.Ask(t.Context(), loaded.Current(), false)
		w.ok(err)
		w.ok(second(question.Send(t.Context(), func(int, int) {})))
		equal(w, len(w.search("office")), 1)
		id := w.entry("notary").ID
		if archivedFirst {
			w.archive("notary")
		}
		loaded = w.load()
		w.apply(loaded.Edit.Purge([]*memory.Entry{loaded.ByID(id)}))
		for path, file := range w.Snapshot(w.Env.Home) {
			if strings.Contains(strings.ToLower(file.Text), "canary") {
				t.Errorf("%s still has it", path)
			}
		}
		equal(w, w.count(memory.Stale), 1)
		equal(w, len(w.search("typeface")), 1)
	}
}

func TestGlobalFilesAreNotCheckedOrReportedOncePerProject(t *testing.T) {
	w := newWorld(t)
	w.Write("~/.claude/CLAUDE.md", "- Push at once.\n- Wait for a go-ahead.\n")
	w.other("empty")
	for _, project := range []*world{w, w.other("cafe")} {
		project.note("fonts", "Fonts", "Fonts are self-hosted.", 3)
		project.report(memory.Conflict, "CLAUDE.md", "Push at once", "CLAUDE.md", "go-ahead")
	}
	equal(w, w.everywhere().count(memory.Conflict), 1)
	equal(w, w.everywhere().load().Deep.Status().Changed, 4) // a note and CLAUDE.md, in two of the three projects
}
