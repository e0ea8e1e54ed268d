package edit

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/gitsync"
	"memtend/core/markdown"
	"memtend/core/marks"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// Organizer plans changes to whole files and their sections.
type Organizer struct{ Editor *Editor }

// IsMovable reports whether an entry is a note that can be renamed, or moved to another project.
func IsMovable(entry *memory.Entry) bool {
	return entry.Shape == memory.Note && !entry.Copy && mustBeNote(entry) == nil
}

func mustBeNote(entry *memory.Entry) error {
	if err := mayEdit(entry); err != nil || entry.Shape == memory.Note && !catalog.IsExtra(entry) {
		return err
	}
	return fmt.Errorf("%s is not a note of a memory folder; `memtend files` lists those", entry.ID)
}

// Rename gives a note another file name. Its index lines, the links to it and its marks follow.
func (o Organizer) Rename(note *memory.Entry, name string) (*change.Plan, error) {
	if err := mustBeNote(note); err != nil {
		return nil, err
	}
	name = strings.TrimSuffix(strings.TrimSpace(name), ".md") + ".md"
	if strings.ContainsAny(name, `/\#[]`) || name[0] == '.' || !gitsync.Portable(name) || claudecode.IsIndex(name) {
		return nil, fmt.Errorf("%q cannot be a note's name; use letters, digits and dashes", name)
	}
	a, project := o.Editor.Begin(), o.Editor.Catalog.PartOf(note).Project
	renamed := *note
	renamed.Path = filepath.Join(filepath.Dir(note.Path), name)
	renamed.Locator = note.Locator[:strings.LastIndex(note.Locator, "/")+1] + name
	renamed.Identify(project)
	if err := (noteMover{a, note, &renamed}).move(); err != nil {
		return nil, err
	}
	if err := a.marks.follow(note, &renamed); err != nil {
		return nil, err
	}
	return a.Plan(memory.Say("Renamed %s to %s", Brief(filepath.Base(note.Path)), Brief(name)))
}

// MoveHere takes notes, with their index lines and marks, from other projects to the catalog's current one.
func (o Organizer) MoveHere(notes []*memory.Entry) (*change.Plan, error) {
	a, project := o.Editor.Begin(), o.Editor.Catalog.Project
	main, _, _ := o.Editor.Sources.Claude.Main(project)
	if main.Dir == "" {
		return nil, fmt.Errorf("%s has no directory on this machine; name a project that has", project.Name)
	}
	notes = a.changeable(notes)
	for _, note := range notes {
		moved := *note
		moved.Path = filepath.Join(main.Dir, filepath.Base(note.Path))
		moved.Locator = strings.ReplaceAll(filepath.Base(note.Path), "#", "%23")
		moved.Identify(project)
		mover := noteMover{a, note, &moved}
		if err := mustBeNote(note); err != nil {
			return nil, err
		}
		if err := cmp.Or(mover.move(), mover.list(main.Index()), mover.takeMarks()); err != nil {
			return nil, err
		}
	}
	title := titled(notes, memory.Say("Moved “%s” to %s"), memory.Say("Moved %s notes to %s"))
	title.Args = append(title.Args, project.Name)
	return a.Plan(title)
}

// RewriteFile replaces all of a Markdown file's text, as it was before, with after.
func (o Organizer) RewriteFile(path, before, after string) (*change.Plan, error) {
	a := o.Editor.Begin()
	entries := a.entriesIn(path)
	a.Confirm = len(entries) == 0 && !claudecode.IsIndex(path) // an instruction file with no entry yet
	for _, entry := range entries {
		if err := mayEdit(entry); err != nil {
			return nil, err
		}
		a.Confirm = a.Confirm || entry.Shared
		a.Concern(entry)
	}
	if err := cmp.Or(Expect(a.Draft, path, before), a.Draft.Write(path, textfile.LF(after))); err != nil {
		return nil, err
	}
	a.Draft.Touch(path)
	return a.Plan(memory.Say("Edited “%s”", filepath.Base(path)))
}

// noteMover takes one note to another path.
type noteMover struct {
	*Action
	old, moved *memory.Entry
}

func (m noteMover) move() error {
	old, moved := m.old, m.moved
	if other, err := m.Draft.Content(moved.Path); err != nil || other != nil {
		return cmp.Or(err, fmt.Errorf("%s exists already; rename or archive one of the two first", moved.Path))
	}
	text, err := m.Draft.Read(old.Path)
	content, _ := m.Draft.Content(old.Path)
	if content == nil || err != nil {
		return cmp.Or[error](err, &change.ChangedError{Path: old.Path})
	}
	text = claudecode.Renamed(text, old.Path, moved.Path)
	moved.Name = markdown.ParseFront(text).Get("name").Value
	if _, notLink := os.Readlink(old.Path); notLink == nil {
		moved.Name, err = old.Name, m.Draft.Put(moved.Path, change.Content{Link: change.Resolve(old.Path)})
	} else {
		text = claudecode.Relink(text, old.Path, moved.Path, old, moved)
		err = cmp.Or(m.Draft.Put(moved.Path, *content), m.Draft.Write(moved.Path, text))
	}
	if err != nil {
		return err
	}
	if old.Project == moved.Project {
		err = m.Draft.Remove(old.Path)
	} else { // its index lines go with it
		_, err = m.sourceOf(old).Remove(m.Draft, old)
	}
	m.Concern(old)
	m.Concern(moved)
	m.Confirm = m.Confirm || old.Shared
	return cmp.Or(err, m.relink())
}

// relink mends the indexes and notes of the project that the note was in. The team's files are only named.
func (m noteMover) relink() error {
	p := m.catalog.PartOf(m.old)
	var paths []string
	for _, index := range m.sources.Indexes(p) {
		paths = append(paths, index.Path)
	}
	for _, entry := range catalog.Live(p.Entries) {
		switch {
		case entry.Shape == memory.Note && entry != m.old && !entry.ReadOnly:
			paths = append(paths, entry.Path)
		case entry.Traits().Instructs && strings.Contains(entry.Text, filepath.Base(m.old.Path)):
			line, file := strconv.Itoa(entry.Line), filepath.Base(entry.Path)
			m.Draft.Note(memory.Say("Line %s of %s still names %s", line, file, filepath.Base(m.old.Path)))
		}
	}
	return each(paths, func(path string) error {
		text, err := m.Draft.Read(path)
		if mended := claudecode.Relink(text, path, path, m.old, m.moved); mended != text {
			return m.Draft.Write(path, mended)
		}
		return err
	})
}

// list gives the note its old line in another index, where that line was its alone.
func (m noteMover) list(index string) error {
	for _, pointer := range m.old.Pointers {
		line := strings.TrimSpace(claudecode.Relink(pointer.Text, pointer.Path, index, m.old, m.moved))
		if len(claudecode.Links(index, strings.Split(line, "\n"))) == 1 && markdown.BulletWidth(line) > 0 {
			return listNew(m.Action, index, line)
		}
	}
	return listNew(m.Action, index, claudecode.IndexLine(index, m.moved))
}

// listNew adds a new note's line to an index. Where there are notes but no index, Claude Code writes one that
// lists them all, and one of ours would hide the others.
func listNew(a *Action, index, line string) error {
	content, err := a.Draft.Content(index)
	if content == nil && len(source.List(filepath.Dir(index), ".md").Files) > 0 {
		return err
	}
	return claudecode.List(a.Draft, index, line)
}

// takeMarks says of the moved note what was said of the old, since marks belong to one project.
func (m noteMover) takeMarks() error {
	known := m.catalog.PartOf(m.old).Marks
	if !known.Has(marks.KeyOf(m.old)) {
		return nil
	}
	if len(m.old.Tags) > 0 {
		m.Mark(store.Mark{Op: store.Tag, Tags: m.old.Tags}, m.moved)
	}
	if m.old.SnoozedUntil.After(m.catalog.Now) {
		m.Mark(store.Mark{Op: store.Snooze, Until: store.Time{Time: m.old.SnoozedUntil}}, m.moved)
	}
	if !known.Pinned(m.old) {
		return nil
	}
	m.Mark(store.Mark{Op: store.Unpin}, m.old)
	return m.marks.pin(m.moved, m.old.StickyGlobal)
}
