package review

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/archive"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/snapshot"
	"memtend/core/source/claudecode"
)

// replayJournal brings a snapshot up to date with memtend's own changes, and notes in it what a model archived.
func (t tracker) replayJournal(last *snapshot.Snapshot) {
	removed := map[string]*archive.Label{}
	for _, step := range t.steps {
		if step.Number <= last.Step {
			continue
		}
		for _, id := range step.Entries {
			entry := t.Catalog.ByID(id)
			isOurs := entry != nil &&
				(t.Catalog.PartOf(entry) == t.part || entry.Global() && t.part == t.Catalog.Current())
			if step.Actor == memory.Model && isOurs && !slices.Contains(last.Unseen.Archived, id) {
				last.Unseen.Archived = append(last.Unseen.Archived, id)
			}
		}
		plan, err := t.Journal.Recorded(step.Number)
		if err != nil {
			continue
		}
		for _, edit := range plan.Edits {
			if path, ok := t.inMemory(edit.Path); ok {
				t.replayEdit(last, removed, path, edit)
			}
		}
	}
}

// inMemory spells a path as the snapshot does, if it is in one of the project's memory folders.
func (t tracker) inMemory(resolved string) (path string, ok bool) {
	folders, _ := t.Sources.Claude.Folders(t.part.Project)
	for _, folder := range folders {
		if rest, err := filepath.Rel(change.Resolve(folder.Dir), resolved); err == nil && filepath.IsLocal(rest) {
			return filepath.Join(folder.Dir, rest), true
		}
	}
	return "", false
}

// replayEdit keeps in removed the label of each note that goes, for when a later step brings it back.
func (t tracker) replayEdit(last *snapshot.Snapshot, removed map[string]*archive.Label, path string, edit change.Edit) {
	file, known := last.Files[path]
	if edit.After == nil {
		removed[path] = file.Label
		delete(last.Files, path)
		delete(last.Unseen.Rewritten, path)
		return
	}
	last.Unseen.Kept = without(last.Unseen.Kept, []string{path}) // it is back
	if seen, differs := last.Unseen.Rewritten[path]; differs {
		last.Unseen.Rewritten[path] = rebased(seen, edit)
	}
	if known {
		last.Files[path] = rebased(file, edit)
		return
	}
	file.Content = *edit.After
	if !claudecode.IsIndex(path) {
		file.Label = cmp.Or(removed[path], t.describe(path, *edit.After))
		if edit.Before != nil { // something else made it
			last.Unseen.Added = append(last.Unseen.Added, path)
		}
	}
	last.Files[path] = file
}

// rebased makes an edit to a copy. Where something else changed the file too, that much is still news: if the two
// changes cannot be told apart, a note's copy stays as it is, and an index's has whole lines taken out and added.
func rebased(file snapshot.File, edit change.Edit) snapshot.File {
	before, after, own := edit.Before.Text(), edit.After.Text(), file.Content.Text()
	if edit.Before == nil || own == before || own == after {
		file.Content = *edit.After
		return file
	}
	if text, ok := change.Rebase(before, after, own); ok {
		file.Content.Data = []byte(text)
	} else if claudecode.IsIndex(edit.Path) {
		was, is, lines := strings.Split(before, "\n"), strings.Split(after, "\n"), strings.Split(own, "\n")
		lines = append(without(lines, without(was, is)), without(without(is, was), lines)...)
		file.Content.Data = []byte(strings.Join(lines, "\n"))
	}
	return file
}

// without returns the lines that are not among some others.
func without(lines, others []string) []string {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		_, found := slices.BinarySearch(others, line)
		return found
	})
}
