package edit

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/source"
	"memtend/core/source/store"
)

func retiredError(entry *memory.Entry) error {
	return fmt.Errorf("%s is %s; restore it first", entry.ID, entry.Status)
}

func mayEdit(entry *memory.Entry) error {
	switch {
	case entry.Retired():
		return retiredError(entry)
	case entry.Copy:
	case entry.Traits().Foreign:
		return errors.New("memtend never writes to claude-mem; archive the entry and record a new one")
	case entry.ReadOnly:
		return fmt.Errorf("memtend only reads %s; change it where it comes from", entry.Path)
	}
	return nil
}

// Rewrite replaces what Editable returned, before, with after.
func (e *Editor) Rewrite(entry *memory.Entry, before, after string) (*change.Plan, error) {
	a, whole := e.Begin(), entry.Shape == memory.Note
	old, _ := parseDraft(entry, before)
	edited, err := parseDraft(entry, after)
	if err == nil && whole {
		err = Expect(a.Draft, entry.Path, old.text)
	}
	if err := cmp.Or(err, edited.mendIndexLines(a, entry)); err != nil {
		return nil, err
	}
	before, after = old.text, edited.text
	if strings.TrimSpace(after) != strings.TrimSpace(before) {
		same := memory.Normalize(after) == memory.Normalize(before)
		revised, err := a.rewrite(entry, source.Revision{Text: after, WholeFile: whole, SameMeaning: same})
		if err != nil {
			return nil, err
		}
		if entry.Status == memory.Proposed {
			a.Mark(store.Mark{Op: store.Accept}, revised)
		}
	}
	return a.Plan(memory.Say("Edited “%s”", Brief(entry.Title)))
}

// rewrite gives an entry new words, takes its marks along, and returns it as it will be read.
func (a *Action) rewrite(entry *memory.Entry, revision source.Revision) (*memory.Entry, error) {
	err := mayEdit(entry)
	if err == nil && catalog.IsTeam(entry) {
		err = secret.Refuse(revision.Text, "the text", "the team store")
	}
	if err != nil {
		return nil, err
	}
	revised := revise(*entry, revision, a.Draft.Now)
	if !entry.Copy {
		revised.Locator, err = a.sourceOf(entry).Rewrite(a.Draft, entry, revision)
	} else if revised.Text == "" {
		err = errors.New("the text is empty; unpin the entry instead")
	}
	if err != nil {
		return nil, err
	}
	a.Concern(entry)
	a.Confirm = a.Confirm || entry.Shared
	return revised, a.marks.follow(entry, revised)
}

func revise(entry memory.Entry, revision source.Revision, now time.Time) *memory.Entry {
	entry.Text, entry.Description = strings.TrimRight(revision.Text, " \t\n"), revision.Description
	if revision.WholeFile {
		front := markdown.ParseFront(revision.Text)
		entry.Text, _ = front.Body(revision.Text)
		entry.Description = front.Get("description").Value
	} else if entry.Shape != memory.Note && !entry.Copy {
		entry.Title = markdown.Title(entry.Text)
	}
	if !revision.SameMeaning {
		entry.Updated = now
	}
	return &entry
}
