package purge

import (
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/archive"
	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/textfile"
)

// follow learns what the entries were before a step: under which names, and in which words.
// It is given the steps newest first.
func (d *destroyed) follow(step *change.Past, archiveDir string) {
	for _, edit := range step.Edits {
		isEntry := d.files[edit.Path] >= step.Number
		if isEntry && filepath.Ext(edit.Path) == ".md" {
			d.addQuotes(bodyOf(edit.Before.Text()))
		}
		if len(d.passages[edit.Path]) > 0 {
			d.followRewording(edit)
			d.followArchiving(step, edit, archiveDir)
		}
		if edit.Before != nil || !isEntry && len(d.passages[edit.Path]) == 0 {
			continue
		}
		switch origin := originOf(edit, step.Edits); {
		case origin == "":
		case !isEntry:
			for _, taken := range d.passages[edit.Path] {
				d.addPassage(origin, taken)
			}
		case change.Within(archiveDir, origin):
			d.addItem(origin, step.Number)
		default:
			d.addFormerName(origin, step.Number)
		}
	}
}

func (d *destroyed) addItem(path string, upTo int) {
	for _, file := range archive.Files(path) {
		d.files[file] = max(d.files[file], upTo)
	}
}

// originOf finds the file that a created one was moved from: the one that the step removed with the same words.
func originOf(created change.Edit, edits []change.Edit) string {
	for _, view := range []func(string) string{strings.TrimSpace, bodyOf} {
		var origins []string
		for _, edit := range edits {
			if edit.After == nil && view(edit.Before.Text()) == view(created.After.Text()) {
				origins = append(origins, edit.Path)
			}
		}
		if len(origins) == 1 && filepath.Ext(origins[0]) == ".md" {
			return origins[0]
		}
	}
	return ""
}

// followRewording adds the former words of a passage that was the only one which an edit changed.
func (d *destroyed) followRewording(edit change.Edit) {
	before, after := edit.Before.Text(), edit.After.Text()
	gone, come := passagesOnlyIn(before, after), passagesOnlyIn(after, before)
	if len(gone) == 1 && len(come) == 1 && d.hasPassage(edit.Path, come[0]) {
		d.addPassage(edit.Path, passage{text: gone[0]})
		d.addQuotes(gone[0])
	}
}

// followArchiving adds the item of the archive that a step moved a passage into, or took it back from.
func (d *destroyed) followArchiving(step *change.Past, edit change.Edit, archiveDir string) {
	for _, other := range step.Edits {
		if !change.Within(archiveDir, other.Path) || !d.hasPassage(edit.Path, other.Before.Text()+other.After.Text()) {
			continue
		}
		if !textfile.Exists(other.Path) { // one that is still there is an entry of its own
			d.addItem(other.Path, step.Number)
		}
	}
}

func (d *destroyed) hasPassage(path, text string) bool {
	return slices.ContainsFunc(d.passages[path], func(taken passage) bool { return bare(taken.text) == bare(text) })
}

func passagesOnlyIn(text, other string) (only []string) {
	inOther := map[string]bool{}
	for _, passage := range markdown.Passages(other, nil) {
		inOther[passage.Key] = true
	}
	for _, passage := range markdown.Passages(text, nil) {
		if !inOther[passage.Key] {
			only = append(only, passage.Text)
		}
	}
	return only
}

// addFormerName counts a path as the entry's for good, unless another note has it now.
func (d *destroyed) addFormerName(path string, upTo int) {
	if !textfile.Exists(path) {
		upTo = always
	}
	d.addFile(path, upTo)
}
