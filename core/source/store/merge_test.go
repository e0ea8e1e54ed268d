package store

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memtend/core/memory"
)

func lines(texts ...string) []byte {
	var log []byte
	for _, text := range texts {
		log = append(append(log, text...), '\n')
	}
	return log
}

func version(action, id string, revision int, text string) string {
	return fmt.Sprintf(`{"v":1,"action":%q,"id":%q,"rev":%d,"content":%q}`, action, id, revision, text)
}

func marked(day int, op Op, locator, more string) string {
	return fmt.Sprintf(`{"timestamp":"2026-01-%02dT00:00:00Z","op":%q,"project":%q,"source":"store",`+
		`"targets":[{"locator":%q}]%s}`, day, op, shop.Key, locator, more)
}

var (
	laptopLog  = FolderName(shop) + "/manual-laptop.jsonl"
	desktopLog = FolderName(shop) + "/manual-desktop.jsonl"
	marksLog   = "marks/" + FolderName(shop) + "/laptop.jsonl"
)

func TestMergeOfOneLog(t *testing.T) {
	a, b, c := version("1", "a", 0, "A"), version("2", "b", 0, "B"), version("3", "c", 0, "C")
	const undo, redo, torn, newer = `{"undo":"1"}`, `{"redo":"1"}`, `{"content":"to`, `{"v":2,"text":5}`
	secret, cleared := version("4", "d", 0, "pass=hunter2"), version("4", "d", 0, "pass=[purged]")
	notepad := []byte("\uFEFF" + a + "\r\n" + b)
	turns := lines(undo, redo, undo)
	for name, test := range map[string]struct{ ours, theirs, wantOurs, wantTheirs []byte }{
		"both have grown":           {lines(a, b), lines(a, c), lines(a, c, b), lines(a, c, b)},
		"ours is an old backup":     {lines(a), lines(a, b), lines(a, b), lines(a, b)},
		"theirs was cut short":      {lines(a, b), lines(a), lines(a, b), lines(a, b)},
		"ours is missing":           {nil, lines(a), lines(a), lines(a)},
		"undo, redo and undo":       {turns, lines(undo), turns, turns},
		"a bad line does not leave": {lines(a, torn), lines(a, b), lines(a, b, torn), lines(a, b)},
		"nor does it come back":     {lines(a), lines(a, torn), lines(a), lines(a, torn)},
		"a newer format travels":    {lines(a), lines(newer), lines(newer, a), lines(newer, a)},
		"saved by Notepad":          {notepad, lines(a), notepad, lines(a, b)},
		"we purged a secret":        {lines(cleared), lines(secret, a), lines(a, cleared), lines(a, cleared)},
		"they purged a secret":      {lines(secret), lines(cleared), lines(cleared), lines(cleared)},
	} {
		t.Run(name, func(t *testing.T) {
			merged := Merge(Logs{laptopLog: test.ours}, Logs{laptopLog: test.theirs}, "laptop", nil)
			equal(t, string(merged.Ours[laptopLog]), string(test.wantOurs))
			equal(t, string(merged.Theirs[laptopLog]), string(test.wantTheirs))
			equal(t, merged.LostEdits, nil)
		})
	}
}

func TestMergeLosesNoLineAndThenChangesNothing(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		draw := func(name string) Logs {
			var texts []string
			for _, id := range rapid.SliceOf(rapid.StringMatching(`[a-f]`)).Draw(rt, name) {
				texts = append(texts, version(id, id, 0, id))
			}
			return Logs{laptopLog: lines(texts...)}
		}
		ours, theirs := draw("ours"), draw("theirs")
		merged := Merge(ours, theirs, "laptop", nil)
		for _, before := range []Logs{ours, theirs} {
			for _, after := range []Logs{merged.Ours, merged.Theirs} {
				for _, line := range Added(after[laptopLog], before[laptopLog]) {
					rt.Fatalf("lost %s", line)
				}
			}
		}
		equal(t, Merge(merged.Ours, merged.Theirs, "laptop", nil), merged)
	})
}

func TestAPurgeReachesBothCopiesAndOnlyItsOwnProject(t *testing.T) {
	const copied = `,"copy":{"text":"pangolin"}`
	moved := memory.Project{Key: shop.Key, Name: "shop", Aliases: []string{"path:/old"}}
	former := FolderName(memory.Project{Key: "path:/old", Name: "old"}) + "/a.jsonl"
	other := FolderName(memory.Project{Key: "example.com/blog", Name: "blog"}) + "/a.jsonl"
	first, kept := version("1", "r", 0, "pangolin"), version("3", "s", 0, "kept")
	move, purge := marked(2, Move, "#old", `,"to":"#r"`), marked(4, Purge, "#r", "")
	namesake := marked(5, Pin, "#old", `,"copy":{"text":"another"}`)
	backup := Logs{
		former: lines(first), other: lines(first), desktopLog: lines(version("2", "r", 1, "pangolins"), kept),
		marksLog: lines(marked(1, Pin, "#old", copied), move, marked(3, Pin, "#r", copied)),
	}
	purged := Logs{marksLog: lines(move, purge, namesake)}
	for _, pair := range [][2]Logs{{backup, purged}, {purged, backup}} {
		merged := Merge(pair[0], pair[1], "laptop", []memory.Project{moved})
		want := Logs{former: nil, other: lines(first), desktopLog: lines(kept), marksLog: lines(move, purge, namesake)}
		equal(t, merged.Ours, want)
		equal(t, merged.Theirs, want)
	}
}

func TestAnEditThatLosesIsKeptAsAProposal(t *testing.T) {
	first := version("a0", "r", 0, "noon")
	twice := lines(first, version("a1", "r", 1, "dawn"), version("a2", "r", 2, "sunrise"))
	for name, test := range map[string]struct {
		desktop []string
		sawAll  bool
		want    string
	}{
		"edited at the same time": {[]string{version("b1", "r", 1, "midnight")}, false, "midnight"},
		"the other side loses":    {[]string{version("b1", "r", 3, "midnight")}, false, "sunrise"},
		"edited afterwards":       {[]string{version("b1", "r", 3, "midnight")}, true, ""},
		"to the same text":        {[]string{version("b1", "r", 1, "sunrise")}, false, ""},
		"with its text unchanged": {[]string{version("b1", "r", 1, "noon")}, false, ""},
		"and undone":              {[]string{version("b1", "r", 1, "midnight"), `{"undo":"b1"}`}, false, ""},
	} {
		t.Run(name, func(t *testing.T) {
			ours := Logs{laptopLog: lines(first), desktopLog: lines(test.desktop...)}
			if test.sawAll {
				ours[laptopLog] = twice
			}
			merged := Merge(ours, Logs{laptopLog: twice}, "desktop", nil)
			var proposed []string
			for _, versions := range merged.Theirs.versions() {
				if versions[0].Status == memory.Proposed {
					proposed = append(proposed, versions[0].Content)
				}
			}
			equal(t, strings.Join(proposed, ","), test.want)
			equal(t, len(merged.LostEdits), len(proposed))
			equal(t, Merge(merged.Ours, merged.Theirs, "desktop", nil).LostEdits, nil)
		})
	}
}
