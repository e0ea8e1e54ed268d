package claudecode

import (
	"cmp"
	"slices"
	"strings"

	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/textfile"
)

// noteSet is a folder's notes, while their index lines are being found.
type noteSet struct {
	notes  []*memory.Entry
	byPath map[string]*memory.Entry
	byName map[string]*memory.Entry // made when a wiki link needs it
	linked []*memory.Entry          // from an index or a hub, each once
	seen   map[*memory.Entry]bool
}

func newNoteSet(notes []*memory.Entry) *noteSet {
	set := &noteSet{notes: notes, byPath: make(map[string]*memory.Entry, len(notes)), seen: map[*memory.Entry]bool{}}
	for _, note := range notes {
		if key := textfile.PathKey(note.Path); set.byPath[key] == nil {
			set.byPath[key] = note
		}
		set.byPath[note.Path] = note
	}
	return set
}

func (s *noteSet) target(link Link) *memory.Entry {
	note := cmp.Or(s.byPath[link.Target], s.byPath[textfile.PathKey(link.Target)])
	if note != nil || link.form != wiki {
		return note
	}
	if s.byName == nil {
		s.byName = map[string]*memory.Entry{}
		for _, note := range slices.Backward(s.notes) {
			for _, name := range WikiNames(note) {
				s.byName[name] = note
			}
		}
	}
	return s.byName[link.name]
}

// point gives notes their index lines from a file, and returns the numbers of the lines that are so taken.
// The file has above more lines above those that were read.
func (s *noteSet) point(path string, lines []indexLine, above int) map[int]bool {
	taken := map[int]bool{}
	for _, line := range lines {
		for _, link := range line.links {
			if note := s.target(link); note != nil && !s.seen[note] {
				s.seen[note], s.linked = true, append(s.linked, note)
			}
		}
		for _, of := range s.listed(path, line) {
			note, pointer := s.target(of.link), line.pointer(path, of)
			pointer.Line += above
			note.Pointers = append(note.Pointers, pointer)
			for n := range line.links[0].Lines {
				taken[line.number+n] = true
			}
		}
	}
	return taken
}

// listed returns the listings of an index line that lead to other notes.
func (s *noteSet) listed(path string, line indexLine) []listing {
	if line.links[0].Lines == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(line.listings), func(of listing) bool {
		note := s.target(of.link)
		return note == nil || note.Path == path
	})
}

// pointFromHubs treats as an index each linked note that is mostly a list of other notes.
func (s *noteSet) pointFromHubs() {
	for i := 0; i < len(s.linked); i++ { // a hub may link to more
		note := s.linked[i]
		if !mayBeHub(note.Text) {
			continue
		}
		lines := indexLines(note.Path, strings.Split(note.Text, "\n"), mayLink)
		listing := 0
		for _, line := range lines {
			if s.lists(note.Path, line) {
				listing += max(1, line.links[0].Lines)
			}
		}
		if 2*listing >= wordyLines(note.Text) {
			s.point(note.Path, lines, note.Line-1)
		}
	}
}

// lists is true of an item or row that opens with a link to a note, and not of "See [[it]]".
func (s *noteSet) lists(path string, line indexLine) bool {
	return (line.bullet() != "" || line.isRow()) && line.label() == "" && len(s.listed(path, line)) > 0
}

// mayBeHub is a quick test that most notes fail: some item or row opens with a link or a file's name.
func mayBeHub(text string) bool {
	if !strings.Contains(text, ".md") && !strings.Contains(text, "[[") {
		return false
	}
	for line := range strings.Lines(text) {
		words := strings.TrimLeft(line[markdown.BulletWidth(line):], "*| ")
		first, _, _ := strings.Cut(words, " ")
		if len(words) < len(line) && (strings.HasPrefix(first, "[") || strings.Contains(first, ".md")) {
			return true
		}
	}
	return false
}

func wordyLines(text string) int {
	count := 0
	for line := range strings.Lines(text) {
		if level, _ := markdown.HeadingOf(line); level == 0 && strings.Trim(line, "|-: \t\n") != "" {
			count++
		}
	}
	return count
}
