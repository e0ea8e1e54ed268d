// Package memory holds memtend's plain types: entries, projects, marks and
// findings. It does no I/O.
package memory

import (
	"slices"
	"strings"
	"time"
)

// SourceName says which kind of place an entry came from.
type SourceName string

// The sources, as the JSON output spells them.
const (
	AutoMemory   SourceName = "auto-memory"
	Instructions SourceName = "instructions"
	Store        SourceName = "store"
	ClaudeMem    SourceName = "claude-mem"
	ThreeLayer   SourceName = "3layer"
)

// Status says whether an entry is still in play.
type Status string

// Only Active entries are recalled.
const (
	Active     Status = "active"
	Proposed   Status = "proposed"
	Expired    Status = "expired"
	Superseded Status = "superseded"
	Archived   Status = "archived"
)

// Shape says how much of its file an entry is.
type Shape string

// A Note is a whole file, a Passage is a bullet or section of a file that
// holds many facts, and a Record is a row of a store.
const (
	Note    Shape = "note"
	Passage Shape = "passage"
	Record  Shape = "record"
)

// Actor says who caused a change or wrote a record.
type Actor string

// Undo takes back only what a Person did.
const (
	Person Actor = "person"
	Hook   Actor = "hook"
	Model  Actor = "model"
)

// Entry is one memory. Its text is as stored: redact it before it leaves, and
// strip control sequences before it is drawn.
type Entry struct {
	ID          string
	Project     string // a project key, or GlobalKey
	ProjectName string
	Source      SourceName
	Shape       Shape
	// Locator names the entry within its source and project, the same on every
	// machine: a relative path, then "#" and a text hash or record id.
	Locator string
	Path    string // absolute
	Line    int    // where Text starts in Path, from 1; 0 in a database

	Kind            string
	Title           string
	Name            string // front matter name, the target of [[links]]
	Description     string
	DescriptionLine int
	Section         string    // the headings above a passage, joined by " › "
	Text            string    // without front matter; lines end in LF
	Pointers        []Pointer // the index lines that belong to this entry
	Tags            []string
	Updated         time.Time
	Version         uint64 // changes whenever its words, or a file's date, do

	Session string // the conversation it came from
	Key     string // of a keyed fact
	Actor   Actor  // who wrote a record of our store
	Raw     string // names the kept passage that a captured record came from

	Worktree string // of a summary: the Project.WorktreeName where the conversation was held
	Idle     bool   // of a summary: the conversation did no real work

	ReadOnly  bool // its text cannot be changed through memtend
	Shared    bool // the team's: a change needs its diff confirmed, and bulk actions skip it
	InRepo    bool // arrived with the repository, so hooks inject it only after opt-in
	Preloaded bool // Claude Code sends this text at the start of every conversation
	Sensitive bool // left out of bundles unless picked
	Copy      bool // the text that a sticky mark kept, standing in for an entry that is gone or out of scope

	Status       Status
	Sticky       bool
	StickyGlobal bool // sticky in every project
	SupersededBy string
	KeptOn       time.Time
	SnoozedUntil time.Time
	LastUsed     time.Time
	Uses         int
}

// Pointer is a line of an index file that points at a note.
type Pointer struct {
	Path  string
	Line  int
	Text  string // the whole line
	Title string // the link's text
	Hook  string // what the line says besides the link
}

// Retired reports whether the entry was archived or superseded.
func (e *Entry) Retired() bool { return e.Status == Archived || e.Status == Superseded }

// Global reports whether the entry belongs to every project.
func (e *Entry) Global() bool { return e.Project == GlobalKey }

// StickyTag is the tag that makes an entry sticky.
const StickyTag = "sticky"

// HasTag reports whether the entry has a tag, or one nested under it as "a/b" is under "a".
func (e *Entry) HasTag(tag string) bool {
	tag = strings.ToLower(strings.Trim(tag, "#/")) + "/"
	return slices.ContainsFunc(e.Tags, func(own string) bool {
		return strings.HasPrefix(strings.ToLower(own)+"/", tag)
	})
}

// Confirmed is when the entry was last edited or kept.
func (e *Entry) Confirmed() time.Time {
	if e.KeptOn.After(e.Updated) {
		return e.KeptOn
	}
	return e.Updated
}

// File is the part of the locator that names the file within the source.
func (e *Entry) File() string {
	file, _, _ := strings.Cut(e.Locator, "#")
	return file
}

// Identify places the entry in a project and derives its ID and Version. A
// source calls it last, once the other fields are filled.
func (e *Entry) Identify(project Project) {
	e.Project, e.ProjectName = project.Key, project.Name
	e.ID = EntryID(e.Source, project.Key, e.Locator)
	if e.Status == "" {
		e.Status = Active
	}
	parts := []string{e.Kind, e.Title, e.Description, e.Section, e.Text}
	if e.Shape != Record { // so that the repeats in a store are indexed, and counted, once
		parts = append(parts, e.Updated.UTC().Format(time.RFC3339))
	}
	for _, pointer := range e.Pointers {
		parts = append(parts, pointer.Text)
	}
	e.Version = Fingerprint(parts...)
}
