package core

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/exchange"
	"memtend/core/exchange/replica"
	"memtend/core/memory"
	"memtend/core/testhome"
)

func (w *world) importFile(path string) exchange.Imported {
	w.t.Helper()
	plan, imported, err := w.everywhere().load().Exchange.Import(path)
	w.apply(plan, err)
	return imported
}

func (w *world) adoptAll() (kinds []replica.Kind) {
	w.t.Helper()
	loaded := w.everywhere().load()
	offers, err := loaded.Exchange.Offers()
	w.ok(err)
	for _, offer := range offers {
		kinds = append(kinds, offer.Kind)
	}
	w.apply(loaded.Exchange.Adopt(offers, true))
	return kinds
}

func (w *world) sync(remote string) {
	w.t.Helper()
	w.ok(second(w.curator().Syncer().Sync(context.Background(), remote, false)))
}

// act does one random thing that a person can do.
func act(rt *rapid.T, w *world) {
	w.Now = w.Now.Add(time.Hour)
	loaded := w.load()
	choice := rapid.IntRange(0, 7).Draw(rt, "action")
	if choice == 0 || len(loaded.Entries) == 0 {
		w.record(edit.NewEntry{
			Text: rapid.StringMatching(`[a-z记忆"\\]{1,8}`).Draw(rt, "text"), Global: rapid.Bool().Draw(rt, "global"),
			Key: rapid.SampledFrom([]string{"", "k"}).Draw(rt, "key"),
		})
		return
	}
	one := []*memory.Entry{loaded.Entries[rapid.IntRange(0, len(loaded.Entries)-1).Draw(rt, "entry")]}
	switch {
	case choice == 1:
		// it may have nothing to undo, or refuse
		_, _ = w.curator().Reverse(context.Background(), change.Undone, 0, false)
	case one[0].Retired():
		if plan, err := loaded.Edit.Restore(one); err == nil { // its file's name may be taken
			w.apply(plan, nil)
		}
	case choice == 2:
		w.apply(loaded.Edit.Pin(one, rapid.Bool().Draw(rt, "everywhere")))
	case choice == 3:
		w.apply(loaded.Edit.Tag(one, []string{"tag"}, nil))
	case choice == 4:
		w.apply(loaded.Edit.Keep(one))
	case choice == 5:
		before, err := edit.Editable(one[0])
		w.ok(err)
		w.apply(loaded.Edit.Rewrite(one[0], before, strings.TrimSpace(before)+" edited\n"))
	default:
		w.apply(loaded.Edit.Archive(one, memory.Person))
	}
}

func TestExportThenImportGivesTheSameEntriesAndMarks(t *testing.T) {
	property(t, func(rt *rapid.T, w *world) {
		w.note("a", "First", "Alpha.", 9)
		w.note("b", "第二", "中文笔记。", 3)
		for range rapid.IntRange(1, 6).Draw(rt, "actions") {
			act(rt, w)
		}
		text, _, err := w.everywhere().load().Exchange.Export()
		w.ok(err)
		fresh := &world{Project: testhome.New(w.t).Project("shop"), t: w.t}
		fresh.Now = w.Now
		file := fresh.Write("export.jsonl", text)
		equal(w, len(fresh.importFile(file).BadRows), 0)
		fresh.adoptAll()
		equal(w, summary(fresh.everywhere().load()), summary(w.everywhere().load()))
		again := fresh.importFile(file)
		equal(w, again.Added+again.Offered, 0)
	})
}

func TestImportTakesEachFormatOnceAndListsBadRows(t *testing.T) {
	w := newWorld(t)
	for name, text := range map[string]string{
		"facts.txt": "# Facts\n- Prices are in cents\n\n2. 日志保留三十天\n",
		"logs/rows.jsonl": `{"session_id":"../s","timestamp":"2026-06-10","kind":"decision",` +
			`"content":"Use cookies","refs":["auth"]}` + "\nnot json\n" + `{"content":"No JWT"}`,
		"mem.json": `{"exportedAt":"x","observations":[{"id":1,"project":"shop","type":"bugfix",` +
			`"title":"Race","narrative":"Fixed a race","created_at_epoch":1781000000000},` + "\n" +
			`7],"summaries":[{"id":1,"project":"far","request":"Ship","learned":"Slowly","created_at_epoch":1781000000000}]}`,
	} {
		path := w.Write(name, text)
		if name == "logs/rows.jsonl" {
			path = filepath.Dir(path)
		}
		first := w.importFile(path)
		equal(w, []int{first.Added, w.importFile(path).Added}, []int{2, 0})
		if name != "facts.txt" {
			w.contains(fmt.Sprint(first.BadRows), filepath.Base(name)+":2:")
		}
	}
	equal(w, []int{len(w.search("")), len(w.everywhere().search("")), len(w.search("tag:auth kind:decision"))},
		[]int{5, 6, 1})
}

func TestAVaultHasTagsAndLinks(t *testing.T) {
	w := newWorld(t)
	w.note("limits", "Limits", "This replaces [[redis]].", 1)
	w.note("redis", "Counters", "Counted in a sorted set.", 9)
	loaded, found := w.find("sorted set")
	w.apply(loaded.Edit.Tag(found, []string{"infra"}, nil))
	w.apply(w.load().Exchange.ExportVault(w.Env.Abs("~/vault")))
	w.contains(w.Read("~/vault/shop/limits.md"), "[[shop/redis|redis]]")
	w.contains(w.Read("~/vault/shop/redis.md"), "tags:\n  - \"infra\"")
}

func TestTimelineCrossesProjectsAndShowsWhatReplacedWhat(t *testing.T) {
	w := newWorld(t)
	w.other("blog").note("cache", "Cache", "Pages are cached in Redis.", 50)
	w.record(edit.NewEntry{Text: "The queue is Redis.", Key: "queue"})
	w.record(edit.NewEntry{Text: "The queue is Postgres.", Key: "queue"})
	events, err := w.everywhere().load().Recall.Timeline(t.Context(), "redis")
	w.ok(err)
	equal(w, len(events), 3)
	equal(w, []string{events[0].Entry.ProjectName, events[1].SupersededBy.Text},
		[]string{"blog", "The queue is Postgres."})
}

// twoMachines have clones of one repository under different paths, and a bare remote.
func twoMachines(t *testing.T) (laptop, desktop *world, remote string) {
	laptop, desktop = newWorld(t), &world{Project: testhome.New(t).Project("shop-clone"), t: t}
	remote = t.TempDir()
	laptop.Git("init", "-q", "--bare", remote)
	for _, w := range []*world{laptop, desktop} {
		w.commit("start")
		w.Git("remote", "add", "origin", "https://example.com/team/shop.git")
		w.settings("sync_notes = true\n")
	}
	return laptop, desktop, remote
}

func TestTwoHomesAgreeAfterSyncing(t *testing.T) {
	laptop, desktop, remote := twoMachines(t)
	laptop.note("tabs", "Style", "Indent with tabs.", 40)
	laptop.record(edit.NewEntry{Text: "shared one"})
	laptop.record(edit.NewEntry{Text: "shared two"})
	laptop.sync(remote)
	desktop.sync(remote)
	equal(desktop, desktop.adoptAll(), []replica.Kind{replica.New, replica.New}) // the note and its index
	desktop.contains(desktop.index(), "(tabs.md)")

	laptop.record(edit.NewEntry{Text: "from the laptop"})
	laptop.pin("tabs", false)
	laptop.archive("shared one")
	desktop.record(edit.NewEntry{Text: "from the desktop"})
	desktop.pin("shared two", true)
	desktop.archive("from the desktop")
	for _, w := range []*world{laptop, desktop, laptop} {
		w.sync("")
	}
	equal(laptop, strings.ReplaceAll(fmt.Sprint(summary(desktop.load())), "shop-clone", "shop"),
		fmt.Sprint(summary(laptop.load())))
	equal(laptop, []int{len(desktop.search("is:sticky")), len(laptop.search("is:archived"))}, []int{2, 2})

	laptop.Note("tabs.md", "Indent with two spaces.\n", 0)
	desktop.Note("tabs.md", "Indent with four spaces.\n", 0)
	laptop.sync("")
	desktop.sync("")
	offers, err := desktop.load().Exchange.Offers()
	desktop.ok(err)
	equal(desktop, offers[0].Kind, replica.BothChanged)
	desktop.contains(offers[0].Edit().Diff(), "-Indent with four", "+Indent with two")

	laptop.ok(os.RemoveAll(laptop.curator().Settings.MemoryDir))
	laptop.sync("")
	laptop.entry("from the laptop") // a lost store comes back, and deletes nothing
}

func TestSecretsBlockSyncAndTheTeamStore(t *testing.T) {
	w, _, remote := twoMachines(t)
	leak := edit.NewEntry{Text: "The password is tide-Pool-4471x"}
	entry := w.record(leak)
	w.fails(second(w.curator().Syncer().Sync(t.Context(), remote, false)), entry.ID, "secret", "!4471x")
	equal(w, w.Git("--git-dir", remote, "for-each-ref"), "")
	loaded, found := w.find("password")
	w.apply(loaded.Edit.PurgeSecrets(found))
	w.sync(remote)
	loaded, found = w.find("password")
	w.contains(fmt.Sprint(w.apply(loaded.Edit.Purge(found)).Notes), "already pushed")

	w.apply(w.load().Edit.Init(true, false))
	leak.Shared = true
	_, _, err := w.load().Edit.Record(leak)
	w.fails(err, "secret", "team store")
}

func TestATeamStoreIsReadOnlyAfterOptingIn(t *testing.T) {
	laptop, desktop, _ := twoMachines(t)
	laptop.apply(laptop.load().Edit.Init(true, false))
	laptop.record(edit.NewEntry{Text: "Releases go out on Tuesdays.", Shared: true})
	laptop.ok(os.CopyFS(filepath.Join(desktop.Dir, catalog.TeamFolder),
		os.DirFS(filepath.Join(laptop.Dir, catalog.TeamFolder))))
	equal(desktop, len(desktop.search("")), 0)
	desktop.apply(desktop.load().Edit.Init(true, false))
	desktop.contains(desktop.recall(""), "Tuesdays")
}
