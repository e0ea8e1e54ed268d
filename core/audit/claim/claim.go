// Package claim reads what one sentence says, and compares two of them. It
// works from the word lists in assets/words, in English and Chinese.
package claim

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
)

// Term stands for a word's meaning among the sentences of one Reader.
type Term int32

// Claim is a sentence, read.
type Claim struct {
	Text     string
	Cues     Cue
	Terms    []Weighted // by Term; filled by Reader.Weigh
	Mass     float32    // the sum of their weights
	Dates    []Date
	Absences []Absence

	arrows  [][2]word
	words   []word // those that carry meaning, in order
	values  []value
	change  *change
	denials []int32 // where each denying cue starts
	status  string  // the words that say Open, Done or Gone
}

// Weighted is a term with how much it tells: little for a common word.
type Weighted struct {
	Term   Term
	Weight float32
	traits trait // of all its words together
}

// Plain is true of a sentence with few clauses. A longer one says several things, so a clash with it is never firm.
func (c *Claim) Plain() bool {
	const mostClauses = 3
	clauses := slices.CompactFunc(slices.Clone(c.words), func(a, b word) bool { return a.clause == b.clause })
	return len(clauses) <= mostClauses && !strings.ContainsAny(strings.TrimRight(c.Text, ";；"), ";；")
}

// Has reports whether the sentence has any of the cues.
func (c *Claim) Has(cues Cue) bool { return c.Cues&cues != 0 }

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
	valued   // one of the sentence's values
)

type word struct {
	term       Term
	start, end int32
	clause     uint16
	traits     trait
}

func (w word) is(traits trait) bool { return w.traits&traits != 0 }

func (c *Claim) quote(w word) string { return c.Text[w.start:w.end] }

// Reader reads sentences that will be compared with each other. It is not safe for concurrent use.
type Reader struct {
	lexicon *lexicon
	terms   map[string]Term
	stems   map[string]string
	spread  []int32 // in how many counted sentences each term stands
	counted int

	atoms  []atom
	tokens []token
	words  []word
	key    []byte
}

// NewReader returns a Reader that has seen no sentence.
func NewReader() *Reader {
	return &Reader{lexicon: words(), terms: map[string]Term{}, stems: map[string]string{}}
}

// Read parses one sentence.
func (r *Reader) Read(text string) *Claim {
	c := &Claim{Text: text}
	tokens := r.tokenize(text)
	markClauses(tokens)
	readNumbers(text, tokens)
	readPeople(text, tokens)
	c.Cues = markDenials(tokens)
	c.change = r.readChange(text, tokens)
	if c.change != nil {
		c.Cues |= Change
	}
	c.Dates, c.Absences, c.arrows = readDates(text, tokens), readAbsences(text, tokens, c.Cues), r.readArrows(tokens)
	r.collect(c, tokens)
	r.counted++
	for _, t := range c.Terms {
		r.spread[t.Term]++
	}
	return c
}

// TermCount is one more than the highest Term so far.
func (r *Reader) TermCount() int { return len(r.spread) }

// Weigh sets the weights of a claim's terms. Call it once every sentence is read.
func (r *Reader) Weigh(c *Claim) {
	// Among a few sentences, a word that two share is not thereby common.
	const fewest = 300
	total := float64(r.counted + fewest)
	c.Mass = 0
	for i, t := range c.Terms {
		weight := float32(min(1, math.Log(total/float64(r.spread[t.Term]+2))/math.Log(total/5)))
		switch {
		case t.traits&weak != 0:
			weight *= 0.3
		case t.traits&fragment != 0:
			weight *= 0.6
		}
		if t.traits&aside != 0 {
			weight *= 0.5
		}
		c.Terms[i].Weight = weight
		c.Mass += weight
	}
}

func (r *Reader) term(text string) Term {
	term, ok := r.terms[text]
	if !ok {
		term = Term(len(r.spread))
		r.terms[text], r.spread = term, append(r.spread, 0)
	}
	return term
}

// collect keeps the tokens that carry meaning.
func (r *Reader) collect(c *Claim, tokens []token) {
	found := r.words[:0]
	for i, t := range tokens {
		if t.cue&denials != 0 {
			c.denials = append(c.denials, int32(t.start))
		}
		if t.cue&(Open|Done|Gone) != 0 && c.status == "" {
			c.status = c.Text[t.start:t.end]
		}
		if t.meaning == "" {
			continue
		}
		w := r.word(t)
		if i > 0 && (tokens[i-1].meaning != "" || tokens[i-1].text == "的") {
			w.traits |= attached
		}
		if t.value != noValue {
			w.traits |= valued
			c.values = append(c.values, value{t.value, t.slot, t.meaning, w})
		}
		found = append(found, w)
		switch w.traits = w.traits&^(valued|focus) | implied; {
		case t.value == rivalValue:
			w.term, w.traits = r.term(r.stem(t.slot)), w.traits&^denied
			if !t.is(denied) {
				w.traits |= affirmed
			}
			found = append(found, w)
		case t.kind == nameAtom && strings.Contains(strings.Trim(t.text, "/"), "/"):
			w.term = r.term(path.Base(t.text))
			found = append(found, w)
		}
	}
	r.words, c.words = found, slices.Clone(found)
	c.Terms = distinctTerms(found)
}

func distinctTerms(words []word) []Weighted {
	terms := make([]Weighted, len(words))
	for i, w := range words {
		terms[i] = Weighted{Term: w.term, traits: w.traits}
	}
	slices.SortFunc(terms, func(a, b Weighted) int { return cmp.Compare(a.Term, b.Term) })
	distinct := terms[:0]
	for _, t := range terms {
		if last := len(distinct) - 1; last >= 0 && distinct[last].Term == t.Term {
			const onlyIfAll = weak | aside | implied
			before := distinct[last].traits
			distinct[last].traits = (before|t.traits)&^onlyIfAll | before&t.traits&onlyIfAll
		} else {
			distinct = append(distinct, t)
		}
	}
	return distinct
}

// find returns the claim's entry for a term, which is zero if it lacks the term.
func (c *Claim) find(term Term) Weighted {
	if i, ok := slices.BinarySearchFunc(c.Terms, term, func(t Weighted, term Term) int { return cmp.Compare(t.Term, term) }); ok {
		return c.Terms[i]
	}
	return Weighted{}
}

func (c *Claim) mentions(term Term) bool { return c.find(term).Weight > 0 }

// Shared is the weight of the terms that two sorted lists have in common.
func Shared(a, b []Weighted) float32 {
	var sum float32
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i].Term < b[j].Term:
			i++
		case a[i].Term > b[j].Term:
			j++
		default:
			sum += min(a[i].Weight, b[j].Weight)
			i, j = i+1, j+1
		}
	}
	return sum
}
