package markdown

import (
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
	unclosed := map[string]bool{} // so that many openers do not each search to the end
	for i := 0; i < len(lines); i++ {
		trimmed := strings.TrimLeft(lines[i], " \t")
		kind, end := Plain, -1
		closedBy := func(closer string) int {
			if unclosed[closer] {
				return -1
			}
			found := slices.IndexFunc(lines[i:], func(line string) bool { return strings.Contains(line, closer) })
			unclosed[closer] = found < 0
			return found
		}
		switch fence := fenceOf(trimmed); {
		case fence != "":
			kind = Fenced
			end = 1 + slices.IndexFunc(lines[i+1:], func(line string) bool {
				line = strings.TrimSpace(line)
				return strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == ""
			})
			if end == 0 {
				end = len(lines) - 1 - i
			}
		case strings.HasPrefix(lines[i], "<!--"):
			if kind, end = Comment, closedBy("-->"); end >= 0 && !strings.HasSuffix(strings.TrimSpace(lines[i+end]), "-->") {
				end = -1 // words follow on its last line
			}
		case strings.HasPrefix(trimmed, "<claude-mem-context>"):
			kind, end = Generated, closedBy("</claude-mem-context>")
		}
		for n := 0; n <= end; n++ {
			kinds[i+n] = kind
		}
		i += max(end, 0)
	}
	return kinds
}

func fenceOf(trimmed string) string {
	if !strings.HasPrefix(trimmed, "```") && !strings.HasPrefix(trimmed, "~~~") {
		return ""
	}
	info := strings.TrimLeft(trimmed, trimmed[:1])
	if strings.Contains(info, "`") {
		return "" // a code span
	}
	return trimmed[:len(trimmed)-len(info)]
}

// HeadingOf returns the level and words of a heading line, or 0.
func HeadingOf(line string) (level int, words string) {
	words = strings.TrimLeft(line, "#")
	level = len(line) - len(words)
	if level == 0 || level > 6 || !strings.HasPrefix(words, " ") {
		return 0, ""
	}
	return level, strings.TrimSpace(words)
}

// BulletWidth is the length of a line's indent, list marker and following space, or 0 when it is no bullet.
func BulletWidth(line string) int {
	rest := strings.TrimLeft(line, " \t")
	afterDigits := strings.TrimLeft(rest, "0123456789")
	markers := []string{"- ", "* ", "+ "}
	if digits := len(rest) - len(afterDigits); digits > 0 && digits < 10 {
		markers = []string{". ", ") "}
	}
	for _, marker := range markers {
		if after, ok := strings.CutPrefix(afterDigits, marker); ok {
			return len(line) - len(after)
		}
	}
	return 0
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
