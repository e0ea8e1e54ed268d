// Package recall searches one catalog, and makes bundles and timelines from it.
package recall

import (
	"context"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"memtend/config"
	"memtend/core/catalog"
	"memtend/core/home"
	"memtend/core/markdown"
	"memtend/core/meaning"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/search"
	"memtend/search/embed"
)

// Finder answers queries over one catalog. It is safe for concurrent use.
type Finder struct {
	env     config.Environment
	catalog *catalog.Catalog
	model   *meaning.Model
	checker Checker
	cues    func() map[string]string

	index     func() *search.Index
	dateOrder func() dateOrder
	vectors   atomic.Pointer[[][]embed.Vector] // once every entry has its own
}

// Checker supplies the findings that bundles mark. Known is quick; Current checks anew.
type Checker interface {
	Known() []memory.Finding
	Current(ctx context.Context) (findings []memory.Finding, checked bool)
}

// New opens nothing until the first query. extra are the paths that --source added to the catalog.
// cues gives, by entry id, more words to find an entry by.
func New(
	env config.Environment, entries *catalog.Catalog, model *meaning.Model, checker Checker,
	extra []string, cues func() map[string]string,
) *Finder {
	f := &Finder{env: env, catalog: entries, model: model, checker: checker, cues: sync.OnceValue(cues)}
	f.index = sync.OnceValue(func() *search.Index { return f.openIndex(extra, f.cues()) })
	f.dateOrder = sync.OnceValue(f.orderByDate)
	return f
}

// openIndex gives each scope an index of its own, so that a project's costs nothing for there being others.
func (f *Finder) openIndex(extra []string, cues map[string]string) *search.Index {
	scope := f.catalog.Project.Key
	if f.catalog.All {
		scope = "all"
	}
	keys := make([]uint64, len(f.catalog.Entries))
	for i, entry := range f.catalog.Entries {
		keys[i] = entry.Version
		if len(entry.Tags) > 0 || entry.Key != "" {
			keys[i] ^= memory.Fingerprint(append([]string{entry.Key}, entry.Tags...)...)
		}
		if words := cues[entry.ID]; words != "" {
			keys[i] ^= memory.Fingerprint("cues", words)
		}
	}
	name := memory.Hash(append([]string{scope, f.catalog.Settings.MemoryDir}, extra...)...)
	return search.New(home.SearchIndex.Path(f.env, name), search.Collection{
		Keys: keys, Document: func(i int) search.Document {
			return document(f.catalog.Entries[i], cues[f.catalog.Entries[i].ID])
		},
	})
}

func document(entry *memory.Entry, cues string) search.Document {
	heading := append([]string{entry.Description, entry.Section, entry.Key, cues}, entry.Tags...)
	// A title that is only the start of the text would make those words count five times.
	start := entry.Text[:min(len(entry.Text), 2*len(entry.Title)+16)]
	if !strings.Contains(start, strings.TrimSuffix(entry.Title, "…")) || strings.HasPrefix(entry.Text, "#") {
		heading = append(heading, ownTitle(entry))
	}
	if entry.Shape == memory.Note {
		heading = append(heading, filepath.Base(entry.Path))
	}
	for _, pointer := range entry.Pointers {
		if pointer.Hook != entry.Description {
			heading = append(heading, pointer.Hook)
		}
	}
	return search.Document{
		Heading: secret.StripPrivate(strings.Join(heading, "\n")), Body: secret.StripPrivate(entry.Text),
		Date: entry.Updated,
	}
}

// ownTitle is a note's name where its title is only the start of its description.
func ownTitle(entry *memory.Entry) string {
	if entry.Description != "" && entry.Title == markdown.Title(entry.Description) {
		return entry.Name
	}
	return entry.Title
}

// Prepare builds the index, and the vectors when there is a model, telling progress how far it is.
func (f *Finder) Prepare(ctx context.Context, progress func(done, total int)) error {
	if err := f.index().Build(ctx, progress); err != nil {
		return err
	}
	f.entryVectors(ctx, false, progress)
	return ctx.Err()
}
