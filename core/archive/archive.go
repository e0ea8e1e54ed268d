// Package archive holds text that was taken out of a user's file, kept
// with what it takes to put it back. Nothing leaves it on its own.
//
// An item is two files: NAME.md has the text, and for a note its very bytes,
// mode and mtime; NAME.json is its Label.
package archive

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

const format = 1

// Label says what an item was and where it stood.
type Label struct {
	Format      int               `json:"v"`
	Project     string            `json:"project"`
	Source      memory.SourceName `json:"source"`
	Shape       memory.Shape      `json:"shape"`
	Locator     string            `json:"locator"`
	Path        string            `json:"path"`
	Kind        string            `json:"kind"`
	Title       string            `json:"title"`
	Name        string            `json:"name,omitempty"`
	Description string            `json:"description,omitempty"`
	Section     string            `json:"section,omitempty"`
	Tags        []string          `json:"tags,omitempty"`
	Updated     time.Time         `json:"updated"`
	Shared      bool              `json:"shared,omitempty"`
	Status      memory.Status     `json:"status"`
	By          *store.Successor  `json:"by,omitempty"`
	Archived    time.Time         `json:"shelved"`
	Imported    bool              `json:"imported,omitempty"` // from an export, so its paths are not trusted
	Link        string            `json:"link,omitempty"`     // where a note that was a symbolic link led
	Cuts        []source.Cut      `json:"cuts,omitempty"`
}

// Describe labels an entry as archived.
func Describe(entry *memory.Entry) Label {
	return Label{
		Project: entry.Project, Source: entry.Source, Shape: entry.Shape, Locator: entry.Locator, Path: entry.Path,
		Kind: entry.Kind, Title: entry.Title, Name: entry.Name, Description: entry.Description, Section: entry.Section,
		Tags: entry.Tags, Updated: entry.Updated.UTC(), Shared: entry.Shared, Status: memory.Archived,
	}
}

// Folder is the archive on disk. It lists that once, so make a new one to see later changes.
type Folder struct {
	dir     string
	cache   source.Cache
	folders func() []os.DirEntry
}

// New touches no file.
func New(dir string, cache source.Cache) *Folder {
	return &Folder{dir, cache, sync.OnceValue(func() []os.DirEntry {
		folders, _ := os.ReadDir(dir)
		return folders
	})}
}

// Holds reports whether an entry was read from the archive.
func (f *Folder) Holds(entry *memory.Entry) bool { return change.Within(f.dir, entry.Path) }

// Read returns a project's items as retired entries, the latest first.
func (f *Folder) Read(project memory.Project) (reading source.Reading) {
	for _, folder := range f.folders() {
		name := folder.Name()
		if name != store.FolderName(project) && !slices.ContainsFunc(project.Keys(),
			func(key string) bool { return strings.HasSuffix(name, "-"+memory.Hash(key)) }) {
			continue
		}
		dir := filepath.Join(f.dir, name)
		listing := source.List(dir, "")
		reading.Add(f.cache.Load(dir, project, listing.Stamp, func() source.Reading {
			return readFolder(dir, listing.Files, project)
		}))
	}
	return reading
}

func readFolder(dir string, files []string, project memory.Project) (reading source.Reading) {
	archived := map[*memory.Entry]time.Time{}
	for _, file := range slices.Sorted(slices.Values(files)) {
		if filepath.Ext(file) != ".md" {
			continue
		}
		path := filepath.Join(dir, file)
		label, err := ReadLabel(path)
		if err != nil {
			reading.Warnings = append(reading.Warnings, textfile.Warn(labelPath(path), err))
			continue
		}
		text, _, err := textfile.Read(path, textfile.MaxNote)
		if err != nil {
			reading.Warnings = append(reading.Warnings, textfile.Warn(path, err))
			continue
		}
		entry := label.entry(path, text, project)
		reading.Entries, archived[entry] = append(reading.Entries, entry), label.Archived
	}
	slices.SortStableFunc(reading.Entries, func(a, b *memory.Entry) int { return archived[b].Compare(archived[a]) })
	return reading
}

func (l Label) entry(path, text string, project memory.Project) *memory.Entry {
	entry := &memory.Entry{
		Source: l.Source, Shape: l.Shape, Locator: l.Locator, Path: path, Line: 1, Kind: l.Kind, Title: l.Title,
		Name: l.Name, Description: l.Description, Section: l.Section, Text: strings.TrimSuffix(text, "\n"),
		Tags: l.Tags, Updated: l.Updated, Shared: l.Shared, Status: cmp.Or(l.Status, memory.Archived),
	}
	if l.Shape == memory.Note {
		entry.Text, entry.Line = markdown.ParseFront(text).Body(text)
	}
	if l.By != nil {
		entry.SupersededBy = l.By.ID(project)
	}
	entry.Identify(project)
	return entry
}

func labelPath(path string) string { return strings.TrimSuffix(path, ".md") + ".json" }

// ReadLabel reads the label of the item whose text is at path.
func ReadLabel(path string) (label Label, err error) {
	text, _, err := textfile.Read(labelPath(path), textfile.MaxLog)
	switch {
	case err != nil:
	case json.Unmarshal([]byte(text), &label) != nil:
		err = errors.New("the label of an archived entry is damaged; its text is in the .md file beside it")
	case label.Format > format:
		err = errors.New("it was archived by a newer memtend; upgrade to read it")
	}
	return label, err
}

// Put archives a text.
func (f *Folder) Put(draft *change.Draft, project memory.Project, label Label, text change.Content) error {
	stem := filepath.Join(f.dir, store.FolderName(project), memory.EntryID(label.Source, project.Key, label.Locator))
	for n := 1; ; n++ {
		path := fmt.Sprintf("%s-%d.md", stem, n)
		if taken, err := draft.Content(path); err != nil {
			return err
		} else if taken == nil {
			return errors.Join(draft.Put(path, text), writeLabel(draft, path, label))
		}
	}
}

// writeLabel writes the label of the item at path.
func writeLabel(draft *change.Draft, path string, label Label) error {
	label.Format = format
	if label.Archived.IsZero() {
		label.Archived = draft.Now.UTC()
	}
	text, err := store.Encode(label)
	return errors.Join(err,
		draft.Put(labelPath(path), change.Content{Data: []byte(text), Mode: 0o600, Modified: draft.Now}))
}

// Take removes the item at path, and returns its text.
func Take(draft *change.Draft, path string) (*change.Content, error) {
	text, err := draft.Content(path)
	if err == nil && text == nil {
		err = &change.ChangedError{Path: path}
	}
	return text, errors.Join(err, draft.Remove(path), draft.Remove(labelPath(path)))
}

// Files are the two files of the item at path.
func Files(path string) []string { return []string{path, labelPath(path)} }

// WithPaths returns the label with each of its paths changed, as for another machine.
func (l Label) WithPaths(move func(string) string) Label {
	l.Path, l.Cuts = move(l.Path), slices.Clone(l.Cuts)
	for i := range l.Cuts {
		l.Cuts[i].Path = move(l.Cuts[i].Path)
	}
	return l
}
