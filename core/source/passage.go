package source

import (
	"errors"
	"strings"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
)

// PassageEntry makes a passage an entry. The template gives the source, kind, path,
// date and flags, and its Locator names the file.
func PassageEntry(p markdown.Passage, template memory.Entry, project memory.Project) *memory.Entry {
	entry := template
	entry.Shape, entry.Line, entry.Text, entry.Section = memory.Passage, p.Line, p.Text, p.Section
	entry.Title, entry.Locator = markdown.Title(p.Text), template.Locator+"#"+p.Key
	entry.Identify(project)
	return &entry
}

// RewritePassage replaces a passage's lines, and returns its new locator.
func RewritePassage(draft *change.Draft, entry *memory.Entry, revision Revision) (string, error) {
	text := strings.TrimRight(revision.Text, " \t\n")
	if text == "" {
		return "", errors.New("the text is empty; archive the entry instead")
	}
	if markdown.BulletWidth(entry.Text) > 0 && markdown.BulletWidth(text) == 0 {
		text = markdown.WithMarkOf(entry.Text, text)
	}
	if _, err := ReplaceLines(draft, entry.Path, entry.Line, entry.Text, text); err != nil {
		return "", err
	}
	if !revision.SameMeaning {
		draft.Touch(entry.Path)
	}
	if passages := markdown.Passages(text, nil); len(passages) > 0 {
		text = passages[0].Text
	}
	return entry.File() + "#" + markdown.PassageKey(text), nil
}

// RemovePassage cuts a passage's lines out of its file.
func RemovePassage(draft *change.Draft, entry *memory.Entry) (Removal, error) {
	cut, err := ReplaceLines(draft, entry.Path, entry.Line, entry.Text, "")
	return Removal{Cuts: []Cut{cut}}, err
}

// ReplaceLines puts replacement where the whole lines old stand, nearest to
// line. An empty replacement cuts them, as markdown.Document.Cut does.
func ReplaceLines(draft *change.Draft, path string, line int, old, replacement string) (Cut, error) {
	text, err := draft.Read(path)
	if err != nil {
		return Cut{}, err
	}
	document := markdown.Parse(text)
	first := document.Locate(old, line)
	if first == 0 {
		return Cut{}, &change.ChangedError{Path: path}
	}
	cutting := document.Replace(first, first+strings.Count(old, "\n"), replacement)
	return Cut{Path: path, Cut: cutting.Cuts[0]}, draft.Write(path, cutting.Rest)
}

// PutBack returns cut lines to their file, unless they are back already.
func PutBack(draft *change.Draft, cut Cut) error {
	text, err := draft.Read(cut.Path)
	if err != nil {
		return err
	}
	if restored := markdown.PutBack(text, cut.Cut); restored != text {
		return draft.Write(cut.Path, restored)
	}
	return nil
}

// AppendLines adds lines at the end of a file, which it creates if need be.
func AppendLines(draft *change.Draft, path, addition string) error {
	text, err := draft.Read(path)
	if err != nil {
		return err
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return draft.Write(path, text+addition+"\n")
}
