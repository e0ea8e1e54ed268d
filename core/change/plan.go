// Package change is the only code that writes to a user's files. An action is
// composed in a Draft, becomes a Plan, and is applied through the Journal.
//
// The invariants:
//   - The old bytes, mode and mtime are on disk before anything changes.
//   - A file is written only if it still is what was read.
//   - After a failure or a crash, a plan's files are wholly before or wholly after.
package change

import (
	"bytes"
	"fmt"
	"io/fs"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"memtend/core/memory"
	"memtend/core/textfile"
)

// Plan is the changes that one action would make. The preview, --dry-run and
// the write all use the same plan.
type Plan struct {
	Title    memory.Message
	Actor    memory.Actor
	Projects []string // keys of the projects in which Undo finds it
	Entries  []string // ids of the entries that it concerns or creates
	Notes    []memory.Message
	Saving   memory.Message // the one of the notes, if any, that only says how many tokens it frees
	// Confirm asks the front end to show the diff and get a yes first.
	Confirm bool
	// NeedsSetup says that Claude will not see the entry by itself until `memtend setup` has run.
	NeedsSetup bool
	Edits      []Edit
	Appends    []Append
	Purge      *Purge
}

// Edit replaces, creates or removes one file. A nil side is an absent file.
type Edit struct {
	Path   string   `json:"path"`
	Before *Content `json:"before"`
	After  *Content `json:"after"`
}

// Content is a file as it stands on disk, or a symbolic link.
type Content struct {
	Data     []byte      `json:"data"`
	Mode     fs.FileMode `json:"mode"`
	Modified time.Time   `json:"modified"`
	Link     string      `json:"link,omitempty"`
}

// Append adds lines to a log. A log never shrinks, so taking the lines back and
// reinstating them are appends too.
type Append struct {
	Path  string `json:"path"`
	Lines string `json:"lines"`
	Undo  string `json:"undo"`
	Redo  string `json:"redo"`
}

// Empty reports whether the plan would change nothing.
func (p *Plan) Empty() bool { return len(p.Edits) == 0 && len(p.Appends) == 0 && p.Purge == nil }

// Diff shows one edit as a unified diff. It is raw: redact it before showing it.
func (e Edit) Diff() string {
	label := func(side *Content) string {
		if side == nil {
			return "/dev/null"
		}
		return e.Path
	}
	return udiff.Unified(label(e.Before), label(e.After), e.Before.Text(), e.After.Text())
}

// Text is the content as text with LF line ends; empty for an absent file.
func (c *Content) Text() string {
	if c == nil {
		return ""
	}
	text, err := textfile.Decode(c.Data)
	if err != nil {
		return fmt.Sprintf("(%d bytes that are not text)\n", len(c.Data))
	}
	return textfile.LF(text)
}

func (c *Content) same(other *Content) bool {
	if c == nil || other == nil {
		return c == other
	}
	return c.Link == other.Link && bytes.Equal(c.Data, other.Data)
}

// ChangedError says that a file is no longer what a plan or an undo was made from.
type ChangedError struct {
	Path string
	// LeadsTo is set when a symbolic link has since made the path lead elsewhere.
	LeadsTo string
}

func (e *ChangedError) Error() string {
	if e.LeadsTo != "" {
		return fmt.Sprintf("%s now leads through a link to %s, so nothing was written; "+
			"put the folder back in place of the link, then retry", e.Path, e.LeadsTo)
	}
	return e.Path + " was changed by something else, so nothing was written; look at it again, then retry"
}
