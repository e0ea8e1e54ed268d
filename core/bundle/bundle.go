// Package bundle chooses the entries to hand to a model and writes them out:
// sticky ones first, then the best matches, within a budget. It does no I/O.
package bundle

import (
	"time"

	"memtend/core/memory"
)

// Options are the choices of whoever asks for a bundle.
type Options struct {
	TopK     int     // matches to take for a task, besides sticky and picked entries
	MinScore float64 // from 0 to 1
	MaxChars int     // for the whole text; never passed
	UTF16    bool    // count UTF-16 units, as Claude Code does, and not characters

	// A match must have one of Kinds and one of Tags, where they are given.
	Kinds, Tags []string
	// Allow, when set, hides the entries that it refuses, sticky ones too.
	Allow func(*memory.Entry) bool

	// Picked and Dropped are the ids of entries ticked in and out.
	Picked, Dropped []string
	// Order puts these ids first, in this order. It never changes what goes in.
	Order []string
	// Lead go in right after the sticky entries.
	Lead []*memory.Entry
}

// Material is what a bundle is made from.
type Material struct {
	Entries []*memory.Entry
	// Relevance has a number from 0 to 1 for each entry, or is nil when there is no task.
	Relevance []float64
	// Bearing says how much a passage has to do with the task.
	Bearing func(passage string) float64
	// Pairs finds the open duplicates and conflicts among a few entries.
	Pairs        func([]*memory.Entry) []memory.Finding
	NameProjects bool // the entries come from several projects
	Now          time.Time
}

// Bundle is the text for a model, and an account of what is and is not in it.
type Bundle struct {
	Text                  string // redacted; empty when nothing went in
	Chars, Tokens, Budget int    // Tokens is an estimate
	Included              []Item
	Omitted               []Omission
	// StickyOver says that the sticky entries alone pass the budget, so some were cut or left out.
	StickyOver bool
	// Partial says that the index did not cover every entry yet.
	Partial bool
}

// Item is an entry that went in.
type Item struct {
	Entry *memory.Entry
	Score float64
	Cut   bool // only its description and best passages did
}

// Omission is an entry that might have gone in, and why it did not.
type Omission struct {
	Entry  *memory.Entry
	Score  float64
	Reason memory.Message
}

// Build makes a bundle.
func Build(material Material, options Options) *Bundle {
	p := newPacker(material, options)
	p.pack(shortlist(material, options))
	return p.finish()
}
