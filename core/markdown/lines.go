package markdown

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// LineKind says how a line counts.
type LineKind uint8

// A Comment starts its line and is closed; Claude Code drops it. Generated
// lines are a block that claude-mem wrote, and not the user's words.
const (
	Plain LineKind = iota
	Fenced
	Comment
	Generated
)

// Classify finds the fenced code, block comments and generated blocks among lines.
func Classify(lines []string) []LineKind {
	kinds := make([]LineKind, len(lines))
	for enclosed := range enclosures(lines) {
		for i := enclosed.first; i <= enclosed.last; i++ {
			kinds[i] = enclosed.kind
		}
	}
	return kinds
}

// enclosure is the lines, from 0, from an opening mark to its closing one.
type enclosure struct {
	kind        LineKind
	first, last int
}

func enclosures(lines []string) iter.Seq[enclosure] {
	return func(yield func(enclosure) bool) {
		closers := map[string]int{} // the next line that has each, so that many openers share one search
		closedBy := func(closer string, from int) int {
			if next, known := closers[closer]; !known || next < from {
				closers[closer] = indexFrom(lines, from, func(line string) bool {
					return strings.Contains(line, closer)
				})
			}
			return closers[closer]
		}
		for i := 0; i < len(lines); i++ {
			found := enclosure{first: i, last: len(lines)}
			trimmed := strings.TrimLeft(lines[i], " \t")
			switch fence := fenceOf(trimmed[BulletWidth(trimmed):]); {
			case fence != "":
				closes := func(line string) bool {
					line = strings.TrimSpace(line)
					return strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == ""
				}
				found.kind, found.last = Fenced, min(indexFrom(lines, i+1, closes), len(lines)-1)
			case strings.HasPrefix(lines[i], "<!--"):
				last := closedBy("-->", i)
				if last < len(lines) && strings.HasSuffix(strings.TrimSpace(lines[last]), "-->") { // no words follow
					found.kind, found.last = Comment, last
				}
			case strings.HasPrefix(trimmed, "<claude-mem-context>"):
				found.kind, found.last = Generated, closedBy("</claude-mem-context>", i)
			}
			if found.last == len(lines) {
				continue
			}
			if !yield(found) {
				return
			}
			i = found.last
		}
	}
}

// indexFrom returns the first line at or after from that matches, or the number of lines.
func indexFrom(lines []string, from int, matches func(string) bool) int {
	if found := slices.IndexFunc(lines[from:], matches); found >= 0 {
		return from + found
	}
	return len(lines)
}

func fenceOf(trimmed string) string {
	if !strings.HasPrefix(trimmed, "```") && !strings.HasPrefix(trimmed, "~~~") {
		return ""
	}
	info := strings.TrimLeft(trimmed, trimmed[:1])
	if trimmed[0] == '`' && strings.Contains(info, "`") {
		return "" // a code span
	}
	return trimmed[:len(trimmed)-len(info)]
}

// HeadingOf returns the level and words of a heading line, or 0.
func HeadingOf(line string) (level int, words string) {
	words = strings.TrimLeft(line, "#")
	level = len(line) - len(words)
	space, _ := utf8.DecodeRuneInString(words)
	if level == 0 || level > deepestHeading || !isGapAfterMark(space) {
		return 0, ""
	}
	words = strings.TrimSpace(words)
	if open := strings.TrimRight(words, "#"); strings.HasSuffix(open, " ") { // "## Ports ##"
		words = strings.TrimSpace(open)
	}
	return level, words
}

// IsHeading reports whether a text starts with a heading line.
func IsHeading(text string) bool {
	level, _ := HeadingOf(text)
	return level > 0
}

func isGapAfterMark(r rune) bool { return r == ' ' || r == '\t' || r == '\u3000' || r == '\u00a0' }

const (
	digits         = "0123456789"
	longestNumber  = 9
	deepestHeading = 6
)

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// BulletWidth is the length of a line's indent, list mark and following space, or 0 when it is no list item.
func BulletWidth(line string) int {
	rest := strings.TrimLeft(line, " \t")
	number := strings.TrimPrefix(rest, "（")
	afterDigits := strings.TrimLeft(number, digits)
	needSpace, needNone := "-*+–－＊", "•●◦▪・·①②③④⑤⑥⑦⑧⑨⑩"
	switch count := len(number) - len(afterDigits); {
	case count > longestNumber, number != rest && count == 0:
		return 0
	case number != rest:
		needSpace, needNone = "", "）"
	case count > 0:
		needSpace, needNone = ".)", "、）．"
	}
	mark, markSize := utf8.DecodeRuneInString(afterDigits)
	isMark := strings.ContainsRune(needSpace, mark)
	if !isMark && (mark < utf8.RuneSelf || !strings.ContainsRune(needNone, mark)) {
		return 0
	}
	width := len(line) - len(afterDigits) + markSize
	switch space, size := utf8.DecodeRuneInString(line[width:]); {
	case isGapAfterMark(space):
		return width + size
	case isMark && (strings.ContainsRune("*＊", mark) || !unicode.Is(unicode.Han, space)): // Chinese needs no space
		return 0
	}
	return width
}

// WithMarkOf makes words an item of the same list as another.
func WithMarkOf(item, words string) string {
	mark := item[:BulletWidth(item)]
	if BulletWidth(mark+words) == 0 { // the mark needed no space only before Chinese
		mark += " "
	}
	return mark + words
}

func isRule(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) >= 3 && strings.ContainsAny(line[:1], "-*_=") && strings.Trim(line, line[:1]+" ") == ""
}

const maxTitle = 80

// Title makes a one-line title from the start of a text.
func Title(text string) string {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if fenceOf(line) != "" || strings.HasPrefix(line, "<!--") || isRule(line) {
			continue
		}
		if level, words := HeadingOf(line); level > 0 {
			line = words
		}
		line = strings.Trim(strings.ReplaceAll(line[BulletWidth(line):], "**", ""), ">| ")
		if line != "" {
			return clip(line)
		}
	}
	return ""
}

// clip shortens a line between words, so that no piece of a secret is left that redaction would miss.
func clip(line string) string {
	if utf8.RuneCountInString(line) <= maxTitle {
		return line
	}
	runes := []rune(line[:min(len(line), 4*(maxTitle+1))])
	end := maxTitle - 1
	for end > 0 && runes[end] < utf8.RuneSelf && !unicode.IsSpace(runes[end]) {
		end--
	}
	return strings.TrimRight(string(runes[:end]), " ,;:") + "…"
}

// lineList is a file's lines. Its methods count them from 1.
type lineList []string

// filledUpTo returns the nearest line at or above this one that is not blank, or 0.
func (l lineList) filledUpTo(line int) int {
	for line > 0 && strings.TrimSpace(l[line-1]) == "" {
		line--
	}
	return line
}

// filledFrom returns the nearest line at or below this one that is not blank, or one past the last.
func (l lineList) filledFrom(line int) int {
	for line <= len(l) && strings.TrimSpace(l[line-1]) == "" {
		line++
	}
	return line
}
