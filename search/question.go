package search

import (
	"context"
	"strings"
)

// asks reports whether a query is to be answered as a task: a question always is, and
// any other sentence when no document has all its words. Bare keywords never are.
func (q Query) asks(found bool) bool {
	lists := vocabulary()
	for _, c := range q.clauses {
		if c.quoted || c.negated {
			continue
		}
		if strings.HasSuffix(c.text, "?") || strings.HasSuffix(c.text, "？") {
			return true
		}
		for t := range tokens(c.text) {
			// Neither whereClause nor where.go has any grammar.
			if t.kind == wordPart || t.kind == wholeWord && !strings.EqualFold(t.term, firstWord(c.text)) {
				continue
			}
			if lists.questions[t.term] || !found && lists.grammar[t.term] {
				return true
			}
		}
	}
	return false
}

// firstWord is a clause without what a sentence puts after a word, as in "what's" and "why,".
func firstWord(text string) string {
	if end := strings.IndexAny(text, "'’,"); end >= 0 {
		return text[:end]
	}
	return text
}

// answer gives matches the scores of the query as a task, so that search finds what recall would, in the same order.
// Documents that have every word stay in, however little they bear on it.
func (s *scorer) answer(ctx context.Context, q Query, matches *Matches) error {
	task := NewTask(q.Words())
	relevance, err := s.rank(ctx, task)
	if err != nil {
		return err
	}
	for i, score := range s.ranking(relevance).Scores {
		switch {
		case matches.Scores[i] > 0:
			matches.Scores[i] = max(score, leastScore*matches.Scores[i])
		case score >= q.MinScore && !matches.Barred[i]:
			matches.Scores[i] = score
		}
	}
	for _, w := range task.words {
		// Single characters of a sentence would be marked all over a text.
		if w.weight >= partWeight {
			matches.words = append(matches.words, w.word)
		}
	}
	return nil
}
