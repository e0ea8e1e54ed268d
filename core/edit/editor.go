// Package edit plans every change to memory. Each method of an Editor returns a plan, and changes nothing.
package edit

import (
	"strconv"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/textfile"
)

// Editor plans changes to one catalog's entries.
type Editor struct {
	Catalog *catalog.Catalog
	Sources *catalog.Sources
}

// WriteFile plans writing a text to a file. Replacing one needs a yes, and can be undone.
func (e *Editor) WriteFile(path, text string) (*change.Plan, error) {
	a := e.Begin()
	a.Confirm = textfile.Exists(path)
	var err error
	if a.Confirm {
		err = a.Draft.Write(path, text)
		a.Draft.Touch(path)
	} else {
		err = a.PutPrivate(path, text)
	}
	if err != nil {
		return nil, err
	}
	return a.Plan(memory.Say("Wrote %s", e.Sources.Env.Short(path)))
}

// titled picks a title by how many entries there are.
func titled(entries []*memory.Entry, one, many memory.Message) memory.Message {
	if len(entries) == 1 {
		return memory.Say(one.Format, Brief(entries[0].Title))
	}
	return memory.Say(many.Format, strconv.Itoa(len(entries)))
}

// Brief makes a text fit for a plan's title: short, and redacted, since history keeps it.
func Brief(text string) string { return markdown.Title(secret.Redact(text)) }

// Expect fails unless a file still has the text that the person saw.
func Expect(draft *change.Draft, path, seen string) error {
	current, err := draft.Read(path)
	if err == nil && current != seen {
		return &change.ChangedError{Path: path}
	}
	return err
}

// each calls do for the items in turn, until it fails.
func each[Item any](items []Item, do func(Item) error) error {
	for _, item := range items {
		if err := do(item); err != nil {
			return err
		}
	}
	return nil
}
