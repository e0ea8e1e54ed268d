package core

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"memtend/core/audit"
	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/review"
	"memtend/core/testhome"
)

// Conflicts and duplicates are found, and notes that only share words are not.
func TestPairsOfNotes(t *testing.T) {
	for _, pair := range []struct {
		a, b string
		want memory.FindingKind
	}{
		{"Always mock the DB", "Never mock the DB", memory.Conflict},
		{"My name is Ana", "My name is Anya", memory.Conflict},
		{"生产环境的访问日志保留 7 天。", "生产环境的访问日志保留 30 天。", memory.Conflict},
		{"Fixed race in checkout setup", "Checkout setup race fixed", memory.Duplicate},
		{"提交之前必须先运行全部单元测试。", "提交之前必须先运行全部单元测试", memory.Duplicate},
		{"コミットの前に必ずテストを実行する。", "コミットの前に必ずテストを実行する", memory.Duplicate},
		{"커밋하기 전에 반드시 테스트를 실행한다.", "커밋하기 전에 반드시 테스트를 실행한다", memory.Duplicate},
		{"The login page no longer hangs after the cache fix.", "The nightly export no longer runs out of disk.", ""},
		{"Staging listens on port 8080.", "Production listens on port 443.", ""},
	} {
		w := newWorld(t)
		w.Note("a.md", pair.a, 12)
		w.Note("b.md", pair.b, 2)
		for _, kind := range []memory.FindingKind{memory.Conflict, memory.Duplicate} {
			if _, found := w.findings(kind); (len(found) > 0) != (kind == pair.want) {
				t.Errorf("%q and %q: %s findings: %v", pair.a, pair.b, kind, found)
			}
		}
	}
}

func TestKeepingASideTakesOnlyTheBlockAndCanBeRestored(t *testing.T) {
	w := newWorld(t)
	path := w.note("tooling", "How releases are made",
		"Releases are cut from the main branch.\n\n- Install dependencies with npm.\n- Tag each release.", 90)
	w.note("installer", "The installer", "Install dependencies with pnpm.", 1)
	before := w.Snapshot(w.Memory)
	loaded, conflict := w.only(memory.Conflict)
	w.apply(loaded.Edit.Settle(conflict, edit.Newest))
	w.contains(w.Read(path)+w.index(), "! npm", "branch.\n\n- Tag each release.\n", "(tooling.md)")
	equal(w, w.Snapshot(w.Memory)[path].Modified, before[path].Modified)

	loaded, sentence := w.find("with npm")
	equal(w, sentence[0].SupersededBy, w.entry("with pnpm").ID)
	w.apply(loaded.Edit.Restore(sentence))
	w.contains(w.Read(path), "branch.\n\n- Install dependencies with npm.\n- Tag each release.\n")
	w.reverse(change.Undone)
	w.reverse(change.Undone)
	equal(w, w.Snapshot(w.Memory), before)
}

func TestAnIndexLineThatDisagreesWithItsNote(t *testing.T) {
	w := newWorld(t)
	w.Note("api.md", "The API listens on port 9090.\n", 1)
	w.Note("MEMORY.md", "- [API](api.md) — the API listens on port 8080\n", 1)
	loaded, conflict := w.only(memory.Conflict)
	w.apply(loaded.Edit.Settle(conflict, 0))
	w.contains(w.index(), "[API](api.md)\n", "!8080")
}

func TestMergeKeepsBothSidesDetailsAndMendsLinks(t *testing.T) {
	w := newWorld(t)
	gone := w.note("mocks", "Tests",
		"Never mock the database in integration tests.\n\nThe container image is postgres:16.", 30)
	kept := w.note("real-db", "Tests", "Never mock the database in integration tests.", 1)
	linking := w.note("ci", "Pipeline", "The pipeline has three stages; see [[mocks]].", 5)
	w.pin("postgres:16", false)
	loaded, duplicate := w.only(memory.Duplicate)
	entries := loaded.Edit.MergeOrder(duplicate[0])
	draft, err := edit.MergeDraft(entries)
	w.ok(err)
	w.apply(loaded.Edit.Merge(entries, draft))
	equal(w, strings.Count(w.Read(kept), "Never mock"), 1)
	w.contains(w.Read(kept)+w.Read(linking)+w.index(), "postgres:16", "[[real-db]]", "!mocks")
	equal(w, !w.Exists(gone) && w.entry("postgres:16").Sticky, true)
}

func TestADismissalLastsUntilASentenceChanges(t *testing.T) {
	w := newWorld(t)
	w.Note("a.md", "The API listens on port 8080.", 9)
	w.Note("b.md", "The API listens on port 9090.", 1)
	loaded, conflict := w.only(memory.Conflict)
	w.apply(loaded.Edit.Dismiss(conflict))
	w.Note("b.md", "The API listens on port 9090.\n\nAn unrelated remark about coffee.", 0)
	_, conflict = w.findings(memory.Conflict)
	equal(w, len(conflict), 0)
	w.Note("b.md", "The API listens on port 7070.", 0)
	w.only(memory.Conflict)
}

// A note that names a path which a later commit removed is stale.
func TestGitHistoryShowsWhatWasDeletedOrRenamed(t *testing.T) {
	w := newWorld(t)
	w.File("legacy/worker/main.go", "package main\n")
	w.File("src/auth/jwt.ts", "export function verifyRequest() {}\n")
	w.File("src/user.ts", "export function loadUserRecord(id) {}\n")
	w.File("package.json", "{\"scripts\": {\n\"e2e\": \"run\"\n}}\n")
	w.commit("start")
	w.Git("rm", "-qr", "legacy")
	w.Git("mv", "src/auth/jwt.ts", "src/auth/token.ts")
	w.File("src/user.ts", "export function fetchUserRecord(id) {}\n")
	w.File("package.json", "{\"scripts\": {\n}}\n")
	w.commit("tidy")
	w.note("worker", "Jobs", "Background jobs live in `legacy/worker/`.", 120)
	checks := w.note("checks", "See src/auth/jwt.ts", "Requests are verified in `src/auth/jwt.ts`.", 120)
	w.note("users", "People", "Call `loadUserRecord` for a profile.", 120)
	w.note("tests", "Browser", "Run `npm run e2e` before a release.", 120)
	w.note("story", "Past", "We deleted `legacy/worker/` in May.", 120)
	w.note("never", "Other", "The plugin lives in `other/repo/plugin.go`.", 120)

	loaded, stale := w.findings(memory.Stale)
	var reasons string
	for _, f := range stale {
		reasons += fmt.Sprintln(f.Confidence, f.Reason, filepath.Base(f.Evidence[0].Path))
	}
	commit := "likely Commit " + w.Git("rev-parse", "--short", "HEAD")
	w.contains(reasons, commit+" deleted legacy/worker", commit+" renamed src/auth/jwt.ts to src/auth/token.ts",
		commit+" renamed loadUserRecord to fetchUserRecord", commit+" deleted e2e", "!story.md", "!never.md")

	w.apply(loaded.Edit.Fix(t.Context(),
		slices.DeleteFunc(stale, func(f memory.Finding) bool { return !edit.Fixable(&f) })))
	w.contains(w.Read(checks)+w.index(), "`src/auth/token.ts`", "!jwt.ts")
	loaded, worker := w.find("Background")
	w.apply(loaded.Edit.Snooze(worker, 3))
	w.only(memory.Stale)
	w.Now = w.Now.AddDate(0, 0, 4)
	_, stale = w.findings(memory.Stale)
	equal(w, len(stale), 2)
}

// Boilerplate that a tool stored as memory is offered for archiving.
func TestJunkIsStale(t *testing.T) {
	w := newWorld(t)
	w.record(edit.NewEntry{Text: "0b9e6a5c-3f1d-4c7e-9a21-5d8f7e6c4b3a"})
	_, junk := w.only(memory.Stale)
	equal(w, junk[0].Rule, "junk")
}

// Claude Code cuts the index both by lines and by size.
func TestLinesPastTheCutAreNamedAndCanBeBroughtBack(t *testing.T) {
	for _, index := range []string{
		strings.Repeat("- filler %d\n", 200), strings.Repeat("- filler %d "+strings.Repeat("长", 290)+"\n", 100),
	} {
		w := newWorld(t)
		for n := 0; strings.Contains(index, "%d"); n++ {
			index = strings.Replace(index, "%d", strconv.Itoa(n), 1)
		}
		w.Note("MEMORY.md", index+"- Never push to main.\n", 1)
		loaded, faults := w.only(memory.IndexFault)
		lost := faults[0].Evidence
		equal(w, []string{string(faults[0].Confidence), lost[len(lost)-1].Quote},
			[]string{"likely", "- Never push to main."})
		w.apply(loaded.Edit.Raise(having(loaded, "Never push")[0]))
		equal(w, w.entry("Never push").Preloaded, true)

		loaded, faults = w.only(memory.IndexFault)
		w.apply(loaded.Edit.Fix(t.Context(), faults))
		_, faults = w.findings(memory.IndexFault)
		equal(w, len(faults), 0)
		w.contains(w.index(), "Never push", "(more-facts.md)")
	}
}

// An index line without its note, and a note without its line, are each found and mended.
func TestDanglingLinesAndOrphansAreFixed(t *testing.T) {
	w := newWorld(t)
	w.Note("MEMORY.md", "- [Router](router.md)\n", 1)
	w.Note("cache.md", "The cache holds sessions.\n", 1)
	loaded, faults := w.findings(memory.IndexFault)
	equal(w, []memory.Rule{faults[0].Rule, faults[1].Rule}, []memory.Rule{memory.Orphan, memory.Dangling})
	w.apply(loaded.Edit.Fix(t.Context(), faults))
	w.contains(w.index(), "(cache.md)", "!router.md")
}

// Renaming a repository leaves its notes under the old name.
func TestStrandedMemoryIsReattachedWithItsMarks(t *testing.T) {
	old := newWorld(t)
	old.note("a", "First", "Alpha from before.", 9)
	old.pin("Alpha", false)
	old.ok(os.Remove(old.Dir))
	w := old.other("store")
	loaded, faults := w.only(memory.IndexFault)
	w.note("a", "Its namesake", "Beta from after.", 1)
	w.apply(loaded.Edit.Fix(t.Context(), faults))
	w.contains(w.index(), "(a.md) — Its namesake", "(a-2.md) — First")
	equal(w, []int{len(w.search("")), len(w.search("is:sticky")), len(w.Snapshot(old.Memory))}, []int{2, 1, 0})
	equal(w, w.entry("Alpha").Sticky, true)
}

// Claude Code says nothing when two paths share one folder, or when its memory is switched off.
func TestSharedSlugsAndSwitchedOffMemoryAreReported(t *testing.T) {
	w := newWorld(t).other("my_app")
	w.other("my-app").note("a", "First", "Alpha.", 1)
	_, faults := w.only(memory.IndexFault)
	w.contains(fmt.Sprint(faults[0].Evidence), "my_app", "my-app")
	w.Write(".claude/settings.json", `{"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}}`)
	_, faults = w.findings(memory.IndexFault)
	equal(w, faults[0].Rule, memory.Rule("switched-off"))
}

// A note that another program rewrites or deletes can be seen and brought back.
func TestWhatSomethingElseChangedIsOnRecord(t *testing.T) {
	w := newWorld(t)
	removed, rewritten := w.note("a", "First", "Alpha.", 9), w.note("b", "Second", "Beta.", 9)
	forgotten := w.note("c", "Third", "Gamma.", 9)
	w.note("mine", "Fourth", "Delta.", 9)
	before := w.Snapshot(w.Memory)
	w.ok(w.curator().EndReview(t.Context(), review.All))
	w.archive("Delta")
	w.ok(errors.Join(os.Remove(removed), os.Remove(forgotten)))
	w.Note("MEMORY.md", "- [b](b.md) — Second\n", 0)
	w.Write(rewritten, "Something else.")
	w.note("e", "Fifth", "Epsilon.", 0)

	loaded := w.load()
	changes := w.changes(loaded).List
	var got []string
	for _, found := range changes {
		got = append(got, found.What+" "+filepath.Base(found.Path))
	}
	equal(w, got, []string{"removed a.md", "removed c.md", "rewritten b.md", "added e.md"})
	w.apply(loaded.Review.Revert(changes[0]))
	w.apply(loaded.Review.Revert(changes[2]))
	equal(w, []testhome.FileState{w.Snapshot(w.Memory)[removed], w.Snapshot(w.Memory)[rewritten]},
		[]testhome.FileState{before[removed], before[rewritten]})
	w.contains(w.index(), "(a.md)")

	w.ok(w.curator().EndReview(t.Context(), review.All))
	equal(w, len(w.changes(w.load()).List), 0)
	loaded, kept := w.find("Gamma")
	w.apply(loaded.Edit.Restore(kept))
	equal(w, w.Snapshot(w.Memory)[forgotten], before[forgotten])
}

// After a purge, no file still holds the secret.
func TestPurgeLeavesNoTraceInTheHome(t *testing.T) {
	const token, private = "q8Zr4LmX0vB7nK2sT9wYc3Hd", "The acquisition of Northwind closes in spring"
	w := newWorld(t)
	path := w.note("deploy", "Deploys", "Deploy by hand.\n\nexport API_TOKEN="+token, 9)
	w.note("deal", "A deal", private+".", 9)
	w.record(edit.NewEntry{Text: "For CI, export API_TOKEN=" + token})
	w.record(edit.NewEntry{Text: private + ", they say.", Sticky: true, Global: true})
	w.contains(w.recall(""), "Deploy by hand", "!"+token)
	w.ok(w.curator().EndReview(t.Context(), review.All))
	w.archive("Deploy by hand")
	w.reverse(change.Undone)
	w.archive("spring.")
	w.search(token)

	loaded, leaks := w.findings(memory.Secret)
	equal(w, len(leaks), 2)
	w.apply(loaded.Edit.PurgeSecrets(having(loaded, token)))
	loaded = w.load()
	w.apply(loaded.Edit.Purge(having(loaded, private)))
	for file, state := range w.Snapshot(w.Env.Home) {
		for _, trace := range []string{token, "Northwind"} {
			if strings.Contains(strings.ToLower(withDecoded(state.Text)), strings.ToLower(trace)) {
				t.Errorf("%s still holds %s", file, trace)
			}
		}
	}
	w.contains(w.Read(path), "Deploy by hand", "API_TOKEN=[purged]")
	w.entry("For CI")
}

// withDecoded adds the file contents that the journal and snapshots hold in base64.
func withDecoded(text string) string {
	for _, match := range regexp.MustCompile(`"(?:data|bytes)":"([^"]*)"`).FindAllStringSubmatch(text, -1) {
		data, _ := base64.StdEncoding.DecodeString(match[1])
		text += string(data)
	}
	return text
}

func TestOneFixRenamesEverywhereAndLeavesTheProof(t *testing.T) {
	w := newWorld(t)
	w.File("conf.py", "def load_prices():\n    pass\nMAX_UPLOAD_MB = 5\n")
	rules := w.File("CLAUDE.md", "- Call `load_prices` first.\n- Cache what `load_prices` returns.\n")
	w.commit("start")
	proof := w.File("conf.py", "def read_prices():\n    pass\nMAX_UPLOAD_MB = 20\n")
	w.commit("tidy")
	till := w.note("till", "Till", "The till runs `load_prices` at dawn.", 9)
	w.note("uploads", "Photos", "Uploads stop at 5 MB, by `MAX_UPLOAD_MB`.", 9)

	catalog, stale := w.findings(memory.Stale)
	equal(w, len(stale), 2)
	equal(w, len(stale[0].StaleText()), 3)
	w.apply(catalog.Edit.Fix(t.Context(), stale[:1]))
	equal(w, strings.Count(w.Read(rules)+w.Read(till), "`read_prices`"), 3)
	for range 2 { // the second time from the cache
		_, stale = w.only(memory.Stale)
		last := stale[0].Evidence[1]
		equal(w, fmt.Sprint(last.Path, last.Line, last.Proof, last.Quote),
			fmt.Sprint(proof, 3, true, "MAX_UPLOAD_MB = 20"))
	}
}

func TestAFindingEndsWhenItsFileIsBackUncommitted(t *testing.T) {
	w := newWorld(t)
	w.File("src/coupons.go", "package coupons\n")
	w.commit("start")
	w.Git("rm", "-q", "src/coupons.go")
	w.commit("tidy")
	w.note("coupons", "Discounts", "Discounts are worked out in `src/coupons.go`.", 9)
	w.only(memory.Stale)
	w.File("src/coupons.go", "package coupons\n")
	_, stale := w.findings(memory.Stale)
	equal(w, len(stale), 0)
}

func TestOneDismissalLetsAllPrivateAddressesThrough(t *testing.T) {
	w := newWorld(t)
	w.note("oven", "The oven", "The oven controller is at 192.168.4.20.", 3)
	w.note("till", "The till", "The till printer is at 192.168.4.21.", 3)
	loaded, found := w.only(memory.Secret)
	equal(w, len(found), 1)
	w.apply(loaded.Edit.Dismiss(found))
	loaded = w.load()
	for _, own := range audit.Secrets(loaded.Entries) {
		equal(w, loaded.Dismissed(own), true)
	}
}
