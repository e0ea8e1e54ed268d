package edit

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source/claudecode"
	"memtend/core/textfile"
)

// File is a Markdown file of memory, as the person sees it.
type File struct {
	Path     string
	Document *markdown.Document
	// Entry is the file's note, or a passage of it. It is nil when the file has no entry and lists none.
	Entry *memory.Entry

	passages []*memory.Entry
	listed   map[int][]*memory.Entry // the notes that each line lists
}

// Open reads a file. On an error its Document is empty.
func (o Organizer) Open(path string) (File, error) {
	text, _, err := textfile.Read(path, textfile.MaxNote)
	file := File{Path: path, Document: markdown.Parse(text), listed: map[int][]*memory.Entry{}}
	var standIn *memory.Entry
	for _, entry := range o.Editor.Catalog.Entries {
		if entry.Retired() || entry.Copy || entry.Shape == memory.Record {
			continue
		}
		if entry.Path == path && file.Entry == nil {
			file.Entry = entry
		}
		if entry.Path == path && entry.Shape == memory.Passage {
			file.passages = append(file.passages, entry)
		}
		for _, pointer := range entry.Pointers {
			if pointer.Path == path && !slices.Contains(file.listed[pointer.Line], entry) {
				file.listed[pointer.Line], standIn = append(file.listed[pointer.Line], entry), entry
			}
		}
	}
	if file.Entry == nil && standIn != nil {
		file.Entry = o.passageOfIndex(path, standIn)
	}
	return file, err
}

// passageOfIndex stands for an index that has nothing but its notes' lines, and so no entry of its own.
func (o Organizer) passageOfIndex(index string, note *memory.Entry) *memory.Entry {
	fromNote, _ := filepath.Rel(filepath.Dir(note.Path), index) // both are absolute
	passage := &memory.Entry{
		Source: note.Source, Shape: memory.Passage, Path: index, Title: filepath.Base(index), Kind: "note",
		Locator: path.Join(path.Dir(note.File()), filepath.ToSlash(fromNote)), Updated: note.Updated,
		ReadOnly: note.ReadOnly, Shared: note.Shared, InRepo: note.InRepo,
	}
	passage.Identify(o.Editor.Catalog.PartOf(note).Project)
	return passage
}

// MayEdit says why the file cannot be changed, if it cannot.
func (f File) MayEdit() error {
	if f.Entry == nil {
		return nil
	}
	return mayEdit(f.Entry)
}

// Select returns those of some blocks that no other of them holds, in the file's order.
func (f File) Select(blocks ...*markdown.Block) Selection {
	return Selection{File: f, Blocks: markdown.Outermost(blocks)}
}

// Bytes is the size of the selection.
func (s Selection) Bytes() (bytes int) {
	for _, block := range s.Blocks {
		bytes += block.End - block.Start
	}
	return bytes
}

// IsOfNote reports whether the file is one entry, so that its blocks are none.
func (s Selection) IsOfNote() bool { return s.Entry != nil && s.Entry.Shape == memory.Note }

// IsAll reports whether the selection is all that a note says.
func (s Selection) IsAll() bool {
	return s.IsOfNote() && !saysAnything(s.Document.Cut(s.Blocks...).Rest)
}

// Passages are the entries that have a line in the selection.
func (s Selection) Passages() []*memory.Entry {
	return slices.DeleteFunc(slices.Clone(s.passages), func(passage *memory.Entry) bool {
		last := passage.Line + strings.Count(passage.Text, "\n")
		return !slices.ContainsFunc(s.Blocks, func(b *markdown.Block) bool {
			return b.Line <= last && passage.Line <= b.Last
		})
	})
}

// Listed are the notes that have an index line in the selection.
func (s Selection) Listed() (notes []*memory.Entry) {
	seen := map[*memory.Entry]bool{}
	for _, block := range s.Blocks {
		for line := block.Line; line <= block.Last; line++ {
			for _, note := range s.listed[line] {
				if !seen[note] {
					notes, seen[note] = append(notes, note), true
				}
			}
		}
	}
	return notes
}

// HasSticky reports whether the selection is or lists a sticky entry.
func (s Selection) HasSticky() bool {
	return slices.ContainsFunc(append(s.Passages(), s.Listed()...), func(e *memory.Entry) bool { return e.Sticky })
}

// unlisted counts the notes that have no index line outside the selection.
func (s Selection) unlisted() (count int) {
	for _, note := range s.Listed() {
		stays := func(pointer memory.Pointer) bool { return pointer.Path != s.Path || !s.holds(pointer.Line) }
		if !slices.ContainsFunc(note.Pointers, stays) {
			count++
		}
	}
	return count
}

// Reword gives one line of a file other words.
func (o Organizer) Reword(file File, line int, words string) (*change.Plan, error) {
	if strings.TrimSpace(words) == "" {
		return nil, errors.New("the line would be empty; archive it instead, so that it can be restored")
	}
	for _, note := range file.listed[line] {
		if !claudecode.Lists(file.Path, words, note) {
			return nil, errIndexLineUnlinked
		}
	}
	return o.RewriteFile(file.Path, file.Document.Text, file.Document.Replace(line, line, words).Rest)
}
