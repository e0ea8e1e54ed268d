package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"memtend/cmd/report"
	"memtend/core"
	"memtend/core/bundle"
	"memtend/core/check"
	"memtend/core/memory"
	"memtend/core/recall"
	"memtend/core/timeline"
	"memtend/search"
)

// Claude Code refuses a result of over 25,000 tokens, so lists and texts are bounded.
const (
	usualLimit = 20
	mostListed = 100
	mostText   = 20000 // characters in one answer
)

func limited[Item any](items []Item, limit int) []Item {
	if limit <= 0 {
		limit = usualLimit
	}
	return items[:min(len(items), limit, mostListed)]
}

// line is an entry in an index.
type line struct {
	ID           string        `json:"id"`
	Title        string        `json:"title"`
	Kind         string        `json:"kind"`
	Project      string        `json:"project"`
	Updated      string        `json:"updated"`
	Status       memory.Status `json:"status"`
	Sticky       bool          `json:"sticky,omitempty"`
	SupersededBy string        `json:"superseded_by,omitempty"`
}

type index struct {
	Entries []line `json:"entries"`
	Total   int    `json:"total"`
}

func (t tools) line(entry *memory.Entry) line {
	return line{entry.ID, t.report.Text(entry.Title), entry.Kind, entry.ProjectName, entry.Updated.Format(time.DateOnly), entry.Status, entry.Sticky, entry.SupersededBy}
}

type searchInput struct {
	Query       string `json:"query,omitempty" jsonschema:"words, \"a phrase\", -word, and the filters project: is:sticky older:30d newer:7d; empty lists everything"`
	Kind        string `json:"kind,omitempty" jsonschema:"such as feedback, decision or preference"`
	Tag         string `json:"tag,omitempty"`
	Source      string `json:"source,omitempty" jsonschema:"auto-memory, instructions, store, claude-mem or 3layer"`
	Order       string `json:"order,omitempty" jsonschema:"relevance (the default), newest or oldest"`
	Limit       int    `json:"limit,omitempty" jsonschema:"20 by default, at most 100"`
	AllProjects bool   `json:"all_projects,omitempty"`
}

func (t tools) matches(ctx context.Context, in searchInput) ([]*memory.Entry, error) {
	loaded, err := t.load(ctx, in.AllProjects)
	if err != nil {
		return nil, err
	}
	filters := []search.Filter{{Name: "kind", Value: in.Kind}, {Name: "tag", Value: in.Tag}, {Name: "source", Value: in.Source}}
	results, err := loaded.Recall.Search(ctx, recall.Query{Text: in.Query, Audience: recall.Model, Filters: filters, GroupRepeats: true})
	if err != nil {
		return nil, err
	}
	entries := report.Each(results.Hits, func(hit recall.Hit) *memory.Entry { return hit.Entry })
	switch in.Order {
	case "", "relevance":
	case "newest":
		slices.SortFunc(entries, bundle.NewestFirst)
	case "oldest":
		slices.SortFunc(entries, func(a, b *memory.Entry) int { return bundle.NewestFirst(b, a) })
	default:
		return nil, fmt.Errorf("order is %q; use relevance, newest or oldest", in.Order)
	}
	return entries, nil
}

func (t tools) search(ctx context.Context, in searchInput) (index, error) {
	entries, err := t.matches(ctx, in)
	return index{report.Each(limited(entries, in.Limit), t.line), len(entries)}, err
}

type timelineInput struct {
	Query string `json:"query,omitempty" jsonschema:"the topic, as for search_memories"`
	Limit int    `json:"limit,omitempty" jsonschema:"how many of the latest; 20 by default, at most 100"`
}

func (t tools) timeline(ctx context.Context, in timelineInput) (index, error) {
	loaded, err := t.load(ctx, true)
	if err != nil {
		return index{}, err
	}
	events, err := loaded.Recall.Timeline(ctx, in.Query)
	events = slices.DeleteFunc(events, func(event timeline.Event) bool { return !loaded.Recall.Shows(recall.Model, event.Entry) })
	latest := events[len(events)-len(limited(events, in.Limit)):]
	return index{report.Each(latest, func(event timeline.Event) line { return t.line(event.Entry) }), len(events)}, err
}

type readInput struct {
	IDs   []string `json:"ids,omitempty"`
	Query string   `json:"query,omitempty" jsonschema:"read the five best matches instead"`
}

type readOutput struct {
	Entries []report.Entry `json:"entries"`
	Cut     []string       `json:"cut,omitempty" jsonschema:"ids whose text was cut for length; read them alone, or open their path"`
}

func (t tools) read(ctx context.Context, in readInput) (out readOutput, err error) {
	var entries []*memory.Entry
	if len(in.IDs) == 0 && in.Query != "" {
		entries, err = t.matches(ctx, searchInput{Query: in.Query})
		entries = limited(entries, 5)
	} else {
		var loaded *core.Loaded
		loaded, entries, err = t.byIDs(ctx, in.IDs)
		entries = slices.DeleteFunc(entries, func(entry *memory.Entry) bool { return !loaded.Recall.Shows(recall.Model, entry) })
	}
	out.Entries = report.Each(limited(entries, mostListed), t.report.Entry)
	room := mostText
	for i, entry := range out.Entries {
		text := []rune(entry.Text)
		if len(text) > room {
			out.Entries[i].Text, out.Cut = string(text[:room]), append(out.Cut, entry.ID)
		}
		room -= min(room, len(text))
	}
	return out, err
}

type recallInput struct {
	Task     string `json:"task,omitempty" jsonschema:"what you are about to do, in plain words"`
	TopK     int    `json:"top_k,omitempty" jsonschema:"how many matches, besides the sticky entries"`
	MaxChars int    `json:"max_chars,omitempty"`
}

type recallOutput struct {
	Text string   `json:"text"`
	IDs  []string `json:"ids"`
}

func (t tools) recall(ctx context.Context, in recallInput) (recallOutput, error) {
	loaded, err := t.load(ctx, false)
	if err != nil {
		return recallOutput{}, err
	}
	request := loaded.Recall.Request(in.Task)
	request.TopK, request.MaxChars = cmp.Or(max(in.TopK, 0), request.TopK), min(cmp.Or(max(in.MaxChars, 0), request.MaxChars), mostText)
	made, err := loaded.Recall.Bundle(ctx, request)
	if err != nil {
		return recallOutput{}, err
	}
	if in.Task != "" {
		_ = loaded.Recall.CountUse(made) // a lost count is no reason to withhold the answer
	}
	return recallOutput{made.Text, report.Each(made.Included, func(item bundle.Item) string { return item.Entry.ID })}, nil
}

type findingsInput struct {
	Kind       string `json:"kind,omitempty" jsonschema:"duplicate, conflict, stale, secret or index"`
	LikelyOnly bool   `json:"likely_only,omitempty"`
	Limit      int    `json:"limit,omitempty" jsonschema:"20 by default, at most 100"`
}

type findingsOutput struct {
	Findings []report.Finding `json:"findings"`
	Total    int              `json:"total"`
}

func (t tools) findings(ctx context.Context, in findingsInput) (findingsOutput, error) {
	loaded, err := t.load(ctx, false)
	if err != nil {
		return findingsOutput{}, err
	}
	findings, err := loaded.Check.Findings(ctx, check.Request{})
	findings = slices.DeleteFunc(findings, func(f memory.Finding) bool {
		return in.Kind != "" && string(f.Kind) != in.Kind || in.LikelyOnly && f.Confidence != memory.Likely
	})
	return findingsOutput{report.Each(limited(findings, in.Limit), t.finding), len(findings)}, err
}

// finding quotes only the start of a large group.
func (t tools) finding(f memory.Finding) report.Finding {
	f.Evidence = limited(f.Evidence, 6)
	return t.report.Finding(f)
}
