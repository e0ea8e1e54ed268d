package words

import (
	"strings"
	"sync"
	"unicode/utf8"

	"memtend/assets"
)

// Simplify writes Traditional Chinese characters as Simplified ones. It goes by characters and not by words,
// so the result is for comparing, never for showing, and may differ from text in its length in bytes.
func Simplify(text string) string { return strings.Map(simplify, text) }

func simplify(r rune) rune {
	if !IsHan(r) {
		return r
	}
	if simplified, ok := simplifiedForms()[r]; ok {
		return simplified
	}
	return r
}

// simplifiedForms is read when the first Chinese character is met.
var simplifiedForms = sync.OnceValue(readSimplifiedForms)

func readSimplifiedForms() map[rune]rune {
	data, err := assets.FS.ReadFile("search/simplified.txt")
	if err != nil {
		panic(err) // embedded at build time
	}
	const pairBytes = 7 // as a rule, with its space
	forms := make(map[rune]rune, len(data)/pairBytes)
	for line := range strings.Lines(string(data)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		for pair := range strings.SplitSeq(line, " ") {
			traditional, size := utf8.DecodeRuneInString(pair)
			forms[traditional], _ = utf8.DecodeRuneInString(pair[size:])
		}
	}
	return forms
}
