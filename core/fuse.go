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

// passagesOf picks what stands for an entry: what it says it is about, or else how it starts.
// Adding a long note's later passages made recall worse, since one of many is close by chance.
func passagesOf(entry *memory.Entry) []string {
	const longest = 600 // bytes
	text := entry.Text
	if entry.Description != "" {
		text = strings.TrimPrefix(ownTitle(entry)+". "+entry.Description, ". ")
	}
	text = secret.Redact(text)
	return []string{strings.ToValidUTF8(text[:min(len(text), longest)], "")}
}

// Meaning moves a word score up or down from the cosine that unrelated texts have.
// Words weigh more, so that an exact identifier beats a text that only sounds alike.
const (
	meaningWeight = 0.4
	usualCosine   = 0.2
)

// fuse moves each word score by how close the entry is in meaning to a task.
func (c *Catalog) fuse(ctx context.Context, task string, scores []float64, early bool) {
	for i, cosine := range c.cosines(ctx, task, early) {
		if !math.IsNaN(cosine) {
			scores[i] = min(max(scores[i]+meaningWeight*(cosine-usualCosine), 0), 0.999)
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
