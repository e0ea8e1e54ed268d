package deep

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"memtend/core/catalog"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/textfile"
)

// role is what a file is to the model.
type role string

const (
	note         role = "note"
	index        role = "index"
	instructions role = "instructions"
)

// file is what the model sees under one name: a memory file, or one record of our store.
type file struct {
	name    string // relative, and the same on every machine
	path    string
	role    role
	entries []*memory.Entry // those whose text is in it, in order
	listed  []*memory.Entry // the notes that have an index line in it

	content   func() content
	sentences func() []markdown.Sentence // of the body
}

// content is a file's text, read once.
type content struct {
	text   string
	body   int // where the front matter ends
	hidden secret.Whole
	err    error
}

// files is the memory that one project's deep check covers.
type files struct {
	projectKey string
	all        []*file // by name
	byName     map[string]*file
	byPath     map[string]*file // without the records, which share their log's path
	byEntry    map[string]*file
}

// filesOf reads no file until its content is asked for.
func (c *Checker) filesOf(p *catalog.Part) *files {
	set := &files{
		projectKey: p.Project.Key,
		byName:     map[string]*file{}, byPath: map[string]*file{}, byEntry: map[string]*file{},
	}
	if c.Catalog.All && !slices.ContainsFunc(p.Entries, covered) { // the global files are seen with the other projects
		return set
	}
	for _, entry := range slices.Concat(p.Entries, c.Catalog.Global().Entries) {
		if !covered(entry) {
			continue
		}
		f := set.add(nameOf(entry), entry.Path, roleOf(entry), entry.Shape == memory.Record)
		f.entries, set.byEntry[entry.ID] = append(f.entries, entry), f
	}
	for _, f := range slices.Clone(set.all) {
		for _, entry := range f.entries {
			for _, pointer := range entry.Pointers {
				relative, _ := filepath.Rel(filepath.Dir(f.path), pointer.Path) // both are absolute
				lists := set.add(path.Join(path.Dir(f.name), filepath.ToSlash(relative)), pointer.Path, index, false)
				lists.listed = append(lists.listed, entry)
			}
		}
	}
	slices.SortFunc(set.all, func(a, b *file) int { return cmp.Compare(a.name, b.name) })
	return set
}

// covered leaves out other tools' stores, whose logs of activity can be far larger than any request.
func covered(entry *memory.Entry) bool {
	traits := entry.Traits()
	known := traits.Indexed || traits.Instructs || traits.Own && entry.Kind != memory.KindSummary
	return known && entry.Status == memory.Active && !entry.Copy && !entry.Sensitive
}

func nameOf(entry *memory.Entry) string {
	switch {
	case entry.Shape == memory.Record:
		return "records/" + memory.Hash(entry.Locator)
	case entry.Traits().Instructs:
		return secret.Redact(entry.File())
	case entry.Global():
		return "user:memory/" + secret.Redact(entry.File())
	}
	return "memory/" + secret.Redact(entry.File())
}

func roleOf(entry *memory.Entry) role {
	switch {
	case entry.Traits().Instructs:
		return instructions
	case entry.Shape == memory.Passage:
		return index
	}
	return note
}

func (set *files) add(name, path string, r role, record bool) *file {
	if f := set.byPath[path]; f != nil {
		return f
	}
	for set.byName[name] != nil { // a repository can import a memory/x.md of its own
		name = "other/" + name
	}
	f := &file{name: name, path: path, role: r}
	f.content = sync.OnceValue(f.read)
	f.sentences = sync.OnceValue(func() []markdown.Sentence {
		return markdown.Sentences(f.content().text[f.content().body:])
	})
	set.all, set.byName[name] = append(set.all, f), f
	if !record {
		set.byPath[path] = f
	}
	return f
}

// named finds a file by its name, or by an ending of its name or path that no other has. It may return nil.
func (set *files) named(ending string) (found *file) {
	ending = strings.TrimPrefix(filepath.ToSlash(ending), "./")
	if f := set.byName[ending]; f != nil || ending == "" {
		return f
	}
	ends := func(whole string) bool { return strings.HasSuffix("/"+whole, "/"+strings.TrimPrefix(ending, "/")) }
	for _, f := range set.all {
		if ends(f.name) || f.onDisk() && ends(filepath.ToSlash(f.path)) {
			if found != nil {
				return nil
			}
			found = f
		}
	}
	return found
}

// quoted returns the file in which some evidence stands, or nil.
func (set *files) quoted(evidence memory.Evidence) *file {
	if f := set.byEntry[evidence.Entry]; f != nil && f.path == evidence.Path {
		return f
	}
	return set.byPath[evidence.Path]
}

func (f *file) isRecord() bool { return len(f.entries) > 0 && f.entries[0].Shape == memory.Record }

// onDisk says that the file is sent as it stands and can be edited. Of a log or a settings file only the entries go.
func (f *file) onDisk() bool { return !f.isRecord() && (len(f.entries) == 0 || !f.entries[0].ReadOnly) }

func (f *file) takesCues() bool { return f.role == note }

func (f *file) read() content {
	var c content
	switch {
	case f.onDisk():
		c.text, _, c.err = textfile.Read(f.path, textfile.MaxNote)
	case f.isRecord():
		c.text = f.entries[0].Text
	default:
		var lines []string
		for _, entry := range f.entries { // each on its own line number
			lines = append(lines, make([]string, max(0, entry.Line-1-len(lines)))...)
			lines = append(lines, strings.Split(entry.Text, "\n")...)
		}
		c.text = strings.Join(lines, "\n")
	}
	c.body, c.hidden = offsetOf(c.text, markdown.ParseFront(c.text).Lines+1), secret.Scan(c.text)
	return c
}

// entryAt returns the entry that a line belongs to, or nil. An index line belongs to its note.
func (f *file) entryAt(line int) *memory.Entry {
	within := func(first int, text string) bool { return first <= line && line <= first+strings.Count(text, "\n") }
	here := func(p memory.Pointer) bool { return p.Path == f.path && within(p.Line, p.Text) }
	for _, entry := range f.listed {
		if slices.ContainsFunc(entry.Pointers, here) {
			return entry
		}
	}
	for _, entry := range f.entries {
		if entry.Shape != memory.Passage || within(entry.Line, entry.Text) {
			return entry
		}
	}
	return nil
}

// fingerprint changes with an entry's words and its index lines, but not with its date or line.
func (f *file) fingerprint(entry *memory.Entry) string {
	parts := []string{f.name, entry.Name, entry.Description, entry.Section, entry.Text}
	for _, pointer := range entry.Pointers {
		parts = append(parts, pointer.Text)
	}
	return memory.Hash(parts...)
}

// changed returns the entries that no deep check has seen as they are now.
func (f *file) changed(seen map[string]bool) []*memory.Entry {
	return slices.DeleteFunc(slices.Clone(f.entries), func(e *memory.Entry) bool { return seen[f.fingerprint(e)] })
}

func (set *files) countChanged(seen map[string]bool) (changed int) {
	for _, f := range set.all {
		if len(f.entries) > 0 && (len(seen) == 0 || len(f.changed(seen)) > 0) { // with no check yet, nothing is hashed
			changed++
		}
	}
	return changed
}
