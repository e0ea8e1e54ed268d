package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// wrapWidth is the narrowest column at which people wrap text, in bytes. A
// shorter line ended because its writer meant it to.
const wrapWidth = 56

// blocks cuts text into paragraphs, list items, headings, table rows and fenced code.
func blocks(text string) []Sentence {
	var (
		found    []Sentence
		fence    string // of the open code block
		previous string // the line before, while its paragraph may go on
		offset   int
	)
	for raw := range strings.Lines(text) {
		line := strings.TrimRightFunc(raw, unicode.IsSpace)
		end := offset + len(line)
		offset += len(raw)
		body := strings.TrimLeft(line, " \t>")
		if fence != "" {
			if line != "" {
				found[len(found)-1].End = end
			}
			if strings.HasPrefix(body, fence) && strings.Trim(body, fence[:1]) == "" {
				fence = ""
			}
			continue
		}
		kind, content := classify(body)
		switch {
		case content == "":
		case kind == Text && previous != "" && wraps(previous, content):
			found[len(found)-1].End = end
		default:
			found = append(found, Sentence{Start: end - len(content), End: end, Kind: kind})
		}
		previous, fence = "", fenceOf(content)
		if content != "" && (kind == Text || kind == Item) {
			previous = line
		}
	}
	return found
}

// classify returns a line's kind and its content without list or heading marks.
func classify(line string) (Kind, string) {
	if strings.Trim(line, "-=*_|: \t") == "" { // blank, a rule, or the line under a table's head
		return Text, ""
	}
	kind := Text
	if rest, ok := cutListMark(line); ok {
		kind, line = Item, rest
	}
	title := strings.TrimLeft(line, "#")
	switch {
	case fenceOf(line) != "":
		return Code, line
	case title != line && strings.HasPrefix(title, " "):
		return Heading, strings.TrimSpace(title)
	case strings.HasPrefix(line, "|"):
		return Row, line
	}
	return kind, line
}

func cutListMark(line string) (string, bool) {
	const longestNumber = 3
	rest, marks := strings.TrimLeft(line, "0123456789"), []string{"- ", "* ", "+ ", "• "}
	if digits := len(line) - len(rest); digits > longestNumber {
		return line, false
	} else if digits > 0 {
		marks = []string{". ", ") ", "、"}
	}
	for _, mark := range marks {
		if content, ok := strings.CutPrefix(rest, mark); ok {
			return strings.TrimSpace(content), true
		}
	}
	return line, false
}

// wraps guesses whether next goes on with the line before it.
func wraps(previous, next string) bool {
	first, _ := utf8.DecodeRuneInString(next)
	last, _ := utf8.DecodeLastRuneInString(previous)
	switch {
	case strings.HasPrefix(next, "**") && (strings.Contains(next, ":**") || strings.Contains(next, "**:") || strings.Contains(next, "：**")):
		return false
	case last == ',' || last == '，' || last == '、':
		return true
	}
	return len(previous) >= wrapWidth || unicode.IsLower(first) && last != ':'
}
