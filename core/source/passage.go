package source

import (
	"errors"
	"slices"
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
	if width := markdown.BulletWidth(entry.Text); width > 0 && markdown.BulletWidth(text) == 0 {
		text = entry.Text[:width] + text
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
// line. An empty replacement removes them.
func ReplaceLines(draft *change.Draft, path string, line int, old, replacement string) (Cut, error) {
	text, err := draft.Read(path)
	if err != nil {
		return Cut{}, err
	}
	lines, oldLines := strings.Split(text, "\n"), strings.Split(old, "\n")
	at := find(lines, oldLines, line-1)
	if at < 0 {
		return Cut{}, &change.ChangedError{Path: path}
	}
	cut := Cut{Path: path, Line: at + 1, Text: old, Left: replacement}
	for at-cut.Gap > 0 && lines[at-cut.Gap-1] == "" {
		cut.Gap++
	}
	if at-cut.Gap > 0 {
		cut.Above = lines[at-cut.Gap-1]
	}
	end := at + len(oldLines)
	var newLines []string
	if replacement != "" {
		newLines = strings.Split(replacement, "\n")
	} else if cut.Gap > 0 && end < len(lines)-1 && lines[end] == "" { // a paragraph takes one of its two gaps along
		cut.Text, end = old+"\n", end+1
	}
	return cut, draft.Write(path, strings.Join(slices.Replace(lines, at, end, newLines...), "\n"))
}

// PutBack returns cut lines to their file: below the line that was above them,
// or else at their old number. Lines that are back already are left alone.
func PutBack(draft *change.Draft, cut Cut) error {
	text, err := draft.Read(cut.Path)
	if err != nil {
		return err
	}
	lines, cutLines := strings.Split(text, "\n"), strings.Split(cut.Text, "\n")
	if find(lines, strings.Split(strings.TrimSuffix(cut.Text, "\n"), "\n"), 0) >= 0 {
		return nil
	}
	if cut.Left != "" && find(lines, strings.Split(cut.Left, "\n"), 0) >= 0 {
		_, err := ReplaceLines(draft, cut.Path, cut.Line, cut.Left, cut.Text)
		return err
	}
	at := min(cut.Line-1, len(lines))
	if above := find(lines, []string{cut.Above}, cut.Line-1); cut.Above != "" && above >= 0 {
		for at = above + 1; at-above <= cut.Gap && at < len(lines) && lines[at] == ""; {
			at++
		}
	}
	if lines[len(lines)-1] == "" {
		at = min(at, len(lines)-1)
	}
	return draft.Write(cut.Path, strings.Join(slices.Insert(lines, max(at, 0), cutLines...), "\n"))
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

// find returns where wanted stands among lines, nearest to near, or -1.
func find(lines, wanted []string, near int) int {
	best := -1
	distance := func(at int) int { return max(at-near, near-at) }
	for at := 0; at+len(wanted) <= len(lines); at++ {
		if slices.Equal(lines[at:at+len(wanted)], wanted) && (best < 0 || distance(at) < distance(best)) {
			best = at
		}
	}
	return best
}
