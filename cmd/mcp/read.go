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
	Next    int    `json:"next_offset,omitempty"`
}

func (t tools) line(entry *memory.Entry) line {
	return line{
		entry.ID, t.report.Text(entry.Title), entry.Kind, entry.ProjectName, entry.Updated.Format(time.DateOnly),
		entry.Status, entry.Sticky, entry.SupersededBy,
	}
}

type searchInput struct {
	Query       string `json:"query,omitempty" jsonschema:"words, \"a phrase\", -word, and the filters project: is:sticky older:30d newer:7d; empty lists everything"`
	Kind        string `json:"kind,omitempty" jsonschema:"such as feedback, decision or preference"`
	Tag         string `json:"tag,omitempty"`
	Source      string `json:"source,omitempty" jsonschema:"auto-memory, instructions, store, claude-mem or 3layer"`
	Order       string `json:"order,omitempty" jsonschema:"relevance (the default), newest or oldest"`
	Limit       int    `json:"limit,omitempty" jsonschema:"20 by default, at most 100"`
	Offset      int    `json:"offset,omitempty" jsonschema:"an answer's next_offset, for the following page"`
	AllProjects bool   `json:"all_projects,omitempty"`
}

func (t tools) matches(ctx context.Context, in searchInput) ([]*memory.Entry, error) {
	loaded, err := t.load(ctx, in.AllProjects)
	if err != nil {
		return nil, err
	}
	filters := []search.Filter{
		{Name: "kind", Value: in.Kind}, {Name: "tag", Value: in.Tag}, {Name: "source", Value: in.Source},
	}
	results, err := loaded.Recall.Search(ctx,
		recall.Query{Text: in.Query, Audience: recall.Model, Filters: filters, GroupRepeats: true})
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
	lines, next := page(entries, in.Offset, in.Limit, t.line)
	return index{lines, len(entries), next}, err
}

type timelineInput struct {
	Query  string `json:"query,omitempty" jsonschema:"the topic, as for search_memories"`
	Limit  int    `json:"limit,omitempty" jsonschema:"how many of the latest; 20 by default, at most 100"`
	Offset int    `json:"offset,omitempty" jsonschema:"an answer's next_offset, for the earlier ones"`
}

func (t tools) timeline(ctx context.Context, in timelineInput) (index, error) {
	loaded, err := t.load(ctx, true)
	if err != nil {
		return index{}, err
	}
	events, err := loaded.Recall.Timeline(ctx, in.Query)
	events = slices.DeleteFunc(events, func(event timeline.Event) bool {
		return !loaded.Recall.Shows(recall.Model, event.Entry)
	})
	slices.Reverse(events)
	latest, next := page(events, in.Offset, in.Limit, func(event timeline.Event) line { return t.line(event.Entry) })
	slices.Reverse(latest)
	return index{latest, len(events), next}, err
}

// bestMatches is how many entries are read for a query.
const bestMatches = 5

type readInput struct {
	IDs    []string `json:"ids,omitempty"`
	Query  string   `json:"query,omitempty" jsonschema:"read the five best matches instead"`
	Offset int      `json:"offset,omitempty" jsonschema:"an answer's next_offset, to read on in the first entry that it cut"`
}

type readOutput struct {
	Entries []report.Entry `json:"entries"`
	Cut     []string       `json:"cut,omitempty" jsonschema:"ids that were cut or left out for length; read them alone"`
	Next    int            `json:"next_offset,omitempty"`
}

func (t tools) read(ctx context.Context, in readInput) (_ readOutput, err error) {
	var entries []*memory.Entry
	if len(in.IDs) == 0 && in.Query != "" {
		entries, err = t.matches(ctx, searchInput{Query: in.Query})
		entries = entries[:min(len(entries), bestMatches)]
	} else {
		var loaded *core.Loaded
		loaded, entries, err = t.byIDs(ctx, in.IDs)
		entries = slices.DeleteFunc(entries, func(entry *memory.Entry) bool {
			return !loaded.Recall.Shows(recall.Model, entry)
		})
	}
	return t.texts(entries, max(in.Offset, 0)), err
}

// texts fills one answer, starting offset characters into the first entry.
func (t tools) texts(entries []*memory.Entry, offset int) readOutput {
	out, room := readOutput{Entries: []report.Entry{}}, mostBytes
	for i, entry := range entries {
		shown := t.report.Entry(entry)
		text := []rune(shown.Text)
		text = text[min(offset, len(text)):]
		shown.Text, shown.Description = "", shortened(shown.Description, mostQuote)
		room -= size(shown)
		if i > 0 && (room <= 0 || i >= mostListed || len(out.Cut) > 0) {
			out.Cut = append(out.Cut, entry.ID)
			continue
		}
		kept := fitting(text, room)
		if kept < len(text) {
			out.Cut, out.Next = []string{entry.ID}, offset+kept
		}
		shown.Text = string(text[:kept])
		out.Entries, room, offset = append(out.Entries, shown), room-size(shown.Text), 0
	}
	return out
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
	request.TopK, request.MaxChars = cmp.Or(max(in.TopK, 0), request.TopK),
		min(cmp.Or(max(in.MaxChars, 0), request.MaxChars), mostText)
	made, err := loaded.Recall.Bundle(ctx, request)
	if err != nil {
		return recallOutput{}, err
	}
	if in.Task != "" {
		_ = loaded.Recall.CountUse(made) // a lost count is no reason to withhold the answer
	}
	return recallOutput{made.Text, report.Each(made.Included, func(item bundle.Item) string { return item.Entry.ID })},
		nil
}

type findingsInput struct {
	Kind       string `json:"kind,omitempty" jsonschema:"duplicate, conflict, stale, secret or index"`
	LikelyOnly bool   `json:"likely_only,omitempty"`
	Limit      int    `json:"limit,omitempty" jsonschema:"20 by default, at most 100"`
	Offset     int    `json:"offset,omitempty" jsonschema:"an answer's next_offset, for the following page"`
}

type findingsOutput struct {
	Findings []report.Finding `json:"findings"`
	Total    int              `json:"total"`
	Next     int              `json:"next_offset,omitempty"`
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
	shown, next := page(findings, in.Offset, in.Limit, t.finding)
	return findingsOutput{shown, len(findings), next}, err
}

// finding quotes only the start of a large group, and of a long text.
func (t tools) finding(f memory.Finding) report.Finding {
	f.Evidence = f.Evidence[:min(len(f.Evidence), mostQuotes)]
	shown := t.report.Finding(f)
	for i, evidence := range shown.Evidence {
		shown.Evidence[i].Quote = shortened(evidence.Quote, mostQuote)
	}
	return shown
}
