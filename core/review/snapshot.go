package review

import (
	"memtend/core/archive"
	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/home"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/snapshot"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/textfile"
)

func (r *Reviewer) snapshotPath() string {
	project := r.Catalog.Project
	return home.Reviews.Path(r.Sources.Env, memory.Hash(project.Root, project.Folder, project.Name))
}

// takeSnapshot reads the current project's notes and indexes.
func (r *Reviewer) takeSnapshot() snapshot.Snapshot {
	taken := snapshot.Snapshot{Format: 1, Time: r.Catalog.Now, Files: map[string]snapshot.File{}}
	if steps, _ := r.Journal.Steps(); len(steps) > 0 {
		taken.Step = steps[len(steps)-1].Number
	}
	add := func(path string, label *archive.Label) {
		if _, known := taken.Files[path]; known {
			return
		}
		if data, info, err := textfile.ReadBytes(path, textfile.MaxNote); err == nil {
			taken.Files[path] = snapshot.File{Content: change.Content{Data: data, Mode: info.Mode().Perm(), Modified: info.ModTime()}, Label: label}
		}
	}
	for _, entry := range r.Catalog.Current().Entries {
		if !entry.Traits().Indexed || entry.Retired() || entry.Copy || catalog.IsExtra(entry) {
			continue
		}
		if entry.Shape != memory.Note {
			add(entry.Path, nil)
			continue
		}
		label := archive.Describe(entry)
		for _, pointer := range entry.Pointers {
			label.Cuts = append(label.Cuts, source.Cut{Path: pointer.Path, Cut: markdown.Cut{Line: pointer.Line, Text: pointer.Text}})
			if claudecode.IsIndex(pointer.Path) { // a hub is a note, and gets its own label
				add(pointer.Path, nil)
			}
		}
		add(entry.Path, &label)
	}
	return taken
}
