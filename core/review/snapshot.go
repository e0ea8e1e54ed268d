package review

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"memtend/config"
	"memtend/core/archive"
	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/home"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/textfile"
)

// snapshot is a project's notes as they were at its last review. There is one for each project.
type snapshot struct {
	Format int                     `json:"v"`
	Time   time.Time               `json:"time"`
	Step   int                     `json:"step"` // the journal's latest
	Files  map[string]snapshotFile `json:"files"`
}

type snapshotFile struct {
	Content change.Content `json:"content"`
	// Label is what the archive needs, should the note be removed. An index has none.
	Label *archive.Label `json:"label,omitempty"`
}

func (r *Reviewer) snapshotPath() string {
	project := r.Catalog.Project
	return home.Reviews.Path(r.Sources.Env, memory.Hash(project.Root, project.Folder, project.Name))
}

func readSnapshot(path string) (taken snapshot, ok bool) {
	ok = home.ReadJSON(home.Sealed{Path: path}, &taken)
	return taken, ok && taken.Files != nil
}

func (s snapshot) save(path string) error {
	data, err := json.Marshal(s)
	if err == nil {
		err = home.Sealed{Path: path}.Save(data)
	}
	if err != nil {
		return fmt.Errorf("the review could not be saved (%w); make room in %s, or make it writable", err, filepath.Dir(path))
	}
	return nil
}

// takeSnapshot reads the current project's notes and indexes.
func (r *Reviewer) takeSnapshot() snapshot {
	taken := snapshot{Format: 1, Time: r.Catalog.Now, Files: map[string]snapshotFile{}}
	if steps, _ := r.Journal.Steps(); len(steps) > 0 {
		taken.Step = steps[len(steps)-1].Number
	}
	add := func(path string, label *archive.Label) {
		if _, known := taken.Files[path]; known {
			return
		}
		if data, info, err := textfile.ReadBytes(path, textfile.MaxNote); err == nil {
			taken.Files[path] = snapshotFile{change.Content{Data: data, Mode: info.Mode().Perm(), Modified: info.ModTime()}, label}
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

// Forget clears a purge's texts from every project's snapshot.
func Forget(env config.Environment, purge *change.Purge) error {
	blank := purge.Replacer().Replace
	paths, _ := filepath.Glob(home.Reviews.Path(env, "*"))
	var failures []error
	for _, path := range paths {
		if taken, ok := readSnapshot(path); ok {
			taken.forget(purge.Paths, blank)
			failures = append(failures, taken.save(path))
		}
	}
	return errors.Join(failures...)
}

func (s snapshot) forget(paths []string, blank func(string) string) {
	for path, file := range s.Files {
		if text := file.Content.Text(); blank(text) != text {
			file.Content.Data = []byte(blank(text))
		}
		if label := file.Label; label != nil {
			label.Title, label.Description = blank(label.Title), blank(label.Description)
			for i := range label.Cuts {
				label.Cuts[i].Text = blank(label.Cuts[i].Text)
			}
		}
		s.Files[path] = file
		if slices.Contains(paths, path) {
			delete(s.Files, path)
		}
	}
}
