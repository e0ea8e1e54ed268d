// Package bundle chooses the entries to hand to a model and writes them out:
// sticky ones first, then the best matches, within a budget. It does no I/O.
package bundle

import (
	"time"

	"memtend/core/memory"
	"memtend/core/secret"
)

// Form is how much of an entry goes in.
type Form uint8

// From least to most. Conversations' stored state holds these numbers.
const (
	Absent   Form = iota
	Line          // what it is about, and where to read it
	Sections      // the whole sections that bear most on the task
	Whole
)

func (f Form) String() string { return [...]string{"absent", "line", "sections", "whole"}[f] }

// Options are the choices of whoever asks for a bundle.
type Options struct {
	TopK     int     // matches to take for a task, besides sticky and picked entries
	MinScore float64 // from 0 to 1; at 0, a match stays in however far it is behind the best
	MaxChars int     // for the whole text; never passed
	UTF16    bool    // count UTF-16 units, as Claude Code does, and not characters

	// A match must have one of Kinds and one of Tags, where they are given.
	Kinds, Tags []string
	// Allow, when set, hides the entries that it refuses, sticky ones too.
	Allow func(*memory.Entry) bool

	// Picked and Dropped are the ids of entries ticked in and out. Neither changes the other entries' ranks.
	Picked, Dropped []string
	// Forms says, by id, which entries the person wants Whole, and which shorter.
	Forms map[string]Form
	// Order puts these ids first, in this order. It never changes what goes in.
	Order []string
	// Lead go in right after the sticky entries. They need not be in the Material.
	Lead []*memory.Entry

	// Unasked says that nobody will see the bundle first. Only a strong match then gives its text.
	Unasked bool
	// Given is what the model has already, by id.
	Given map[string]Form
}

// Material is what a bundle is made from.
type Material struct {
	Entries []*memory.Entry
	Task    string
	// Relevance has a number from 0 to 1 for each entry, or is nil when there is no task.
	Relevance []float64
	// Bearing says how much a passage has to do with the task.
	Bearing func(passage string) float64
	// Overlap says which of the task's words an entry has.
	Overlap func(*memory.Entry) Overlap
	// ByMeaning says that Relevance counts meaning too, so a match may have none of those words.
	ByMeaning bool
	// Findings returns open findings about a few entries; it may return others too.
	Findings func([]*memory.Entry) []memory.Finding
	// ByID finds an entry that a finding quotes, or returns nil.
	ByID func(id string) *memory.Entry
	// Redact masks the secrets in an entry's text, description or title.
	Redact       func(entry *memory.Entry, text string) string
	NameProjects bool // the entries come from several projects
	Now          time.Time
}

// Bundle is the text for a model, and an account of what is and is not in it.
type Bundle struct {
	Text                  string // redacted; empty when nothing went in
	Chars, Tokens, Budget int    // Tokens is an estimate
	Included              []Item
	Omitted               []Omission
	// StickyOver says that the sticky entries alone pass the budget, so some were shortened or left out.
	StickyOver bool
	// Partial says that the index did not cover every entry yet.
	Partial bool
}

// Item is an entry that went in.
type Item struct {
	Entry *memory.Entry
	Score float64
	Form  Form
	Text  string // its part of the bundle
}

// Omission is an entry that might have gone in, and why it did not.
type Omission struct {
	Entry   *memory.Entry
	Score   float64
	Reason  memory.Message
	Dropped bool // it is out only because it was ticked out
}

// Build makes a bundle.
func Build(material Material, options Options) *Bundle {
	p := newPacker(material, options)
	p.pack(shortlist(material, options))
	return p.finish()
}

// Part makes some of an entry's text, such as one section, an entry of its own for Options.Lead.
func Part(of *memory.Entry, heading, text string) *memory.Entry {
	part := *of
	part.ID = of.ID + partMark + memory.Hash(text)
	part.Title, part.Description, part.Sticky = of.Title+" › "+heading, "", false
	part.Text = secret.RedactWithin(of.Text, text)
	return &part
}

// partMark stands between the id of a Part's entry and its own.
const partMark = "#"
