package timeline

import (
	"slices"
	"strings"
	"testing"
	"time"

	"memtend/core/memory"
)

func note(project, file, name, text string, day int) *memory.Entry {
	entry := &memory.Entry{
		Shape: memory.Note, Locator: file, Name: name, Title: file, Text: text,
		Updated: time.Date(2026, 3, day, 0, 0, 0, 0, time.UTC),
	}
	entry.Identify(memory.Project{Key: project, Name: project})
	return entry
}

func files(entries []*memory.Entry) string {
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Project+"/"+entry.Locator)
	}
	return strings.Join(names, " ")
}

func TestLinks(t *testing.T) {
	byID := note("shop", "id.md", "", "", 1)
	others := []*memory.Entry{
		note("shop", "a.md", "cache-choice", "", 1), note("shop", "cache-choice.md", "other", "", 1),
		note("shop", "ops/no_mocks.md", "", "", 1), note("shop", "缓存 方案.md", "", "", 1),
		note("blog", "b.md", "elsewhere", "", 1), note(memory.GlobalKey, "style.md", "style", "", 1), byID,
	}
	for text, want := range map[string]string{
		"see [[cache-choice]] and [[Cache Choice|again]]": "shop/a.md",
		"[[no-mocks#Why]]":                                 "shop/ops/no_mocks.md",
		"[the rule](ops/no_mocks.md#why)":                  "shop/ops/no_mocks.md",
		"[方案](缓存%20方案.md)":                                 "shop/缓存 方案.md",
		"[[style]] [[" + byID.ID + "]]":                    "global/style.md shop/id.md",
		"[[elsewhere]] [[missing]] [[from]]":               "",
		"`[[style]]`\n```\n[[style]]\n```":                 "",
		"[site](https://example.com/a.md) [up](../a.md) x": "",
	} {
		from := note("shop", "from.md", "", text, 2)
		graph := NewGraph(append(slices.Clone(others), from))
		links := graph.Event(from).Links
		if got := files(links); got != want {
			t.Errorf("%q leads to %q, want %q", text, got, want)
		}
		for _, target := range links {
			if got := files(graph.Event(target).Backlinks); got != "shop/from.md" {
				t.Errorf("%q: backlinks are %q", text, got)
			}
		}
	}
}

func TestTimelineFollowsWhatReplacedAMatchAndFoldsRepeats(t *testing.T) {
	redis, valkey := note("shop", "redis.md", "", "Cache in Redis", 1),
		note("shop", "valkey.md", "", "Cache in Valkey", 9)
	none := note("shop", "none.md", "", "No cache", 20)
	redis.SupersededBy, valkey.SupersededBy = valkey.ID, none.ID
	queue, again := note("blog", "queue.md", "", "Jobs in Redis", 5), note("blog", "again.md", "", "Jobs in Redis", 6)
	again.Title = queue.Title
	events := NewGraph([]*memory.Entry{none, again, valkey, queue, redis}).Of([]*memory.Entry{again, queue, redis}, nil)

	var order, matches []*memory.Entry
	for _, event := range events {
		if order = append(order, event.Entry); event.Match {
			matches = append(matches, event.Entry)
		}
	}
	if got := files(order); got != "shop/redis.md blog/queue.md shop/valkey.md shop/none.md" {
		t.Fatalf("order: %s", got)
	}
	if files(matches) != "shop/redis.md blog/queue.md" || files(events[1].Repeats) != "blog/again.md" ||
		events[0].SupersededBy != valkey || files(events[2].Supersedes) != "shop/redis.md" {
		t.Errorf("events: %+v", events)
	}
}

func TestEntriesThatSupersedeEachOtherEnd(t *testing.T) {
	a, b := note("shop", "a.md", "", "a", 1), note("shop", "b.md", "", "b", 2)
	a.SupersededBy, b.SupersededBy = b.ID, a.ID
	if events := NewGraph([]*memory.Entry{a, b}).Of([]*memory.Entry{a}, nil); len(events) != 2 {
		t.Errorf("%d events", len(events))
	}
}

func FuzzLinks(f *testing.F) {
	for _, seed := range []string{"[[a]] [x](a.md)", "[[a|]]`[[a]]", "```[[a#", "[](%zz.md)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		from := note("p", "from.md", "", text, 1)
		done := 0
		for _, link := range NewGraph([]*memory.Entry{from, note("p", "a.md", "", "", 1)}).Links(from, text) {
			if link.Start < done || link.End > len(text) || text[link.Start] != '[' {
				t.Fatalf("link %+v in %q", link, text)
			}
			done = link.End
		}
	})
}
