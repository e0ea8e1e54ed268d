package catalog

import (
	"slices"
	"sync"

	"memtend/core/memory"
)

// join gathers the parts' entries, and takes once what several projects share: an
// instruction file above them, or the records of two clones of one repository.
func (c *Catalog) join(archived func(*memory.Entry) bool) {
	total := 0
	for _, p := range c.Parts {
		total += len(p.Entries)
	}
	c.Entries = make([]*memory.Entry, 0, total)
	owners, firstWithKey, warned := map[string]*Part{}, map[string]*Part{}, map[memory.Warning]bool{}
	for _, p := range c.Parts {
		if clone := firstWithKey[p.Project.Key]; clone != nil {
			p.distinguishFrom(clone)
		} else {
			firstWithKey[p.Project.Key] = p
		}
		p.Entries = slices.DeleteFunc(p.Entries, func(entry *memory.Entry) bool {
			origin, shared := c.sharedOrigin(entry)
			if shared && owners[origin] == nil {
				owners[origin] = p
			}
			return shared && owners[origin] != p && !archived(entry)
		})
		c.Entries, c.Places = append(c.Entries, p.Entries...), append(c.Places, p.Places...)
		for _, warning := range p.Warnings {
			if !warned[warning] {
				warned[warning], c.Warnings = true, append(c.Warnings, warning)
			}
		}
	}
	c.byID = sync.OnceValue(func() map[string]*memory.Entry {
		byID := make(map[string]*memory.Entry, len(c.Entries))
		for _, entry := range c.Entries {
			byID[entry.ID] = entry
		}
		return byID
	})
}

// sharedOrigin names where an entry was read, if another project may read there too.
func (c *Catalog) sharedOrigin(entry *memory.Entry) (string, bool) {
	traits := entry.Traits()
	if traits.Foreign { // one database holds the rows of every project
		return entry.Path + entry.ProjectName, true
	}
	return entry.Path, traits.Instructs || traits.Own && c.All
}

// distinguishFrom keeps ids unique when another clone has a file of the same name.
func (p *Part) distinguishFrom(clone *Part) {
	paths := map[string]string{}
	for _, entry := range clone.Entries {
		paths[entry.ID] = entry.Path
	}
	p.Entries = slices.DeleteFunc(p.Entries, func(entry *memory.Entry) bool { return paths[entry.ID] == entry.Path })
	for _, entry := range p.Entries {
		if _, clash := paths[entry.ID]; clash {
			entry.ID = memory.Hash(entry.ID, entry.Path)
		}
	}
}
