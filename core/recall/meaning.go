package recall

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/search"
	"memtend/search/embed"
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

// entryVectors returns each entry's, or nil when there are none to be had. Early takes only those that are built.
func (f *Finder) entryVectors(ctx context.Context, early bool, progress func(done, total int)) [][]embed.Vector {
	if built := f.vectors.Load(); built != nil {
		return *built
	}
	if !f.model.On() {
		return nil
	}
	withheld := map[string]bool{}
	for _, p := range f.catalog.Parts[1:] {
		withheld[p.Project.Key] = !f.model.MayRead(p.Settings)
	}
	var documents []embed.Document
	var positions []int
	for i, entry := range f.catalog.Entries {
		if withheld[entry.Project] {
			continue
		}
		positions = append(positions, i)
		documents = append(documents, embed.Document{
			Group: entry.Project, Content: passagesFormat + strconv.FormatUint(entry.Version, 16),
			Passages: func() []string { return passagesOf(entry) },
		})
	}
	found, complete := f.model.Vectors(ctx, documents, early, progress)
	if found == nil {
		return nil
	}
	vectors := make([][]embed.Vector, len(f.catalog.Entries))
	for n, i := range positions {
		vectors[i] = found[n]
	}
	if complete {
		f.vectors.Store(&vectors)
	}
	return vectors
}

// cosines returns how close each entry is to a text, at its closest passage. It is NaN for one with no vector yet.
func (f *Finder) cosines(ctx context.Context, text string, early bool) []float64 {
	vectors := f.entryVectors(ctx, early, nil)
	if vectors == nil {
		return nil
	}
	asked, ok := f.model.Embed(ctx, text)
	if !ok {
		return nil
	}
	cosines := make([]float64, len(vectors))
	for i, own := range vectors {
		cosines[i] = math.NaN()
		for n, vector := range own {
			if cosine := float64(asked.Cosine(vector)); n == 0 || cosine > cosines[i] {
				cosines[i] = cosine
			}
		}
	}
	return cosines
}

// Meaning moves a word score up or down from the cosine that unrelated texts have.
// Words weigh more, so that an exact identifier beats a text that only sounds alike.
const (
	meaningWeight = 0.4
	usualCosine   = 0.2
)

// fuse moves each word score by how close the entry is in meaning to a task.
func (f *Finder) fuse(ctx context.Context, task string, scores []float64, early bool) {
	for i, cosine := range f.cosines(ctx, task, early) {
		if !math.IsNaN(cosine) {
			scores[i] = min(max(scores[i]+meaningWeight*(cosine-usualCosine), 0), 0.999)
		}
	}
}

// widen adds the entries that are close in meaning to a query, after those that have its words.
func (f *Finder) widen(ctx context.Context, words string, matches search.Matches, early bool) {
	const leastCosine, mostAdded, wordWeight = 0.4, 10, 0.75
	if utf8.RuneCountInString(words) < 2 {
		return
	}
	cosines := f.cosines(ctx, words, early)
	lowest, others := 1.0, []int{}
	for i, cosine := range cosines {
		switch score := matches.Scores[i]; {
		case score > 0 && cosine > 0:
			matches.Scores[i] = wordWeight*score + (1-wordWeight)*cosine
			lowest = min(lowest, matches.Scores[i])
		case score > 0:
			matches.Scores[i] = wordWeight * score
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
