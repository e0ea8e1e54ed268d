package claim

import (
	"strings"

	"memtend/search/words"
)

// token is an atom, or several that the word lists know as a phrase.
type token struct {
	atom
	sense   *sense // never nil
	meaning string // what it is compared as; empty when it carries none
	joins   bool   // it carries no meaning, and the words around it are one phrase
	cue     Cue
	traits  trait
	clause  uint16
	value   valueKind
	slot    string
}

func (t token) is(traits trait) bool { return t.traits&traits != 0 }

func (t token) topical() bool { return t.meaning != "" && !t.is(weak) }

// unknown is the sense of a word that is on no list.
var unknown = new(sense)

// grammar are the cues whose words say nothing about a sentence's topic.
const grammar = ^(label | limit)

func (r *Reader) tokenize(text string) []token {
	r.atoms = r.lexicon.scan(r.atoms[:0], text)
	tokens := r.tokens[:0]
	for rest := r.atoms; len(rest) > 0; {
		t, length := r.token(rest)
		tokens, rest = append(tokens, t), rest[length:]
	}
	r.tokens = tokens
	pairCharacters(tokens)
	return tokens
}

// token reads the longest known phrase at the start of atoms, or else one atom.
func (r *Reader) token(atoms []atom) (token, int) {
	written, length := r.longest(r.lexicon.written, atoms, false)
	inflected, inflectedLength := r.longest(r.lexicon.stemmed, atoms, true)
	if inflectedLength > length {
		written, length = unknown, inflectedLength
	} else if inflectedLength < length {
		inflected = unknown
	}
	t := token{atom: atoms[0], sense: written, value: written.kind, slot: written.slot, traits: affirmed}
	for _, a := range atoms[min(1, length):length] {
		t.text, t.end = t.text+a.text, a.end
	}
	if !t.code {
		t.cue = written.cue
	}
	switch {
	case written.concept != "":
		t.meaning = written.concept
	case t.cue&(done|moved|exception) != 0 && inflected.concept != "": // "merged" is also about merging
		t.meaning = inflected.concept
	case t.kind == markAtom || written.stop || t.cue&grammar != 0:
		t.joins = t.text == "的"
	case inflected.concept != "":
		t.meaning = inflected.concept
	case t.kind == wordAtom:
		t.meaning = r.stem(t.text)
	case t.kind == charAtom && length == 0:
		t.meaning, t.traits = t.text, t.traits|fragment
	default:
		t.meaning = t.text
	}
	if (inflected.weak || t.kind == wordAtom && len(t.text) == 1) && written.concept == "" {
		t.traits |= weak
	}
	if t.code || t.kind == nameAtom {
		t.traits |= named
	}
	return t, max(1, length)
}

func (r *Reader) longest(known phrases, atoms []atom, stemmed bool) (*sense, int) {
	found, length, key := unknown, 0, r.key[:0]
	for i, a := range atoms {
		if stemmed && a.kind == wordAtom {
			a.text = r.stem(a.text)
		}
		key = append(key, a.text...)
		s := known[string(key)]
		if s != nil && s.listed {
			found, length = s, i+1
		}
		if s == nil || !s.longer {
			break
		}
		key = append(key, ' ')
	}
	r.key = key
	return found, length
}

func (r *Reader) stem(word string) string {
	stemmed, ok := r.stems[word]
	if !ok {
		stemmed = words.Stem(word)
		r.stems[word] = stemmed
	}
	return stemmed
}

// pairCharacters turns each run of characters that no list knows into
// overlapping pairs, which stand in for its words.
func pairCharacters(tokens []token) {
	for i := 0; i < len(tokens); i++ {
		if !tokens[i].is(fragment) {
			continue
		}
		first := i
		for ; i+1 < len(tokens) && tokens[i+1].is(fragment) && tokens[i+1].start == tokens[i].end; i++ {
			tokens[i].meaning, tokens[i].end = tokens[i].text+tokens[i+1].text, tokens[i+1].end
		}
		switch i - first {
		case 0:
			tokens[i].traits |= weak
			continue
		case 1: // a run of two is a word
			tokens[first].traits &^= fragment
		}
		tokens[i].meaning, tokens[i].joins = "", true // the last pair holds this character
	}
}

// marksWithinClause end no clause.
const marksWithinClause = "、%％→="

// markClauses numbers the clauses, marks those that give a reason, and counts those with a meaning.
func markClauses(tokens []token) (count int) {
	var clause uint16
	explaining, counted := false, false
	for i := range tokens {
		t := &tokens[i]
		punctuates := t.kind == markAtom && !t.code && !strings.Contains(marksWithinClause, t.text)
		if punctuates || t.cue&(clauseBreak|reason) != 0 {
			clause, counted = clause+1, false
			explaining = t.cue&reason != 0 && i > 0 || explaining && !punctuates
		}
		t.clause = clause
		if explaining {
			t.traits |= aside
		}
		if t.meaning != "" && !counted {
			count, counted = count+1, true
		}
	}
	return count
}
