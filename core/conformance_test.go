package core

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/source/sourcetest"
)

// sources plant one text in each source.
var sources = map[memory.SourceName]func(t *testing.T, w *world, text string){
	memory.AutoMemory:   func(_ *testing.T, w *world, text string) { w.note("planted", "About", text, 1) },
	memory.Instructions: func(_ *testing.T, w *world, text string) { w.File("CLAUDE.md", "# Rules\n\n"+text+"\n") },
	memory.Store:        func(_ *testing.T, w *world, text string) { w.record(edit.NewEntry{Text: text}) },
	memory.ThreeLayer: func(_ *testing.T, w *world, text string) {
		w.File(".claude/memory/areas/topics/x/items.json",
			`[{"id":"f1","fact":"`+text+`","timestamp":"2026-06-14","status":"active"}]`)
	},
	memory.ClaudeMem: func(t *testing.T, w *world, text string) {
		sourcetest.NewClaudeMem(t, w.Env.Home, sourcetest.Current).Observe(sourcetest.Observation{
			Project: "shop", Type: "decision", Title: "About", Narrative: text, Time: w.Now,
		})
	},
}

// TestConformance holds every source to the same promises.
func TestConformance(t *testing.T) {
	equal(newWorld(t), len(sources), len(memory.SourceNames))
	for name, plant := range sources {
		t.Run(string(name), func(t *testing.T) {
			w := newWorld(t)
			plant(t, w, "The API listens on port 8080.")
			first := w.entry("8080")
			equal(w, first.Source == name && first.Status == memory.Active && filepath.IsAbs(first.Path) &&
				first.Title != "" && !first.Updated.IsZero(), true)
			w.ok(os.RemoveAll(w.Env.CacheDir))
			equal(w, w.entry("8080").ID, first.ID)
			equal(w, []int{len(w.search("listens")), len(w.other("blog").search("listens"))}, []int{1, 0})

			w.record(edit.NewEntry{Text: "The API listens on port 9090.", Global: true})
			w.only(memory.Conflict)
			w.pin("8080", false)
			w.contains(w.recall("weather"), "8080")
			w.archive("8080")
			equal(w, w.entry("8080").Retired(), true)
			w.contains(w.recall(""), "!8080")
			loaded, found := w.find("8080")
			w.apply(loaded.Edit.Restore(found))
			equal(w, w.entry("8080").ID == first.ID && w.entry("8080").Sticky && !w.entry("8080").Retired(), true)

			loaded, found = w.find("8080")
			before, err := edit.Editable(found[0])
			if name == memory.ClaudeMem {
				w.fails(err, "never writes")
				return
			}
			w.apply(loaded.Edit.Rewrite(found[0], before, strings.Replace(before, "8080", "7070", 1)))
			equal(w, w.entry("7070").Sticky && len(having(w.load(), "8080")) == 0, true)
			w.reverse(change.Undone)
			equal(w, w.entry("8080").Sticky, true)
		})
	}
}
