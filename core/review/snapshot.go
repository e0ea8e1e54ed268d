package review

import (
	"cmp"
	"path/filepath"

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

// snapshotPath is the same whether the project was found from a directory, or by its folder under Claude Code's
// projects. The first release kept a snapshot for each way, and either still counts.
func (t tracker) snapshotPath() string {
	project := t.part.Project
	path := func(folder string) string {
		return home.Reviews.Path(t.Sources.Env, memory.Hash(project.Root, folder, project.Name))
	}
	byFolder, byDirectory := path(project.Folder), path("")
	project.Folder = ""
	isUsual := project.Root != "" && t.Sources.Claude.DefaultDir(project) == t.Sources.Claude.DefaultDir(t.part.Project)
	if isUsual && (textfile.Exists(byDirectory) || !textfile.Exists(byFolder)) {
		return byDirectory
	}
	return byFolder
}

// takeSnapshot reads the project's notes and indexes.
func (t tracker) takeSnapshot() snapshot.Snapshot {
	taken := snapshot.Snapshot{Format: snapshot.Format, Time: t.Catalog.Now, Files: map[string]snapshot.File{}}
	if len(t.steps) > 0 {
		taken.Step = t.steps[len(t.steps)-1].Number
	}
	add := func(path string, label *archive.Label) {
		if _, known := taken.Files[path]; known {
			return
		}
		if data, info, err := textfile.ReadBytes(path, textfile.MaxNote); err == nil {
			content := change.Content{Data: data, Mode: info.Mode().Perm(), Modified: info.ModTime()}
			taken.Files[path] = snapshot.File{Content: content, Label: label}
		}
	}
	for _, entry := range t.part.Entries {
		if !entry.Traits().Indexed || entry.Retired() || entry.Copy || catalog.IsExtra(entry) {
			continue
		}
		if entry.Shape != memory.Note {
			add(entry.Path, nil)
			continue
		}
		label := archive.Describe(entry)
		for _, pointer := range entry.Pointers {
			line := markdown.Cut{Line: pointer.Line, Text: pointer.Text}
			label.Cuts = append(label.Cuts, source.Cut{Path: pointer.Path, Cut: line})
			if claudecode.IsIndex(pointer.Path) { // a hub is a note, and gets its own label
				add(pointer.Path, nil)
			}
		}
		add(entry.Path, &label)
	}
	return taken
}

// describe labels a file that no review saw as a note: an index, or one that memtend has written since.
func (t tracker) describe(path string, content change.Content) *archive.Label {
	locator := memory.Hash(path)
	main, _, _ := t.Sources.Claude.Main(t.part.Project)
	if rest, err := filepath.Rel(main.Dir, path); err == nil && filepath.IsLocal(rest) {
		locator = filepath.ToSlash(rest)
	}
	front := markdown.ParseFront(content.Text())
	return new(archive.Describe(&memory.Entry{
		Project: t.part.Project.Key, Source: memory.AutoMemory, Shape: memory.Note, Locator: locator, Path: path,
		Kind: front.Get("type").Value, Title: cmp.Or(front.Get("name").Value, filepath.Base(path)),
		Description: front.Get("description").Value, Updated: content.Modified,
	}))
}
