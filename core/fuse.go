package core

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/search"
)

// passagesFormat changes with passagesOf, so that cached vectors are built again.
const passagesFormat = "1 "

// passagesOf picks what stands for an entry: what it is about, then how it starts.
func passagesOf(entry *memory.Entry) []string {
	const longest = 400
	var passages []string
	if entry.Description != "" {
		passages = append(passages, secret.Redact(entry.Title+". "+entry.Description))
	}
	text := secret.Redact(entry.Text)
	return append(passages, strings.ToValidUTF8(text[:min(len(text), longest)], ""))
}

// fuse moves each word score by how close the entry is in meaning.
func (c *Catalog) fuse(ctx context.Context, text string, _ search.Task, scores []float64, early bool) {
	for i, cosine := range c.cosines(ctx, text, early) {
		if !math.IsNaN(cosine) {
			scores[i] = 0.5*scores[i] + 0.5*max(cosine, 0)
		}
	}
}

// widen adds the entries that are close in meaning to a query, after those that have its words.
func (c *Catalog) widen(ctx context.Context, words string, matches search.Matches, early bool) {
	const leastCosine, mostAdded = 0.4, 10
	if utf8.RuneCountInString(words) < 2 {
		return
	}
	cosines := c.cosines(ctx, words, early)
	lowest, others := 1.0, []int{}
	for i, cosine := range cosines {
		switch score := matches.Scores[i]; {
		case score > 0 && cosine > 0:
			matches.Scores[i] = 0.75*score + 0.25*cosine
			lowest = min(lowest, matches.Scores[i])
		case score > 0:
			matches.Scores[i] = 0.75 * score
			lowest = min(lowest, matches.Scores[i])
		case cosine >= leastCosine && !matches.Barred[i]:
			others = append(others, i)
		}
	}
	slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(cosines[b], cosines[a]) })
	for _, i := range others[:min(len(others), mostAdded)] {
		matches.Scores[i] = lowest * min(cosines[i], 0.99)
	}
}
