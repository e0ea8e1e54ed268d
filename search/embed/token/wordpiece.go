package token

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"memtend/search/words"
)

// bertWords splits at white space, and around each punctuation mark and ideograph.
func (t *Tokenizer) bertWords(text string) iter.Seq[string] {
	if t.settings.StripAccents {
		text = norm.NFD.String(text)
	}
	var out strings.Builder
	for _, char := range text {
		switch {
		case char == '\t', char == '\n', char == '\r':
			out.WriteByte(' ')
		case char == utf8.RuneError, unicode.In(char, unicode.Cc, unicode.Cf, unicode.Co),
			t.settings.StripAccents && unicode.Is(unicode.Mn, char):
		case unicode.IsPunct(char), char < utf8.RuneSelf && unicode.IsSymbol(char),
			t.settings.SplitHan && char >= '\u3400' && words.IsHan(char):
			out.WriteString(" " + string(char) + " ")
		case t.settings.Lowercase:
			out.WriteRune(unicode.ToLower(char))
		default:
			out.WriteRune(char)
		}
	}
	return strings.FieldsSeq(out.String())
}

// appendLongest takes the longest piece again and again. A word that cannot be
// spelled that way is one unknown token.
func (t *Tokenizer) appendLongest(ids []int32, word string) []int32 {
	if utf8.RuneCountInString(word) > t.settings.LongestWord {
		return append(ids, t.settings.Unknown)
	}
	first := len(ids)
	for prefix := ""; word != ""; prefix = t.settings.Continuation {
		taken, piece := 0, int32(0)
		for length, id := range t.prefixes(prefix + word) {
			taken, piece = length-len(prefix), id
		}
		if taken <= 0 {
			return append(ids[:first], t.settings.Unknown)
		}
		ids, word = append(ids, piece), word[taken:]
	}
	return ids
}
