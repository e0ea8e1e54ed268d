// Package store is memtend's own store: append-only logs of records and marks.
// No two machines write one file, so the folder can be synced.
package store

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"memtend/core/memory"
	"memtend/core/source"
)

// Version is the format of the lines that this memtend writes and reads.
const Version = 1

const (
	marksFolder  = "marks"
	maxNameRunes = 48
)

// Store is one store folder. It lists its folders once, so make a new one to see later changes.
type Store struct {
	Dir   string
	Cache source.Cache
	// Machine names this machine in the files that it alone writes. It is called only to write.
	Machine func() (string, error)
	// Prefix starts the locator of each record. It is empty for the user's own store.
	Prefix string

	recordFolders, markFolders folders
}

// Name implements source.Source.
func (*Store) Name() memory.SourceName { return memory.Store }

// Projects implements source.Lister, for records whose project is not on this machine.
func (s *Store) Projects(_ context.Context, known []memory.Project) []memory.Project {
	claimed := map[string]bool{memory.GlobalKey: true, marksFolder: true}
	for _, project := range known {
		for _, name := range s.recordFolders.of(s.Dir, project) {
			claimed[name] = true
		}
	}
	var others []memory.Project
	for _, name := range s.recordFolders.all(s.Dir) {
		if claimed[name] {
			continue
		}
		project := memory.Project{Key: memory.NameKey(name), Name: name}
		dir := filepath.Join(s.Dir, name)
		records, _ := s.readRecords(dir, source.List(dir, ".jsonl").Files)
		for _, record := range records {
			if shown, ok := strings.CutSuffix(name, "-"+memory.Hash(record.Project)); ok && record.Project != "" {
				project = memory.Project{Key: record.Project, Name: shown}
				break
			}
		}
		listed := slices.ContainsFunc(others, func(other memory.Project) bool { return other.Key == project.Key })
		if len(records) > 0 && !listed {
			others = append(others, project)
		}
	}
	return others
}

// FolderName is the folder that a project's new lines go to: its name for the reader, then a hash of its key.
func FolderName(project memory.Project) string {
	if project.IsGlobal() {
		return memory.GlobalKey
	}
	return plainName(project.Name) + "-" + memory.Hash(project.Key)
}

// SafeName makes any text, such as a session id, a file name that stays in its folder. Different texts stay different.
func SafeName(text string) string {
	if name := plainName(text); name != text {
		return name + "-" + memory.Hash(text)
	}
	return text
}

func plainName(text string) string {
	name := []rune(strings.TrimLeft(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-", r) {
			return r
		}
		return '-'
	}, text), ".-"))
	if len(name) == 0 {
		return "unnamed"
	}
	return string(name[:min(len(name), maxNameRunes)])
}

// folders is a directory's project folders, listed once.
type folders struct {
	once   sync.Once
	names  []string
	byHash map[string][]string
}

func (f *folders) all(dir string) []string {
	f.once.Do(func() {
		found, _ := os.ReadDir(dir)
		f.byHash = map[string][]string{}
		for _, folder := range found {
			name := folder.Name()
			if folder.Type().IsRegular() || name[0] == '.' || name == marksFolder {
				continue
			}
			f.names = append(f.names, name)
			// A folder made by hand has only the project's name.
			for _, hash := range []string{name[strings.LastIndex(name, "-")+1:], memory.Hash(memory.NameKey(name))} {
				f.byHash[hash] = append(f.byHash[hash], name)
			}
		}
	})
	return f.names
}

// of returns the folders that hold a project's lines, under its key or a former one.
func (f *folders) of(dir string, project memory.Project) []string {
	if project.IsGlobal() {
		return []string{memory.GlobalKey}
	}
	if len(f.all(dir)) == 0 {
		return nil
	}
	var names []string
	for _, key := range project.Keys() {
		names = append(names, f.byHash[memory.Hash(key)]...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == memory.GlobalKey })
}
