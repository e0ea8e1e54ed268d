package search

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// counted is a collection that knows how many documents were read.
type counted struct {
	Collection
	reads atomic.Int64
}

func collectionOf(documents []Document) *counted {
	c := &counted{}
	for _, d := range documents {
		hash := fnv.New64a()
		fmt.Fprint(hash, d)
		c.Keys = append(c.Keys, hash.Sum64())
	}
	c.Document = func(i int) Document { c.reads.Add(1); return documents[i] }
	return c
}

func bodies(texts ...string) (documents []Document) {
	for _, text := range texts {
		documents = append(documents, Document{Body: text})
	}
	return documents
}

func indexOf(t testing.TB, documents []Document) *Index {
	return New(t.TempDir(), collectionOf(documents).Collection)
}

func find(t testing.TB, ix *Index, query string) Matches {
	t.Helper()
	matches, err := ix.Find(t.Context(), Parse(query, nil), Complete)
	if err != nil {
		t.Fatalf("%q: %v", query, err)
	}
	return matches
}

func rank(t testing.TB, ix *Index, task string) []float64 {
	t.Helper()
	ranking, err := ix.Rank(t.Context(), NewTask(task), Complete)
	if err != nil {
		t.Fatalf("%q: %v", task, err)
	}
	return ranking.Scores
}

// best lists the matching documents, best first.
func best(scores []float64) (order []int) {
	for i, score := range scores {
		if score > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order
}

// generated makes documents whose words follow Zipf's law, as real ones do.
func generated(count, words int) []Document {
	random := rand.New(rand.NewPCG(1, 2))
	lexicon := strings.Fields("the of to and test config commit release deploy cache")
	for len(lexicon) < 12000 {
		letters := make([]byte, 3+random.IntN(7))
		for i := range letters {
			letters[i] = "eeettaaooiinnsshrrddlccumwfgyppbvk"[random.IntN(34)]
		}
		lexicon = append(lexicon, string(letters))
	}
	zipf := rand.NewZipf(random, 1.05, 2, uint64(len(lexicon)-1))
	sentence := func(length int) string {
		picked := make([]string, length)
		for i := range picked {
			picked[i] = lexicon[zipf.Uint64()]
		}
		return strings.Join(picked, " ")
	}
	documents := make([]Document, count)
	for i := range documents {
		documents[i] = Document{Heading: sentence(10), Body: sentence(words/2 + random.IntN(words))}
	}
	return documents
}
