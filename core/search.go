package core

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/source/markdown"
	"memtend/core/timeline"
	"memtend/search"
)

// SearchRequest is a query, and how to answer it.
type SearchRequest struct {
	Query string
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

// openIndex gives each scope an index of its own, so that a project's costs nothing for there being others.
func (c *Catalog) openIndex() *search.Index {
	scope := c.Project.Key
	if c.All {
		scope = "all"
	}
	keys := make([]uint64, len(c.Entries))
	for i, entry := range c.Entries {
		if keys[i] = entry.Version; len(entry.Tags) > 0 || entry.Key != "" {
			keys[i] ^= memory.Fingerprint(append([]string{entry.Key}, entry.Tags...)...)
		}
	}
	dir := filepath.Join(c.curator.Env.CacheDir, "index", memory.Hash(append([]string{scope, c.Settings.MemoryDir}, c.curator.options.Sources...)...))
	return search.New(dir, search.Collection{Keys: keys, Document: func(i int) search.Document { return document(c.Entries[i]) }})
}

func document(entry *memory.Entry) search.Document {
	heading := append([]string{entry.Description, entry.Section, entry.Key}, entry.Tags...)
	// A title that is only the start of the text would make those words count five times.
	if echoed := strings.Contains(entry.Text[:min(len(entry.Text), 2*len(entry.Title)+16)], strings.TrimSuffix(entry.Title, "…")); !echoed || strings.HasPrefix(entry.Text, "#") {
		heading = append(heading, ownTitle(entry))
	}
	if entry.Shape == memory.Note {
		heading = append(heading, strings.TrimSuffix(filepath.Base(entry.Path), filepath.Ext(entry.Path)))
	}
	for _, pointer := range entry.Pointers {
		if pointer.Hook != entry.Description {
			heading = append(heading, pointer.Hook)
		}
	}
	return search.Document{Heading: secret.StripPrivate(strings.Join(heading, "\n")), Body: secret.StripPrivate(entry.Text), Date: entry.Updated}
}

// ownTitle is a note's name where its title is only the start of its description.
func ownTitle(entry *memory.Entry) string {
	if entry.Description != "" && entry.Title == markdown.Title(entry.Description) {
		return entry.Name
	}
	return entry.Title
}

// Prepare builds the index, and the vectors when there is a model, telling progress how far it is.
func (c *Catalog) Prepare(ctx context.Context, progress func(done, total int)) error {
	if err := c.index().Build(ctx, progress); err != nil {
		return err
	}
	c.vectors(ctx, false, progress)
	return ctx.Err()
}

// Search answers a query of words, phrases, exclusions and filters.
func (c *Catalog) Search(ctx context.Context, request SearchRequest) (*Results, error) {
	query := search.Parse(request.Query, filterNames)
	given := slices.DeleteFunc(slices.Clone(request.Filters), func(f search.Filter) bool { return f.Value == "" })
	admits, err := c.filter(append(given, query.Filters...), request.Early)
	if err != nil {
		return nil, err
	}
	results := &Results{}
	if query.Empty() {
		results.Hits = c.hits(nil, admits)
	} else {
		matches, err := c.index().Find(ctx, query, search.Patience(request.Early))
		if err != nil {
			return nil, err
		}
		c.widen(ctx, query.Words(), matches, request.Early)
		results.Hits, results.Partial, results.Highlighter = c.hits(matches.Scores, admits), matches.Partial, matches.Highlighter
	}
	if results.Total = len(results.Hits); request.GroupRepeats {
		results.Hits = groupRepeats(results.Hits)
	}
	if request.Limit > 0 {
		results.Hits = results.Hits[:min(len(results.Hits), request.Limit)]
	}
	return results, ctx.Err()
}

// hits orders the admitted entries that have a score, or all of them when there are no scores.
func (c *Catalog) hits(scores []float64, admits func(*memory.Entry) bool) []Hit {
	// A score and a place by date in one number sort fast enough for a keystroke at 100,000 entries.
	newest := c.newestFirst()
	var order []uint64
	for place, i := range newest {
		var score float32
		switch {
		case scores != nil && scores[i] == 0 || !admits(c.Entries[i]):
			continue
		case scores != nil:
			score = float32(scores[i])
		case c.Entries[i].Sticky:
			score = 1
		}
		order = append(order, uint64(^math.Float32bits(score))<<32|uint64(place))
	}
	slices.Sort(order)
	hits := make([]Hit, len(order))
	for n, key := range order {
		hits[n] = Hit{Entry: c.Entries[newest[uint32(key)]], Score: float64(math.Float32frombits(^uint32(key >> 32)))}
	}
	return hits
}

// orderByDate returns the positions of the entries, newest first.
func (c *Catalog) orderByDate() []uint32 {
	keys := make([]uint64, len(c.Entries))
	for i, entry := range c.Entries {
		keys[i] = uint64(^uint32(max(entry.Updated.Unix(), 0)))<<32 | uint64(len(keys)-1-i)
	}
	slices.Sort(keys)
	positions := make([]uint32, len(keys))
	for n, key := range keys {
		positions[n] = uint32(len(keys)-1) - uint32(key)
	}
	return positions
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

// Timeline lists what matches a query in time order, retired entries too, with what replaced them.
func (c *Catalog) Timeline(ctx context.Context, query string) ([]timeline.Event, error) {
	results, err := c.Search(ctx, SearchRequest{Query: "is:any " + query})
	if err != nil {
		return nil, err
	}
	graph := timeline.NewGraph(c.Entries)
	var matches, linked []*memory.Entry
	for _, hit := range results.Hits {
		matches, linked = append(matches, hit.Entry), append(linked, graph.Linked(hit.Entry)...)
	}
	return graph.Of(matches, linked), nil
}

// TimelineOf is the timeline of an entry's topic.
func (c *Catalog) TimelineOf(ctx context.Context, entry *memory.Entry) ([]timeline.Event, error) {
	const mostRelated, leastScore = 25, 0.4
	entry = cmp.Or(c.ByID(entry.ID), entry)
	ranking, err := c.index().Rank(ctx, search.NewTask(entry.Title+"\n"+entry.Description), search.Complete)
	if err != nil {
		return nil, err
	}
	matches := []*memory.Entry{entry}
	for _, hit := range c.hits(ranking.Scores, func(*memory.Entry) bool { return true }) {
		if hit.Score >= leastScore && len(matches) < mostRelated {
			matches = append(matches, hit.Entry)
		}
	}
	graph := timeline.NewGraph(c.Entries)
	return graph.Of(matches, graph.Linked(entry)), nil
}
