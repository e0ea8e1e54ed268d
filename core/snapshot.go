package core

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/shelf"
	"memtend/core/source"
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
	// Label is what the shelf needs, should the note be removed. An index has none.
	Label *shelf.Label `json:"label,omitempty"`
}

func (c *Curator) snapshotPath(project memory.Project) string {
	return filepath.Join(c.Env.DataDir, "reviews", memory.Hash(project.Root, project.Folder, project.Name))
}

func readSnapshot(path string) (taken snapshot, ok bool) {
	data, err := os.ReadFile(path)
	return taken, err == nil && json.Unmarshal(source.Unseal(data), &taken) == nil && taken.Files != nil
}

func (s snapshot) save(path string) {
	if data, err := json.Marshal(s); err == nil {
		source.WriteCache(path, source.Seal(data))
	}
}

// takeSnapshot reads the current project's notes and indexes.
func (c *Catalog) takeSnapshot() snapshot {
	taken := snapshot{Format: 1, Time: c.Now, Files: map[string]snapshotFile{}}
	if steps, _ := c.curator.journal.Steps(); len(steps) > 0 {
		taken.Step = steps[len(steps)-1].Number
	}
	add := func(path string, label *shelf.Label) {
		if _, known := taken.Files[path]; known {
			return
		}
		if data, info, err := textfile.ReadBytes(path, textfile.MaxNote); err == nil {
			taken.Files[path] = snapshotFile{change.Content{Data: data, Mode: info.Mode().Perm(), Modified: info.ModTime()}, label}
		}
	}
	for _, entry := range c.current().Entries {
		if entry.Source != memory.AutoMemory || entry.Retired() || entry.Copy || strings.HasPrefix(entry.Locator, addedPrefix) {
			continue
		}
		if entry.Shape != memory.Note {
			add(entry.Path, nil)
			continue
		}
		label := shelf.Describe(entry)
		for _, pointer := range entry.Pointers {
			label.Cuts = append(label.Cuts, source.Cut{Path: pointer.Path, Cut: markdown.Cut{Line: pointer.Line, Text: pointer.Text}})
			add(pointer.Path, nil)
		}
		add(entry.Path, &label)
	}
	return taken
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
		if s.Files[path] = file; slices.Contains(paths, path) {
			delete(s.Files, path)
		}
	}
}
