package edit

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/change"
	"memtend/core/marks"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
)

// reattach moves a stranded folder's files into the current project's, overwriting nothing.
func (x indexEditor) reattach(former memory.Project) error {
	main, _, _ := x.sources.Claude.Main(x.catalog.Project)
	if main.Dir == "" {
		return errors.New(
			"this project has no directory on this machine; run memtend in the repository that the notes belong to")
	}
	log, _ := x.sources.Store.Marks(former)
	for _, mark := range log {
		x.marks.after(mark.Timestamp.Time)
	}
	from := claudecode.Folder{Dir: filepath.Join(former.Folder, "memory")}
	index, err := x.Draft.Read(from.Index())
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(slices.Values(source.List(from.Dir, ".md").Files)) {
		newName, err := x.moveFile(name, from.Dir, main.Dir)
		if err != nil {
			return err
		}
		index = strings.ReplaceAll(index, "("+name+")", "("+newName+")")
	}
	x.Alias(x.catalog.Project, former.Key)
	x.Confirm = true
	return cmp.Or(addMissingLines(x.Draft, main.Index(), index), x.Draft.Remove(from.Index()))
}

// moveFile returns the file's new name, which is another where a different note has its own. An index stays
// behind where there is one already.
func (x indexEditor) moveFile(name, from, to string) (newName string, err error) {
	old, path := filepath.Join(from, name), filepath.Join(to, name)
	content, err := x.Draft.Content(old)
	other, otherErr := x.Draft.Content(path)
	if err := cmp.Or(err, otherErr); err != nil || content == nil || name == claudecode.IndexName && other != nil {
		return name, err
	}
	if other != nil && other.Text() != content.Text() {
		if path, err = freePath(x.Draft, path); err != nil {
			return name, err
		}
	}
	newName = filepath.ToSlash(strings.TrimPrefix(path, to+string(filepath.Separator)))
	key := marks.Key{Source: memory.AutoMemory, Locator: name}
	if newName != name && !x.catalog.Current().Marks.Has(key) {
		x.marks.add(x.catalog.Project, moveMark(x.catalog.Project.Key, key, newName))
	}
	return newName, cmp.Or(x.Draft.Put(path, *content), x.Draft.Remove(old))
}

// addMissingLines appends those of a text's lines that a file lacks.
func addMissingLines(draft *change.Draft, path, text string) error {
	current, err := draft.Read(path)
	known := strings.Split(current, "\n")
	missing := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return line == "" || slices.Contains(known, line)
	})
	if err != nil || len(missing) == 0 {
		return err
	}
	return source.AppendLines(draft, path, strings.Join(missing, "\n"))
}
