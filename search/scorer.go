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
	dictionaries []api.Dictionary // by part
	// Length-normalised frequencies of the current word, by document.
	same, all []float64
	found     []int32 // the documents that have it

	list     api.PostingsList
	iterator api.PostingsIterator
}

func newScorer(v *view) (*scorer, error) {
	s := &scorer{view: v, same: make([]float64, len(v.rows)), all: make([]float64, len(v.rows))}
	for _, p := range v.parts {
		dictionary, err := p.Dictionary(format)
		if err != nil {
			return nil, err
		}
		s.dictionaries = append(s.dictionaries, dictionary)
	}
	return s, nil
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
		s.same[document], s.all[document] = 0, 0
	}
	s.found = s.found[:0]
	known := map[string]closeness{} // stemming is slow, and segments share most terms
	for n := range s.parts {
		terms, err := s.candidates(n, w)
		if err != nil {
			return err
		}
		for _, term := range terms {
			how, ok := known[term]
			if !ok {
				how = w.closeness(term)
				known[term] = how
			}
			if how == unrelated {
				continue
			}
			if err := s.count(n, term, how); err != nil {
				return err
			}
		}
	}
	return nil
}

// candidates lists the terms of one part that may stand for w, in an order that does not depend on the part.
func (s *scorer) candidates(part int, w word) (terms []string, err error) {
	switch {
	case w.prefix && len(w.term) == 1:
		terms = []string{w.term, w.term + initialMark}
	case w.prefix || w.stem != "":
		root := w.root()
		terms, err = collect(s.dictionaries[part].Iterator(nil, []byte(root), []byte(root+"\xff")))
	default:
		terms = []string{w.term}
	}
	if len(w.forms)+len(w.akin) > 0 {
		terms = slices.Compact(slices.Sorted(slices.Values(slices.Concat(terms, w.forms, w.akin))))
	}
	return terms, err
}

func collect(entries api.DictionaryIterator) (terms []string, err error) {
	for {
		entry, err := entries.Next()
		if entry == nil || err != nil {
			return terms, err
		}
		terms = append(terms, entry.Term())
	}
}

func (s *scorer) count(part int, term string, how closeness) error {
	list, err := s.dictionaries[part].PostingsList([]byte(term), nil, s.list)
	if err != nil || list.Count() == 0 {
		return err
	}
	s.list = list
	if s.iterator, err = list.Iterator(true, false, false, s.iterator); err != nil {
		return err
	}
	documents := s.parts[part].documents
	for {
		posting, err := s.iterator.Next()
		if posting == nil || err != nil {
			return err
		}
		document := documents[posting.Number()]
		if document == unused {
			continue
		}
		r, counts := &s.rows[document], posting.Frequency()
		frequency := float64(counts>>headingBits) / (1 - bodyNorm + bodyNorm*float64(r.body)/s.meanBody)
		if inHeading := counts & maxHeading; inHeading > 0 {
			frequency += headingWeight * float64(inHeading) / (1 - headingNorm + headingNorm*float64(r.heading)/s.meanHeading)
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
	for _, dictionary := range s.dictionaries {
		terms, err := collect(dictionary.Iterator(automaton, nil, nil))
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
