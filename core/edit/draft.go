package edit

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source/claudecode"
	"memtend/core/textfile"
)

// A note's index lines stand at the end of its draft, each between these, so that they are reworded along with it.
const (
	indexLineStart = "<!-- memtend: this note's line in %s. Change it here too, if it should change.\n"
	indexLineEnd   = "\n-->"
)

var errIndexLineUnlinked = errors.New(
	"the index line no longer links to the note; put the link back, or archive the note")

// Editable returns the text to put in an editor: all of a note's file and its index lines, or just the words of
// anything else.
func Editable(entry *memory.Entry) (string, error) {
	text, err := ownText(entry)
	return withIndexLines(entry, text), err
}

// DraftLine is the line of Editable's text that stands for a line of a file.
func DraftLine(entry *memory.Entry, draft, path string, line int) int {
	for _, pointer := range entry.Pointers {
		if at := strings.LastIndex(draft, pointer.Text); pointer.Path == path && pointer.Line == line && at >= 0 {
			return 1 + strings.Count(draft[:at], "\n")
		}
	}
	if entry.Shape != memory.Note {
		line -= entry.Line - 1
	}
	return min(max(line, 1), max(strings.Count(draft, "\n"), 1))
}

func ownText(entry *memory.Entry) (string, error) {
	if err := mayEdit(entry); err != nil {
		return "", err
	}
	if entry.Shape != memory.Note {
		return entry.Text + "\n", nil
	}
	text, _, err := textfile.Read(entry.Path, textfile.MaxNote)
	return text, err
}

func indexLineOpening(pointer memory.Pointer) string {
	return "\n" + fmt.Sprintf(indexLineStart, filepath.Base(pointer.Path))
}

func withIndexLines(entry *memory.Entry, text string) string {
	for _, pointer := range entry.Pointers {
		text += indexLineOpening(pointer) + pointer.Text + indexLineEnd + "\n"
	}
	return text
}

// draft is what came back from the editor.
type draft struct {
	text string
	// indexLines are the new words of the index lines that changed, by their old ones.
	indexLines map[string]string
}

// parseDraft takes the index lines out again. One whose comment was deleted stays as it is.
func parseDraft(entry *memory.Entry, text string) (draft, error) {
	d := draft{textfile.LF(text), map[string]string{}}
	for _, pointer := range entry.Pointers {
		before, rest, found := strings.Cut(d.text, indexLineOpening(pointer))
		if !found {
			continue
		}
		line, after, closed := strings.Cut("\n"+rest, indexLineEnd)
		line = strings.Trim(line, "\n")
		switch {
		case !closed:
			return d, errors.New("the comment around the index line never ends; add the closing -->")
		case line != pointer.Text && !claudecode.Lists(pointer.Path, line, entry):
			return d, errIndexLineUnlinked
		case line != pointer.Text:
			d.indexLines[pointer.Text] = line
		}
		d.text = before + strings.TrimPrefix(after, "\n")
	}
	return d, nil
}

// mendIndexLines writes the index lines that the person reworded.
func (d draft) mendIndexLines(a *Action, note *memory.Entry) error {
	if len(d.indexLines) == 0 {
		return nil
	}
	a.Concern(note)
	a.Confirm = a.Confirm || note.Shared
	mended := 0
	err := claudecode.MendPointers(a.Draft, note, func(pointer memory.Pointer) string {
		line, changed := d.indexLines[pointer.Text]
		if !changed {
			return pointer.Text
		}
		mended++
		return line
	})
	if err == nil && mended < len(d.indexLines) {
		return &change.ChangedError{Path: note.Pointers[0].Path}
	}
	return err
}
