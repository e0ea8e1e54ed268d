package claudecode

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
)

// indexFile is MEMORY.md or a hub, as a draft has it now.
type indexFile struct {
	draft *change.Draft
	path  string
	lines []string
}

func (f *indexFile) read() error {
	text, err := f.draft.Read(f.path)
	if err != nil {
		return fmt.Errorf("the index has to change with its note: %w", err)
	}
	f.lines = strings.Split(text, "\n")
	return nil
}

// indexesOf returns the MEMORY.md beside a note, and every other file that lists it.
func indexesOf(note *memory.Entry) []string {
	paths := []string{filepath.Join(filepath.Dir(note.Path), IndexName)}
	for _, pointer := range note.Pointers {
		if !slices.Contains(paths, pointer.Path) {
			paths = append(paths, pointer.Path)
		}
	}
	return paths
}

// unlist takes a note out of every index and hub, and says where its name is left.
func unlist(draft *change.Draft, note *memory.Entry) ([]source.Cut, error) {
	var all []source.Cut
	for _, path := range indexesOf(note) {
		index := indexFile{draft: draft, path: path}
		cuts, err := index.unlink(note)
		if err != nil {
			return nil, err
		}
		all = append(all, cuts...)
		if line := slices.IndexFunc(index.lines, func(line string) bool { return names(line, note) }); line >= 0 {
			draft.Note(memory.Say("Line %s of %s still names %s",
				strconv.Itoa(line+1), filepath.Base(path), filepath.Base(note.Path)))
		}
	}
	return all, nil
}

// names reports whether a line has a note's file name in it, other than as the end of a longer name.
func names(line string, note *memory.Entry) bool {
	before, _, found := strings.Cut(strings.ToLower(line), strings.ToLower(filepath.Base(note.Path)))
	return found && strings.TrimRight(before, "abcdefghijklmnopqrstuvwxyz0123456789_-.") == before ||
		strings.Contains(line, "[["+stemOf(note.Path)+"]]")
}

// Unlink takes the links to a file out of an index, each with what the index says of it and nothing more.
func Unlink(draft *change.Draft, index, target string) ([]source.Cut, error) {
	return (&indexFile{draft: draft, path: index}).unlink(&memory.Entry{Path: target})
}

// Unlisted returns a text of an index without what it says of the notes that are gone. Mere mentions of them stay.
func Unlisted(path, text string, gone func(note string) bool) string {
	f := indexFile{path: path, lines: strings.Split(text, "\n")}
	for again := true; again; { // a line may list several of them
		again = false
		for _, line := range slices.Backward(indexLines(path, f.lines, func(string) bool { return true })) {
			at := slices.IndexFunc(line.listings, func(of listing) bool { return gone(of.link.Target) })
			if at < 0 {
				continue
			}
			var left []string
			if rest, _ := f.without(line, line.listings[at].link); rest != "" {
				left = strings.Split(rest, "\n")
			}
			f.lines = slices.Replace(f.lines, line.number-1, line.number+strings.Count(line.text, "\n"), left...)
			again = again || len(line.listings) > 1
		}
	}
	return strings.Join(f.lines, "\n")
}

func (f *indexFile) unlink(note *memory.Entry) ([]source.Cut, error) {
	var cuts []source.Cut
	for {
		if err := f.read(); err != nil {
			return nil, err
		}
		line, link, ok := f.lastLinkTo(note)
		if !ok {
			return cuts, nil
		}
		left, alone := f.without(line, link)
		cut, err := source.ReplaceLines(f.draft, f.path, line.number, line.text, left)
		if err != nil {
			return nil, err
		}
		if left != "" {
			cut.Alone = alone
		}
		cuts = append(cuts, cut)
	}
}

// lastLinkTo passes over a mention that is only a name, since it has no link to take away.
func (f *indexFile) lastLinkTo(note *memory.Entry) (indexLine, Link, bool) {
	for _, line := range slices.Backward(indexLines(f.path, f.lines, mayName(note))) {
		for _, link := range slices.Backward(line.links) {
			if link.leadsTo(note) && (link.form == written || link.form == wiki || line.listingOf(link) >= 0) {
				return line, link, true
			}
		}
	}
	return indexLine{}, Link{}, false
}

func (l indexLine) listingOf(link Link) int {
	return slices.IndexFunc(l.listings, func(of listing) bool { return of.link == link })
}

// without returns what is left of a line when one link goes, and a line that would list that link alone.
func (f *indexFile) without(line indexLine, link Link) (left, alone string) {
	text, at := line.text, line.listingOf(link)
	title := cmp.Or(link.Title, link.name, stemOf(link.Target))
	unlinked := text[:link.Start] + title + text[link.End:]
	if at < 0 {
		return unlinked, ""
	}
	own := line.listings[at]
	alone = cmp.Or(line.bullet(), "- ") + text[own.start:own.end]
	switch mentions := f.onlyMentions(line, own); {
	case mentions != "" && line.isRow():
		return unlinked, ""
	case mentions != "":
		return text[:own.start] + mentions + text[own.end:], alone
	case at+1 < len(line.listings):
		return text[:own.start] + text[line.listings[at+1].start:], alone
	case at > 0:
		return text[:line.listings[at-1].end] + text[own.end:], alone
	case f.hasNestedItems(line):
		return line.bullet() + title, alone
	}
	return "", alone
}

// onlyMentions returns the links within a listing to other notes that no other line links to,
// which would be lost to Claude with it.
func (f *indexFile) onlyMentions(line indexLine, own listing) string {
	var mentions []string
	for _, mention := range line.links {
		inside := own.start <= mention.Start && mention.End <= own.end && mention.Target != own.link.Target
		if !inside || mention.form != written || !change.Within(filepath.Dir(f.path), mention.Target) {
			continue
		}
		elsewhere := func(other Link) bool { return other.Target == mention.Target && other.Line != line.number }
		if !slices.ContainsFunc(Links(f.path, f.lines), elsewhere) {
			mentions = append(mentions, line.text[mention.Start:mention.End])
		}
	}
	return strings.Join(mentions, " · ")
}

func (f *indexFile) hasNestedItems(line indexLine) bool {
	below := line.number + strings.Count(line.text, "\n")
	return line.bullet() != "" && below < len(f.lines) && markdown.BulletWidth(f.lines[below]) > 0 &&
		indentWidth(f.lines[below]) > indentWidth(line.text)+1
}

// MendPointers replaces each of a note's index lines, as they stand now, with what mend returns.
func MendPointers(draft *change.Draft, note *memory.Entry, mend func(memory.Pointer) string) error {
	for _, path := range indexesOf(note) {
		index := indexFile{draft: draft, path: path}
		if err := index.read(); err != nil {
			return err
		}
		for _, line := range slices.Backward(indexLines(path, index.lines, mayName(note))) {
			at := slices.IndexFunc(line.listings, func(of listing) bool { return of.link.leadsTo(note) })
			if at < 0 {
				continue
			}
			mended := mend(line.pointer(path, line.listings[at]))
			if mended == line.text {
				continue
			}
			if _, err := source.ReplaceLines(draft, path, line.number, line.text, mended); err != nil {
				return err
			}
		}
	}
	return nil
}

// WithHook returns an index line that says something else about its note, and the same about any other.
func WithHook(pointer memory.Pointer, hook string) string {
	start, end := 0, len(pointer.Text)
	for _, line := range indexLines(pointer.Path, strings.Split(pointer.Text, "\n"), mayLink) {
		for _, of := range line.listings {
			own := line.pointer(pointer.Path, of)
			if len(line.listings) > 1 && own.Title == pointer.Title && own.Hook == pointer.Hook {
				start, end = of.start, of.end
			}
		}
	}
	return pointer.Text[:start] + replaceHook(pointer.Text[start:end], pointer.Hook, hook) + pointer.Text[end:]
}

func replaceHook(listing, old, hook string) string {
	at := strings.LastIndex(listing, old)
	if old == "" || at < 0 {
		return strings.TrimSuffix(listing+" — "+hook, " — ")
	}
	before, after := listing[:at], listing[at+len(old):]
	if hook == "" && after == "" {
		return strings.TrimRight(before, " —–-:：")
	}
	return before + hook + after
}

// List adds lines at the end of an index, which it creates if need be.
func List(draft *change.Draft, index, lines string) error {
	return addTo(draft, index, func(d *markdown.Document) string { return WithLines(d, "Other notes", lines) })
}

// WithLines returns an index with more lines at its end. Where it has sections they go under a heading of their
// own, or they would seem to belong to the last one.
func WithLines(index *markdown.Document, heading, lines string) string {
	section, _ := index.Section(heading)
	if sections := index.Sections(); lines != "" && section == nil && len(sections) > 0 {
		if last := sections[len(sections)-1]; last != index.Title() && (len(sections) > 1 || !onlyLists(index, last)) {
			lines = "## " + heading + "\n\n" + lines
		}
	}
	return index.Add(section, lines)
}

func onlyLists(index *markdown.Document, section *markdown.Block) bool {
	return !slices.ContainsFunc(section.Children, func(block *markdown.Block) bool { return !mayLink(index.Of(block)) })
}

// ListFirst puts lines at the top of an index, where Claude Code is sure to load them.
func ListFirst(draft *change.Draft, index, lines string) error {
	return addTo(draft, index, func(d *markdown.Document) string { return d.AddFirst(lines) })
}

func addTo(draft *change.Draft, index string, add func(*markdown.Document) string) error {
	text, err := draft.Read(index)
	if err != nil {
		return err
	}
	return draft.Write(index, add(markdown.Parse(text)))
}
