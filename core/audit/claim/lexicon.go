package claim

import (
	"iter"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"memtend/assets"
)

// Cue is a set of signs of how a sentence is meant. assets/words/cues.txt explains each.
type Cue uint32

// The cues, in the order of cueNames.
const (
	not Cue = 1 << iota
	notAfter
	instead
	without
	plain
	Rule
	gate
	Condition
	exception
	clauseBreak
	reason
	Open
	Done
	Gone
	dropped
	Renamed
	moved
	replaces
	from
	to
	Past
	Example
	Deadline
	Schedule
	missing
	label
	owner
	Section

	// Denies and Change are derived from several cues and the words around them.
	Denies
	Change
)

var cueNames = []string{
	"not", "not after", "instead", "without", "plain", "rule", "gate", "condition", "exception", "break", "reason",
	"open", "done", "gone", "dropped", "renamed", "moved", "replaces", "from", "to", "past", "example",
	"deadline", "schedule", "missing", "label", "owner", "section",
}

// sense is what the word lists say about a word or phrase.
type sense struct {
	concept string // what it is compared as
	slot    string // the line of rivals.txt, choices.txt or scopes.txt that it is on
	unit    string
	size    float64 // in the smallest unit
	number  float64
	month   int
	cue     Cue
	kind    valueKind
	stop    bool
	weak    bool

	listed bool // and not only the start of a longer phrase
	longer bool
}

// phrases are keyed by their atoms, joined by spaces.
type phrases map[string]*sense

type lexicon struct {
	written, stemmed phrases
	simplified       map[rune]rune
	markers          map[string][]string
	surnames         map[rune]bool
}

var words = sync.OnceValue(func() *lexicon {
	l := &lexicon{written: make(phrases, 3000), stemmed: make(phrases, 2000), simplified: map[rune]rune{}, surnames: map[rune]bool{}}
	for _, item := range list("traditional") {
		traditional, size := utf8.DecodeRuneInString(item)
		l.simplified[traditional], _ = utf8.DecodeRuneInString(item[size+1:])
	}
	l.markers = map[string][]string{}
	for name, file := range list("markers") {
		l.markers[stem(name)] = append(l.markers[stem(name)], file)
	}
	l.addCues()
	l.addUnits()
	for name, item := range list("filler") {
		switch name {
		case "stop":
			l.asWritten(item).stop = true
		case "weak":
			l.inflected(item).weak = true
		case "surname":
			surname, _ := utf8.DecodeRuneInString(item)
			l.surnames[surname] = true
		default:
			l.inflected(item)
		}
	}
	for name, item := range list("synonyms") {
		l.inflected(item).concept = stem(name)
	}
	l.addValues("scopes", scopeValue)
	l.addValues("choices", choiceValue)
	l.addValues("rivals", rivalValue)
	return l
})

func (l *lexicon) addCues() {
	cues := map[string]Cue{}
	for bit, name := range cueNames {
		cues[name] = 1 << bit
	}
	for name, item := range list("cues") {
		l.asWritten(item).cue |= cues[name]
	}
}

func (l *lexicon) addUnits() {
	for name, item := range list("units") {
		word, digits, _ := strings.Cut(item, "=")
		size, _ := strconv.ParseFloat(digits, 64)
		switch s := l.asWritten(word); name {
		case "number":
			s.number = size
		case "month":
			s.month = int(size)
		default:
			s.unit, s.size = name, size
		}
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

func (l *lexicon) inflected(phrase string) *sense { return l.add(l.stemmed, phrase, stem) }

func (l *lexicon) add(to phrases, phrase string, form func(string) string) *sense {
	var (
		key  string
		last *sense
		few  [8]atom
	)
	for _, a := range l.scan(few[:0], phrase) {
		if last != nil {
			last.longer = true
			key += " "
		}
		key += form(a.text)
		if last = to[key]; last == nil {
			last = new(sense)
			to[key] = last
		}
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

func stem(word string) string {
	if word[0] >= utf8.RuneSelf {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}
