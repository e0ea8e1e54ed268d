package threelayer

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/testhome"
)

const (
	itemsPath = ".claude/memory/areas/topics/queue/items.json"
	facts     = `[
  {
    "id": "fact-20260610093000",
    "fact": "Jobs go through SQS",
    "timestamp": "2026-06-10",
    "status": "active",
    "weight": 1.50
  },
  {
    "id": "fact-20260610093000",
    "fact": "重试 \"三\" 次",
    "timestamp": "2026/6/11",
    "status": "active",
    "category": "decision"
  },
  {"id": "fact-2026-01-02", "fact": "Jobs go through Redis", "status": "superseded"},
  {
    "fact": "Has no status"
  }
]`
	day = "# 2026-06-10\n\n\n## 09:30\nJobs go through SQS\nTopics: queue, aws\n\n## 09:31\nJobs go through Redis\n" +
		"Topics: queue\n\n## 17:05\nTwo lines,\n```\n## not a heading\n```\nTopics: general\n\n"
)

func read(p *testhome.Project) source.Reading { return readIn(p, "") }

func readIn(p *testhome.Project, worktree string) source.Reading {
	store := Source{
		Env: p.Env, Cache: source.Cache{Dir: p.Env.CacheDir}, Trusted: func(memory.Project) bool { return false },
	}
	return store.Read(context.Background(),
		memory.Project{Key: "shop", Name: "shop", Root: p.Dir, Dir: p.Env.WorkDir, Worktree: worktree})
}

func TestAllThreeLayers(t *testing.T) {
	p := testhome.New(t).Project("shop")
	for _, path := range []string{
		p.File(itemsPath, facts),
		p.File(".claude/memory/MEMORY.md", "# Memory\n\n## Style\n- Tabs.\n\n## Gotchas\n<!-- none -->\n"),
	} {
		if err := os.Chtimes(path, p.Now, p.Now); err != nil {
			t.Fatal(err)
		}
	}
	p.File(".claude/memory/memory/2026-06-10.md", day)
	reading := read(p)
	var got []string
	for _, e := range reading.Entries {
		got = append(got,
			fmt.Sprintf("%s %s %s %d %v %q", e.Kind, e.Status, e.Updated.UTC().Format("01-02 15:04"), e.Line,
				e.Tags, e.Text))
	}
	want := []string{
		`knowledge active 06-15 12:00 4 [] "- Tabs."`,
		`fact active 06-10 09:30 4 [queue] "Jobs go through SQS"`,
		`decision active 06-11 00:00 11 [queue] "重试 \"三\" 次"`,
		`fact superseded 01-02 00:00 16 [queue] "Jobs go through Redis"`,
		`fact active 06-15 12:00 18 [queue] "Has no status"`,
		`log active 06-10 09:30 5 [queue aws] "Jobs go through SQS"`,
		`log superseded 06-10 09:31 9 [queue] "Jobs go through Redis"`,
		"daily active 06-10 17:05 13 [general] \"Two lines,\\n```\\n## not a heading\\n```\"",
	}
	if !slices.Equal(got, want) || len(reading.Warnings) > 0 {
		t.Errorf("%s\n%v", strings.Join(got, "\n"), reading.Warnings)
	}
}

func TestRetiringChangesTheStatusAndNoOtherByte(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"clean":        func(text string) string { return text },
		"BOM and CRLF": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16": func(text string) string {
			saved, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return saved
		},
	} {
		p := testhome.New(t).Project("shop")
		p.File(itemsPath, save(facts))
		entries, draft := read(p).Entries, change.NewDraft(p.Now)
		for i, retired := range map[int]bool{1: true, 2: false, 3: true} {
			if err := (Source{}).SetRetired(draft, entries[i], retired); err != nil {
				t.Fatal(err)
			}
		}
		want := strings.NewReplacer(
			"\"active\",\n    \"category\"", "\"superseded\",\n    \"category\"",
			`"superseded"}`, `"active"}`,
			`"Has no status"`, "\"Has no status\",\n    \"status\": \"superseded\"",
		).Replace(facts)
		if got := draft.Plan(memory.Message{}).Edits[0].After; string(got.Data) != save(want) {
			t.Errorf("%s:\n%s", name, got.Text())
		}
	}
}

func TestRewritingAFactDatesItToday(t *testing.T) {
	p := testhome.New(t).Project("shop")
	path := p.File(itemsPath,
		`[{"timestamp": "2026-01-01", "fact": "a"}, {"fact": "b"}, {"fact": "c", "timestamp": "2026-01-01"}]`)
	draft := change.NewDraft(p.Now)
	for _, entry := range read(p).Entries {
		if _, err := (Source{}).Rewrite(draft, entry, source.Revision{Text: entry.Text + " <新>\n\"x\""}); err != nil {
			t.Fatal(err)
		}
	}
	want :=
		`[{"timestamp": "2026-06-15", "fact": "a <新>\n\"x\""}, {"fact": "b <新>\n\"x\"", "timestamp": "2026-06-15"}, {"fact": "c <新>\n\"x\"", "timestamp": "2026-06-15"}]`
	if got, _ := draft.Read(path); got != want {
		t.Error(got)
	}
}

func TestBadItemsAreWarningsWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"[\n{\"fact\": \"a\"},\n{\"fact\": \"b\"\n": "0 entries, :4: not valid JSON",
		`{"fact": "a"}`:                 "0 entries, :1: not a JSON array",
		"[\n\"a\",\n{\"fact\": \"b\"}]": "1 entries, :2: this item has no",
		"[\n{\"fact\": \"b\", \"timestamp\": \"01/02/2026\"}]\n\n": "1 entries, :2: this fact is dated by",
	} {
		p := testhome.New(t).Project("shop")
		path := p.File(itemsPath, text)
		reading := read(p)
		got := fmt.Sprint(len(reading.Entries), " entries, ", reading.Warnings)
		if !strings.HasPrefix(strings.Replace(got, "["+path, "", 1), want) {
			t.Errorf("%q: %s", text, got)
		}
	}
}

func TestALinkOutOfTheRepositoryIsNotRead(t *testing.T) {
	p := testhome.New(t).Project("shop")
	p.File(itemsPath, "[]")
	p.Link(p.Write("diary.md", "- Not the repository's.\n"), filepath.Join(p.Dir, ".claude/memory/MEMORY.md"))
	if reading := read(p); len(reading.Entries) > 0 || len(reading.Warnings) != 1 {
		t.Errorf("%+v", reading)
	}
}

func TestWhereTheStoreIs(t *testing.T) {
	p := testhome.New(t).Project("shop")
	p.File(".claude/memory/MEMORY.md", "- [An index](note.md) of Claude Code's\n")
	if entries := read(p).Entries; len(entries) > 0 {
		t.Errorf("a MEMORY.md alone was taken for a store: %+v", entries[0])
	}
	p.Write("worktree/"+itemsPath, `[{"fact": "in the worktree"}]`)
	p.Write("moved/areas/topics/a/items.json", `[{"fact": "moved"}]`)
	if entries := readIn(p, p.Env.Abs("~/worktree")).Entries; len(entries) != 1 ||
		entries[0].Text != "in the worktree" || !entries[0].InRepo {
		t.Errorf("from a worktree: %+v", entries)
	}
	p.Env = p.Env.With("MEMORY_DIR", "~/moved")
	if entries := read(p).Entries; len(entries) != 1 || entries[0].Text != "moved" {
		t.Errorf("with MEMORY_DIR: %+v", entries)
	}
}

func FuzzItems(f *testing.F) {
	for _, seed := range []string{facts, `[{"fact":"a"}]`, `[1,{"status":null,"FACT":"\ud800"},[]]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		items, _ := parseItems(text)
		for _, it := range items {
			if it.text() == "" {
				continue
			}
			for _, edited := range []string{
				withStatus(text, it, statusSuperseded), withFact(text, it, "x", time.DateOnly),
				without(text, items, it),
			} {
				if !json.Valid([]byte(edited)) {
					t.Fatalf("an edit broke the JSON: %s", edited)
				}
			}
		}
	})
}

func FuzzDaily(f *testing.F) {
	f.Add(day)
	f.Add("above\n# x\n## 9:05\n```\n## 10:00\nTopics:")
	f.Fuzz(func(t *testing.T, text string) {
		for _, n := range parseDaily(text) {
			if n.start > n.body.start || n.body.start >= n.body.end || n.body.end > n.end ||
				n.line != 1+strings.Count(text[:n.body.start], "\n") {
				t.Fatalf("%+v", n)
			}
		}
	})
}
