package search

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	blugeindex "github.com/blugelabs/bluge/index"
	"pgregory.net/rapid"
)

// answers is a sample of everything that an index can say.
func answers(t testing.TB, ix *Index) []float64 {
	t.Helper()
	return slices.Concat(find(t, ix, "co").Scores, find(t, ix, "relaese test").Scores,
		rank(t, ix, "deploy the cache config"))
}

// once uses an index as a short-lived process does.
func once(t testing.TB, dir string, documents []Document) (got []float64, reads int) {
	t.Helper()
	c := collectionOf(documents)
	got = answers(t, New(dir, c.Collection))
	return got, int(c.reads.Load())
}

func files(t testing.TB, dir, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestOnlyWhatChangedIsRead(t *testing.T) {
	dir, documents := t.TempDir(), generated(50, 20)
	first, reads := once(t, dir, documents)
	if reads != 50 || len(best(first)) == 0 {
		t.Fatalf("read %d, matched %d", reads, len(best(first)))
	}
	if second, reads := once(t, dir, documents); reads != 0 || !slices.Equal(first, second) {
		t.Errorf("the second run read %d documents; same answers: %v", reads, slices.Equal(first, second))
	}
	documents[7].Body = "changed"
	if _, reads := once(t, dir, documents); reads != 1 {
		t.Errorf("one edit read %d documents", reads)
	}
}

// bluge's statistics count deleted documents and drift when segments merge.
func TestScoresDoNotDependOnHistory(t *testing.T) {
	pool := generated(30, 20)
	rapid.Check(t, func(r *rapid.T) {
		dir := t.TempDir()
		var documents []Document
		var got []float64
		for range rapid.IntRange(2, 4).Draw(r, "runs") {
			documents = rapid.SliceOfN(rapid.SampledFrom(pool), 0, 20).Draw(r, "documents")
			got, _ = once(t, dir, documents)
		}
		if want, _ := once(t, t.TempDir(), documents); !slices.Equal(got, want) {
			r.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestOneKeyTwiceIsOneDocument(t *testing.T) {
	twice := rank(t, indexOf(t, bodies("alpha", "beta", "alpha")), "alpha")
	if single := rank(t, indexOf(t, bodies("alpha", "beta")), "alpha"); twice[0] != single[0] || twice[2] != single[0] {
		t.Errorf("twice %v, single %v", twice, single)
	}
}

// bluge abandons its merges on closing, so short-lived writers leave a segment each.
func TestSmallUpdatesLeaveFewSegments(t *testing.T) {
	dir, documents := t.TempDir(), generated(100, 10)
	once(t, dir, documents)
	random := rand.New(rand.NewPCG(3, 4))
	var got []float64
	for n := range 150 {
		documents[random.IntN(len(documents))].Body = fmt.Sprint("edit the config ", n)
		var reads int
		got, reads = once(t, dir, documents)
		if segments := len(files(t, dir, "*.seg")); reads != 1 || segments > 3*maxSmallSegments {
			t.Fatalf("update %d read %d documents and left %d segments", n, reads, segments)
		}
	}
	if want, _ := once(t, t.TempDir(), documents); !slices.Equal(got, want) {
		t.Error("merging changed the answers")
	}
	snapshots, _ := newFolder(dir, 0).read()
	if stored, _ := snapshots[0].Count(); stored != 100 {
		t.Errorf("%d documents are stored", stored)
	}
}

func TestWhatAKilledWriterOrAnOlderVersionLeftIsRemoved(t *testing.T) {
	dir := t.TempDir()
	once(t, dir, bodies("alpha"))
	left := filepath.Join(dir, "000001a2b3c4.seg")
	if err := os.WriteFile(left, []byte("half a segment"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, reads := once(t, dir, bodies("alpha", "beta"))
	if _, err := os.Stat(left); err == nil || reads != 1 {
		t.Errorf("read %d documents; the leftover: %v", reads, err)
	}
}

// One flipped bit crashes bluge or goes unnoticed, and it logs what it does notice.
func TestDamageCostsOnlyARebuild(t *testing.T) {
	var logged strings.Builder
	log.SetOutput(&logged)
	dir, documents := t.TempDir(), generated(20, 20)
	want, _ := once(t, dir, documents)
	random := rand.New(rand.NewPCG(5, 6))
	for n := range 120 {
		path := slices.Max(files(t, dir, []string{"*.seg", "*.snp"}[n%2]))
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		switch {
		case n == 0:
			err = os.RemoveAll(dir)
		case n < 5:
			err = os.Truncate(path, int64(n-1))
		case n < 20:
			err = os.Truncate(path, random.Int64N(int64(len(data))))
		default:
			data[random.IntN(len(data))] ^= 1 << random.IntN(8)
			err = os.WriteFile(path, data, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		got, _ := once(t, dir, documents)
		_, later := once(t, dir, documents)
		if segments := len(files(t, dir, "*.seg")); !slices.Equal(got, want) || later != 0 || segments != 1 {
			t.Fatalf("damage %d: same answers: %v; %d segments, and the next run read %d documents",
				n, slices.Equal(got, want), segments, later)
		}
	}
	if logged.Len() > 0 {
		t.Errorf("logged %s", &logged)
	}
}

func TestAFileTruncatedWhileOpenChangesNothing(t *testing.T) {
	dir, collection := t.TempDir(), collectionOf(generated(200, 20)).Collection
	writer, reader := New(dir, collection), New(dir, collection)
	want := answers(t, writer)
	answers(t, reader)
	if err := os.Truncate(files(t, dir, "*.seg")[0], 0); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(answers(t, writer), want) || !slices.Equal(answers(t, reader), want) {
		t.Error("the answers changed")
	}
}

func TestAnOpenIndexKeepsNoFileFromBeingRemoved(t *testing.T) {
	dir, documents := t.TempDir(), generated(40, 20)
	want, _ := once(t, dir, documents[:20])
	first := files(t, dir, "*.seg")[0]
	reader := New(dir, collectionOf(documents[:20]).Collection)
	answers(t, reader)
	once(t, dir, documents[20:30])
	once(t, dir, documents[30:])
	if slices.Contains(files(t, dir, "*.seg"), first) {
		t.Error("a segment whose documents are all gone is still there")
	}
	runtime.GC()
	if !slices.Equal(answers(t, reader), want) {
		t.Error("the answers changed")
	}
}

func TestAnUnwritableCacheStillAnswers(t *testing.T) {
	blocker, documents := filepath.Join(t.TempDir(), "file"), generated(20, 20)
	if err := os.WriteFile(blocker, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	got, _ := once(t, filepath.Join(blocker, "index"), documents)
	if want, _ := once(t, t.TempDir(), documents); !slices.Equal(got, want) {
		t.Error("the answers differ")
	}
}

func TestABusyFolderStillAnswersInFull(t *testing.T) {
	dir, documents := t.TempDir(), generated(20, 20)
	once(t, dir, documents[:15])
	want, _ := once(t, t.TempDir(), documents)
	err := newFolder(dir, 0).write(t.Context(), Early.effort(), func(*blugeindex.Writer) error {
		c := collectionOf(documents)
		ix := New(dir, c.Collection)
		matches, err := ix.Find(t.Context(), Parse("co", nil), Early)
		if matches.Partial || !slices.Equal(answers(t, ix), want) || c.reads.Load() != 5 {
			t.Errorf("partial %v, after reading %d documents", matches.Partial, c.reads.Load())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// A second bluge writer fails at once, readers fail during a write, and reading after Close crashes.
func TestManyIndexesShareADirectory(t *testing.T) {
	dir, pool := t.TempDir(), generated(60, 10)
	var writers sync.WaitGroup
	for n := range 4 {
		writers.Go(func() {
			for round := range 10 {
				documents := pool[n*5+round:][:25]
				ix := New(dir, collectionOf(documents).Collection)
				got := answers(t, ix)
				want, _ := once(t, t.TempDir(), documents)
				if !slices.Equal(got, want) || !slices.Equal(answers(t, ix), want) {
					t.Errorf("writer %d, round %d: the answers differ", n, round)
				}
			}
		})
	}
	writers.Wait()
}

func large(count int) []Document {
	documents := make([]Document, count)
	for i := range documents {
		documents[i] = Document{Heading: fmt.Sprint("note ", i), Body: strings.Repeat(" ", 100<<10)}
	}
	return documents
}

func TestEarlyAnswersArePartialAndCatchUp(t *testing.T) {
	dir, c := t.TempDir(), collectionOf(large(15))
	var counts []int
	for partial := true; partial && len(counts) < 10; {
		matches, err := New(dir, c.Collection).Find(t.Context(), Parse("note", nil), Early)
		if err != nil {
			t.Fatal(err)
		}
		partial, counts = matches.Partial, append(counts, len(best(matches.Scores)))
	}
	if !slices.Equal(counts, []int{6, 12, 15}) {
		t.Errorf("runs found %v", counts)
	}
}

func TestEarlyNeverWaitsForABuild(t *testing.T) {
	ix := indexOf(t, large(70))
	var reported []int
	err := ix.Build(t.Context(), func(done, total int) {
		// The build is stopped here, so a query that waited for it would never return.
		matches, err := ix.Find(t.Context(), Parse("note", nil), Early)
		if err != nil || total != 70 || len(best(matches.Scores)) < done || done == 0 && !matches.Partial {
			t.Errorf("at %d of %d: partial %v, %v", done, total, matches.Partial, err)
		}
		reported = append(reported, done)
	})
	// Several batches, because bluge's memory follows the size of one.
	if err != nil || len(reported) < 4 || !slices.IsSorted(reported) || slices.Max(reported) != 70 {
		t.Errorf("reported %v, %v", reported, err)
	}
}

func TestACancelledBuildKeepsItsBatches(t *testing.T) {
	dir, documents := t.TempDir(), large(200)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := New(dir, collectionOf(documents).Collection).Build(ctx, func(done, _ int) {
		if done > 0 {
			cancel()
		}
	})
	v, failure := New(dir, collectionOf(documents).Collection).current()
	if failure != nil {
		t.Fatal(failure)
	}
	if missing := len(v.missing); !errors.Is(err, context.Canceled) || missing == 0 || missing == 200 {
		t.Errorf("%d missing after %v", missing, err)
	}
}
