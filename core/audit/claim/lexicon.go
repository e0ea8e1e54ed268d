package claim

import (
	"iter"
	"strconv"
	"strings"
	"sync"

	"memtend/assets"
	"memtend/search/words"
)

// Cue is a set of signs of how a sentence is meant. assets/words/cues.txt explains each.
type Cue uint32

// The cues. Denies is not listed: it is set when a denial has been applied.
const (
	not Cue = 1 << iota
	notAfter
	instead
	without
	noDenial
	Rule
	gate
	condition
	limit
	exception
	clauseBreak
	reason
	open
	done
	moved
	from
	Past
	example
	label
	Denies
)

var cuesByName = map[string]Cue{
	"not": not, "not after": notAfter, "instead": instead, "without": without, "no denial": noDenial, "rule": Rule,
	"gate": gate, "condition": condition, "limit": limit, "exception": exception, "break": clauseBreak,
	"reason": reason, "open": open, "done": done, "moved": moved, "from": from, "past": Past, "example": example,
	"label": label,
}

// sense is what the word lists say about a word or phrase.
type sense struct {
	concept string // what it is compared as
	slot    string // the line of rivals.txt, choices.txt or scopes.txt that it is on
	unit    string
	size    float64 // in the smallest unit
	number  string  // in digits
	cue     Cue
	kind    valueKind
	stop    bool
	weak    bool

	listed bool // and not only the start of a longer phrase
	longer bool // a longer phrase starts with it
}

// phrases are keyed by their atoms, joined by spaces.
type phrases map[string]*sense

type lexicon struct{ written, stemmed phrases }

var wordLists = sync.OnceValue(func() *lexicon {
	l := &lexicon{written: phrases{}, stemmed: phrases{}}
	for name, item := range list("cues") {
		l.asWritten(item).cue |= cuesByName[name]
	}
	l.addUnits()
	for name, item := range list("filler") {
		if name == "stop" {
			l.asWritten(item).stop = true
		} else {
			l.inflected(item).weak = name == "weak"
		}
	}
	for name, item := range list("synonyms") {
		l.inflected(item).concept = words.Stem(name)
	}
	l.addValues("scopes", scopeValue)
	l.addValues("choices", choiceValue)
	l.addValues("rivals", rivalValue)
	return l
})

func (l *lexicon) addUnits() {
	for name, item := range list("units") {
		word, amount, _ := strings.Cut(item, "=")
		s := l.asWritten(word)
		if name == "number" {
			s.number = amount
			continue
		}
		s.unit = name
		s.size, _ = strconv.ParseFloat(amount, 64) // a test reads every list
	}
}

func (l *lexicon) addValues(file string, kind valueKind) {
	for slot, item := range list(file) {
		first, _, _ := strings.Cut(item, "=")
		for spelling := range strings.SplitSeq(item, "=") {
			s := l.asWritten(spelling)
			s.concept, s.slot, s.kind = first, slot, kind
		}
	}
}

func (l *lexicon) asWritten(phrase string) *sense {
	return l.add(l.written, phrase, func(text string) string { return text })
}

func (l *lexicon) inflected(phrase string) *sense { return l.add(l.stemmed, phrase, words.Stem) }

func (l *lexicon) add(to phrases, phrase string, form func(string) string) *sense {
	var key string
	var last *sense
	for _, a := range l.scan(nil, phrase) {
		if last != nil {
			last.longer = true
			key += " "
		}
		key += form(a.text)
		if to[key] == nil {
			to[key] = new(sense)
		}
		last = to[key]
	}
	last.listed = true
	return last
}

// list yields each item of a file in assets/words with the name of its line.
func list(file string) iter.Seq2[string, string] {
	data, err := assets.FS.ReadFile("words/" + file + ".txt")
	if err != nil {
		panic(err) // embedded, so a fault of the build
	}
	return func(yield func(name, item string) bool) {
		for line := range strings.Lines(string(data)) {
			name, items, ok := strings.Cut(strings.TrimSpace(line), ": ")
			if !ok || name[0] == '#' {
				continue
			}
			for item := range strings.SplitSeq(items, ", ") {
				if !yield(name, item) {
					return
				}
			}
		}
	}
}
