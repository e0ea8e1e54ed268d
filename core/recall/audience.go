package recall

import "memtend/core/memory"

// Audience is who an answer is for.
type Audience uint8

// The Person sees everything. A Model asks through MCP, and a Hook speaks unasked.
const (
	Person Audience = iota
	Model
	Hook
)

// Shows reports whether an entry may go to an audience.
func (f *Finder) Shows(audience Audience, entry *memory.Entry) bool {
	switch audience {
	case Model: // not what the person has yet to accept, or what its own store calls sensitive
		return entry.Status != memory.Proposed && !entry.Sensitive
	case Hook: // only what Claude lacks, and what the user has let in
		return !entry.Preloaded && (!entry.InRepo || f.catalog.Settings.TrustRepo)
	}
	return true
}
