package search

import (
	"testing"

	"github.com/blugelabs/bluge"
	"github.com/blugelabs/bluge/analysis"
	blugesearch "github.com/blugelabs/bluge/search"
)

// These benchmarks set the parts of bluge that memtend does not use beside what it uses instead.
// The larger cost of bluge's queries is not here: `GODEBUG=inittrace=1` shows what importing them adds to every start.

// tokenizer is our tokens behind bluge's analyser interface. No stock analyser finds 库, or user in getUserByID.
type tokenizer struct{}

func (tokenizer) Tokenize(text []byte) (stream analysis.TokenStream) {
	for t := range tokens(string(text)) {
		stream = append(stream, &analysis.Token{Term: []byte(t.term), Start: t.Start, End: t.End, PositionIncr: 1})
	}
	return stream
}

func BenchmarkAnalyser(b *testing.B) {
	documents := generated(1000, 150)
	b.Run("ours", func(b *testing.B) {
		for b.Loop() {
			newBatch(make([]uint64, len(documents)), documents)
		}
	})
	b.Run("bluge", func(b *testing.B) {
		analyser := &analysis.Analyzer{Tokenizer: tokenizer{}}
		for b.Loop() {
			batch := bluge.NewBatch()
			for _, d := range documents {
				document := bluge.NewDocument("id").
					AddField(bluge.NewTextField("heading", d.Heading).WithAnalyzer(analyser)).
					AddField(bluge.NewTextField("body", d.Body).WithAnalyzer(analyser))
				document.Analyze()
				batch.Insert(document)
			}
		}
	})
}

func BenchmarkPrefixQuery(b *testing.B) {
	v, err := indexOf(b, generated(10_000, 150)).prepared(b.Context(), Complete)
	if err != nil {
		b.Fatal(err)
	}
	b.Run("ours", func(b *testing.B) {
		for b.Loop() {
			s := newScorer(v)
			if err := s.look(word{term: "te", prefix: true}); err != nil || len(s.found) == 0 {
				b.Fatalf("found %d: %v", len(s.found), err)
			}
		}
	})
	b.Run("bluge", func(b *testing.B) {
		request := bluge.NewAllMatches(bluge.NewPrefixQuery("te").SetField(termsField))
		for b.Loop() {
			searcher, err := request.Searcher(v.parts[0], bluge.InMemoryOnlyConfig())
			if err != nil {
				b.Fatal(err)
			}
			pool, found := blugesearch.NewSearchContext(searcher.DocumentMatchPoolSize(), 0), 0
			hit, err := searcher.Next(pool)
			for ; hit != nil; hit, err = searcher.Next(pool) {
				pool.DocumentMatchPool.Put(hit)
				found++
			}
			if err != nil || found == 0 {
				b.Fatalf("found %d: %v", found, err)
			}
		}
	})
}
