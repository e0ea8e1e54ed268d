package search

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"memtend/search/words"
)

const (
	minPrefixLetters = 3 // for a word that is no longer being typed
	minTypoLetters   = 4
	// looseWeight puts "get the user by id" after getUserByID, and a bare noun after the word as typed.
	looseWeight = 0.7
	// leastScore is for a document that passes a query with nothing to score it by.
	leastScore = 0.001
)

// Matches is the answer to a query. A document matches when it has every word
// and phrase, and none of the excluded ones. A question needs only its phrases.
type Matches struct {
	Ranking
	Highlighter
	// Barred marks the documents that lack a phrase or have something excluded:
	// no other ranking should bring them back.
	Barred []bool
}

// Find answers a query, leaving its filters aside. With no words, every document matches alike.
func (ix *Index) Find(ctx context.Context, q Query, patience Patience) (Matches, error) {
	v, err := ix.prepared(ctx, patience)
	if err != nil {
		return Matches{}, err
	}
	defer runtime.KeepAlive(v) // and so its mappings
	size := len(v.rows)
	f := finder{
		scorer: newScorer(v), document: ix.collection.Document,
		total: make([]float64, size), lacking: make([]bool, size), barred: make([]bool, size),
	}
	f.fillerOnly = !slices.ContainsFunc(q.clauses, func(c clause) bool { return !c.negated && !c.filler() })
	for _, c := range q.clauses {
		if err := f.apply(ctx, c); err != nil {
			return Matches{}, err
		}
	}
	matches := Matches{v.ranking(f.scores()), f.highlighter, f.barred}
	if q.asks(slices.ContainsFunc(matches.Scores, positive)) {
		err = f.answer(ctx, q, &matches)
	}
	return matches, err
}

// finder gathers the clauses of one query. Its slices are by document.
type finder struct {
	*scorer
	document    func(int) Document
	fillerOnly  bool
	total       []float64
	possible    float64 // the total of a perfect match
	lacking     []bool
	barred      []bool
	highlighter Highlighter
}

// filler reports whether a clause is a word like "the", which ranks but is not required.
func (c clause) filler() bool { return !c.quoted && vocabulary().grammar[strings.ToLower(c.text)] }

func (f *finder) scores() []float64 {
	for i, total := range f.total {
		switch {
		case f.lacking[i] || f.barred[i]:
			f.total[i] = 0
		case f.possible > 0:
			f.total[i] = max(total/f.possible, leastScore)
		default:
			f.total[i] = leastScore
		}
	}
	return f.total
}

// match is how strongly each document has something, from 0 to 1, and how rare that thing is.
type match struct {
	strength []float64
	rarity   float64
}

// both narrows m to the documents that also have other.
func (m match) both(other match) match {
	if m.strength == nil {
		return other
	}
	rarity := m.rarity + other.rarity
	for i, strength := range other.strength {
		if strength == 0 || m.strength[i] == 0 {
			m.strength[i] = 0
		} else {
			m.strength[i] = (m.strength[i]*m.rarity + strength*other.rarity) / rarity
		}
	}
	return match{m.strength, rarity}
}

func (f *finder) apply(ctx context.Context, c clause) error {
	runs := splitRuns(c.text)
	var m match
	for n, run := range runs {
		if err := ctx.Err(); err != nil {
			return err
		}
		if n > 0 && !c.quoted && words.IsParticle(spelling(run)) {
			continue
		}
		next, err := f.matchRun(c, run, c.open && n == len(runs)-1)
		if err != nil {
			return err
		}
		m = m.both(next)
	}
	// The index has no positions, so order and signs are checked in the text.
	if len(runs) == 0 ||
		(c.quoted || c.negated) && (len(runs) > 1 || len(runs[0]) > 3 && runs[0][0].kind == character) {
		if len(runs) == 0 {
			m = match{slices.Repeat([]float64{0.5}, len(f.total)), 1}
		}
		p := newPhrase(c)
		if err := p.verify(ctx, m.strength, f.document); err != nil {
			return err
		}
		if len(runs) == 0 && !c.negated {
			f.highlighter.signs = append(f.highlighter.signs, c.text)
		}
	}
	f.record(c, m)
	return nil
}

func (f *finder) record(c clause, m match) {
	required := f.fillerOnly || !c.filler()
	for i, strength := range m.strength {
		switch found := strength > 0; {
		case c.negated:
			f.barred[i] = f.barred[i] || found
		case found:
			f.total[i] += strength * m.rarity
		case c.quoted:
			f.barred[i] = true
		case required:
			f.lacking[i] = true
		}
	}
	if !c.negated {
		f.possible += m.rarity
	}
}

// splitRuns groups a text's tokens: a word with its parts, or unspaced characters with their pairs.
func splitRuns(text string) (runs [][]token) {
	var last token
	for t := range tokens(text) {
		unspaced := last.kind == character || last.kind == pair
		if runs == nil || t.kind == wholeWord || t.kind == character && (!unspaced || last.End != t.Start) {
			runs = append(runs, nil)
		}
		runs[len(runs)-1], last = append(runs[len(runs)-1], t), t
	}
	return runs
}

func (f *finder) matchRun(c clause, run []token, open bool) (match, error) {
	if run[0].kind == character {
		return f.matchUnspaced(c, run)
	}
	whole, err := f.matchWord(c, run[0].term, open)
	if err != nil || len(run) == 1 || c.quoted || c.negated {
		return whole, err
	}
	// getUser is also inside forgetUserByID, and get_user is the same name.
	var split match
	for n, t := range run[1:] {
		part, err := f.matchTerm(c, word{term: t.term, prefix: open && n == len(run)-2})
		if err != nil {
			return match{}, err
		}
		split = split.both(part)
	}
	return whole.orLoosely(split), nil
}

// orLoosely adds the documents that have only a looser form of what m is, after those that have it.
func (m match) orLoosely(loose match) match {
	for i, strength := range loose.strength {
		if m.strength[i] > 0 {
			m.strength[i] = looseWeight + (1-looseWeight)*m.strength[i]
		} else {
			m.strength[i] = looseWeight * strength
		}
	}
	return m
}

// spelling joins the characters of a run.
func spelling(run []token) string {
	var text strings.Builder
	for _, t := range run {
		if t.kind == character {
			text.WriteString(t.term)
		}
	}
	return text.String()
}

// matchUnspaced also finds a Korean word by its noun, which a note may have bare or with another particle.
func (f *finder) matchUnspaced(c clause, run []token) (match, error) {
	whole, err := f.matchCharacters(c, run)
	spelled := spelling(run)
	noun := words.Noun(spelled)
	if err != nil || c.quoted || c.negated || noun == spelled {
		return whole, err
	}
	// One syllable is inside too many other words to be more than a last resort.
	if utf8.RuneCountInString(noun) == 1 && slices.ContainsFunc(whole.strength, positive) {
		return whole, nil
	}
	bare, err := f.matchCharacters(c, slices.Collect(tokens(noun)))
	if err != nil {
		return match{}, err
	}
	return whole.orLoosely(bare), nil
}

func positive(score float64) bool { return score > 0 }

func (f *finder) matchWord(c clause, term string, open bool) (match, error) {
	switch {
	case c.quoted:
		return f.matchTerm(c, word{term: term, prefix: open && !c.negated})
	case c.negated:
		return f.matchTerm(c, inflected(term))
	}
	w := inflected(term)
	w.prefix = open || utf8.RuneCountInString(term) >= minPrefixLetters && !c.filler()
	w, err := f.lookForgiving(w)
	if f.fillerOnly || open || !c.filler() {
		f.highlighter.words = append(f.highlighter.words, w)
	}
	return f.current(), err
}

func (f *finder) matchTerm(c clause, w word) (match, error) {
	if !c.negated {
		f.highlighter.words = append(f.highlighter.words, w)
	}
	err := f.look(w)
	return f.current(), err
}

func (f *finder) current() match {
	m := match{make([]float64, len(f.total)), f.rarity(len(f.found))}
	for _, document := range f.found {
		m.strength[document] = f.strength(document)
	}
	return m
}

// matchCharacters wants each character in one of its two pairs. That finds the
// run itself first, and then its words apart, since nobody types spaces between them.
func (f *finder) matchCharacters(c clause, run []token) (match, error) {
	if len(run) == 1 {
		return f.matchTerm(c, word{term: run[0].term})
	}
	sum := match{strength: make([]float64, len(f.total))}
	before := make([]float64, len(f.total))
	gap := make([]bool, len(f.total))
	for _, t := range run {
		if t.kind != pair {
			continue
		}
		m, err := f.matchTerm(c, word{term: t.term})
		if err != nil {
			return match{}, err
		}
		for i, strength := range m.strength {
			gap[i] = gap[i] || strength == 0 && before[i] == 0
			sum.strength[i] += strength * m.rarity
		}
		sum.rarity, before = sum.rarity+m.rarity, m.strength
	}
	for i := range sum.strength {
		if sum.strength[i] /= sum.rarity; gap[i] || before[i] == 0 {
			sum.strength[i] = 0
		}
	}
	return sum, nil
}
