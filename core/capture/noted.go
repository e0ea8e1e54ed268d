package capture

import (
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"memtend/core/memory"
	"memtend/search/words"
)

var writingTools = []string{"Write", "Edit", "MultiEdit"}

// write is a call that saved a Markdown file.
type write struct {
	call, path string
	time       time.Time
}

// coverage is how far Claude's own notes hold something that the user said.
type coverage uint8

const (
	uncovered    coverage = iota
	maybeCovered          // a note was written in another language, where words prove nothing
	covered
)

// leastShared is the share of a fact's words, in percent, that a note in Claude's own words still has.
const leastShared = 40

// coverageOf compares a fact with the notes and instructions that were written once it had been said.
// An older one that shares its words may well be what the fact corrects.
func coverageOf(fact string, said time.Time, writes []write, entries []*memory.Entry) coverage {
	result := uncovered
	for _, entry := range entries {
		if traits := entry.Traits(); entry.Retired() || !traits.Indexed && !traits.Instructs {
			continue
		}
		saved := slices.ContainsFunc(writes, func(w write) bool {
			return filepath.Clean(w.path) == entry.Path && !w.time.Before(said)
		})
		if !saved && !entry.Updated.After(said) {
			continue
		}
		note := entry.Description + "\n" + entry.Text
		if holds(note, fact) {
			return covered
		}
		translated := strings.ContainsFunc(fact, words.IsCJK) != strings.ContainsFunc(entry.Text, words.IsCJK)
		if saved && entry.Shape == memory.Note && translated {
			result = maybeCovered
		}
	}
	return result
}

// holds reports whether a note has a good share of a fact's words, and all its numbers.
func holds(note, fact string) bool {
	stems := func(text string) map[string]bool {
		found := map[string]bool{}
		for word := range distinctive(words.Fold(text)) {
			found[words.Stem(word)] = true
		}
		return found
	}
	has, wanted, shared := stems(note), stems(fact), 0
	for word := range wanted {
		if has[word] {
			shared++
		} else if unicode.IsDigit(rune(word[0])) {
			return false
		}
	}
	return shared > 0 && 100*shared >= leastShared*len(wanted)
}
