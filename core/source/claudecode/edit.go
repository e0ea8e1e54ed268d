package claudecode

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
)

// Rewrite implements source.Source. An index line that repeated the old description gets the new one.
func (AutoMemory) Rewrite(draft *change.Draft, entry *memory.Entry, revision source.Revision) (string, error) {
	if entry.Shape == memory.Passage {
		return source.RewritePassage(draft, entry, revision)
	}
	old, front, err := reread(draft, entry)
	if err != nil {
		return "", err
	}
	text := revision.Text
	if !revision.WholeFile {
		text = withRevision(old, front, entry, revision)
	}
	revised := *entry
	if parseNote(&revised, text).Unclosed && !front.Unclosed {
		return "", errors.New("the front matter never ends; add the closing ---")
	}
	if strings.TrimSpace(revised.Text+revised.Description) == "" {
		return "", errors.New("the text is empty; archive the entry instead")
	}
	if err := draft.Write(entry.Path, text); err != nil {
		return "", err
	}
	if !revision.SameMeaning {
		draft.Touch(entry.Path)
	}
	if entry.Description == "" || revised.Description == entry.Description {
		return entry.Locator, nil
	}
	return entry.Locator, MendPointers(draft, entry, func(pointer memory.Pointer) string {
		if pointer.Hook != entry.Description {
			return pointer.Text
		}
		return WithHook(pointer, revised.Description)
	})
}

// withRevision replaces a note's body and description, and no other byte.
func withRevision(text string, front markdown.Front, entry *memory.Entry, revision source.Revision) string {
	lines := strings.Split(text, "\n")
	if revision.Text != entry.Text {
		_, line := front.Body(text)
		head, tail := lines[:min(line-1, len(lines))], "\n"
		if rest := strings.Join(lines[len(head):], "\n"); entry.Text != "" {
			tail = rest[len(entry.Text):]
		}
		lines = slices.Concat(head, []string{strings.TrimRight(revision.Text, " \t\n") + tail})
	}
	text = strings.Join(lines, "\n")
	if revision.Description != entry.Description {
		return front.Get("description").Set(text, revision.Description)
	}
	return text
}

// reread returns a note's file from the draft, provided that it still says what the person saw.
func reread(draft *change.Draft, entry *memory.Entry) (string, markdown.Front, error) {
	text, err := draft.Read(entry.Path)
	if err != nil {
		return "", markdown.Front{}, err
	}
	current := *entry
	front := parseNote(&current, text)
	content, _ := draft.Content(entry.Path)
	if content == nil || current.Text != entry.Text || current.Description != entry.Description {
		return "", front, &change.ChangedError{Path: entry.Path}
	}
	return text, front, nil
}

// Remove implements source.Source. A note takes its index lines along; where a
// line says more than that, only the link goes.
func (AutoMemory) Remove(draft *change.Draft, entry *memory.Entry) (source.Removal, error) {
	if entry.Shape == memory.Passage {
		return source.RemovePassage(draft, entry)
	}
	_, _, err := reread(draft, entry)
	if err != nil && !draft.Changes(entry.Path) { // a hub loses lines as the notes that it lists go
		return source.Removal{}, err
	}
	file, err := draft.Content(entry.Path)
	if file == nil {
		return source.Removal{}, cmp.Or[error](err, &change.ChangedError{Path: entry.Path})
	}
	cuts, err := unlist(draft, entry)
	return source.Removal{File: file, Cuts: cuts}, errors.Join(err, draft.Remove(entry.Path))
}

// Reread returns a note as a draft has it now.
func Reread(draft *change.Draft, note *memory.Entry) (*memory.Entry, error) {
	text, err := draft.Read(note.Path)
	current := *note
	parseNote(&current, text)
	return &current, err
}
