package search

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/blevesearch/vellum/levenshtein"
	api "github.com/blugelabs/bluge_segment_api"
)

// BM25F's parameters.
const (
	saturation    = 1.4 // k1
	bodyNorm      = 0.6 // b
	headingNorm   = 0.5
	headingWeight = 4
	// nearWeight is the most that a prefix, a synonym or a corrected typo can score.
	nearWeight = 0.6
	// unseenDocuments keeps rarity meaningful in a tiny collection, where every word is in half of all documents.
	unseenDocuments = 10
)

// scorer scores one word at a time against a view. It belongs to one query.
type scorer struct {
	*view
	// Length-normalised frequencies of the current word, by document.
	same, all []float64
	inHeading []float64 // how often each heading has it
	found     []int32   // the documents that have it
}

func newScorer(v *view) *scorer {
	n := len(v.rows)
	return &scorer{view: v, same: make([]float64, n), all: make([]float64, n), inHeading: make([]float64, n)}
}

// rarity is the textbook idf, scaled so that a word in one document has 1.
func (s *scorer) rarity(documents int) float64 {
	total := float64(s.indexed) + unseenDocuments
	idf := func(n float64) float64 { return math.Log(1 + (total-n+0.5)/(n+0.5)) }
	return idf(float64(max(documents, 1))) / idf(1)
}

// strength says how much a found document is about the current word, from 0 to 1.
func (s *scorer) strength(document int32) float64 {
	same, all := s.same[document], s.all[document]
	return (1-nearWeight)*same/(same+saturation) + nearWeight*all/(all+saturation)
}

// look makes w the current word.
func (s *scorer) look(w word) error {
	for _, document := range s.found {
		s.same[document], s.all[document], s.inHeading[document] = 0, 0, 0
	}
	s.found = s.found[:0]
	for _, p := range s.parts {
		terms, err := p.candidates(w)
		if err != nil {
			return err
		}
		for _, term := range terms {
			if err := s.count(p, term, w.closeness(term)); err != nil {
				return err
			}
		}
	}
	return nil
}

// candidates lists the terms that may stand for w.
func (p part) candidates(w word) (terms []string, err error) {
	switch {
	case w.prefix && len(w.term) == 1:
		terms = []string{w.term, w.term + initialMark}
	case w.prefix || w.stem != "":
		root := w.root()
		terms, err = p.terms(nil, []byte(root), []byte(root+"\xff"))
	default:
		terms = []string{w.term}
	}
	if len(w.forms)+len(w.akin) > 0 {
		terms = slices.Compact(slices.Sorted(slices.Values(slices.Concat(terms, w.forms, w.akin))))
	}
	return terms, err
}

// terms lists the dictionary from start to end, as far as the automaton accepts it. Each may be nil.
func (p part) terms(automaton api.Automaton, start, end []byte) (terms []string, err error) {
	entries, err := p.DictionaryIterator(termsField, automaton, start, end)
	if err != nil {
		return nil, err
	}
	for {
		entry, err := entries.Next()
		if entry == nil || err != nil {
			return terms, err
		}
		terms = append(terms, entry.Term())
	}
}

func (s *scorer) count(p part, term string, how closeness) error {
	if how == unrelated {
		return nil
	}
	postings, err := p.PostingsIterator([]byte(term), termsField, true, false, false)
	if err != nil {
		return err
	}
	defer postings.Close()
	for {
		posting, err := postings.Next()
		if posting == nil || err != nil {
			return err
		}
		document := p.documents[posting.Number()]
		if document == unused {
			continue
		}
		r, counts := &s.rows[document], posting.Frequency()
		frequency := float64(counts>>headingBits) / (1 - bodyNorm + bodyNorm*float64(r.body)/s.meanBody)
		if inHeading := counts & maxHeading; inHeading > 0 {
			s.inHeading[document] += float64(inHeading)
			frequency += headingWeight * float64(inHeading) / (1 - headingNorm +
				headingNorm*float64(r.heading)/s.meanHeading)
		}
		if s.all[document] == 0 {
			s.found = append(s.found, document)
		}
		if s.all[document] += frequency; how == same {
			s.same[document] += frequency
		}
	}
}

var oneEdit = sync.OnceValues(func() (*levenshtein.LevenshteinAutomatonBuilder, error) {
	return levenshtein.NewLevenshteinAutomatonBuilder(1, true)
})

// lookForgiving is look, but takes a word that no document has for a typo.
// It returns the word with its corrections.
func (s *scorer) lookForgiving(w word) (word, error) {
	if err := s.look(w); err != nil || len(s.found) > 0 ||
		utf8.RuneCountInString(w.term) < minTypoLetters || strings.ContainsAny(w.term, "0123456789") {
		return w, err
	}
	builder, err := oneEdit()
	if err != nil {
		return w, err
	}
	automaton, err := builder.BuildDfa(w.term, 1)
	if err != nil {
		return w, err
	}
	w.akin = nil
	for _, p := range s.parts {
		terms, err := p.terms(automaton, nil, nil)
		if err != nil {
			return w, err
		}
		w.akin = append(w.akin, terms...)
	}
	w.akin = slices.Compact(slices.Sorted(slices.Values(w.akin)))
	return w, s.look(w)
}

// Ranking is the answer to a query.
type Ranking struct {
	// Scores has a number from 0 to 1 for each document of the collection. 0 is no match.
	Scores []float64
	// Partial says that some documents were not indexed yet.
	Partial bool
}

func (v *view) ranking(scores []float64) Ranking {
	for _, twins := range v.same {
		scores[twins[0]] = scores[twins[1]]
	}
	return Ranking{Scores: scores, Partial: len(v.missing) > 0}
}
