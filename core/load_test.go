package core

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/recall"
	"memtend/core/source/sourcetest"
)

func TestAProjectIsFoundFromASubdirectoryAndAWorktree(t *testing.T) {
	w := newWorld(t)
	w.note("cookies", "Sessions", "Sessions use cookies.", 1)
	w.File("src/deep/file.txt", "x")
	w.commit("start")
	worktree := filepath.Join(w.Env.Home, "elsewhere")
	w.Git("worktree", "add", "-q", worktree)
	id := w.entry("cookies").ID
	for _, dir := range []string{filepath.Join(w.Dir, "src", "deep"), worktree} {
		w.Env.WorkDir = dir
		equal(w, []string{w.entry("cookies").ID, w.entry("cookies").ProjectName}, []string{id, "shop"})
	}
}

func TestInstructionFilesAndSubagentMemoryAreRead(t *testing.T) {
	w := newWorld(t)
	w.Write("managed/CLAUDE.md", "- managed policy\n")
	w.Write(".claude/CLAUDE.md", "- user rule\n")
	w.Write(".claude/agent-memory/reviewer/style.md", "subagent note\n")
	w.File("CLAUDE.md", "- project rule\n\n@docs/more.md\n")
	w.File("docs/more.md", "- imported rule\n")
	w.File("CLAUDE.local.md", "- local rule\n")
	w.File(".claude/rules/api.md", "- api rule\n")
	w.File("AGENTS.md", "- ignored beside a CLAUDE.md\n")
	w.contains(strings.Join(w.search(""), "\n"), "managed policy", "user rule", "subagent note", "project rule",
		"imported rule", "local rule", "api rule", "!ignored")

	loaded, managed := w.find("managed policy")
	w.fails(second(loaded.Edit.Archive(managed, memory.Person)), "only reads it")
	plan, err := loaded.Edit.Archive(having(loaded, "project rule"), memory.Person)
	equal(w, err == nil && plan.Confirm, true)
	plan, _ = loaded.Edit.Archive(having(loaded, " rule"), memory.Person)
	equal(w, plan.Empty(), true) // a bulk action skips instruction files
}

func TestClaudeCodesSettingsMoveItsFolders(t *testing.T) {
	w := newWorld(t)
	w.Write("other-config/settings.json", `{"autoMemoryDirectory": "~/notes"}`)
	w.Write("notes/a.md", "moved note\n")
	w.Env = w.Env.With("CLAUDE_CONFIG_DIR", filepath.Join(w.Env.Home, "other-config"))
	equal(w, w.search(""), []string{"moved note"})
}

func TestSourceOpensEachFormat(t *testing.T) {
	w := newWorld(t)
	w.Write("a/x.md", "from a folder\n")
	w.Write("b/log.jsonl", `{"content":"from a log"}`)
	w.Write("c/areas/topics/db/items.json",
		`[{"id":"f1","fact":"from 3layer","status":"active","timestamp":"2026-06-10"}]`)
	w.Write("d/CLAUDE.md", "- from instructions\n")
	database := sourcetest.NewClaudeMem(t, filepath.Join(w.Env.Home, "e"), sourcetest.Current)
	database.Observe(sourcetest.Observation{
		Project: "far", Type: "decision", Title: "t", Narrative: "from a database", Time: w.Now,
	})
	w.options.Sources = []string{"~/a", "~/b", "~/c", "~/d/CLAUDE.md", database.Path}
	w.contains(strings.Join(w.search(""), "\n"), "from a folder", "from a log", "from 3layer", "from instructions",
		"from a database")
}

func TestLookingChangesNothing(t *testing.T) {
	w := newWorld(t)
	w.note("a", "Installs", "Install dependencies with npm.", 90)
	w.note("b", "Installs", "Install dependencies with pnpm.", 1)
	w.File("CLAUDE.md", "- A rule.\n")
	claude, repo := w.Snapshot(w.Env.ClaudeDir()), w.Snapshot(w.Dir)
	w.everywhere().findings(memory.Conflict)
	w.search("npm")
	w.recall("install")
	w.changes(w.load())
	equal(w, w.Snapshot(w.Env.ClaudeDir()), claude)
	equal(w, w.Snapshot(w.Dir), repo)
}

func TestFiltersAndPlainTasks(t *testing.T) {
	w := newWorld(t)
	w.note("old", "Cache", "Redis holds the cache.", 60)
	w.record(edit.NewEntry{Text: "Redis holds the queue.", Kind: "decision", Tags: []string{"Infra"}, Sticky: true})
	w.record(edit.NewEntry{Text: "Redis is gone."})
	w.archive("gone")
	for query, want := range map[string]string{
		"redis kind:decision": "queue", "redis tag:infra": "queue", "is:sticky": "queue", "redis older:30d": "cache",
		"redis -queue": "cache", "source:auto-memory": "cache", "redis is:archived": "gone",
		"project:shop newer:1w": "queue", `"the cache"`: "cache", "qeueu rdis": "",
	} {
		got := w.search(query)
		if want == "" && len(got) != 0 || want != "" && (len(got) != 1 || !strings.Contains(got[0], want)) {
			t.Errorf("%s: got %q, want the one with %q", query, got, want)
		}
	}
	w.fails(second(w.load().Recall.Search(t.Context(), recall.Query{Text: "older:soon"})), "older:soon", "30d")
	w.contains(w.recall(`-cache "redis kind:decision`), "holds the cache")
}

func TestOnlyRecordsExpireAndKeepingRenewsThem(t *testing.T) {
	w := newWorld(t)
	w.note("rule", "Style", "Indent with tabs.", 400)
	w.record(edit.NewEntry{Text: "The demo is on Friday."})
	w.record(edit.NewEntry{Text: "Reply in Chinese.", Sticky: true})
	w.Now = w.Now.AddDate(0, 0, 31)
	w.contains(w.recall(""), "tabs", "Chinese", "!Friday")
	loaded, _ := w.only(memory.Stale)
	w.apply(loaded.Edit.Keep(having(loaded, "Friday")))
	w.contains(w.recall(""), "Friday")
}

// The rest of a log loads around a damaged line.
func TestABadLineLosesOnlyItself(t *testing.T) {
	w := newWorld(t)
	w.record(edit.NewEntry{Text: "first fact"})
	log := w.entry("first").Path
	w.Write(log,
		w.Read(log)+`{"content":"a"}{"content":"b"}`+"\n"+`{"content":"by hand"}`+"\n"+`{"v":9,"content":"future"}`+
			"\n"+`{"v":1,"content":"tor`)
	w.record(edit.NewEntry{Text: "after the tear"})
	equal(w, len(w.search("")), 3)
	w.contains(fmt.Sprint(w.load().Warnings), log+":2:", log+":4:", "newer memtend", log+":5:")
	w.contains(w.Read(log), "future", `"tor`)
}

// Other stores may know one repository by several names.
func TestAliasesJoinAProjectsNames(t *testing.T) {
	w := newWorld(t)
	database := sourcetest.NewClaudeMem(t, w.Env.Home, sourcetest.Current)
	for _, name := range []string{"shop", "Shop", "shop-plugin"} {
		database.Observe(sourcetest.Observation{
			Project: name, Type: "decision", Title: "Under " + name, Narrative: "Filed under " + name, Time: w.Now,
		})
	}
	equal(w, len(w.search("filed")), 2)
	equal(w, len(w.everywhere().load().Projects()), 2)
	w.settings("[projects.shop]\naliases = [\"shop-plugin\"]\n")
	equal(w, len(w.search("filed")), 3)
	equal(w, len(w.everywhere().load().Projects()), 1)
}

// Blocks that a tool generates inside a CLAUDE.md yield no entries.
func TestGeneratedStubsAreNoMemory(t *testing.T) {
	w := newWorld(t)
	w.File("CLAUDE.md", "<claude-mem-context>\n# Recent Activity\n\n*No recent activity*\n</claude-mem-context>\n")
	equal(w, len(w.load().Entries), 0)
}

func TestADamagedDatabaseIsAWarning(t *testing.T) {
	w := newWorld(t)
	w.note("a", "A note", "Still here.", 1)
	database := w.Write(".claude-mem/claude-mem.db", "not a database, and long enough to be read as one")
	equal(w, w.search("here"), []string{"Still here."})
	w.contains(fmt.Sprint(w.load().Warnings), database)
}

func TestTheFirstReleasedFormatOpensWhole(t *testing.T) {
	w := newWorld(t)
	w.ok(os.CopyFS(w.Env.DataDir, os.DirFS("testdata/format1")))
	w.note("tabs", "Indentation", "Indent with tabs.", 3)
	loaded := w.load()
	var got []string
	for _, e := range loaded.Entries {
		got = append(got, fmt.Sprintln(e.ID, e.Status, e.Sticky, e.Tags, e.SupersededBy, e.Text))
	}
	slices.Sort(got)
	want, err := os.ReadFile("testdata/format1.txt")
	w.ok(err)
	equal(w, strings.Join(got, ""), string(want))
	equal(w, len(loaded.Warnings), 0)
	w.apply(loaded.Edit.Restore(having(loaded, "Deploy on Fridays")))
	w.contains(w.Read(filepath.Join(w.Memory, "fridays.md")), "Deploy on Fridays")
	w.contains(w.index(), "(fridays.md)")
}
