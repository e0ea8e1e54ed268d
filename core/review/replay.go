package review

import (
	"path/filepath"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/snapshot"
)

// replayJournal brings a snapshot up to date with memtend's own changes, and returns what a model archived.
func (r *Reviewer) replayJournal(last snapshot.Snapshot) (byModel []Change) {
	steps, _ := r.Journal.Steps()
	for _, step := range steps {
		if step.Number <= last.Step {
			continue
		}
		for _, id := range step.Entries {
			if entry := r.Catalog.ByID(id); step.Actor == memory.Model && entry != nil && entry.Status == memory.Archived {
				byModel = append(byModel, Change{What: Removed, Title: entry.Title, Path: entry.Path, Entry: entry, Before: entry.Text})
			}
		}
		plan, err := r.Journal.Recorded(step.Number)
		if err != nil {
			continue
		}
		for _, edit := range plan.Edits {
			r.replayEdit(last, edit)
		}
	}
	return byModel
}

func (r *Reviewer) replayEdit(last snapshot.Snapshot, edit change.Edit) {
	folders, _ := r.Sources.Claude.Folders(r.Catalog.Project)
	for _, folder := range folders {
		rest, err := filepath.Rel(change.Resolve(folder.Dir), edit.Path)
		if err != nil || !filepath.IsLocal(rest) {
			continue
		}
		path := filepath.Join(folder.Dir, rest)
		file, known := last.Files[path]
		if edit.After == nil {
			delete(last.Files, path)
			return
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
