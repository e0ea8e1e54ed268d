// Package markdown knows the structure of a Markdown file: its front matter,
// passages and sentences.
package markdown

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"memtend/core/memory"
)

// A line that ends in a colon and is no longer than this only introduces the list below it.
const maxLeadIn = 60

// Passage is a top-level bullet with what is nested under it, or the prose between bullets and headings.
type Passage struct {
	Line    int // from 1
	Text    string
	Section string
	Key     string // tells it from the file's other passages, wherever it moves
}

// Passages splits a file's text. Front matter, headings, block comments,
// generated blocks and the lines in skip (numbered from 1) are in no passage.
func Passages(text string, skip map[int]bool) []Passage {
	s := splitter{lines: strings.Split(text, "\n"), start: -1, seen: map[string]int{}}
	kinds := Classify(s.lines)
	for i := ParseFront(text).Lines; i < len(s.lines); i++ {
		line := s.lines[i]
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		level, heading := HeadingOf(line)
		switch {
		case kinds[i] == Comment, kinds[i] == Generated, skip[i+1]:
			s.end(i)
		case kinds[i] == Fenced:
			if s.start < 0 {
				s.start = i
			}
		case strings.TrimSpace(line) == "":
		case level > 0:
			s.end(i)
			s.headings, s.leadIn = append(s.headings[:min(level-1, len(s.headings))], make([]string, max(0, level-1-len(s.headings)))...), ""
			s.headings = append(s.headings, heading)
		case isRule(line):
			s.end(i)
		case BulletWidth(line) > 0 && (!s.bullet || indent <= s.indent && !strings.HasPrefix(line, "\t")):
			s.takeLeadIn(i)
			s.end(i)
			s.start, s.bullet, s.indent = i, true, indent
		case s.start < 0, s.bullet && indent == 0 && strings.TrimSpace(s.lines[i-1]) == "":
			s.end(i)
			s.start, s.leadIn = i, ""
		}
	}
	s.end(len(s.lines))
	return s.passages
}

type splitter struct {
	lines    []string
	passages []Passage
	seen     map[string]int
	headings []string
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
	text := strings.Trim(strings.Join(s.lines[s.start:next], "\n"), "*_ \t\n")
	label := strings.TrimRight(text, ":：")
	if label != text && !strings.Contains(text, "\n") && utf8.RuneCountInString(text) <= maxLeadIn {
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
	var trail []string
	for _, heading := range append(s.headings[:len(s.headings):len(s.headings)], s.leadIn) {
		if heading != "" {
			trail = append(trail, heading)
		}
	}
	s.passages = append(s.passages, Passage{Line: start + 1, Text: text, Section: strings.Join(trail, " › "), Key: key})
}

// PassageKey hashes a passage's words, leaving out its bullet so that renumbering a list changes no id.
func PassageKey(text string) string { return memory.Hash(memory.Normalize(text[BulletWidth(text):])) }
