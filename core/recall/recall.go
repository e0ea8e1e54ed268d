package recall

import (
	"context"
	"slices"
	"strings"
	"time"

	"memtend/core/audit"
	"memtend/core/bundle"
	"memtend/core/memory"
	"memtend/core/secret"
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

	session   string // of the conversation that a hook speaks into
	continued bool   // it has a story of its own, and needs no other's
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
		ByID: f.catalog.ByID, Redact: f.redact, Findings: f.findings(ctx, request.Early),
		Overlap: f.overlap(task), ByMeaning: f.model.On(), Task: request.Task,
	}
	for _, kind := range request.Kinds {
		request.Kinds = slices.Concat(request.Kinds, inEnglish(kind))
	}
	request.Lead = append(f.lead(request), request.Lead...)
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

func (f *Finder) overlap(task search.Task) func(*memory.Entry) bundle.Overlap {
	return func(entry *memory.Entry) bundle.Overlap {
		indexed := document(entry, f.cues()[entry.ID])
		heading := entry.Title + "\n" + indexed.Heading
		// A note of many subjects, such as a log of faults, names them only in its sections' headings.
		for line := range strings.Lines(indexed.Body) {
			if strings.HasPrefix(line, "##") && len(task.Shared(line)) > 1 {
				heading += "\n" + line
			}
		}
		return bundle.Overlap{Heading: task.Shared(heading), All: task.Shared(heading + "\n" + indexed.Body)}
	}
}

func (f *Finder) findings(ctx context.Context, early bool) func([]*memory.Entry) []memory.Finding {
	return func(entries []*memory.Entry) (findings []memory.Finding) {
		checked := false
		if !early {
			findings, checked = f.checker.Current(ctx)
		}
		if !checked {
			findings = f.checker.Known()
			if entries = slices.DeleteFunc(slices.Clone(entries), (*memory.Entry).IsOwnSummary); len(entries) > 1 {
				findings = append(findings, audit.Pairs(entries)...)
			}
		}
		return slices.DeleteFunc(findings, f.catalog.Dismissed)
	}
}

// redact leaves an entry's private addresses in, once the person has said that they are no secret.
func (f *Finder) redact(entry *memory.Entry, text string) string {
	redacted := secret.Redact(text)
	if redacted == text {
		return text
	}
	for _, finding := range audit.Secrets([]*memory.Entry{entry}) {
		if finding.Confidence == memory.Possible && f.catalog.Dismissed(finding) {
			return secret.RedactKeepingAddresses(text)
		}
	}
	return redacted
}

// CountUse notes that a bundle's entries reached a model.
func (f *Finder) CountUse(made *bundle.Bundle) error {
	var entries []*memory.Entry
	for _, item := range made.Included {
		if item.Form != bundle.Line {
			entries = append(entries, item.Entry)
		}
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
