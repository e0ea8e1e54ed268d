package store

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/testhome"
)

var shop = memory.Project{Key: "example.com/shop", Name: "shop"}

type fixture struct {
	*testhome.Home
	t *testing.T
}

func newFixture(t *testing.T) fixture { return fixture{testhome.New(t), t} }

func (f fixture) store() *Store {
	return &Store{Dir: f.Env.Abs("store"), Machine: func() (string, error) { return "laptop", nil }}
}

func (f fixture) log(name string, lines ...string) string {
	return f.Write(filepath.Join("store", FolderName(shop), name), strings.Join(lines, "\n")+"\n")
}

func (f fixture) read() source.Reading { return f.store().ReadFiles(f.store().Logs(shop), shop) }

func (f fixture) texts(project memory.Project) (texts []string) {
	files, _, _ := f.store().list(project)
	records, _ := f.store().readRecords("", files)
	for _, record := range records {
		texts = append(texts, record.Content)
	}
	return texts
}

func (f fixture) apply(compose func(*change.Draft) error) error {
	draft := change.NewDraft(f.Now)
	if err := compose(draft); err != nil {
		return err
	}
	journal := change.Journal{Dir: f.Env.Abs("journal"), Now: f.Env.Now}
	return journal.Apply(f.t.Context(), draft.Plan(memory.Say("Changed")))
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %#v\nwant %#v", got, want)
	}
}

func TestALineNeedsOnlyContent(t *testing.T) {
	fileTime := time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)
	record, err := ParseRecord([]byte(`{"content": " Whole cents.\r\nAlways. ", "refs": "Money, ,tax"}`), fileTime)
	equal(t, err, nil)
	equal(t, []string{record.Content, record.Kind}, []string{"Whole cents.\nAlways.", "fact"})
	equal(t, record.Tags, Tags{"money", "tax"})
	equal(t, record.Timestamp.Time, fileTime)
	equal(t, record.ID, memory.Hash(memory.Normalize(record.Content)))
}

func TestABadLineIsReportedWithItsNumberAndTheRestLoads(t *testing.T) {
	for line, cause := range map[string]string{
		`{"content": "torn`:             "not one JSON object",
		`["content"]`:                   "not one JSON object",
		`{"v": "1", "content": "x"}`:    `"v" cannot be a string`,
		`{"content": 5}`:                `"content" cannot be a number`,
		`{"kind": "fact"}`:              `no "content"`,
		`{"content": "x", "refs": 5}`:   "not a list of texts",
		`{"v": 2, "content": "future"}`: "newer memtend",
		"{\"content\": \"caf\xe9\"}":    "not UTF-8",
	} {
		f := newFixture(t)
		path := f.log("a.jsonl", `{"content": "before"}`, "", line, `{"content": "after"}`)
		reading := f.read()
		if got := fmt.Sprint(reading.Warnings); !strings.Contains(got, path+":3: ") || !strings.Contains(got, cause) {
			t.Errorf("%s: got %s, want %q", line, got, cause)
		}
		equal(t, len(reading.Entries), 2)
	}
}

func TestManyBadLinesAreCounted(t *testing.T) {
	f := newFixture(t)
	f.log("a.jsonl", strings.Repeat("bad\n", 25))
	warnings := f.read().Warnings
	equal(t, len(warnings), 21)
	equal(t, strings.HasPrefix(warnings[20].Problem, "5 more"), true)
}

func TestUndoVoidsAnActionsLinesUntilRedo(t *testing.T) {
	f := newFixture(t)
	lines := []string{`{"action":"x","content":"a"}`, `{"action":"y","content":"b"}`, `{"undo":"x"}`}
	f.log("a.jsonl", lines...)
	equal(t, f.texts(shop), []string{"b"})
	f.log("a.jsonl", append(lines, `{"redo":"x"}`)...)
	equal(t, f.texts(shop), []string{"a", "b"})
}

func TestTheHighestRevisionWinsAndThenTheLatest(t *testing.T) {
	f := newFixture(t)
	dated := func(revision, day int, text string) string {
		return fmt.Sprintf(`{"id":"r","rev":%d,"timestamp":"2026-01-%02dT00:00:00Z","content":%q}`, revision, day, text)
	}
	f.log("a.jsonl", dated(1, 3, "later edit"))
	f.log("b.jsonl", dated(1, 2, "earlier edit"), dated(0, 9, "first, by a clock that is ahead"))
	equal(t, f.texts(shop)[0], "later edit")
}

func TestAnUpdateGoesToThisMachinesLog(t *testing.T) {
	f := newFixture(t)
	first := Record{ID: "r", Session: "talk", Content: "Port 1", Timestamp: Time{f.Now}}
	equal(t, f.apply(func(draft *change.Draft) error { return f.store().Add(draft, shop, first) }), nil)
	entry := f.read().Entries[0]
	rewrite := func(draft *change.Draft) error {
		_, err := f.store().Rewrite(draft, entry, source.Revision{Text: "Port 2"})
		return err
	}
	f.Now = f.Now.Add(time.Hour)
	equal(t, f.apply(rewrite), nil)
	updated := f.read().Entries[0]
	equal(t, filepath.Base(entry.Path), "talk.jsonl")
	equal(t, filepath.Base(updated.Path), "manual-laptop.jsonl")
	equal(t, []string{updated.ID, updated.Text}, []string{entry.ID, "Port 2"})
	equal(t, updated.Updated, f.Now)
	if _, stale := errors.AsType[*change.ChangedError](f.apply(rewrite)); !stale {
		t.Error("a record was rewritten from a text that it no longer has")
	}
}

func TestAProjectReadsTheFoldersOfItsFormerKeysAndNoNamesakes(t *testing.T) {
	f := newFixture(t)
	f.log("a.jsonl", `{"content": "ours", "project": "example.com/shop"}`)
	moved := memory.Project{Key: "example.com/store", Name: "store", Aliases: []string{shop.Key}}
	namesake := memory.Project{Key: "example.org/shop", Name: "shop"}
	equal(t, f.texts(moved), []string{"ours"})
	equal(t, f.texts(namesake), nil)
	equal(t, f.store().Projects(t.Context(), []memory.Project{namesake}), []memory.Project{shop})
	equal(t, f.store().Projects(t.Context(), []memory.Project{moved}), nil)
}

func TestSafeNamesStayInTheirFolderAndApart(t *testing.T) {
	seen := map[string]bool{}
	long := strings.Repeat("x", 300)
	for _, text := range []string{"../a", `..\a`, "a/b", "a-b", "a:b", "..", "", "会话", long, long + "y"} {
		name := SafeName(text)
		if seen[name] || !filepath.IsLocal(name) || strings.ContainsAny(name, `/\:`) || len(name) > 200 {
			t.Errorf("%q is named %q", text, name)
		}
		seen[name] = true
	}
}

func TestMarksAreReadFromEveryMachinesLog(t *testing.T) {
	f := newFixture(t)
	f.Write(filepath.Join(f.store().MarksDir(), FolderName(shop), "desktop.jsonl"),
		`{"op":"keep","project":"example.com/shop"}`+"\n"+`{"op":"pin"}`+"\n")
	tag := Mark{Op: Tag, Project: shop.Key}
	equal(t, f.apply(func(draft *change.Draft) error { return f.store().Mark(draft, shop, tag) }), nil)
	marks, warnings := f.store().Marks(shop)
	equal(t, []Op{marks[0].Op, marks[1].Op}, []Op{Keep, Tag})
	equal(t, filepath.Base(marks[1].Path), "laptop.jsonl")
	equal(t, []int{len(marks), len(warnings)}, []int{2, 1})
}
