package search

import (
	"context"
	"math"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"memtend/search/words"
)

// What each sort of term in a task is worth, beside 1 for an ordinary word.
const (
	commonWeight    = 0.4
	partWeight      = 0.5
	pairWeight      = 0.7
	characterWeight = 0.25
	boundPairWeight = 0.3 // a pair with a particle in it is seldom a word
	dateWeight      = 0.5
)

const (
	// A document scores one half when its evidence is halfway × (all that was asked)^lengthPower:
	// a longer task meets more words by chance.
	halfway     = 1.65
	lengthPower = 0.35
	// rarityPower flattens idf. Among a few dozen notes, a word is often rare by accident.
	rarityPower = 0.6
	// headingBonus is the most that a word gains for standing in a heading. It is added after saturation,
	// so a long text cannot make up for it by repeating the word.
	headingBonus = 0.2
	// maxTaskTerms bounds the work for a pasted log. What is asked stands at its start or end.
	maxTaskTerms  = 400
	minTaskPrefix = 5
	maxRepeats    = 4
)

// Task is plain text to rank documents by. No character in it is syntax.
type Task struct {
	words []weighted
	dates []string
}

type weighted struct {
	word
	weight float64
}

// NewTask picks out the words of a text that say what it is about.
func NewTask(text string) Task {
	var task Task
	var spoken []token
	places, repeats := map[string]int{}, map[string]float64{}
	for t := range tokensAndVersions(text) {
		if t.kind == wholeWord {
			spoken = append(spoken, t)
		}
		weight := termWeight(t)
		if weight == 0 {
			continue
		}
		repeats[t.term]++
		n, seen := places[t.term]
		if !seen {
			n, places[t.term] = len(task.words), len(task.words)
			task.words = append(task.words, weighted{word: word{term: t.term}})
		}
		task.words[n].weight = max(task.words[n].weight, weight)
	}
	if extra := len(task.words) - maxTaskTerms; extra > 0 {
		task.words = slices.Delete(task.words, maxTaskTerms/2, maxTaskTerms/2+extra)
	}
	for n, w := range task.words {
		task.words[n] = weighted{related(w.term), w.weight * math.Sqrt(min(repeats[w.term], maxRepeats))}
	}
	task.dates = datesNamed(text, spoken)
	return task
}

func termWeight(t token) float64 {
	lists := vocabulary()
	if lists.grammar[t.term] || lists.chatter[t.term] || len(t.term) == 1 {
		return 0
	}
	weight := 1.0
	switch first, size := utf8.DecodeRuneInString(t.term); t.kind {
	case wordPart:
		weight = partWeight
	case character:
		if weight = characterWeight; !words.IsHan(first) {
			return 0 // kana and hangul spell sounds
		}
	case pair:
		second, _ := utf8.DecodeRuneInString(t.term[size:])
		weight = pairWeight
		for _, r := range []rune{first, second} {
			if lists.grammar[string(r)] || words.IsHiragana(r) {
				weight *= boundPairWeight
			}
		}
	}
	if lists.common[t.term] || t.kind == wholeWord && strings.Trim(t.term, "0123456789") == "" && len(t.term) < 3 {
		weight *= commonWeight
	}
	return weight
}

// related widens a term to its inflections, its irregular forms and its synonyms.
func related(term string) word {
	w, lists := inflected(term), vocabulary()
	w.prefix = w.stem != "" && len(term) >= minTaskPrefix
	w.forms, w.akin = lists.forms[term], lists.synonyms[term]
	return w
}

// Rank scores every document by how much it bears on a task. A score does not
// depend on how good the other matches are, so a threshold can tell a task from chatter.
func (ix *Index) Rank(ctx context.Context, task Task, patience Patience) (Ranking, error) {
	v, err := ix.prepared(ctx, patience)
	if err != nil {
		return Ranking{}, err
	}
	defer runtime.KeepAlive(v) // and so its mappings
	scores, err := newScorer(v).rank(ctx, task)
	if err != nil {
		return Ranking{}, err
	}
	return v.ranking(scores), nil
}

func (s *scorer) rank(ctx context.Context, task Task) ([]float64, error) {
	evidence := make([]float64, len(s.rows))
	asked := 0.0
	for _, w := range task.words {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := s.look(w.word); err != nil {
			return nil, err
		}
		weight := w.weight * math.Pow(s.rarity(len(s.found)), rarityPower)
		asked += weight
		for _, document := range s.found {
			named := s.inHeading[document]
			evidence[document] += weight * s.strength(document) * (1 + headingBonus*named/(named+1))
		}
	}
	// A date only strengthens a match: being written in May is not being about anything.
	for _, date := range task.dates {
		if err := s.look(word{term: date}); err != nil {
			return nil, err
		}
		for _, document := range s.found {
			if evidence[document] > 0 {
				evidence[document] += dateWeight * s.rarity(len(s.found))
			}
		}
	}
	half := halfway * math.Pow(max(asked, 1), lengthPower)
	for i, e := range evidence {
		evidence[i] = e / (e + half)
	}
	return evidence, nil
}

// Bearing says how much of the task a passage speaks of, for choosing among the passages of one text.
func (t Task) Bearing(passage string) float64 {
	seen := make([]bool, len(t.words))
	total := 0.0
	for token := range tokensAndVersions(passage) {
		for n, w := range t.words {
			if !seen[n] && w.closeness(token.term) != unrelated {
				seen[n], total = true, total+w.weight
			}
		}
	}
	return total
}

// Shared lists the task's telling words that a text has. Everyday words and lone characters do not count.
func (t Task) Shared(text string) (shared []string) {
	left := slices.DeleteFunc(slices.Clone(t.words), func(w weighted) bool { return w.weight < partWeight })
	for token := range tokensAndVersions(text) {
		at := slices.IndexFunc(left, func(w weighted) bool { return w.closeness(token.term) != unrelated })
		if at >= 0 {
			shared = append(shared, left[at].term)
			left = slices.Delete(left, at, at+1)
		}
		if len(left) == 0 {
			break
		}
	}
	return shared
}
