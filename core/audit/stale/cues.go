package stale

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"memtend/assets"
	"memtend/search/words"
)

// cue is a set of signs of how a sentence is meant. assets/words/stale.txt explains each.
type cue uint32

// The cues, in the order of cueNames.
const (
	past cue = 1 << iota
	logs
	gone
	renamed
	supersedes
	example
	denies
	condition
	creates
	points
	missing
	open
	done
	current
	since
	due
	dueAfter
	tomorrow
	nextWeek
	section

	dated // no word: a heading has a date
)

var cueNames = []string{
	"past", "logs", "gone", "renamed", "supersedes", "example", "denies", "condition", "creates", "points", "missing",
	"open", "done", "current", "since", "due", "due after", "tomorrow", "next week", "section",
}

type phrase struct {
	text string
	cue  cue
}

// phrases are listed under their first word, or their first character outside ASCII, the longest first.
var phrases = sync.OnceValue(func() map[string][]phrase {
	byStart := map[string][]phrase{}
	for name, items := range wordList("stale") {
		for _, text := range items {
			text = simplified(text)
			start := firstWord(text)
			byStart[start] = append(byStart[start], phrase{text, 1 << slices.Index(cueNames, name)})
		}
	}
	for _, same := range byStart {
		slices.SortStableFunc(same, func(a, b phrase) int { return len(b.text) - len(a.text) })
	}
	return byStart
})

// wordList yields the lines of a file in assets/words, each "name: item, item".
func wordList(file string) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		data, _ := assets.FS.ReadFile("words/" + file + ".txt") // embedded
		for line := range strings.Lines(string(data)) {
			name, items, ok := strings.Cut(strings.TrimSpace(line), ": ")
			if ok && !strings.HasPrefix(name, "#") && !yield(name, strings.Split(items, ", ")) {
				return
			}
		}
	}
}

func isWordByte(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '_' || b == '-'
}

// firstWord is the word with which text starts, or else its first character.
func firstWord(text string) string {
	end := 0
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	if end == 0 {
		_, end = utf8.DecodeRuneInString(text)
	}
	return text[:end]
}

// sign is a phrase where it stands in a sentence.
type sign struct {
	cue        cue
	start, end int
}

// signsIn finds the listed phrases outside code. One that is part of a longer one does not count.
func signsIn(text string) (signs []sign) {
	lower := simplified(lowerASCII(text))
	for at := 0; at < len(lower); {
		word := firstWord(lower[at:])
		length := len(word)
		switch word {
		case " ":
		case "`":
			length += strings.IndexByte(lower[at+1:], '`') + 1
		default:
			for _, p := range phrases()[word] {
				if startsWith(lower[at:], p.text) && len(p.text) >= length {
					length = len(p.text)
					signs = append(signs, sign{p.cue, at, at + length})
				}
			}
		}
		at += length
	}
	return signs
}

// simplified lets one list serve both Chinese scripts. Each byte must keep its place.
func simplified(text string) string {
	if simple := words.Simplify(text); len(simple) == len(text) {
		return simple
	}
	return text
}

func startsWith(text, start string) bool {
	rest, ok := strings.CutPrefix(text, start)
	return ok && (rest == "" || !isWordByte(start[len(start)-1]) || !isWordByte(rest[0]) && rest[0] != '/')
}

// lowerASCII keeps each byte's place, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] = b - 'A' + 'a'
		}
	}
	return string(lower)
}

func cuesOf(signs []sign) (all cue) {
	for _, s := range signs {
		all |= s.cue
	}
	return all
}
