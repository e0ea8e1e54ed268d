package replica

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/textfile"
)

// Layout is where a project's files are on this machine. It has no roots when the project is not here.
type Layout struct {
	Project memory.Project
	Roots   []Root
	// Archived holds the paths of notes that the person archived or purged.
	Archived map[string]bool
}

// Root is a folder whose files travel under Prefix, or one file that travels as Prefix.
type Root struct {
	Prefix, Path string
	Instructions bool
}

func (r Root) isFile() bool { return path.Ext(r.Prefix) != "" }

func (l Layout) root(file string) (root Root, rest string) {
	for _, root := range l.Roots {
		if rest, ok := strings.CutPrefix(file, root.Prefix); ok && file != "" && root.isFile() == (rest == "") {
			return root, rest
		}
	}
	return Root{}, ""
}

// path is where a file belongs, or empty when it has no place here.
func (l Layout) path(file string) string {
	root, rest := l.root(file)
	return filepath.Join(root.Path, filepath.FromSlash(rest))
}

// read returns the layout's files by name, each with its index line and no version yet.
func (l Layout) read() (map[string]Note, []memory.Warning) {
	notes := map[string]Note{}
	var warnings []memory.Warning
	for _, root := range l.Roots {
		names := []string{""}
		if !root.isFile() {
			names = source.List(root.Path, ".md", "team", "logs").Files
		}
		for _, name := range names {
			file := root.Prefix + name
			text, info, err := textfile.Read(l.path(file), textfile.MaxNote)
			if err == nil && !isNote(file) {
				err = errors.New("its name cannot be used on every system, so it stays on this machine; rename it")
			}
			if err == nil {
				notes[file] = Note{
					Format: format, Project: Describe(l.Project), File: file,
					Text: text, Modified: info.ModTime().UTC(),
				}
			} else if !errors.Is(err, fs.ErrNotExist) {
				warnings = append(warnings, textfile.Warn(l.path(file), err))
			}
		}
	}
	pointers := map[string]Pointer{}
	for file, note := range notes {
		if !isIndex(file) {
			continue
		}
		for _, piece := range claudecode.SplitIndex(l.path(file), note.Text) {
			if other, ok := pointers[piece.Target]; !ok || len(file) < len(other.Index) {
				pointers[piece.Target] = Pointer{file, piece.Text}
			}
		}
	}
	for file, note := range notes {
		note.Pointer = pointers[l.path(file)]
		notes[file] = note
	}
	return notes, warnings
}
