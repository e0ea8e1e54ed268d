// Package replica moves Claude Code's own files between machines. What arrives
// waits in memtend's data directory until the person takes or declines it.
package replica

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"memtend/core/gitsync"
	"memtend/core/memory"
	"memtend/core/source/claudecode"
	"memtend/core/textfile"
)

const format = 1

// Note is one file as it travels.
type Note struct {
	Format   int       `json:"v"`
	Project  Project   `json:"project"`
	File     string    `json:"file"` // within the project's layout
	Text     string    `json:"text,omitempty"`
	Pointer  Pointer   `json:"pointer,omitzero"`
	Modified time.Time `json:"modified,omitzero"`
	Archived bool      `json:"archived,omitempty"` // it has no text then
	Version  Version   `json:"version"`
}

// Pointer is a note's line in an index.
type Pointer struct {
	Index string `json:"index"`
	Text  string `json:"text"`
}

// Project is what is true of a project on every machine.
type Project struct {
	Key     string   `json:"key"`
	Name    string   `json:"name"`
	Aliases []string `json:"aliases,omitempty"`
}

// Describe leaves out what belongs to this machine.
func Describe(project memory.Project) Project {
	return Project{project.Key, project.Name, project.Aliases}
}

// Among finds the project on this machine, or else makes one that has no folder here.
func (p Project) Among(known []memory.Project) memory.Project {
	if p.Key == memory.GlobalKey {
		return memory.Global()
	}
	// A folder's path or name says little about a repository, so they only match a project outside git.
	outsideGit := func(key string) bool { return strings.HasPrefix(key, "path:") || strings.HasPrefix(key, "name:") }
	for _, matches := range []func(memory.Project) bool{
		func(other memory.Project) bool { return other.Key == p.Key },
		func(other memory.Project) bool { return other.Has(p.Key) },
		func(other memory.Project) bool {
			return slices.ContainsFunc(p.Aliases, func(key string) bool { return !outsideGit(key) && other.Has(key) })
		},
		func(other memory.Project) bool {
			return slices.ContainsFunc(other.OtherNames, func(name string) bool {
				return strings.EqualFold(name, p.Name)
			})
		},
		func(other memory.Project) bool {
			return outsideGit(p.Key) && outsideGit(other.Key) && other.Name == p.Name
		},
	} {
		if i := slices.IndexFunc(known, matches); i >= 0 {
			return known[i]
		}
	}
	return memory.Project{Key: p.Key, Name: p.Name, Aliases: p.Aliases}
}

// Version is a version vector: for each machine, how recent its last change to the note is.
type Version map[string]int64

// covers reports whether v has every change that other has.
func (v Version) covers(other Version) bool {
	for machine, count := range other {
		if v[machine] < count {
			return false
		}
	}
	return true
}

func (v Version) newerThan(other Version) bool { return v.covers(other) && !other.covers(v) }

func (v Version) with(other Version) Version {
	joined := Version{}
	maps.Copy(joined, v)
	for machine, count := range other {
		joined[machine] = max(joined[machine], count)
	}
	return joined
}

// changed counts by the file's time, so that two exports are in order although neither left a record.
func (v Version) changed(machine string, at time.Time) Version {
	return v.with(Version{machine: max(v[machine]+1, at.UnixMilli())})
}

// ParseNote reads one line, and refuses a file that is not a note inside its folder.
func ParseNote(line []byte) (Note, error) {
	var note Note
	switch err := json.Unmarshal(line, &note); {
	case note.Format > format:
		return note, fmt.Errorf("the note has format %d, from a newer memtend; upgrade to read it", note.Format)
	case err != nil || note.Project.Key == "":
		return note, errors.New("the line is not a note with a project; correct or delete it")
	case !isNote(note.File),
		note.Pointer.Index != "" && (!isNote(note.Pointer.Index) || !isIndex(note.Pointer.Index)):
		return note, fmt.Errorf("%q is not a Markdown file inside a memory folder; correct or delete the line",
			note.File)
	case len(note.Text) > textfile.MaxNote || strings.Contains(note.Text+note.Pointer.Text, "\x00"):
		return note, fmt.Errorf("%q is not text of up to 4 MiB; correct or delete the line", note.File)
	}
	return note, nil
}

func isNote(file string) bool {
	return gitsync.Portable(file) && path.Clean(file) == file && strings.EqualFold(path.Ext(file), ".md")
}

// gist is a hash of what a note says, and empty when it says nothing. An index
// line travels with its note, so it is no part of what the index says.
func (n Note) gist() string {
	text := strings.TrimSpace(n.Text)
	if isIndex(n.File) {
		text = claudecode.InlineFacts(n.Text)
	}
	if text == "" {
		return ""
	}
	return memory.Hash(text)
}
