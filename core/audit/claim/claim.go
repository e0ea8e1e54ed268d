// Package claim reads what one sentence says, and compares two of them. It
// works from the word lists in assets/words, in English and Chinese.
package claim

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"memtend/search/words"
)

// Term stands for a word's meaning among the sentences of one Reader.
type Term int32

// Claim is a sentence, read.
type Claim struct {
	Text  string
	Terms []Weighted // ordered by Term; the weights are set by Reader.Weigh
	Mass  float32    // the sum of the weights

	cues     Cue
	opening  Cue    // of the first word
	words    []word // those that carry meaning, in order
	values   []value
	status   span // the words that say open or done
	clauses  int
	unlisted bool // in Japanese or Korean, whose grammar the lists do not cover
}

// Weighted is a term with how much it tells: little for a common word.
type Weighted struct {
	Term   Term
	Weight float32
	traits trait // of all its words together
}

// Has reports whether the sentence has any of the cues.
func (c *Claim) Has(cues Cue) bool { return c.cues&cues != 0 }

// Simple is true of a sentence of one clause.
func (c *Claim) Simple() bool { return c.clauses == 1 }

type trait uint16

const (
	affirmed trait = 1 << iota
	denied
	focus    // the first word that a denial is about
	weak     // says little about the topic
	fragment // two characters of a run that no list knows
	aside    // in a clause that gives a reason
	implied  // not written: the job of a tool, or the last part of a path
	attached // follows the word before it with nothing between
	named    // code or an identifier
	tally    // a number of things
)

// span is a range of bytes in a sentence.
type span struct{ start, end int }

type word struct {
	span
	term   Term
	clause uint16
	traits trait
}

func (w word) is(traits trait) bool { return w.traits&traits != 0 }

// Reader reads sentences that will be compared with each other. It is not safe for concurrent use.
type Reader struct {
	lexicon   *lexicon
	terms     map[string]Term
	stems     map[string]string
	frequency []int32 // by term, the number of sentences that have it
	sentences int

	// Buffers that each sentence reuses.
	atoms  []atom
	tokens []token
	words  []word
	key    []byte
}

// NewReader returns a Reader that has seen no sentence.
func NewReader() *Reader {
	return &Reader{lexicon: wordLists(), terms: map[string]Term{}, stems: map[string]string{}}
}

// Read parses one sentence.
func (r *Reader) Read(text string) *Claim {
	tokens := r.tokenize(text)
	c := &Claim{Text: text, clauses: markClauses(tokens)}
	c.unlisted = strings.ContainsFunc(text, func(r rune) bool { return words.IsKana(r) || words.IsHangul(r) })
	markValues(text, tokens)
	c.cues = markDenials(tokens)
	if len(tokens) > 0 {
		c.opening = tokens[0].cue
	}
	r.collect(c, tokens)
	r.sentences++
	for _, t := range c.Terms {
		r.frequency[t.Term]++
	}
	return c
}

// Topic returns the terms of any text that tell what it is about, each as often as it is written.
func (r *Reader) Topic(text string) []Term {
	var terms []Term
	for _, t := range r.tokenize(text) {
		if t.topical() {
			terms = append(terms, r.term(t.meaning))
		}
	}
	return terms
}

// Topic returns the sentence's terms that tell what it is about.
func (c *Claim) Topic() []Term {
	terms := make([]Term, 0, len(c.words))
	for _, w := range c.words {
		if !w.is(weak) {
			terms = append(terms, w.term)
		}
	}
	return terms
}

// TermCount is one more than the highest Term so far.
func (r *Reader) TermCount() int { return len(r.frequency) }

// What a term weighs, as a share of a rare word.
const (
	commonWeight   = 0.4
	weakWeight     = 0.3
	fragmentWeight = 0.6
	asideWeight    = 0.5
)

// Weigh sets the weights of a claim's terms. Call it once every sentence is read.
func (r *Reader) Weigh(c *Claim) {
	const (
		padding = 300 // among a few sentences, a word that two share is not thereby common
		rare    = 5   // sentences
	)
	total := float64(r.sentences + padding)
	c.Mass = 0
	for i, t := range c.Terms {
		rarity := math.Log(total/float64(r.frequency[t.Term])) / math.Log(total/rare)
		weight := float32(min(1, max(commonWeight, rarity)))
		switch {
		case t.traits&weak != 0:
			weight *= weakWeight
		case t.traits&fragment != 0:
			weight *= fragmentWeight
		}
		if t.traits&aside != 0 {
			weight *= asideWeight
		}
		c.Terms[i].Weight = weight
		c.Mass += weight
	}
}

func (r *Reader) term(meaning string) Term {
	term, ok := r.terms[meaning]
	if !ok {
		term = Term(len(r.frequency))
		r.terms[meaning], r.frequency = term, append(r.frequency, 0)
	}
	return term
}

// collect keeps the tokens that carry meaning.
func (r *Reader) collect(c *Claim, tokens []token) {
	found := r.words[:0]
	for i, t := range tokens {
		if t.cue&(open|done) != 0 && c.status == (span{}) {
			c.status = t.span
		}
		if t.meaning == "" {
			continue
		}
		w := word{t.span, r.term(t.meaning), t.clause, t.traits}
		if i > 0 && (tokens[i-1].meaning != "" || tokens[i-1].joins) {
			w.traits |= attached
		}
		if t.value != noValue {
			c.values = append(c.values, value{t.value, t.slot, t.meaning, w})
		}
		found = append(found, w)
		switch {
		case t.value == rivalValue:
			found = append(found, word{t.span, r.term(r.stem(t.slot)), t.clause, t.traits&(affirmed|aside) | implied})
		case t.kind == nameAtom && strings.Contains(strings.Trim(t.text, "/"), "/"):
			found = append(found, word{t.span, r.term(path.Base(t.text)), t.clause, t.traits&^focus | implied})
		}
	}
	r.words, c.words = found, slices.Clone(found)
	c.Terms = distinctTerms(found)
}

func distinctTerms(words []word) []Weighted {
	const onlyIfAll = weak | aside | implied
	terms := make([]Weighted, len(words))
	for i, w := range words {
		terms[i] = Weighted{Term: w.term, traits: w.traits}
	}
	slices.SortFunc(terms, func(a, b Weighted) int { return cmp.Compare(a.Term, b.Term) })
	distinct := terms[:0]
	for _, t := range terms {
		last := len(distinct) - 1
		if last < 0 || distinct[last].Term != t.Term {
			distinct = append(distinct, t)
			continue
		}
		before := distinct[last].traits
		distinct[last].traits = (before|t.traits)&^onlyIfAll | before&t.traits&onlyIfAll
	}
	return distinct
}

// find returns the claim's entry for a term, which is zero if it lacks the term.
func (c *Claim) find(term Term) Weighted {
	i, ok := slices.BinarySearchFunc(c.Terms, term,
		func(t Weighted, term Term) int { return cmp.Compare(t.Term, term) })
	if !ok {
		return Weighted{}
	}
	return c.Terms[i]
}

func (c *Claim) mentions(term Term) bool { return c.find(term).traits != 0 }

// WeightIn is the weight of the claim's terms that any of the others has.
func (c *Claim) WeightIn(others []*Claim) (weight float32) {
	for _, t := range c.Terms {
		if slices.ContainsFunc(others, func(other *Claim) bool { return other.mentions(t.Term) }) {
			weight += t.Weight
		}
	}
	return weight
}

// Shared is the weight of the terms that two claims have in common.
func Shared(x, y *Claim) (weight float32) {
	a, b := x.Terms, y.Terms
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].Term < b[0].Term:
			a = a[1:]
		case a[0].Term > b[0].Term:
			b = b[1:]
		default:
			weight += min(a[0].Weight, b[0].Weight)
			a, b = a[1:], b[1:]
		}
	}
	return weight
}
