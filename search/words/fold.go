package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// Fold removes the differences that nobody types on purpose: letter case,
// full-width forms, the accents of Latin letters, and Traditional against Simplified Chinese.
func Fold(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(word)
	}
	if norm.NFKD.QuickSpanString(word) == len(word) && !strings.ContainsFunc(word, isAccent) {
		return strings.Map(foldRune, word)
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if isAccent(r) {
			return -1
		}
		return foldRune(r)
	}, norm.NFKD.String(word)))
}

func foldRune(r rune) rune {
	if IsHan(r) {
		return simplify(r)
	}
	return unicode.ToLower(r)
}

func isAccent(r rune) bool { return 0x300 <= r && r <= 0x36F }

// Stem takes the endings off an English word in lower case. A word in another script is returned as it is.
func Stem(word string) string {
	if word == "" || word[0] >= utf8.RuneSelf {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}
