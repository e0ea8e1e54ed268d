package markdown

import (
	"strconv"
	"strings"
	"unicode"

	"memtend/core/memory"
)

// Passage is a top-level bullet with what is nested under it, or the prose between bullets and headings.
type Passage struct {
	Line    int // from 1
	Text    string
	Section string
	Key     string // tells it from the file's other passages, wherever it moves
}

// Passages splits a file's text. Front matter, headings, block comments,
// generated blocks and the lines in skip (numbered from 1) are in no passage.
func Passages(text string, skip map[int]bool) []Passage { return Parse(text).Passages(skip) }

// Passages is the function of that name, for a text that is parsed already.
func (d *Document) Passages(skip map[int]bool) []Passage {
	s := splitter{Document: d, start: -1, seen: map[string]int{}}
	for i, line := range d.lines {
		indent := len(strings.ReplaceAll(indentOf(line), "\t", "    "))
		switch role := d.roles[i]; {
		case role == commentLine, role == ruleLine, skip[i+1] && role != joinedLine:
			s.end(i)
		case role == blankLine, role == frontLine, role == joinedLine:
		case role == codeLine:
			if s.start < 0 {
				s.start = i
			}
		case role == headingLine:
			s.end(i)
			s.leadIn = ""
		case role == itemLine && (!s.bullet || indent <= s.indent):
			s.takeLeadIn(i)
			s.end(i)
			s.start, s.bullet, s.indent = i, true, indent
		case s.start < 0, s.bullet && indent == 0 && d.roles[i-1] == blankLine:
			s.end(i)
			s.start, s.leadIn = i, ""
		}
	}
	s.end(len(d.lines))
	return s.passages
}

type splitter struct {
	*Document
	passages []Passage
	seen     map[string]int
	leadIn   string
	start    int // of the open passage, or -1
	bullet   bool
	indent   int
}

// takeLeadIn turns a short "Never:" above a list into the section of its bullets.
func (s *splitter) takeLeadIn(next int) {
	if s.start < 0 || s.bullet {
		return
	}
	text := withoutEmphasis(strings.Join(s.lines[s.start:next], "\n"))
	label := strings.TrimRight(text, ":：")
	if label != text && !strings.Contains(text, "\n") && isShort(text) {
		s.leadIn, s.start = strings.Trim(label, "*_ "), -1
	}
}

func (s *splitter) end(next int) {
	start := s.start
	s.start, s.bullet = -1, false
	if start < 0 {
		return
	}
	for next > start && strings.TrimSpace(s.lines[next-1]) == "" {
		next--
	}
	text := strings.Join(s.lines[start:next], "\n")
	if !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
		return
	}
	key := PassageKey(text)
	if s.seen[key]++; s.seen[key] > 1 {
		key += "~" + strconv.Itoa(s.seen[key])
	}
	section := s.holding(start+1, start+1).Trail()
	if section != "" && s.leadIn != "" {
		section += trailMark
	}
	s.passages = append(s.passages, Passage{Line: start + 1, Text: text, Section: section + s.leadIn, Key: key})
}

// PassageKey hashes a passage's words, leaving out its bullet so that renumbering a list changes no id.
func PassageKey(text string) string { return memory.Hash(memory.Normalize(text[BulletWidth(text):])) }
