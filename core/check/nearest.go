package check

import (
	"slices"
	"sync"

	"memtend/core/audit"
	"memtend/core/catalog"
	"memtend/core/memory"
)

// similarities holds each project's reading, made when it is first asked about.
type similarities struct {
	sync.Mutex
	byPart map[*catalog.Part]*audit.Similarity
}

// Nearest returns up to count entries most like one, from its project and the global entries, one of each file.
// The first call for a project reads all its entries; later ones only compare.
func (c *Checker) Nearest(entry *memory.Entry, count int) []*memory.Entry {
	return c.similarity(entry).Nearest(entry, count)
}

func (c *Checker) similarity(entry *memory.Entry) *audit.Similarity {
	p := c.Catalog.PartOf(entry)
	if entry.Global() {
		p = c.Catalog.Current()
	}
	c.read.Lock()
	defer c.read.Unlock()
	if c.read.byPart == nil {
		c.read.byPart = map[*catalog.Part]*audit.Similarity{}
	}
	if c.read.byPart[p] == nil {
		c.read.byPart[p] = audit.NewSimilarity(slices.Concat(c.Catalog.Global().Entries, p.Entries))
	}
	return c.read.byPart[p]
}
