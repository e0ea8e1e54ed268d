package markdown

import (
	"strings"
	"unicode/utf8"
)

// maxLabel is the most characters that only introduce what follows. More say something of their own.
const maxLabel = 60

func withoutEmphasis(text string) string { return strings.Trim(text, "*_ \t\n") }

func isShort(text string) bool { return utf8.RuneCountInString(withoutEmphasis(text)) <= maxLabel }

func endsIn(text, marks string) bool {
	last, _ := utf8.DecodeLastRuneInString(withoutEmphasis(text))
	return strings.ContainsRune(marks, last)
}

func endsInColon(text string) bool { return endsIn(text, ":：") }

func endsInStop(text string) bool { return endsIn(text, ".!?。！？") }

// leadsIn reports whether a paragraph announces what follows it.
func leadsIn(text string) bool { return endsInColon(text) || isLabel(text) }

// isLabel is true of "Never:" and "**Steps**", which say nothing without what follows them.
func isLabel(text string) bool {
	text = strings.TrimSpace(text[BulletWidth(text):])
	bold := strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**") && strings.Count(text, "**") == 2
	if !endsInColon(text) && (!bold || endsInStop(text)) {
		return false
	}
	return isShort(text) && !strings.Contains(text, "\n") && sentenceLength(text) == len(text)
}

// startsWithLabel is true of "**Why:** it is faster".
func startsWithLabel(line string) bool {
	rest, bold := strings.CutPrefix(line, "**")
	if !bold {
		return false
	}
	label, after, closed := strings.Cut(rest, "**")
	return closed && (endsInColon(label) || strings.HasPrefix(after, ":") || strings.HasPrefix(after, "："))
}
