package recall

import (
	"context"
	"slices"
	"strings"
	"time"

	"memtend/core/audit"
	"memtend/core/bundle"
	"memtend/core/memory"
	"memtend/core/usage"
	"memtend/search"
)

// Request asks for a bundle. Its task is plain text, never query syntax.
type Request struct {
	Task string
	bundle.Options
	// Early answers from as much of the index, and as many vectors, as there are.
	Early bool
	// EmbedPatience, when set, is how long to wait for the task's vector before using words alone.
	EmbedPatience time.Duration
}

// Request returns a request with the user's settings.
func (f *Finder) Request(task string) Request {
	settings := f.catalog.Settings
	options := bundle.Options{TopK: settings.TopK, MinScore: settings.MinScore, MaxChars: settings.MaxRecallChars}
	return Request{Task: task, Options: options}
}

// Bundle makes a bundle.
func (f *Finder) Bundle(ctx context.Context, request Request) (*bundle.Bundle, error) {
	task := search.NewTask(request.Task)
	material := bundle.Material{
		Entries: f.catalog.Entries, Bearing: task.Bearing, NameProjects: f.catalog.All, Now: f.catalog.Now,
	}
	material.Pairs = func(entries []*memory.Entry) []memory.Finding {
		return slices.DeleteFunc(audit.Pairs(entries), f.catalog.Dismissed)
	}
	partial := false
	if strings.TrimSpace(request.Task) != "" {
		ranking, err := f.index().Rank(ctx, task, search.Patience(request.Early))
		if err != nil {
			return nil, err
		}
		if request.EmbedPatience > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, request.EmbedPatience)
			defer cancel()
		}
		f.fuse(ctx, request.Task, ranking.Scores, request.Early)
		material.Relevance, partial = ranking.Scores, ranking.Partial
	}
	made := bundle.Build(material, request.Options)
	made.Partial = partial
	return made, nil
}

// CountUse notes that a bundle's entries reached a model.
func (f *Finder) CountUse(made *bundle.Bundle) error {
	entries := make([]*memory.Entry, len(made.Included))
	for i, item := range made.Included {
		entries[i] = item.Entry
	}
	return usage.Count(f.env, entries)
}

// Near returns the live entries that have most words in common with a text, at most so many.
func (f *Finder) Near(ctx context.Context, text string, most int) ([]*memory.Entry, error) {
	ranking, err := f.index().Rank(ctx, search.NewTask(text), search.Complete)
	if err != nil {
		return nil, err
	}
	hits := f.hits(ranking.Scores, func(entry *memory.Entry) bool { return !entry.Retired() })
	near := make([]*memory.Entry, min(len(hits), most))
	for i := range near {
		near[i] = hits[i].Entry
	}
	return near, nil
}
