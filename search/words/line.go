package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// OneLine turns each run of white space into one space. A line end between two characters of
// Chinese or Japanese leaves none, since those scripts are wrapped anywhere.
func OneLine(text string) string {
	var joined strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.Join(strings.Fields(line), " "); line == "" {
			continue
		}
		last, _ := utf8.DecodeLastRuneInString(joined.String())
		first, _ := utf8.DecodeRuneInString(line)
		if joined.Len() > 0 && (!unspaced(last) || !unspaced(first)) {
			joined.WriteByte(' ')
		}
		joined.WriteString(line)
	}
	return joined.String()
}

func unspaced(r rune) bool {
	const firstWideMark = '、'
	return IsHan(r) || IsKana(r) || r >= firstWideMark && unicode.IsPunct(r)
}
