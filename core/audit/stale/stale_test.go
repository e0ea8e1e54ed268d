package stale

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"memtend/core/gitfacts"
	"memtend/core/memory"
)

var (
	now  = time.Date(2026, 6, 15, 12, 0, 0, 0, time.UTC)
	tidy = gitfacts.Commit{Hash: "abc1234", When: now.AddDate(0, 0, -5), Subject: "Tidy"}
)

func goneFrom(file, successor string, defined bool) gitfacts.Answer {
	line := gitfacts.Line{Path: file, Number: 3, Text: "x = " + successor}
	return gitfacts.Answer{
		State:     gitfacts.Gone,
		Commit:    tidy,
		File:      file,
		Successor: successor,
		Defined:   defined,
		Line:      line,
	}
}

// repository is what every test's questions are answered from.
var repository = gitfacts.Facts{
	{Kind: gitfacts.Path, Name: "tools/rota.py"}: goneFrom("tools/rota.py", "", false),
	{Kind: gitfacts.Path, Name: "rota.py"}:       goneFrom("tools/rota.py", "", false),
	{Kind: gitfacts.Path, Name: "config.json"}:   goneFrom("samples/config.json", "", false),
	{Kind: gitfacts.Path, Name: "src/jwt.ts"}:    goneFrom("src/jwt.ts", "src/token.ts", false),
	{Kind: gitfacts.Path, Name: "web/ui/a.ts"}:   goneFrom("web/ui/a.ts", "app/ui/a.ts", false),
	{Kind: gitfacts.Path, Name: "web/ui/b.ts"}:   goneFrom("web/ui/b.ts", "app/ui/b.ts", false),
	{Kind: gitfacts.Path, Name: "docs/billing.md"}: {
		State: gitfacts.Missing,
		Line:  gitfacts.Line{Path: "docs/setup.md"},
	},
	{Kind: gitfacts.Path, Name: "docs/setup.md"}:     {State: gitfacts.Present, File: "docs/setup.md"},
	{Kind: gitfacts.Path, Name: ".github/workflows"}: {State: gitfacts.Present, File: ".github/workflows"},

	{Kind: gitfacts.Identifier, Name: "parsePrices"}:   goneFrom("till.go", "", true),
	{Kind: gitfacts.Identifier, Name: "fullyParallel"}: goneFrom("runner.ts", "", false),
	{Kind: gitfacts.Identifier, Name: "TILL_PORT"}:     goneFrom("till.go", "", false),
	{Kind: gitfacts.Identifier, Name: "FAKE_PORT"}:     goneFrom("tests/till.go", "", false),
	{Kind: gitfacts.Identifier, Name: "StockBook"}:     {State: gitfacts.Present},
	{Kind: gitfacts.Script, Name: "labels"}:            goneFrom("Makefile", "", true),
	{Kind: gitfacts.PullRequest, Name: "14"}:           goneFrom("", "", false),
	{Kind: gitfacts.Branch, Name: "feat/cards"}:        goneFrom("", "", false),

	{Kind: gitfacts.Definition, Name: "addRoutes", Detail: "server.js"}: goneFrom("server.js", "web/routes.js", true),
	{Kind: gitfacts.Setting, Name: "MAX_UPLOAD", Detail: "5"}:           goneFrom("conf.py", "20", false),
	{Kind: gitfacts.Setting, Name: "React", Detail: "18"}:               goneFrom("package.json", "19.1.0", false),
	{Kind: gitfacts.Setting, Name: "React", Detail: "19.0.0"}:           goneFrom("package.json", "19.1.0", false),
	{Kind: gitfacts.Setting, Name: "version", Detail: "2.1.0"}:          goneFrom("package.json", "2.4.0", false),
}

func note(name, text string, daysOld int) *memory.Entry {
	entry := &memory.Entry{
		Source:  memory.AutoMemory,
		Shape:   memory.Note,
		Kind:    "project",
		Locator: name + ".md",
		Path:    "/m/" + name + ".md",
		Title:   path.Base(name),
		Line:    1,
		Text:    text,
		Updated: now.AddDate(0, 0, -daysOld),
	}
	entry.Identify(memory.Project{Key: "shop"})
	return entry
}

func indexed(entry *memory.Entry, hook string) *memory.Entry {
	entry.Pointers = []memory.Pointer{{Path: "/m/MEMORY.md", Line: 7, Text: "- [x](x.md) — " + hook, Hook: hook}}
	return entry
}

// check answers only what was asked.
func check(entries ...*memory.Entry) []memory.Finding {
	m, facts := Read(entries), gitfacts.Facts{}
	for _, q := range m.Questions() {
		facts[q] = repository[q]
	}
	return m.Check(now, facts).Findings
}

// rows marks a possible finding with a question mark.
func rows(findings []memory.Finding) string {
	var all []string
	for _, f := range findings {
		all = append(all, f.Headline.String()+map[memory.Confidence]string{memory.Possible: "?"}[f.Confidence])
	}
	return strings.Join(all, "; ")
}

func TestOneNote(t *testing.T) {
	for text, want := range map[string]string{
		"Shifts are planned by `tools/rota.py`.":                   "tools/rota.py is gone",
		"Shifts are planned in rota.py:40.":                        "rota.py is gone",
		"排班由 `./tools/rota.py` 生成。":                                "tools/rota.py is gone",
		"```sh\npython tools/rota.py\n```":                         "tools/rota.py is gone",
		"## 2026-03-02\n\nShifts come from `tools/rota.py`.":       "",
		"只删了 `tools/rota.py`。":                                     "",
		"`src/jwt.ts` → `token.ts`":                                "",
		"只刪了 `tools/rota.py`。":                                     "",
		"**Step 2 done:** shifts. They come from `tools/rota.py`.": "",
		"On 2026-03-02 shifts came to `tools/rota.py`.":            "",
		"When that is done, run `tools/rota.py`.":                  "tools/rota.py is gone",
		"`tools/rota.py` is long, and rota.py is slow.":            "tools/rota.py is gone",
		"Shifts were planned by `tools/rota.py`.":                  "",
		"Added `tools/rota.py` for shifts.":                        "",
		"Use the planner, not `tools/rota.py`.":                    "",
		"Scripts such as `tools/rota.py` need a header.":           "",
		"Plan early.\n\n**Why:** `tools/rota.py` fails at night.":  "",
		"## Legacy\n\n- `tools/rota.py` plans shifts.":             "",
		"Run `tools/rota.py`.\n\n`tools/rota.py` is deleted now.":  "",
		"It is at https://example.com/tools/rota.py for download.": "",
		"The daemon reads `config.json`.":                          "",
		"Tokens are checked in `src/jwt.ts`.":                      "src/jwt.ts is now src/token.ts",
		"`src/jwt.ts` and `src/token.ts` check tokens.":            "",

		"Plan early (at night it is all up to `tools/rota.py`).":       "",
		"Plan early (for the whole story, see `tools/rota.py`).":       "tools/rota.py is gone",
		"The planners (`plan()`, `tools/rota.py`) run at night.":       "tools/rota.py is gone",
		"Plan early (it is all up to rota.py).\n\nAlways run rota.py.": "rota.py is gone",

		"Edit `web/ui/a.ts`.":                     "web/ui/a.ts is now app/ui/a.ts",
		"Edit `web/ui/a.ts`. Test `web/ui/b.ts`.": "2 paths moved from web/ui to app/ui",

		"Set `TILL_PORT` first.":                    "TILL_PORT is gone",
		"Set `FAKE_PORT` first.":                    "",
		"Never use `env.get(TILL_PORT)`.":           "",
		"Call `parsePrices()` first.":               "parsePrices is gone",
		"`tools/rota.py` calls `parsePrices`.":      "tools/rota.py and 1 more are gone",
		"Suites race under `fullyParallel: true`.":  "",
		"Keep `fullyParallel` on in `runner.ts`.":   "fullyParallel is gone",
		"Print stickers with `make labels`.":        "labels is gone",
		"Print stickers with `pnpm run labels`.":    "labels is gone",
		"We make labels by hand.":                   "",
		"`addRoutes` is defined in `server.js`.":    "addRoutes is now in routes.js",
		"`addRoutes` is in `server.js` or `app.js`": "",

		"Uploads stop at 5 MB (`MAX_UPLOAD`).":      "MAX_UPLOAD is now 20, not 5",
		"`MAX_UPLOAD` goes from 5 to 20.":           "",
		"The UI uses React 18.":                     "React is now 19.1.0, not 18",
		"The UI needs React 18+.":                   "",
		"Effects run twice since React 18.":         "",
		"React 18 and 19 both work.":                "",
		"The current version 2.1.0 is on the till.": "version is now 2.4.0, not 2.1.0",
		"Coupons came with version 2.1.0.":          "",

		"PR #14 is still open.":                           "PR #14 was merged",
		"Cards are on `feat/cards`, not merged yet.":      "feat/cards was merged",
		"礼品卡在 `feat/cards` 分支，尚未合并。":                      "feat/cards was merged",
		"PR #14 is merged; the docs are pending.":         "",
		"PR #14 brings gift cards.":                       "",
		"Issue #14 is still open.":                        "",
		"PR #14 landed.\n\nPR #14 follow-ups are pending": "",
		"PR14 is still open.":                             "",
		"It needs React ^19.0.0.":                         "",

		"Read `docs/billing.md` before you touch invoices.":       "docs/billing.md does not exist",
		"- `docs/setup.md` - setup\n- `docs/billing.md` - prices": "docs/billing.md does not exist?",
		"Their repository keeps `docs/billing.md`.":               "",
		"Create it, then read `docs/billing.md`.":                 "",
		"There is no CI.":                       ".github/workflows exists now",
		"No CI exists for this project.":        ".github/workflows exists now",
		"`docs/setup.md` does not exist yet.":   "docs/setup.md exists now",
		"There are no CI changes in this step.": "",
		"`docs/setup.md` has no index.":         "",

		"The freeze lasts until 2026-06-01.":         "2026-06-01 has passed: a",
		"The report is due June 3.":                  "June 3 has passed: a",
		"封版到 6月3日 为止。":                               "6月3日 has passed: a",
		"The freeze lasts until 2026-07-01.":         "",
		"It drifts (four times by 2026-06-01).":      "",
		"Labels are made by `runs/2026/06/01/a.sh`.": "",
		"Go by 2026-06-01-plan.md for the order.":    "",
		"The demo is tomorrow.":                      `"tomorrow" has passed: a`,
		"下周上线。":                                      `"下周" has passed: a`,
		`The banner says "see you tomorrow".`:        "",
		"If it is due tomorrow, print the labels.":   "",

		"The lease is pending.\n\nPaper is narrow.\n\n**SIGNED AND INSTALLED** on Tuesday.": "Done by now: a",
		"The lease is pending.\n\n- DONE: paper\n- screen":                                  "",
		"The lease is pending.\n\nNOT DONE so far.":                                         "",
		"STATUS: **COMPLETE.** All rooms are clear.":                                        "Finished: a?",
		"FIXED in 2.1. The till jammed.\n\nOpen the drawer before the printer starts.":      "",
		"DONE: all rooms are clear.":                                                        "Finished: a?",
		"STATUS: PHASE 2 COMPLETE. The ovens come next.":                                    "",
		"`MAX_UPLOAD` covers codes 5–9.":                                                    "",
		"Fixed-width fonts suit receipts.":                                                  "",
		"0b9e6a5c-3f1d-4c7e-9a21-5d8f7e6c4b3a":                                              "Junk: a",
	} {
		if got := rows(check(note("a", text, 21))); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestTwoNotes(t *testing.T) {
	const uses = "Add its code to `PriceTable`, then run it with `--chain`."
	for _, test := range []struct{ older, newer, want string }{
		{uses, "`PriceTable` was renamed to `TariffBook`.", "PriceTable is now TariffBook"},
		{uses, "`PriceTable` 改名为 `TariffBook`。", "PriceTable is now TariffBook"},
		{uses, "The big rename.\n\n- `--chain` → `--list`", "--chain is now --list"},
		{uses, "Data flows `PriceTable` → `TariffBook`.", ""},
		{"`PriceTable` was renamed to `TariffBook`.", uses, ""},
		{uses, "**`PriceTable` DELETED** — see the tariffs.", "PriceTable is gone"},
		{uses, "`PriceTable` rows are deleted at night.", ""},
		{"Count loaves in `StockBook`.", "`StockBook` is deprecated.", ""},
		{"Jobs go through Redis.", "**Supersedes:** [[feedback-old]]", "Superseded: feedback_old"},
		{"Jobs go through Redis.", "It supersedes [[feedback_old]] for staging.", ""},
		{"Aprons are green.", "See `feedback_night.md`.", "feedback_night.md does not exist"},
		{"Aprons are green.", "This came from `feedback_night.md`.", ""},
		{"Aprons are green.", `It breaks feedback_old.md's "no red cloth".`, ""},
		{"Aprons are green.", "See `feedback_old.md` and [[feedback_night]].", ""},
		{"## Aprons\n\nGreen.", `See the section of feedback_old.md, "Nights".`, `feedback_old.md has no "Nights"`},
		{"## Aprons\n\nGreen.", `See the section of feedback_old.md, "Aprons".`, ""},
	} {
		if got := rows(check(note("feedback_old", test.older, 21), note("new", test.newer, 2))); got != test.want {
			t.Errorf("%q, then %q: got %q, want %q", test.older, test.newer, got, test.want)
		}
	}
}

func TestANoteNamedForADayTellsOfThatDay(t *testing.T) {
	const story = "The ovens are in.\n\nShifts come from `tools/rota.py`. The vans come tomorrow."
	if got := rows(check(note("visit_2026-05-30", story, 21))); got != "" {
		t.Errorf("alone: %s", got)
	}
	findings := check(note("visit_2026-05-30", story, 21), note("shifts", "Run `tools/rota.py`.", 9))
	if rows(findings) != "tools/rota.py is gone" || len(findings[0].Evidence) != 1 {
		t.Errorf("beside a note of today: %+v", findings)
	}
	waiting := note("cards_2026-05-30", "PR #14 is still open.", 21)
	if got := rows(check(waiting)); got != "PR #14 was merged" {
		t.Errorf("open work: %s", got)
	}
}

func TestWhatOneCommitDeletedIsOneFindingForAFile(t *testing.T) {
	first, second := note("a", "Run `tools/rota.py`.", 10), note("b", "Call `parsePrices()`.", 9)
	second.Path = first.Path
	if got := rows(check(first, second)); got != "tools/rota.py and 1 more are gone" {
		t.Errorf("got %s", got)
	}
}

func TestOnlyAConstantsLoneNumberIsSwapped(t *testing.T) {
	for text, swapped := range map[string]bool{
		"Since 2.1 it has `MAX_UPLOAD = 5`.":      true,
		"`MAX_UPLOAD` is 5.":                      true,
		"`MAX_UPLOAD` is 5, so 10 files take 50.": false,
		"The UI uses React 18.":                   false,
	} {
		if findings := check(note("a", text, 9)); len(findings) != 1 || (findings[0].Rename != nil) != swapped {
			t.Errorf("%q: %+v", text, findings)
		}
	}
}

func TestARenamedFlagIsNotSwappedInEveryCommand(t *testing.T) {
	findings := check(
		note("old", "Run `bake --hot` with `OvenPlan`.", 21),
		note("new", "`--hot` was renamed to `--warm`.\n\n`OvenPlan` was renamed to `BakePlan`.", 2),
	)
	if rows(findings) != "--hot is now --warm; OvenPlan is now BakePlan" ||
		findings[0].Rename != nil || findings[1].Rename == nil {
		t.Errorf("findings: %+v", findings)
	}
}

func TestOneCauseHasAllItsStaleTextAndThenItsProof(t *testing.T) {
	findings := check(
		note("a", "Uploads stop at 5 MB by `MAX_UPLOAD`.", 30),
		indexed(note("b", "Photos are square.\n\nKeep `MAX_UPLOAD` at 5.", 20), "MAX_UPLOAD is 5"),
	)
	if len(findings) != 1 {
		t.Fatalf("findings: %s", rows(findings))
	}
	var got []string
	for _, e := range findings[0].Evidence {
		got = append(got, fmt.Sprintf("%s:%d whole=%v proof=%v", e.Path, e.Line, e.Whole, e.Proof))
	}
	want := []string{
		"/m/a.md:1 whole=true proof=false", "/m/b.md:3 whole=false proof=false",
		"/m/MEMORY.md:7 whole=false proof=false", "conf.py:3 whole=false proof=true",
	}
	if reason := findings[0].Reason.String(); !slices.Equal(got, want) || !strings.Contains(reason, tidy.Hash) {
		t.Errorf("evidence %q, reason %q", got, reason)
	}
}

func TestAnIndexLineThatStillWaits(t *testing.T) {
	findings := check(indexed(note("cellar", "DONE: all rooms are clear.", 9), "cellar clean-up in progress"))
	if rows(findings) != "Done by now: cellar" || findings[0].Evidence[0].Path != "/m/MEMORY.md" ||
		!findings[0].Evidence[1].Proof {
		t.Errorf("findings: %+v", findings)
	}
	if got := rows(check(indexed(note("cellar", "DONE: all rooms are clear.", 9), "the cellar is done"))); got != "" {
		t.Errorf("a note and an index line that agree: %s", got)
	}
}

func TestTwoCausesInOneSentenceHaveTwoIDs(t *testing.T) {
	findings := check(note("a", "React 18 lets `MAX_UPLOAD` be 5.", 9))
	if len(findings) != 2 || findings[0].ID == findings[1].ID {
		t.Errorf("findings: %+v", findings)
	}
}

// The first release made a finding for each note, from the first sentence that had the name.
func TestDismissalsOfTheFirstReleaseHold(t *testing.T) {
	a := note("a", "Run `tools/rota.py`. Edit `tools/rota.py` too.", 30)
	b := note("b", "Leave is in `tools/rota.py`.", 20)
	ofA := memory.Hash(a.ID+"run `tools/rota.py`.", "staledeleted")
	ofB := memory.Hash(b.ID+"leave is in `tools/rota.py`.", "staledeleted")
	dismissed := func(f memory.Finding, ids ...string) bool {
		return f.Dismissed(func(id string) bool { return slices.Contains(ids, id) })
	}
	if f := check(a, b)[0]; !dismissed(f, ofA, ofB) || dismissed(f, ofA) {
		t.Errorf("dismissed with both: %v; with one: %v", dismissed(f, ofA, ofB), dismissed(f, ofA))
	}
	if id := check(b)[0].ID; id != ofB {
		t.Errorf("a finding of one quote has the id %s, want %s", id, ofB)
	}
}

func TestEntriesThatAreLeftAlone(t *testing.T) {
	for why, change := range map[string]func(*memory.Entry){
		"snoozed":               func(e *memory.Entry) { e.SnoozedUntil = now.Add(time.Hour) },
		"kept since the commit": func(e *memory.Entry) { e.KeptOn = now.AddDate(0, 0, -1) },
		"archived":              func(e *memory.Entry) { e.Status = memory.Archived },
		"global":                func(e *memory.Entry) { e.Project = memory.GlobalKey },
		"history":               func(e *memory.Entry) { e.Locator = "retros/a.md" },
		"private":               func(e *memory.Entry) { e.Text = "<private>\n" + e.Text + "\n</private>" },
	} {
		entry := note("a", "Shifts come from `tools/rota.py`.", 30)
		change(entry)
		if got := rows(check(entry)); got != "" {
			t.Errorf("%s: %s", why, got)
		}
	}
	entry := note("a", "Shifts come from `tools/rota.py`.", 30)
	entry.KeptOn = now.AddDate(0, 0, -9)
	if len(check(entry)) != 1 {
		t.Error("keeping an entry hid a later commit")
	}
}

func TestUntilIsTheNextChange(t *testing.T) {
	m := Read(
		[]*memory.Entry{note("a", "The freeze lasts until 2026-07-01.", 9), note("b", "The demo is tomorrow.", 1)},
	)
	if report := m.Check(now, nil); len(report.Findings) != 0 || !report.Until.Equal(now.AddDate(0, 0, 2)) {
		t.Errorf("until %v, with %s", report.Until, rows(report.Findings))
	}
}

func FuzzAnyText(f *testing.F) {
	for _, text := range []string{
		"`a/b.go:loadUser` → `x_y_zed` by 6月3日", "`` ` `PR 1 pending `-` a@1", "\xff`é/\xff.go`",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, finding := range check(note("a", text, 30), note("b", text, 2)) {
			if e := finding.Evidence[0]; e.Proof || !strings.Contains(text, e.Quote) {
				t.Errorf("the first evidence is not stale text: %+v", e)
			}
		}
	})
}

func BenchmarkReadAndCheck(b *testing.B) {
	const text = "A receipt is printed for 3 sales, with `formatLine` in `src/till.go`. Paper is narrow.\n\n"
	var entries []*memory.Entry
	for n := range 100 {
		entries = append(entries, note(fmt.Sprint("note", n), strings.Repeat(text, 20), n))
	}
	for b.Loop() {
		check(entries...)
	}
}
