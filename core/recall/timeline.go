package recall

import (
	"cmp"
	"context"

	"memtend/core/memory"
	"memtend/core/timeline"
	"memtend/search"
)

// Timeline lists what matches a query in time order, retired entries too, with what replaced them.
func (f *Finder) Timeline(ctx context.Context, query string) ([]timeline.Event, error) {
	results, err := f.Search(ctx, Query{Text: "is:any " + query})
	if err != nil {
		return nil, err
	}
	graph := timeline.NewGraph(f.catalog.Entries)
	var matches, linked []*memory.Entry
	for _, hit := range results.Hits {
		matches, linked = append(matches, hit.Entry), append(linked, graph.Linked(hit.Entry)...)
	}
	return graph.Of(matches, linked), nil
}

// TimelineOf is the timeline of an entry's topic.
func (f *Finder) TimelineOf(ctx context.Context, entry *memory.Entry) ([]timeline.Event, error) {
	const mostRelated, leastScore = 25, 0.4
	entry = cmp.Or(f.catalog.ByID(entry.ID), entry)
	ranking, err := f.index().Rank(ctx, search.NewTask(entry.Title+"\n"+entry.Description), search.Complete)
	if err != nil {
		return nil, err
	}
	matches := []*memory.Entry{entry}
	for _, hit := range f.hits(ranking.Scores, func(*memory.Entry) bool { return true }) {
		if hit.Score >= leastScore && len(matches) < mostRelated {
			matches = append(matches, hit.Entry)
		}
	}
	graph := timeline.NewGraph(f.catalog.Entries)
	return graph.Of(matches, graph.Linked(entry)), nil
}
