package claudemem

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/sourcetest"
	"memtend/core/testhome"
)

var (
	shop = memory.Project{Key: "example.com/team/shop", Name: "shop"}
	noon = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)
)

func open(home *testhome.Home) *Database {
	return New(Locate(home.Env), source.Cache{Dir: home.Env.CacheDir})
}

func read(t testing.TB, home *testhome.Home, project memory.Project) []*memory.Entry {
	t.Helper()
	database := open(home)
	reading := database.Read(t.Context(), memory.Global())
	if reading.Add(database.Read(t.Context(), project)); len(reading.Warnings) > 0 {
		t.Fatal(reading.Warnings)
	}
	return reading.Entries
}

func texts(entries []*memory.Entry) string {
	var all []string
	for _, entry := range entries {
		all = append(all, entry.Text)
	}
	return strings.Join(all, " ")
}

func said(project string, narratives ...string) (rows []sourcetest.Observation) {
	for _, narrative := range narratives {
		rows = append(rows, sourcetest.Observation{Project: project, Narrative: narrative, Time: noon})
	}
	return rows
}

func TestEverySchemaGivesTheSameEntries(t *testing.T) {
	want := []string{
		`decision|Queue is SQS|Chosen for cost|"Jobs go through SQS.\n\n- Visibility is 60 s\n- 重试三次"|[trade-off gotcha]|false`,
		`discovery|Be brief||"Be brief in reviews."|[]|false`,
		`discovery|From an old release.||"From an old release."|[bare]|false`,
		`sensitive|Only a title 🎉||"Only a title 🎉"|[]|true`,
		`discovery|Say "hi"||"Say \"hi\"\n\tand \\ bye"|[]|false`,
		`discovery|a  b  c||"a  b  c"|[]|false`,
		`summary|Speed up CI||"- Request: Speed up CI\n- Learned: The cache was cold."|[]|false`,
	}
	var ids []string
	for _, schema := range sourcetest.Schemas {
		home := testhome.New(t)
		db := sourcetest.NewClaudeMem(t, home.Env.Home, schema)
		for _, row := range []sourcetest.Observation{
			{
				Type: "decision", Title: "Queue is SQS", Subtitle: "Chosen for cost", Narrative: "Jobs go through SQS.",
				Facts: `["Visibility is 60 s","重试三次"]`, Concepts: `["trade-off","gotcha: limits"]`,
			},
			{Title: "Be brief", Subtitle: "Manual memory", Narrative: "Be brief in reviews.", Facts: "[]"},
			{Text: "From an old release.", Concepts: "bare"},
			{Type: "bugfix", Facts: "[]"},
			{Type: "sensitive", Title: "Only a title 🎉"},
			{Subtitle: `Say "hi"`, Narrative: "Say \"hi\"\r\n\tand \\ bye"},
			{Narrative: "a <PRIVATE>x<private>y</private>z</PRIVATE> b " +
				"<System-Reminder>r</system-reminder> c <private>open"},
		} {
			row.Project, row.Time = "shop", noon
			db.Observe(row)
		}
		db.Summarize("shop", "Speed up CI", "The cache was cold.", noon)
		db.Close()

		var got, gotIDs []string
		for _, e := range read(t, home, shop) {
			got, gotIDs = append(got,
				fmt.Sprintf("%s|%s|%s|%q|%v|%v", e.Kind, e.Title, e.Description, e.Text, e.Tags, e.Sensitive)),
				append(gotIDs, e.ID)
			if e.Session != "session-1" || !e.Updated.Equal(noon) || !e.ReadOnly {
				t.Errorf("%s: %+v", schema.Name, e)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n%s", schema.Name, strings.Join(got, "\n"))
		}
		if ids != nil && !slices.Equal(ids, gotIDs) {
			t.Errorf("an upgrade to %s changed the ids", schema.Name)
		}
		ids = gotIDs
	}
}

func TestProjectNames(t *testing.T) {
	home := testhome.New(t)
	db := sourcetest.NewClaudeMem(t, home.Env.Home, sourcetest.Current)
	for _, name := range []string{
		"shop", "Shop", "shop/fix-cart", "shop-plugin", "spike", "blog", "Blog/draft", ownTraffic,
	} {
		db.Observe(said(name, name)...)
	}
	db.Exec("UPDATE observations SET merged_into_project = 'shop' WHERE project = 'spike'")
	if got := texts(read(t, home, shop)); got != "shop Shop shop/fix-cart spike" {
		t.Errorf("without an alias: %s", got)
	}
	aliased := shop
	aliased.OtherNames = []string{"SHOP-plugin", "spike"}
	if got := texts(read(t, home, aliased)); got != "shop Shop shop/fix-cart shop-plugin spike" {
		t.Errorf("with an alias: %s", got)
	}
	others := open(home).Projects(t.Context(), []memory.Project{aliased})
	if len(others) != 1 || texts(read(t, home, others[0])) != "blog Blog/draft" {
		t.Errorf("other projects: %+v", others)
	}
}

func TestRowsInTheLogAreReadAndNoFileIsTouched(t *testing.T) {
	running := testhome.New(t)
	db := sourcetest.NewClaudeMem(t, running.Env.Home, sourcetest.Current)
	db.Observe(said("shop", "folded")...)
	db.Exec("PRAGMA wal_checkpoint(TRUNCATE)")
	db.Observe(said("shop", "logged")...)
	copied := testhome.New(t)
	for _, suffix := range []string{"", "-wal"} {
		copied.Write(Locate(copied.Env)+suffix, running.Read(db.Path+suffix))
	}
	if got := texts(read(t, running, shop)); got != "folded logged" {
		t.Errorf("beside the worker: %s", got)
	}
	db.Close()
	for name, home := range map[string]*testhome.Home{"a copy with its log": copied, "a stopped worker": running} {
		dir := filepath.Dir(Locate(home.Env))
		before := home.Snapshot(dir)
		if got := texts(read(t, home, shop)); got != "folded logged" || !maps.Equal(before, home.Snapshot(dir)) {
			t.Errorf("%s: read %q, leaving %v", name, got, slices.Collect(maps.Keys(home.Snapshot(dir))))
		}
	}
}

func TestReadingWhileTheWorkerWrites(t *testing.T) {
	home := testhome.New(t)
	db := sourcetest.NewClaudeMem(t, home.Env.Home, sourcetest.Current)
	db.Exec("PRAGMA wal_autocheckpoint = 20")
	const batches, batch = 60, 20
	var worker sync.WaitGroup
	worker.Go(func() {
		for range batches {
			db.Observe(said("shop", slices.Repeat([]string{"row"}, batch)...)...)
		}
	})
	defer worker.Wait()
	for last := 0; last < batches*batch; {
		count := len(read(t, home, shop))
		if count < last || count%batch != 0 {
			t.Fatalf("read %d rows after %d: not a committed state", count, last)
		}
		last = count
	}
}

func TestOlderRowsComeFromTheCacheUntilTheyChange(t *testing.T) {
	home := testhome.New(t)
	db := sourcetest.NewClaudeMem(t, home.Env.Home, sourcetest.Current)
	db.Observe(said("shop", slices.Repeat([]string{"old"}, blockRows+1)...)...)
	check := func(step string, old, other int) {
		t.Helper()
		entries := read(t, home, shop)
		if got := strings.Count(texts(entries), "old"); got != old || len(entries) != old+other {
			t.Errorf("%s: %d old rows of %d", step, got, len(entries))
		}
	}
	check("at first", blockRows+1, 0)
	db.Observe(said("shop", "new")...)
	check("after an insert", blockRows+1, 1)
	db.Exec("DELETE FROM observations WHERE id = 3")
	check("after a delete", blockRows, 1)
	db.Exec(
		"UPDATE observations SET merged_into_project = 'blog' WHERE id = 4; UPDATE observations SET narrative = 'odd' WHERE id = 5")
	db.Close()
	check("after edits", blockRows-2, 2)
}

func TestABadDatabaseIsOneWarningThatNamesIt(t *testing.T) {
	for want, spoil := range map[string]func(*testhome.Home, *sourcetest.ClaudeMem){
		"locked": func(_ *testhome.Home, db *sourcetest.ClaudeMem) {
			db.Exec("PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE")
		},
		"has locked": func(_ *testhome.Home, db *sourcetest.ClaudeMem) {
			db.Exec("PRAGMA locking_mode = EXCLUSIVE; DELETE FROM observations")
		},
		"damaged": func(home *testhome.Home, db *sourcetest.ClaudeMem) {
			db.Close()
			home.Write(db.Path, home.Read(db.Path)[:6000])
		},
		"not an SQLite": func(home *testhome.Home, db *sourcetest.ClaudeMem) {
			db.Close()
			home.Write(db.Path, strings.Repeat("text ", 100))
		},
		"not a claude-mem": func(_ *testhome.Home, db *sourcetest.ClaudeMem) {
			db.Exec("ALTER TABLE observations RENAME TO facts")
		},
	} {
		home := testhome.New(t)
		db := sourcetest.NewClaudeMem(t, home.Env.Home, sourcetest.Current)
		db.Observe(said("shop", "row")...)
		spoil(home, db)
		database := open(home)
		reading := database.Read(t.Context(), memory.Global())
		reading.Add(database.Read(t.Context(), shop))
		if len(reading.Warnings) != 1 || reading.Warnings[0].Path != db.Path ||
			!strings.Contains(reading.Warnings[0].Problem, want) {
			t.Errorf("%s: %v", want, reading.Warnings)
		}
	}
}

func TestWithoutClaudeMemNothingIsWritten(t *testing.T) {
	home := testhome.New(t)
	if entries := read(t, home, shop); len(entries) > 0 || len(home.Snapshot(home.Env.Home)) > 0 {
		t.Errorf("%d entries, files %v", len(entries), home.Snapshot(home.Env.Home))
	}
}

func TestLocate(t *testing.T) {
	for _, c := range []struct{ variable, settings, want string }{
		{"", "", ".claude-mem"},
		{"", "{broken", ".claude-mem"},
		{"", "\uFEFF" + `{"CLAUDE_MEM_DATA_DIR": "~/a"}`, "a"},
		{"", `{"CLAUDE_MEM_DATA_DIR": "~/a", "env": {"CLAUDE_MEM_DATA_DIR": "~/b"}}`, "b"},
		{"~/c", `{"CLAUDE_MEM_DATA_DIR": "~/a"}`, "c"},
	} {
		home := testhome.New(t)
		home.Write(".claude-mem/settings.json", c.settings)
		got := Locate(home.Env.With(dataDirKey, c.variable))
		if got != filepath.Join(home.Env.Home, c.want, databaseName) {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestAPathThatLooksLikeAnAddress(t *testing.T) {
	home := testhome.New(t)
	db := sourcetest.NewClaudeMem(t, home.Env.Home, sourcetest.Current)
	db.Observe(said("shop", "row")...)
	db.Close()
	home.Env = home.Env.With(dataDirKey, "~/记忆 #1 100%")
	if err := os.Rename(filepath.Dir(db.Path), filepath.Dir(Locate(home.Env))); err != nil {
		t.Fatal(err)
	}
	if got := texts(read(t, home, shop)); got != "row" {
		t.Errorf("read %q", got)
	}
}

const export = `{"exportedAt": "2026-06-02T00:00:00.000Z",
"observations": [
 {"id": 1, "project": "shop/fix", "type": "decision", "title": null, "narrative": "Use SQS.", ` +
	`"facts": "[\"Cheap\"]", "created_at_epoch": 1780315200000},
 {"id": "two", "project": "shop"},
 7,
 {"id": 3, "narrative": "Nowhere."}
],
"sessions": [{"id": 1}], ` +
	`"summaries": [{"id": 1, "project": "blog", "request": "Ship", "created_at_epoch": 1780315200000}]}`

func TestParseExport(t *testing.T) {
	entries, warnings, err := ParseExport("export.json", export)
	if err != nil || texts(entries) != "Use SQS.\n\n- Cheap - Request: Ship" || entries[0].ProjectName != "shop" ||
		!entries[0].Updated.Equal(noon) {
		t.Fatal(texts(entries), err)
	}
	if len(warnings) != 3 || warnings[0].Line != 4 || warnings[1].Line != 5 || warnings[2].Line != 6 {
		t.Error(warnings)
	}
	if entries, warnings, _ := ParseExport("cut.json", strings.SplitN(export, `"two"`, 2)[0]); len(entries) != 1 ||
		len(warnings) != 1 {
		t.Errorf("a cut file gave %d entries and %v", len(entries), warnings)
	}
	if _, _, err := ParseExport("log.jsonl", `{"content": "observations"}`); err == nil {
		t.Error("a log was taken for an export")
	}
}

func FuzzParseExport(f *testing.F) {
	f.Add(export)
	f.Add(`{"summaries": null, "observations": {`)
	f.Fuzz(func(t *testing.T, text string) {
		entries, _, _ := ParseExport("export.json", text)
		for _, entry := range entries {
			if entry.Text == "" || entry.ProjectName == "" || entry.Line > 1+strings.Count(text, "\n") {
				t.Fatalf("%+v", entry)
			}
		}
	})
}

// BenchmarkSixtyThousandRows reads one project's rows, nine in ten of them repeats, as a new process would.
func BenchmarkSixtyThousandRows(b *testing.B) {
	home := testhome.New(b)
	db := sourcetest.NewClaudeMem(b, home.Env.Home, sourcetest.Current)
	rows := make([]sourcetest.Observation, 60_000)
	for i := range rows {
		topic := fmt.Sprint("module ", i%6000)
		rows[i] = sourcetest.Observation{
			Project: "shop", Title: "Retries in " + topic, Subtitle: "How " + topic + " retries", Time: noon,
			Narrative: strings.Repeat("A failed call in "+topic+" is tried again after a pause. ", 5),
			Facts:     `["The first pause is two seconds","It gives up after five tries"]`,
			Concepts:  `["how-it-works","gotcha"]`,
		}
	}
	db.Observe(rows...)
	for _, state := range []struct {
		name    string
		prepare func()
	}{
		{"cold", func() { os.RemoveAll(home.Env.CacheDir) }},
		{"unchanged", func() {}},
		{"one new row", func() { db.Observe(rows[0]) }},
	} {
		b.Run(state.name, func(b *testing.B) {
			for b.Loop() {
				state.prepare()
				read(b, home, shop)
			}
		})
	}
}

func TestATimeInSecondsIsNotTakenForMilliseconds(t *testing.T) {
	for _, epoch := range []string{"1781000000", "1781000000000"} {
		text := `{"observations": [{"id": 1, "project": "shop", "title": "T", "created_at_epoch": ` + epoch + `}]}`
		if rows, _, err := ParseExport("mem.json", text); err != nil || rows[0].Updated.Unix() != 1781000000 {
			t.Errorf("%s: %+v, %v", epoch, rows, err)
		}
	}
}

func TestRowsAboutAnotherRepositoryOfTheSameNameStayThere(t *testing.T) {
	home := testhome.New(t)
	db := sourcetest.NewClaudeMem(t, home.Env.Home, sourcetest.Schemas[len(sourcetest.Schemas)-1])
	for _, place := range []string{"north", "south", "gone"} {
		root := filepath.Join(home.Env.Home, place, "shop")
		if place != "gone" {
			home.Write(filepath.Join(root, ".git", "HEAD"), "")
		}
		db.Observe(said("shop", place)...)
		db.Exec("UPDATE observations SET files_read = ? WHERE narrative = ?",
			fmt.Sprintf("[%q]", filepath.Join(root, "pay.py")), place)
	}
	south := shop
	south.Root = filepath.Join(home.Env.Home, "south", "shop")
	if got := texts(read(t, home, south)); got != "south gone" {
		t.Error(got)
	}
}
