package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// wrapWidth is the narrowest column at which people wrap text, in bytes. A
// shorter line ended because its writer meant it to.
const wrapWidth = 56

// runs cuts text where no sentence carries on: at each item, heading, row and fenced code, and at a line end
// that is no wrap. Markdown joins such lines into one paragraph, so its tree cannot say this.
func runs(text string) []Sentence {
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
		case strings.HasPrefix(body, "===") && content == "" && len(found) > 0 && previous != "":
			if last := &found[len(found)-1]; last.Kind == Text && last.In(text) == previous {
				last.Kind = Heading
			}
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
	if width := BulletWidth(line); width > 0 {
		kind, line = Item, strings.TrimSpace(line[width:])
	}
	switch level, _ := HeadingOf(line); {
	case fenceOf(line) != "":
		return Code, line
	case level > 0:
		return Heading, strings.TrimSpace(line[level:])
	case strings.HasPrefix(line, "|"):
		return Row, line
	}
	return kind, line
}

// wraps guesses whether next goes on with the line before it.
func wraps(previous, next string) bool {
	first, _ := utf8.DecodeRuneInString(next)
	last, _ := utf8.DecodeLastRuneInString(previous)
	switch {
	case startsWithLabel(next):
		return false
	case last == ',' || last == '，' || last == '、':
		return true
	}
	return len(previous) >= wrapWidth || unicode.IsLower(first) && last != ':'
}
