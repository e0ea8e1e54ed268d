// Package source says what a place that entries come from must do, and holds
// what the sources share. Each package below it is the only code that knows one format.
package source

import (
	"context"
	"errors"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
)

// Source reads and changes the entries of one format. Read may be called for
// several projects at once. Changes go into a draft, never to the disk.
type Source interface {
	Name() memory.SourceName
	// Read returns one project's own entries; for memory.Global, the global
	// ones. The caller may change the entries, so each call makes new ones.
	Read(ctx context.Context, project memory.Project) Reading
	// Rewrite gives an entry a new text. It fails with a change.ChangedError
	// when the entry no longer is what was read.
	Rewrite(draft *change.Draft, entry *memory.Entry, revision Revision) (locator string, err error)
	// Remove takes an entry's text out of the source, and says what it took.
	// ErrUnsupported means that a mark has to do instead.
	Remove(draft *change.Draft, entry *memory.Entry) (Removal, error)
}

// ErrUnsupported is a source's answer to a change that it cannot make.
var ErrUnsupported = errors.ErrUnsupported

// Lister is a source that may know projects which Claude Code does not.
type Lister interface {
	// Projects returns those that are none of the known ones.
	Projects(ctx context.Context, known []memory.Project) []memory.Project
}

// Retirer is a source whose format has its own way to retire an entry in place.
// ErrUnsupported means that this entry has none, and is to be removed instead.
type Retirer interface {
	SetRetired(draft *change.Draft, entry *memory.Entry, retired bool) error
}

// Reading is what a source found for one project.
type Reading struct {
	Entries  []*memory.Entry
	Warnings []memory.Warning
	// Places are the files and folders that it looked at, whether or not they
	// exist. The screen watches them, and doctor lists them.
	Places []string
}

// Add joins another reading to this one.
func (r *Reading) Add(other Reading) {
	r.Entries = append(r.Entries, other.Entries...)
	r.Warnings = append(r.Warnings, other.Warnings...)
	r.Places = append(r.Places, other.Places...)
}

// Revision is an entry's new wording.
type Revision struct {
	Text        string
	Description string // of a note
	// WholeFile says that Text is all of a note's file, front matter included.
	WholeFile bool
	// SameMeaning keeps the file's mtime, from which Claude Code tells a note's age.
	SameMeaning bool
}

// Removal is what Remove took, and so what Restore has to put back.
type Removal struct {
	File *change.Content `json:"-"` // the whole of the entry's own file, for a note
	Cuts []Cut           `json:"cuts,omitempty"`
}

// Cut is whole lines taken out of a file that stays.
type Cut struct {
	Path string `json:"path"`
	markdown.Cut
}
