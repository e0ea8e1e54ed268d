package deep

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memtend/core/memory"
)

// sidesOf shows where each quote stands, and on which side.
func sidesOf(f memory.Finding) string {
	var places []string
	for _, e := range f.Evidence {
		places = append(places, fmt.Sprintf("%s:%d/%d", filepath.Base(e.Path), e.Line, e.Side))
	}
	return strings.Join(places, " ")
}

func TestAFindingFollowsItsQuotesUntilOneChanges(t *testing.T) {
	s := newShop(t)
	said := clash(replacing("ship.md", "Sign each commit.\n"+shipRule, "Sign each commit."))
	said.Evidence = append(said.Evidence, Quote{"MEMORY.md", "on ship"})
	s.check(said)
	s.ok(os.RemoveAll(s.Env.CacheDir))
	first := s.found()[0]
	if sidesOf(first) != "ship.md:6/0 MEMORY.md:1/0 hold.md:5/1" || first.Evidence[0].Entry != first.Evidence[1].Entry {
		t.Errorf("%+v", first.Evidence)
	}
	s.note("ship", "Lint first.\r\n\r\nSign every commit.\r\n"+shipRule, 9)
	if moved := s.found()[0]; moved.ID != first.ID || moved.Evidence[0].Line != 8 || len(moved.Fixes) != 0 {
		t.Errorf("%+v", moved)
	}
	s.note("ship", "<private>"+shipRule+"</private>", 9)
	if got := s.found(); len(got) != 0 {
		t.Errorf("%+v", got)
	}
}

func TestAFixThatKeepsTheQuotesStillSettlesTheFinding(t *testing.T) {
	s := newShop(t)
	s.check(clash(replacing("ship.md", shipRule, shipRule+" That is for forks only.")))
	if len(s.found()) != 1 {
		t.Fatal("not found")
	}
	s.note("ship", shipRule+" That is for forks only.", 9)
	if got := s.found(); len(got) != 0 {
		t.Errorf("%+v", got)
	}
}

func TestStaleTextIsToldFromItsProof(t *testing.T) {
	s := newShop(t)
	s.check(Finding{
		Kind: memory.Stale, Evidence: []Quote{{"ship.md", shipRule}, {"hold.md", holdRule}, {"MEMORY.md", "on ship"}},
		Fixes: []Fix{{Edits: []Edit{{"ship.md", shipRule, ""}, {"MEMORY.md", "on ship", "on signing"}}}},
	})
	f := s.found()[0]
	if sidesOf(f) != "ship.md:6/0 MEMORY.md:1/0 hold.md:5/0" || f.Evidence[1].Proof || !f.Evidence[2].Proof {
		t.Errorf("%+v", f.Evidence)
	}
}

func TestARewordingReplacesItsFindingAndAnotherIsAdded(t *testing.T) {
	s := newShop(t)
	s.check(clash())
	first := s.found()[0]
	s.report(Finding{Kind: memory.Stale, Evidence: []Quote{{"ship.md", "as soon as"}, {"hold.md", "a go-ahead"}}})
	if got := s.found(); len(got) != 1 || got[0].ID != first.ID || got[0].Kind != memory.Stale {
		t.Errorf("shorter quotes: %+v", got)
	}
	s.report(Finding{Kind: memory.Stale, Evidence: []Quote{{"ship.md", shipRule}}},
		Finding{Kind: memory.Stale, Evidence: []Quote{{"ship.md", "Sign each"}}})
	if got := s.found(); len(got) != 2 {
		t.Errorf("fewer quotes, and another sentence: %+v", got)
	}
}

func TestOurFindingGivesWayOnlyToOneThatCoversIt(t *testing.T) {
	s := newShop(t)
	s.note("tags", "Push tags too.", 1)
	unsure := clash()
	unsure.Confidence = memory.Possible
	s.check(unsure)
	at := func(name string, line int, quote string) memory.Evidence {
		return memory.Evidence{Path: s.path(name), Line: line, Quote: quote}
	}
	ship, hold := at("ship", 6, shipRule), at("hold", 5, holdRule)
	ours := func(id string, kind memory.FindingKind, evidence ...memory.Evidence) memory.Finding {
		return memory.Finding{ID: id, Kind: kind, Confidence: memory.Likely, Evidence: evidence}
	}
	got := s.found(
		ours("same", memory.Conflict, ship, hold),
		ours("wider", memory.Stale, ship, hold, at("tags", 5, "Push tags too.")),
		ours("elsewhere", memory.Stale, at("ship", 5, "Sign each commit.")),
		ours("repeat", memory.Duplicate, ship, hold),
		ours("secret", memory.Secret, ship))
	var ids []string
	for _, f := range got[1:] {
		ids = append(ids, f.ID)
	}
	if got[0].Rule != memory.Deep || got[0].Confidence != memory.Likely ||
		fmt.Sprint(ids) != "[wider elsewhere repeat secret]" {
		t.Errorf("%+v, then %v", got[0], ids)
	}
}

func TestResultsThatCannotBeReadAreReportedAndLeftAlone(t *testing.T) {
	s := newShop(t)
	s.check(clash())
	for text, want := range map[string]string{
		`{"v":1,"findings":[`: "--forget-deep", `{"v":2,"seen":7}`: "a newer memtend",
	} {
		checker, part := s.load()
		path := s.Write(checker.resultsFile(part), text)
		_, trouble := checker.Merge(part, nil)
		_, err := checker.Report(t.Context(), part, []Finding{clash()})
		if !strings.Contains(fmt.Sprint(trouble), want) || err == nil || s.Read(path) != text {
			t.Errorf("%s: %v, %v", text, trouble, err)
		}
	}
}

func TestAnAnswerThatComesAfterAPurgeIsNotKept(t *testing.T) {
	s := newShop(t)
	question := s.ask()
	s.Write("~/reply", replyOf(clash()))
	said, _ := parseReply(s.Read("~/reply"))
	s.ok(Forget(t.Context(), s.Env, nil, func(string) bool { return false }))
	if err := question.keep(t.Context(), question.requests[0], said, &Outcome{}); err == nil || len(s.found()) != 0 {
		t.Errorf("kept: %v", err)
	}
	if outcome, err := s.send(question, replyOf(clash())); err == nil || outcome.Requests != 0 {
		t.Errorf("sent: %v", err)
	}
}
