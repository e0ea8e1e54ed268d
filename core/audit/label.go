package audit

import (
	"path/filepath"
	"strings"
	"unicode"

	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/search/words"
)

// Label names an entry in a few words.
func Label(entry *memory.Entry) string {
	if entry.Shape == memory.Record {
		return "“" + Brief(entry.Title) + "”"
	}
	return filepath.Base(entry.Path)
}

// labels names two entries, with their folders if two files have one name.
func labels(a, b *memory.Entry) (string, string) {
	if Label(a) != Label(b) || a.Path == b.Path {
		return Label(a), Label(b)
	}
	withFolder := func(entry *memory.Entry) string {
		return filepath.Base(filepath.Dir(entry.Path)) + "/" + Label(entry)
	}
	return withFolder(a), withFolder(b)
}

var withoutMarkup = strings.NewReplacer("**", "", "`", "", "\n", " ")

const closingMarks = ".。!！:：,，;； "

// Brief shortens text for a headline, with no secret and no Markdown in it.
func Brief(text string) string {
	const longest = 44 // columns
	text = strings.Join(strings.Fields(withoutMarkup.Replace(secret.Redact(text))), " ")
	return shorten(strings.TrimRight(text, closingMarks), longest)
}

// around returns a few words from before and after a part of a sentence.
func around(sentence string, start, end int) (before, after string) {
	const longest = 40 // columns, on each side
	before, after = withoutMarkup.Replace(sentence[:start]), withoutMarkup.Replace(sentence[end:])
	if end := strings.IndexAny(after, ",，;；(（"); end >= 0 {
		after = after[:end]
	}
	if short := shorten(before, longest); short != before {
		before = short + " "
	}
	return before, shorten(strings.TrimRight(after, closingMarks), longest)
}

// shorten cuts text to a number of columns, between words if it can.
func shorten(text string, columns int) string {
	lastGap := 0
	for i, r := range text {
		columns--
		if words.IsCJK(r) {
			columns--
		}
		if unicode.IsSpace(r) || words.IsCJK(r) {
			lastGap = i
		}
		if columns >= 0 {
			continue
		}
		if lastGap < i/2 {
			lastGap = i
		}
		return strings.TrimRight(text[:lastGap], closingMarks) + "…"
	}
	return text
}
