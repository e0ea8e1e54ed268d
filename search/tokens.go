package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"memtend/search/words"
)

// maxTermBytes keeps encoded blobs out of the dictionary; a SHA-256 in hex still fits.
const maxTermBytes = 64

type tokenKind uint8

const (
	wholeWord tokenKind = iota
	wordPart            // of the identifier just before it
	character           // one Chinese, Japanese or Korean character
	pair                // two of them, the second being the character just before it
	version             // a dotted number, ending in the word just before it
)

// token is a folded term and the place it stands in its text.
type token struct {
	term string
	kind tokenKind
	Range
}

// tokens analyses a text: words, identifiers both whole and split, and
// unspaced scripts as single characters and overlapping pairs.
func tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		var last token
		for at := 0; at < len(text); {
			r, size := utf8.DecodeRuneInString(text[at:])
			switch {
			case words.IsCJK(r):
				next := token{words.Fold(text[at : at+size]), character, Range{at, at + size}}
				if !yield(next) {
					return
				}
				paired := last.term != "" && (last.End == at || words.IsHan(r) && isLineBreak(text[last.End:at]))
				if paired && !yield(token{last.term + next.term, pair, Range{last.Start, next.End}}) {
					return
				}
				last = next
			case isWordRune(r):
				size = wordLength(text[at:])
				if !yieldWord(text[at:at+size], at, yield) {
					return
				}
			}
			at += size
		}
	}
}

// isLineBreak is true of one line end and the indent after it. Chinese is wrapped in the middle of words.
func isLineBreak(gap string) bool {
	indent, broken := strings.CutPrefix(strings.TrimPrefix(gap, "\r"), "\n")
	return broken && strings.TrimLeft(indent, " \t") == ""
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	combines := unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
	return !words.IsCJK(r) && (unicode.IsLetter(r) || unicode.IsDigit(r) || combines)
}

// wordLength measures the word that text starts with. Inner underscores belong
// to it, and so do the signs of C++ and C#.
func wordLength(text string) int {
	end := 0
	for at, r := range text {
		if isWordRune(r) {
			end = at + utf8.RuneLen(r)
		} else if r != '_' {
			break
		}
	}
	if end == 1 && text[0] > '9' {
		for _, sign := range []string{"++", "#"} {
			if strings.HasPrefix(text[1:], sign) {
				return 1 + len(sign)
			}
		}
	}
	return end
}

func yieldWord(word string, offset int, yield func(token) bool) bool {
	emit := func(kind tokenKind, start, end int) bool {
		if end == start || end-start > maxTermBytes {
			return true
		}
		term := words.Fold(word[start:end])
		return term == "" || yield(token{term, kind, Range{offset + start, offset + end}})
	}
	if !emit(wholeWord, 0, len(word)) {
		return false
	}
	if len(word) > maxTermBytes && !strings.Contains(word, "_") {
		return true
	}
	start := 0
	for at := 1; at < len(word); at++ {
		if word[at] != '_' && !startsPart(word, at) {
			continue
		}
		if !emit(wordPart, start, at) {
			return false
		}
		if start = at; word[at] == '_' {
			start++
		}
	}
	return start == 0 || emit(wordPart, start, len(word))
}

// startsPart finds the seams of getUser, HTTPServer and react19, and none in URLs.
func startsPart(word string, at int) bool {
	upper := func(b byte) bool { return 'A' <= b && b <= 'Z' }
	lower := func(b byte) bool { return 'a' <= b && b <= 'z' }
	before, here, after := word[at-1], word[at], word[at+1:]
	switch {
	case upper(here) && upper(before):
		return after != "" && lower(after[0]) && after != "s"
	case upper(here):
		return lower(before) || '0' <= before && before <= '9' && after != "" && lower(after[0])
	case '0' <= here && here <= '9':
		return at >= 3 && (lower(before) || upper(before)) && strings.Trim(after, "0123456789") == ""
	}
	return false
}
