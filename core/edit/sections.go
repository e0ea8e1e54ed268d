package edit

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// Selection is some blocks of a Markdown file: sections, bullets or paragraphs.
type Selection struct {
	File
	Blocks []*markdown.Block
}

// Select reads an entry's file, and selects the sections with these headings.
func Select(entry *memory.Entry, headings ...string) (Selection, error) {
	if entry.Shape == memory.Record || entry.Retired() {
		return Selection{}, fmt.Errorf("%s is not part of a Markdown file in use; `memtend files` lists those",
			entry.ID)
	}
	text, _, err := textfile.Read(entry.Path, textfile.MaxNote)
	if err != nil {
		return Selection{}, err
	}
	selection := Selection{File: File{Path: entry.Path, Entry: entry, Document: markdown.Parse(text)}}
	for _, heading := range headings {
		section, err := selection.Document.Section(heading)
		if err != nil {
			return selection, fmt.Errorf("%s: %w", entry.Path, err)
		}
		selection.Blocks = append(selection.Blocks, section)
	}
	return selection, nil
}

// Text is the selection word for word.
func (s Selection) Text() string { return s.Document.Excerpt(s.Blocks...) }

func (s Selection) holds(line int) bool {
	return slices.ContainsFunc(s.Blocks, func(b *markdown.Block) bool { return b.Line <= line && line <= b.Last })
}

// ArchiveBlocks takes selections, each from another file, to the archive.
func (o Organizer) ArchiveBlocks(selections ...Selection) (*change.Plan, error) {
	a, count := o.Editor.Begin(), 0
	for _, s := range selections {
		if len(selections) > 1 && s.Entry.Shared {
			a.Draft.Note(memory.Say("Skipped %s from instruction files or the team's; change those one at a time", "1"))
			continue
		}
		if err := (blockCutter{a, s}).archive(); err != nil {
			return nil, err
		}
		count += len(s.Blocks)
	}
	if len(selections) == 1 && count == 1 {
		return a.Plan(memory.Say("Archived “%s”", Brief(selections[0].Text())))
	}
	return a.Plan(memory.Say("Archived %s blocks", strconv.Itoa(count)))
}

// Split makes a selection a note of its own, with an index line. With no title it must be a section, whose heading
// serves. A sticky one is pinned too, which is how part of a note is made sticky.
func (o Organizer) Split(s Selection, title string, sticky bool) (*change.Plan, error) {
	if len(s.Blocks) > 0 {
		title = cmp.Or(strings.TrimSpace(title), s.Blocks[0].Title)
	}
	if title == "" {
		return nil, errors.New("the new note needs a title; give one, or choose a section")
	}
	a, from := o.Editor.Begin(), s.Entry
	project := o.Editor.Catalog.PartOf(from).Project
	note := &memory.Entry{
		Source: memory.AutoMemory, Shape: memory.Note, Kind: "reference", Title: secret.Redact(title), Text: s.Text(),
		Updated: from.Updated,
	}
	dir, prefix := filepath.Dir(from.Path), from.File()[:strings.LastIndex(from.File(), "/")+1]
	if !from.Traits().Indexed {
		main, _, _ := o.Editor.Sources.Claude.Main(o.Editor.Catalog.Project)
		dir, prefix, project = main.Dir, "", o.Editor.Catalog.Project
	} else if from.Shape == memory.Note && from.Kind != "note" {
		note.Kind = from.Kind
	}
	if dir == "" {
		return nil, fmt.Errorf("%s has no memory folder on this machine; run memtend in its directory", project.Name)
	}
	index := filepath.Join(dir, claudecode.IndexName)
	if own, ok := (indexEditor{a}).indexOf(from); ok {
		index = own.Path
	}
	if _, err := (blockCutter{a, s}).cut(); err != nil {
		return nil, err
	}
	if err := cmp.Or(addNote(a.Draft, dir, note), listNew(a, index, claudecode.IndexLine(index, note))); err != nil {
		return nil, err
	}
	note.Locator = prefix + filepath.Base(note.Path)
	note.Identify(project)
	a.Concern(note)
	if sticky {
		a.sayHowItReachesClaude(note, true)
		if err := a.marks.pin(note, false); err != nil {
			return nil, err
		}
	}
	return a.Plan(memory.Say("Split “%s” off into %s", Brief(title), filepath.Base(note.Path)))
}

// addNote writes a new note into a folder, under a free name that its title gives, and sets its Path.
func addNote(draft *change.Draft, dir string, note *memory.Entry) (err error) {
	note.Description = cmp.Or(note.Description, note.Title)
	if note.Path, err = freePath(draft, filepath.Join(dir, claudecode.FileName(note.Title))); err != nil {
		return err
	}
	if err := draft.Write(note.Path, claudecode.NoteText(note)); err != nil {
		return err
	}
	written, _ := draft.Content(note.Path)
	return draft.Put(note.Path, change.Content{Data: written.Data, Mode: written.Mode, Modified: note.Updated})
}

// MoveBlocks takes a selection to another file: to the end of the section with a heading, or with none, of the file.
func (o Organizer) MoveBlocks(s Selection, path, heading string) (*change.Plan, error) {
	a := o.Editor.Begin()
	for _, entry := range a.entriesIn(path) {
		err := mayEdit(entry)
		if entry.Shared && err == nil {
			a.Confirm, err = true, secret.Refuse(s.Text(), "the text", "an instruction file")
		}
		if err != nil {
			return nil, err
		}
	}
	if _, err := (blockCutter{a, s}).cut(); err != nil {
		return nil, err
	}
	if err := addUnder(a.Draft, path, heading, s.Text()); err != nil {
		return nil, err
	}
	return a.Plan(memory.Say("Moved “%s” to %s", Brief(s.Text()), filepath.Base(path)))
}

func addUnder(draft *change.Draft, path, heading, text string) error {
	old, err := draft.Read(path)
	if err != nil {
		return err
	}
	document := markdown.Parse(old)
	var section *markdown.Block
	if heading != "" {
		if section, err = document.Section(heading); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return draft.Write(path, document.Add(section, text))
}

// blockCutter takes a selection out of its file.
type blockCutter struct {
	*Action
	Selection
}

func (c blockCutter) archive() error {
	if c.IsAll() {
		return cmp.Or(Expect(c.Draft, c.Entry.Path, c.Document.Text), c.Retire(nil, c.Entry))
	}
	cutting, err := c.cut()
	if err != nil {
		return err
	}
	if count := c.unlisted(); count > 0 {
		c.Confirm = true
		c.Draft.Note(memory.Say("Notes that no index lists then, so that Claude will not find them: %s",
			strconv.Itoa(count)))
	}
	return c.archiveCuts(c.Entry, cutting.Cuts, nil)
}

func (c blockCutter) cut() (markdown.Cutting, error) {
	cutting, path := c.Document.Cut(c.Blocks...), c.Entry.Path
	if err := cmp.Or(mayEdit(c.Entry), Expect(c.Draft, path, c.Document.Text)); err != nil {
		return cutting, err
	}
	if cutting.Stranded != "" {
		c.Draft.Note(memory.Say("“%s” now leads in to nothing", Brief(cutting.Stranded)))
	}
	if c.IsAll() {
		return cutting, fmt.Errorf("that is all of %s; rename or move the note instead", path)
	}
	if c.Entry.Shape == memory.Note {
		_, err := c.rewrite(c.Entry, source.Revision{Text: cutting.Rest, WholeFile: true, SameMeaning: true})
		return cutting, err
	}
	c.Concern(c.Entry)
	c.Confirm = c.Confirm || c.Entry.Shared
	for _, passage := range c.entriesIn(path) {
		if passage.Sticky && c.holds(passage.Line) { // or the pin's copy would outlive it
			c.Mark(store.Mark{Op: store.Unpin}, passage)
			c.Draft.Note(memory.Say("Unpinned “%s”", Brief(passage.Title)))
		}
	}
	return cutting, c.Draft.Write(path, cutting.Rest)
}
