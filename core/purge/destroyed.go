package purge

import (
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/archive"
	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source/claudecode"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// A shorter text, or line of one, says too little to show that a file quotes the entry. In bytes.
const (
	shortestText = 12
	shortestLine = 24
)

// always is the step up to which a file counts that is an entry's now.
const always = math.MaxInt

// destroyed is what is known of the entries that a purge takes whole. Its paths have their links resolved.
type destroyed struct {
	// files are those that were wholly one of the entries, each up to a step of the journal.
	files map[string]int
	// passages are the texts that the entries had in files which hold other entries too.
	passages map[string][]passage
	// indexes gives, for each file that may list the notes, the path from which its links lead.
	indexes map[string]string
	// pointers are the notes' index lines.
	pointers []string
	// quotes are the texts by which a copy is recognised where nothing says whose it is.
	quotes []string
}

type passage struct {
	text   string
	inLine bool // it was cut from within a line
}

func newDestroyed() *destroyed {
	return &destroyed{files: map[string]int{}, passages: map[string][]passage{}, indexes: map[string]string{}}
}

// location is a path with the links above it resolved. A note that is a link has this path and its target's.
func location(path string) string {
	return filepath.Join(change.Resolve(filepath.Dir(path)), filepath.Base(path))
}

func (d *destroyed) addFile(path string, upTo int) {
	for _, path := range []string{location(path), change.Resolve(path)} {
		d.files[path] = max(d.files[path], upTo)
	}
	d.addIndex(filepath.Join(filepath.Dir(path), claudecode.IndexName))
}

func (d *destroyed) addIndex(path string) { d.indexes[change.Resolve(path)] = location(path) }

func (d *destroyed) addPointer(index, text string) {
	d.addIndex(index)
	if len(text) >= shortestText {
		d.pointers = append(d.pointers, text)
	}
}

func (d *destroyed) addPassage(path string, taken passage) {
	path = change.Resolve(path)
	if strings.TrimSpace(taken.text) != "" && !slices.Contains(d.passages[path], taken) {
		d.passages[path] = append(d.passages[path], taken)
	}
}

func (d *destroyed) addQuotes(text string) {
	text = bare(text)
	if len(text) >= shortestText {
		d.quotes = append(d.quotes, text)
	}
	for line := range strings.Lines(text) {
		if line := bare(line); len(line) >= shortestLine && line != text {
			d.quotes = append(d.quotes, line)
		}
	}
}

// add takes in an entry that stands in its source.
func (d *destroyed) add(entry *memory.Entry) {
	switch {
	case entry.Copy, entry.Traits().Own:
	case entry.Shape == memory.Note:
		d.addFile(entry.Path, always)
	default:
		d.addPassage(entry.Path, passage{text: entry.Text})
	}
	for _, pointer := range entry.Pointers {
		d.addPointer(pointer.Path, pointer.Text)
	}
}

// addArchived takes in an item of the archive. A note that has since taken its name is another entry.
func (d *destroyed) addArchived(item *memory.Entry, label archive.Label, nameIsTaken bool) {
	for _, file := range archive.Files(item.Path) {
		d.addFile(file, always)
	}
	if label.Shape == memory.Note && !nameIsTaken {
		d.addFile(label.Path, always)
	}
	for _, cut := range label.Cuts {
		switch {
		case label.Shape != memory.Note:
			d.addPassage(cut.Path, passage{item.Text, cut.Left != ""})
		case !nameIsTaken:
			d.addPointer(cut.Path, cut.Own())
		default:
			d.addPassage(cut.Path, passage{text: cut.Own()})
		}
	}
}

// quotedIn reports whether a text has one of the quotes, as it is or as JSON spells it.
func (d *destroyed) quotedIn(text string) bool {
	return slices.ContainsFunc(d.quotes, func(quote string) bool {
		escaped, _ := json.Marshal(quote)
		plain, _ := store.Encode(quote)
		return strings.Contains(text, quote) || strings.Contains(text, strings.Trim(string(escaped), `"`)) ||
			strings.Contains(text, strings.Trim(plain, "\"\n"))
	})
}

// clear takes the entries' passages and index lines out of a version of a file.
func (d *destroyed) clear(path, text string) string {
	for _, taken := range d.passages[path] {
		text = taken.outOf(path, text)
	}
	return d.unlisted(path, text)
}

func (d *destroyed) unlisted(path, text string) string {
	index, lists := d.indexes[path]
	if !lists {
		return text
	}
	return claudecode.Unlisted(index, text, func(note string) bool { return d.files[note] == always })
}

// clearLabel blanks the lines that an archived item remembers as standing above or beside it.
func (d *destroyed) clearLabel(label *archive.Label) (changed bool) {
	for i := range label.Cuts {
		cut := &label.Cuts[i]
		path := change.Resolve(cut.Path)
		if label.Shape == memory.Note && d.unlisted(path, cut.Text) != cut.Text { // the line listed both notes
			cut.Text, cut.Left, changed = d.unlisted(path, cut.Text), d.unlisted(path, cut.Left), true
		}
		neighbours := []*string{&cut.Above}
		for j := range cut.Under {
			neighbours = append(neighbours, &cut.Under[j])
		}
		for _, neighbour := range neighbours {
			if d.hasLine(path, *neighbour) {
				*neighbour, changed = change.Purged, true
			}
		}
	}
	return changed
}

// hasLine reports whether a text starts with a line that one of the entries had in a file.
func (d *destroyed) hasLine(path, text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	same := func(own string) bool { return bare(own) != "" && bare(own) == bare(line) }
	return d.clear(path, line) != line || slices.ContainsFunc(d.passages[path], func(taken passage) bool {
		return slices.ContainsFunc(strings.Split(taken.text, "\n"), same)
	})
}

// spareRepeats forgets the passages that a file still has, since they are another entry's words too.
func (d *destroyed) spareRepeats(draft *change.Draft) {
	for path, passages := range d.passages {
		left, _ := draft.Read(path) // one that cannot be read spares nothing
		d.passages[path] = slices.DeleteFunc(passages, func(taken passage) bool {
			return taken.outOf(path, left) != left
		})
	}
}

// outOf removes the passage wherever it stands whole, whatever its list mark.
func (p passage) outOf(path, text string) string {
	if p.inLine {
		return strings.ReplaceAll(text, p.text, "")
	}
	if filepath.Ext(path) == ".json" {
		return textfile.MapJSONStrings(text, func(value string) string {
			if strings.TrimSpace(value) == p.text {
				return change.Purged
			}
			return value
		})
	}
	lines, own := strings.Split(text, "\n"), strings.Split(strings.TrimSpace(p.text), "\n")
	for i := len(lines) - len(own); i >= 0; i = min(i-1, len(lines)-len(own)) {
		if slices.EqualFunc(lines[i:i+len(own)], own, func(a, b string) bool { return bare(a) == bare(b) }) {
			lines = slices.Delete(lines, i, i+len(own))
		}
	}
	return strings.Join(lines, "\n")
}

// bare is a text without its list mark or the space around it.
func bare(text string) string { return strings.TrimSpace(text[markdown.BulletWidth(text):]) }

func bodyOf(text string) string {
	body, _ := markdown.ParseFront(text).Body(text)
	return body
}
