package deep

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"memtend/core/memory"
)

func TestAFindingMustQuoteWhatWasSent(t *testing.T) {
	s := newShop(t)
	s.note("keys", "Use DB_PASSWORD=Zq7madeUp91xKv on the staging box.\n<private>\nMy lawyer is Canary.\n</private>", 1)
	s.note("old/hold", "Hold the lift.", 1)
	s.File("build.sh", "make all\n")
	stale := func(path, quote string) Finding { return Finding{Kind: memory.Stale, Evidence: []Quote{{path, quote}}} }
	ship := Quote{"ship.md", shipRule}
	for why, f := range map[string]Finding{
		"is not in":                stale("ship.md", "Push to the mirror."),
		`"" is not in`:             stale("ship.md", " "),
		`Canary." is not in`:       stale("keys.md", "My lawyer is Canary."),
		`madeUp" is not in`:        stale("keys.md", "madeUp"),
		`"hold.md" does not name`:  stale("hold.md", holdRule),
		`"hip.md" does not name`:   stale("hip.md", shipRule),
		`"build.sh" does not name`: stale("build.sh", "make all"),
		"its kind":                 {Kind: memory.Secret, Evidence: []Quote{{"ship.md", shipRule}}},
		"0 quotes":                 {Kind: memory.Stale},
		"two places":               {Kind: memory.Duplicate, Evidence: []Quote{ship, ship}},
	} {
		outcome := s.report(f)
		if outcome.Findings != 0 || !strings.Contains(fmt.Sprint(outcome.RefusedFindings), why) {
			t.Errorf("want %q: %+v", why, outcome)
		}
	}
	loud := stale(s.path("keys"), "Use DB_PASSWORD=[redacted] on the staging box.")
	loud.Kind, loud.Headline = "STALE", "Old\x1b[2J\nbox"
	s.report(loud)
	got := s.found()
	if len(got) != 1 || got[0].Evidence[0].Quote != "on the staging box." ||
		got[0].Headline.String() != "Old [2J box" || got[0].Confidence != memory.Possible {
		t.Errorf("%+v", got)
	}
}

func TestAFixMustBeExactAndLeaveHiddenTextAlone(t *testing.T) {
	s := newShop(t)
	s.note("keys", "Use DB_PASSWORD=Zq7madeUp91xKv there.\n<private>Ask Canary.</private>\nha ha ha", 1)
	s.File("CLAUDE.md", "- Prices are whole cents.\n")
	s.Write("~/managed/CLAUDE.md", "- No code leaves the company.\n")
	for name, fix := range map[string]Fix{
		"absent":              replacing("ship.md", "Push later", "x"),
		"twice":               replacing("ship.md", "commit", "x"),
		"overlapping itself":  replacing("keys.md", "ha ha", "x"),
		"empty":               replacing("ship.md", "", "x"),
		"no change":           replacing("ship.md", shipRule, shipRule),
		"not sent":            replacing("../../../code/shop/build.sh", "make", "x"),
		"read-only":           replacing("managed:CLAUDE.md", "No code", "Code"),
		"in a secret":         replacing("keys.md", "madeUp", "x"),
		"in a private span":   replacing("keys.md", "Ask Canary.", "x"),
		"uncovers a secret":   replacing("keys.md", "DB_PASSWORD=", ""),
		"writes a mask":       replacing("ship.md", shipRule, "Use [redacted]."),
		"writes a secret":     replacing("ship.md", shipRule, "Use DB_PASSWORD=Zq7madeUp91xKv now."),
		"opens a span":        replacing("ship.md", "Sign", "<private>Sign"),
		"writes an escape":    replacing("ship.md", "Sign", "\x1b[2JSign"),
		"breaks front matter": replacing("ship.md", "about ship\n---", "about ship"),
		"edits that overlap":  {Edits: []Edit{{"ship.md", "Push as soon", "Push"}, {"ship.md", "as soon as", "once"}}},
		"archives the index":  {Archive: []string{"MEMORY.md"}},
		"archives CLAUDE.md":  {Archive: []string{"CLAUDE.md"}},
	} {
		outcome := s.report(clash(fix, replacing("ship.md", shipRule, "Push when told to.")))
		want := []memory.TextEdit{{Path: s.path("ship"), Old: shipRule, New: "Push when told to."}}
		if got := s.found(); len(outcome.RefusedFixes) != 1 || len(got) != 1 || len(got[0].Fixes) != 1 ||
			!slices.Equal(got[0].Fixes[0].Edits, want) {
			t.Errorf("%s: %+v\n%+v", name, outcome, got)
		}
	}
}

func TestAtMostTwoFixesAndArchivingTakesTheIndexLineItself(t *testing.T) {
	s := newShop(t)
	archive := Fix{Archive: []string{"ship.md"}, Edits: []Edit{{"MEMORY.md", "- [ship](ship.md) — on ship\n", ""}}}
	s.check(clash(archive, replacing("hold.md", "Wait", "Do not wait"), replacing("ship.md", "Push", "Never push")))
	f := s.found()[0]
	if len(f.Fixes) != 2 || len(f.Fixes[0].Edits) != 0 || !slices.Equal(f.Fixes[0].Archive, []string{s.path("ship")}) {
		t.Errorf("%+v", f.Fixes)
	}
	if !f.Evidence[0].Whole || f.Evidence[1].Whole {
		t.Errorf("%+v", f.Evidence)
	}
}

func TestRepliesAsModelsWriteThem(t *testing.T) {
	whole := replyOf(clash())
	for reply, want := range map[string]int{
		"Here is {my} audit:\n```json\n" + whole + "\n```\nDone.": 1,
		strings.Replace(whole, "[", `[{"evidence":"none"},7,`, 1): 1,
		`{"cues":[],"more":1}`:      0,
		"{}":                        0,
		whole[:len(whole)-2]:        -1,
		`{"error":"out of credit"}`: -1,
		`{"findings":"none"}`:       -1,
		"":                          -1,
	} {
		parsed, err := parseReply(reply)
		if (err != nil) != (want < 0) || len(parsed.findings) != max(want, 0) {
			t.Errorf("%q: %d findings, %v", reply, len(parsed.findings), err)
		}
	}
}
