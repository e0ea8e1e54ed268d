package core

import (
	"context"
	"path/filepath"
	"strings"

	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/search"
)

// openIndex gives each scope an index of its own, so that a project's costs nothing for there being others.
func (c *Catalog) openIndex() *search.Index {
	scope := c.Project.Key
	if c.All {
		scope = "all"
	}
	keys := make([]uint64, len(c.Entries))
	for i, entry := range c.Entries {
		if keys[i] = entry.Version; len(entry.Tags) > 0 || entry.Key != "" {
			keys[i] ^= memory.Fingerprint(append([]string{entry.Key}, entry.Tags...)...)
		}
	}
	dir := filepath.Join(c.curator.Env.CacheDir, "index", memory.Hash(append([]string{scope, c.Settings.MemoryDir}, c.curator.options.Sources...)...))
	return search.New(dir, search.Collection{Keys: keys, Document: func(i int) search.Document { return document(c.Entries[i]) }})
}

func document(entry *memory.Entry) search.Document {
	heading := append([]string{entry.Description, entry.Section, entry.Key}, entry.Tags...)
	// A title that is only the start of the text would make those words count five times.
	if echoed := strings.Contains(entry.Text[:min(len(entry.Text), 2*len(entry.Title)+16)], strings.TrimSuffix(entry.Title, "…")); !echoed || strings.HasPrefix(entry.Text, "#") {
		heading = append(heading, ownTitle(entry))
	}
	if entry.Shape == memory.Note {
		heading = append(heading, strings.TrimSuffix(filepath.Base(entry.Path), filepath.Ext(entry.Path)))
	}
	for _, pointer := range entry.Pointers {
		if pointer.Hook != entry.Description {
			heading = append(heading, pointer.Hook)
		}
	}
	return search.Document{Heading: secret.StripPrivate(strings.Join(heading, "\n")), Body: secret.StripPrivate(entry.Text), Date: entry.Updated}
}

// ownTitle is a note's name where its title is only the start of its description.
func ownTitle(entry *memory.Entry) string {
	if entry.Description != "" && entry.Title == markdown.Title(entry.Description) {
		return entry.Name
	}
	return entry.Title
}

// Prepare builds the index, and the vectors when there is a model, telling progress how far it is.
func (c *Catalog) Prepare(ctx context.Context, progress func(done, total int)) error {
	if err := c.index().Build(ctx, progress); err != nil {
		return err
	}
	c.vectors(ctx, false, progress)
	return ctx.Err()
}
