package core

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"memtend/config"
	"memtend/core/capture"
	"memtend/core/memory"
	"memtend/core/shelf"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/store"
	"memtend/search"
	"memtend/search/embed"
)

// Catalog is the memory in scope as it stood at one moment, with the person's
// marks applied. It never changes, so any goroutine may use it.
type Catalog struct {
	Entries  []*memory.Entry // retired ones too
	Warnings []memory.Warning
	Places   []string // the files and folders that were looked at
	Project  memory.Project
	All      bool
	Settings config.Settings
	Now      time.Time

	curator   *Curator
	claude    *claudecode.Installation
	store     *store.Store
	shelf     *shelf.Shelf
	parts     []*part // the global one, then the current project's, then any others
	byID      func() map[string]*memory.Entry
	index     func() *search.Index
	dateOrder func() dateOrder
	built     atomic.Pointer[[][]embed.Vector] // once every entry has its vectors
}

// part is one project's share of a catalog.
type part struct {
	project memory.Project
	source.Reading
	marks []store.Mark // in order
	said  *ledger
}

func (c *Catalog) global() *part  { return c.parts[0] }
func (c *Catalog) current() *part { return c.parts[1] }

// partOf returns the global part for a sticky copy from a project that is not in scope.
func (c *Catalog) partOf(entry *memory.Entry) *part {
	return c.parts[max(0, slices.IndexFunc(c.parts, func(p *part) bool { return p.project.Key == entry.Project }))]
}

// Projects are those in scope, the current one first.
func (c *Catalog) Projects() []memory.Project {
	var projects []memory.Project
	for _, p := range c.parts[1:] {
		projects = append(projects, p.project)
	}
	return projects
}

// Live returns the entries that are neither archived nor superseded.
func (c *Catalog) Live() []*memory.Entry { return live(c.Entries) }

func live(entries []*memory.Entry) []*memory.Entry {
	return slices.DeleteFunc(slices.Clone(entries), (*memory.Entry).Retired)
}

// ByID returns the entry with exactly this id, or nil.
func (c *Catalog) ByID(id string) *memory.Entry { return c.byID()[id] }

// ErrUnknownID is the cause when an id names nothing in scope.
var ErrUnknownID = errors.New("nothing has the id")

// Entry finds an entry by its id, or by a prefix that only one has.
func (c *Catalog) Entry(prefix string) (*memory.Entry, error) {
	if entry := c.ByID(prefix); entry != nil {
		return entry, nil
	}
	return byPrefix(c.Entries, prefix, func(entry *memory.Entry) string { return entry.ID }, "list")
}

func byPrefix[Item any](items []Item, prefix string, idOf func(Item) string, lister string) (found Item, err error) {
	count, lower := 0, strings.ToLower(prefix)
	for _, item := range items {
		if prefix != "" && strings.HasPrefix(idOf(item), lower) {
			found, count = item, count+1
		}
	}
	switch {
	case count == 0:
		err = fmt.Errorf("%w %q; `memtend %s` shows ids", ErrUnknownID, prefix, lister)
	case count > 1:
		err = fmt.Errorf("%d ids start with %q; give more of it", count, prefix)
	}
	return found, err
}

// Passage returns the exchange that an entry was captured from, or "" when none is kept.
func (c *Catalog) Passage(entry *memory.Entry) string {
	if entry.Raw == "" {
		return ""
	}
	return capture.OpenPassages(c.curator.Env).Read(entry.Raw)
}

// LoadEntries finds entries by their ids or prefixes: in scope or, failing that, in any project.
func (c *Curator) LoadEntries(ctx context.Context, ids []string) (*Catalog, []*memory.Entry, error) {
	catalog, err := c.Load(ctx)
	if err != nil {
		return nil, nil, err
	}
	var entries []*memory.Entry
	seen := map[*memory.Entry]bool{}
	for _, id := range ids {
		entry, err := catalog.Entry(id)
		if errors.Is(err, ErrUnknownID) && !c.options.All {
			return c.Everywhere().LoadEntries(ctx, ids)
		} else if err != nil {
			return nil, nil, err
		}
		if !seen[entry] {
			entries, seen[entry] = append(entries, entry), true
		}
	}
	return catalog, entries, nil
}
