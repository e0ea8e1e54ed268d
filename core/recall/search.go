package recall

import (
	"context"
	"math"
	"slices"
	"strings"

	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/search"
)

// Query is what to search for, and how to answer.
type Query struct {
	Text     string
	Audience Audience
	// Filters apply besides those in the query. One with no value is passed over.
	Filters []search.Filter
	// GroupRepeats folds entries with the same text into the best of them.
	GroupRepeats bool
	// Early answers from as much of the index as there is.
	Early bool
	Limit int // 0 is all
}

// Hit is an entry that matched.
type Hit struct {
	Entry   *memory.Entry
	Score   float64
	Repeats []*memory.Entry
}

// Results are the hits of a search, best first; with no words, sticky and then newest first.
type Results struct {
	Hits    []Hit
	Total   int // of entries, before Limit and grouping
	Partial bool
	search.Highlighter
}

// Excerpt returns the part of an entry that matched, redacted.
func (r *Results) Excerpt(entry *memory.Entry, runes int) search.Snippet {
	const longest = 16 << 10 // bytes worth redacting for one line
	text := entry.Description + "\n" + entry.Text
	if len(text) > longest && !strings.Contains(strings.ToLower(text), "private") {
		start := 0
		if marks := r.Highlight(text); len(marks) > 0 {
			start = strings.LastIndex(text[:marks[0].Start], "\n\n") + 1
		}
		text = text[start:]
		if end := strings.Index(text[min(len(text), longest):], "\n\n"); end >= 0 {
			text = text[:longest+end]
		}
	}
	return r.Snippet(secret.Redact(text), runes)
}

// Search answers a query of words, phrases, exclusions and filters.
func (f *Finder) Search(ctx context.Context, request Query) (*Results, error) {
	query := search.Parse(request.Text, filterNames)
	query.MinScore = f.catalog.Settings.MinScore
	given := slices.DeleteFunc(slices.Clone(request.Filters), func(f search.Filter) bool { return f.Value == "" })
	passes, err := f.filter(append(given, query.Filters...), request.Early)
	if err != nil {
		return nil, err
	}
	admits := func(entry *memory.Entry) bool { return passes(entry) && f.Shows(request.Audience, entry) }
	results := &Results{}
	if query.Empty() {
		results.Hits = f.hits(nil, admits)
	} else {
		matches, err := f.index().Find(ctx, query, search.Patience(request.Early))
		if err != nil {
			return nil, err
		}
		// Parsing drops line ends and leading dashes, after which a secret might not be recognised.
		redacted := search.Parse(secret.Redact(request.Text), filterNames)
		f.widen(ctx, redacted.Words(), matches, request.Early)
		results.Hits, results.Partial, results.Highlighter = f.hits(matches.Scores, admits), matches.Partial,
			matches.Highlighter
	}
	if asksForLastWork(request.Text) {
		results.Hits = f.withLastWork(results.Hits, admits)
	}
	results.Total = len(results.Hits)
	if request.GroupRepeats {
		results.Hits = groupRepeats(results.Hits)
	}
	if request.Limit > 0 {
		results.Hits = results.Hits[:min(len(results.Hits), request.Limit)]
	}
	return results, ctx.Err()
}

// hits orders the admitted entries that have a score, or all of them when there are no scores.
func (f *Finder) hits(scores []float64, admits func(*memory.Entry) bool) []Hit {
	// A score and a place by date in one number sort fast enough for a keystroke at 100,000 entries.
	dates := f.dateOrder()
	var order []uint64
	for i, place := range dates.places {
		var score float32
		switch {
		case scores != nil && scores[i] == 0 || !admits(f.catalog.Entries[i]):
			continue
		case scores != nil:
			score = float32(scores[i])
		case f.catalog.Entries[i].Sticky:
			score = 1
		}
		order = append(order, uint64(^math.Float32bits(score))<<32|uint64(place))
	}
	slices.Sort(order)
	hits := make([]Hit, len(order))
	for n, key := range order {
		hits[n] = Hit{
			Entry: f.catalog.Entries[dates.entries[uint32(key)]],
			Score: float64(math.Float32frombits(^uint32(key >> 32))),
		}
	}
	return hits
}

// dateOrder maps each place, newest first, to an entry's position, and back.
type dateOrder struct{ entries, places []uint32 }

func (f *Finder) orderByDate() dateOrder {
	keys := make([]uint64, len(f.catalog.Entries))
	for i, entry := range f.catalog.Entries {
		keys[i] = uint64(^uint32(max(entry.Updated.Unix(), 0)))<<32 | uint64(len(keys)-1-i)
	}
	slices.Sort(keys)
	order := dateOrder{make([]uint32, len(keys)), make([]uint32, len(keys))}
	for place, key := range keys {
		i := uint32(len(keys)-1) - uint32(key)
		order.entries[place], order.places[i] = i, uint32(place)
	}
	return order
}

func groupRepeats(hits []Hit) []Hit {
	type repeat struct {
		project string
		retired bool
		version uint64
	}
	first, grouped := map[repeat]int{}, hits[:0]
	for _, hit := range hits {
		if hit.Entry.Shape == memory.Record {
			key := repeat{hit.Entry.Project, hit.Entry.Retired(), hit.Entry.Version}
			if at, seen := first[key]; seen {
				grouped[at].Repeats = append(grouped[at].Repeats, hit.Entry)
				continue
			}
			first[key] = len(grouped)
		}
		grouped = append(grouped, hit)
	}
	return grouped
}
