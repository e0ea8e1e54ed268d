// Package catalog reads every source into a Catalog: the memory in scope as it stood at one moment.
package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"memtend/config"
	"memtend/core/marks"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/store"
)

// Catalog is the memory in scope, with the person's marks applied. It is data, and never changes,
// so any goroutine may use it.
type Catalog struct {
	Entries  []*memory.Entry // retired ones too
	Warnings []memory.Warning
	Places   []string // the files and folders that were looked at
	Project  memory.Project
	All      bool
	Settings config.Settings // of Project
	Now      time.Time
	Parts    []*Part // the global one, then the current project's, then any others
	// Elsewhere are the projects out of scope that have an entry which is sticky in all. The global part lists it.
	Elsewhere []*Part

	byID func() map[string]*memory.Entry
}

// Part is one project's share of a catalog.
type Part struct {
	Project  memory.Project
	Settings config.Settings
	source.Reading
	Log   []store.Mark // in order
	Marks *marks.Set
}

// Global is the part whose entries belong to every project.
func (c *Catalog) Global() *Part { return c.Parts[0] }

// Current is the current project's part.
func (c *Catalog) Current() *Part { return c.Parts[1] }

// PartOf returns an entry's part; for a sticky copy from a project that is not on this machine, the global one.
func (c *Catalog) PartOf(entry *memory.Entry) *Part {
	for _, parts := range [][]*Part{c.Parts, c.Elsewhere} {
		if at := slices.IndexFunc(parts, func(p *Part) bool { return p.Project.Key == entry.Project }); at >= 0 {
			return parts[at]
		}
	}
	return c.Global()
}

// Projects are those in scope, the current one first.
func (c *Catalog) Projects() []memory.Project {
	var projects []memory.Project
	for _, p := range c.Parts[1:] {
		projects = append(projects, p.Project)
	}
	return projects
}

// Live returns the entries that are neither archived nor superseded.
func (c *Catalog) Live() []*memory.Entry { return Live(c.Entries) }

// Live returns those of some entries that are neither archived nor superseded.
func Live(entries []*memory.Entry) []*memory.Entry {
	return slices.DeleteFunc(slices.Clone(entries), (*memory.Entry).Retired)
}

// ByID returns the entry with exactly this id, or nil.
func (c *Catalog) ByID(id string) *memory.Entry { return c.byID()[id] }

// Entry finds an entry by its id, or by a prefix that only one has.
func (c *Catalog) Entry(prefix string) (*memory.Entry, error) {
	if entry := c.ByID(prefix); entry != nil {
		return entry, nil
	}
	return ByPrefix(c.Entries, prefix, func(entry *memory.Entry) string { return entry.ID }, "list")
}

// Quoted returns the entries that some evidence quotes, each once and in its order.
func (c *Catalog) Quoted(evidence []memory.Evidence) []*memory.Entry {
	var entries []*memory.Entry
	seen := map[string]bool{}
	for _, quote := range evidence {
		if entry := c.ByID(quote.Entry); entry != nil && !seen[entry.ID] {
			entries, seen[entry.ID] = append(entries, entry), true
		}
	}
	return entries
}

// Dismissed reports whether the person dismissed a finding.
func (c *Catalog) Dismissed(finding memory.Finding) bool {
	return finding.Dismissed(func(id string) bool {
		return slices.ContainsFunc(c.Parts, func(p *Part) bool { return p.Marks.Dismissed(id) })
	})
}

// Summary returns the summary of a conversation, or nil.
func (c *Catalog) Summary(session string) *memory.Entry {
	for _, entry := range c.Current().Entries {
		if entry.IsOwnSummary() && !IsTeam(entry) && entry.Status == memory.Active && entry.Session == session {
			return entry
		}
	}
	return nil
}

// ErrUnknownID is the cause when an id names nothing in scope.
var ErrUnknownID = errors.New("nothing has the id")

// ByPrefix finds the one item whose id starts with a prefix. command is the one that lists such ids.
func ByPrefix[Item any](items []Item, prefix string, idOf func(Item) string, command string) (found Item, err error) {
	count, lower := 0, strings.ToLower(prefix)
	for _, item := range items {
		if prefix != "" && strings.HasPrefix(idOf(item), lower) {
			found, count = item, count+1
		}
	}
	switch {
	case count == 0:
		err = fmt.Errorf("%w %q; `memtend %s` shows ids", ErrUnknownID, prefix, command)
	case count > 1:
		err = fmt.Errorf("%d ids start with %q; give more of it", count, prefix)
	}
	return found, err
}
