package edit

import (
	"slices"
	"strings"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
)

// applyFix makes the exact edits of a fix. Each must still fit its file.
func (a *Action) applyFix(fix memory.Fix) error {
	var archived []*memory.Entry
	for _, path := range fix.Archive {
		notes := slices.DeleteFunc(a.entriesIn(path),
			func(entry *memory.Entry) bool { return entry.Shape != memory.Note })
		if len(notes) == 0 {
			return &change.ChangedError{Path: path}
		}
		archived = append(archived, notes...)
	}
	var paths []string
	for _, edit := range fix.Edits {
		if !slices.Contains(paths, edit.Path) && !slices.Contains(fix.Archive, edit.Path) {
			paths = append(paths, edit.Path)
		}
	}
	// An index goes first: a note's new description is copied to an index line that still has the old one.
	isNote := func(path string) bool {
		return slices.ContainsFunc(a.entriesIn(path),
			func(entry *memory.Entry) bool { return entry.Shape == memory.Note })
	}
	paths = append(slices.DeleteFunc(slices.Clone(paths), isNote),
		slices.DeleteFunc(paths, func(p string) bool { return !isNote(p) })...)
	if err := each(paths, func(path string) error { return a.editFile(path, fix.Edits) }); err != nil {
		return err
	}
	return a.Retire(nil, archived...)
}

func (a *Action) entriesIn(path string) []*memory.Entry {
	return slices.DeleteFunc(a.catalog.Live(), func(entry *memory.Entry) bool {
		return entry.Path != path || entry.Copy
	})
}

// editFile makes those of some edits that are to one file.
func (a *Action) editFile(path string, edits []memory.TextEdit) error {
	text, err := a.Draft.Read(path)
	if err != nil {
		return err
	}
	edits = slices.DeleteFunc(slices.Clone(edits), func(edit memory.TextEdit) bool { return edit.Path != path })
	for _, edit := range edits {
		if strings.Count(text, edit.Old) != 1 {
			return &change.ChangedError{Path: path}
		}
		text = replaceOnce(text, edit)
	}
	for _, entry := range a.entriesIn(path) {
		if err := mayEdit(entry); err != nil {
			return err
		}
		if entry.Shape == memory.Note {
			_, err := a.rewrite(entry, source.Revision{Text: text, WholeFile: true, SameMeaning: true})
			return err
		}
		a.Confirm = a.Confirm || entry.Shared
		if slices.ContainsFunc(edits, func(edit memory.TextEdit) bool {
			return strings.Contains(entry.Text, edit.Old)
		}) {
			a.Concern(entry)
		}
	}
	if len(a.entriesIn(path)) == 0 { // settings, a list of imports, or another tool's stub
		a.Confirm = true
		if strings.TrimSpace(text) == "" {
			return a.Draft.Remove(path)
		}
	}
	return a.Draft.Write(path, text)
}

// replaceOnce makes an edit. One that deletes all of some lines cuts them as blocks are cut, so that no bare
// bullet, empty heading or gap in a list's numbers is left.
func replaceOnce(text string, edit memory.TextEdit) string {
	old := strings.TrimSpace(edit.Old)
	before, after, _ := strings.Cut(text, edit.Old)
	if strings.TrimSpace(edit.New) != "" || old == "" {
		return before + edit.New + after
	}
	start := len(before) + strings.Index(edit.Old, old)
	lead := text[strings.LastIndexByte(text[:start], '\n')+1 : start]
	tail, _, _ := strings.Cut(text[start+len(old):], "\n")
	document, first := markdown.Parse(text), 1+strings.Count(text[:start], "\n")
	if strings.TrimSpace(lead[markdown.BulletWidth(lead):]+tail) != "" || document.At(first) == nil {
		return before + edit.New + after
	}
	return document.CutLines(first, first+strings.Count(old, "\n")).Rest
}
