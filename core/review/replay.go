package review

import (
	"cmp"
	"path/filepath"

	"memtend/core/archive"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/snapshot"
	"memtend/core/source/claudecode"
)

// replayJournal brings a snapshot up to date with memtend's own changes, and returns what a model archived.
func (r *Reviewer) replayJournal(last snapshot.Snapshot) (byModel []Change) {
	steps, _ := r.Journal.Steps()
	removed := map[string]*archive.Label{}
	for _, step := range steps {
		if step.Number <= last.Step {
			continue
		}
		for _, id := range step.Entries {
			entry := r.Catalog.ByID(id)
			if step.Actor == memory.Model && entry != nil && entry.Status == memory.Archived {
				gone := Change{What: Removed, Title: entry.Title, Path: entry.Path, Entry: entry, Before: entry.Text}
				byModel = append(byModel, gone)
			}
		}
		plan, err := r.Journal.Recorded(step.Number)
		if err != nil {
			continue
		}
		for _, edit := range plan.Edits {
			r.replayEdit(last, removed, edit)
		}
	}
	return byModel
}

// replayEdit keeps in removed the label of each note that goes, for when a later step brings it back.
func (r *Reviewer) replayEdit(last snapshot.Snapshot, removed map[string]*archive.Label, edit change.Edit) {
	folders, _ := r.Sources.Claude.Folders(r.Catalog.Project)
	for _, folder := range folders {
		rest, err := filepath.Rel(change.Resolve(folder.Dir), edit.Path)
		if err != nil || !filepath.IsLocal(rest) {
			continue
		}
		path := filepath.Join(folder.Dir, rest)
		file, known := last.Files[path]
		if edit.After == nil {
			removed[path] = file.Label
			delete(last.Files, path)
			return
		}
		if !known && !claudecode.IsIndex(path) {
			file.Label = cmp.Or(removed[path], r.describe(path, *edit.After))
		}
		// Where something else changed the file too, that much is still news.
		text, ok := change.Rebase(edit.Before.Text(), edit.After.Text(), file.Content.Text())
		if known && ok && edit.Before != nil && file.Content.Text() != edit.Before.Text() {
			file.Content.Data = []byte(text)
		} else {
			file.Content = *edit.After
		}
		last.Files[path] = file
	}
}
