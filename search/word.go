package search

import (
	"slices"
	"strings"

	"memtend/search/words"
)

// word is one thing asked for, with every term that may stand for it. The index
// holds words as written and they are stemmed when asked for, so that half a
// word is still a prefix of the whole.
type word struct {
	term   string
	stem   string   // empty when only the term itself will do
	prefix bool     // terms that start with it are near matches
	forms  []string // irregular forms, as good as the term
	akin   []string // near matches: synonyms, or corrections of a typo
}

// closeness says how well a term stands for a word.
type closeness uint8

const (
	unrelated closeness = iota
	near
	same
)

// longestSuffix bounds what stemming takes off, as "izations" or "fulnesses".
const longestSuffix = 9

func inflected(term string) word {
	w := word{term: term}
	if len(term) > 2 && !strings.ContainsFunc(term, func(r rune) bool { return r < 'a' || r > 'z' }) {
		w.stem = words.Stem(term)
	}
	return w
}

// root is what every term with the word's stem or prefix starts with. Stemming
// keeps the start of a word but may end it in a new letter: hoping, happy, stability.
func (w word) root() string {
	root := w.stem
	if root == "" {
		return w.term
	}
	if len(root) > 2 && strings.ContainsAny(root[len(root)-1:], "eil") {
		root = root[:len(root)-1]
	}
	if !strings.HasPrefix(w.term, root) {
		return w.term
	}
	return root
}

func (w word) closeness(term string) closeness {
	switch {
	case term == w.term, slices.Contains(w.forms, term),
		w.stem != "" && len(term) <= len(w.stem)+longestSuffix &&
			strings.HasPrefix(term, w.root()) && words.Stem(term) == w.stem:
		return same
	case w.prefix && strings.HasPrefix(term, w.term), slices.Contains(w.akin, term):
		return near
	}
	return unrelated
}
