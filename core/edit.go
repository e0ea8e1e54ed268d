package core

import (
	"errors"
	"fmt"
	"strings"

	"memtend/core/audit"
	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// Editable returns the text to put in an editor: all of a note's file, or just the words of anything else.
func (c *Catalog) Editable(entry *memory.Entry) (string, error) {
	if err := mayEdit(entry); err != nil {
		return "", err
	}
	if entry.Shape != memory.Note {
		return entry.Text + "\n", nil
	}
	text, _, err := textfile.Read(entry.Path, textfile.MaxNote)
	return text, err
}

func mayEdit(entry *memory.Entry) error {
	switch {
	case entry.Retired():
		return fmt.Errorf("%s is %s; restore it first", entry.ID, entry.Status)
	case entry.Copy:
	case entry.Source == memory.ClaudeMem:
		return errors.New("memtend never writes to claude-mem; archive the entry and record a new one")
	case entry.ReadOnly:
		return fmt.Errorf("memtend only reads %s; change it where it comes from", entry.Path)
	}
	return nil
}

// Edit replaces what Editable returned, before, with after.
func (c *Catalog) Edit(entry *memory.Entry, before, after string) (*change.Plan, error) {
	a := c.begin()
	after = textfile.LF(after)
	if entry.Shape == memory.Note {
		if current, err := a.draft.Read(entry.Path); a.try(err) && current != before {
			a.try(&change.ChangedError{Path: entry.Path})
		}
	}
	if strings.TrimSpace(after) != strings.TrimSpace(before) {
		revision := source.Revision{Text: after, WholeFile: entry.Shape == memory.Note, SameMeaning: memory.Normalize(after) == memory.Normalize(before)}
		if revised := a.rewrite(entry, revision); entry.Status == memory.Proposed {
			a.mark(store.Mark{Op: store.Accept}, revised)
		}
	}
	return a.plan(memory.Say("Edited “%s”", brief(entry.Title)))
}

// rewrite gives an entry new words, takes its marks along, and returns it as it will be read.
func (a *action) rewrite(entry *memory.Entry, revision source.Revision) *memory.Entry {
	if !a.try(mayEdit(entry)) {
		return entry
	}
	revised := *entry
	revised.Text, revised.Description = strings.TrimRight(revision.Text, " \t\n"), revision.Description
	if revision.WholeFile {
		front := markdown.ParseFront(revision.Text)
		revised.Text, _ = front.Body(revision.Text)
		revised.Description = front.Get("description").Value
	} else if entry.Shape != memory.Note && !entry.Copy {
		revised.Title = markdown.Title(revised.Text)
	}
	if !revision.SameMeaning {
		revised.Updated = a.draft.Now
	}
	if isTeam(entry) {
		a.try(refuseSecrets(revision.Text, "the text", "the team store"))
	}
	var err error
	if !entry.Copy {
		revised.Locator, err = a.sourceOf(entry).Rewrite(a.draft, entry, revision)
	} else if revised.Text == "" {
		err = errors.New("the text is empty; unpin the entry instead")
	}
	if a.try(err) {
		a.carryMarks(entry, &revised)
	}
	return &revised
}

// carryMarks keeps an entry's marks, and its sticky copy, up to date with a change to it.
func (a *action) carryMarks(entry, revised *memory.Entry) {
	a.concern(entry)
	a.confirm = a.confirm || entry.Shared
	if a.partOf(entry).said.of(entry) != nil && revised.Locator != entry.Locator {
		a.markIn(a.logOf(entry), store.Mark{Op: store.Move, To: revised.Locator}, []*memory.Entry{entry}, true)
	}
	if said := a.partOf(entry).said.of(entry); entry.Copy || said != nil && said.pin >= here {
		a.pin(revised, entry.StickyGlobal)
	}
}

// rename replaces stale names with their successors, in the text, the description and the index lines.
func (a *action) rename(entry *memory.Entry, renames []memory.Rename) {
	replace := func(text string) string {
		for _, rename := range renames {
			text = audit.ReplaceName(text, rename.From, rename.To)
		}
		return text
	}
	a.rewrite(entry, source.Revision{Text: replace(entry.Text), Description: replace(entry.Description), SameMeaning: true})
	if entry.Shape == memory.Note {
		a.try(claudecode.MendPointers(a.draft, entry, func(pointer memory.Pointer) string {
			return claudecode.WithHook(pointer, replace(pointer.Hook))
		}))
	}
}
