package core

import (
	"context"
	"errors"

	"memtend/core/capture"
	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/check"
	"memtend/core/deep"
	"memtend/core/edit"
	"memtend/core/exchange"
	"memtend/core/llm"
	"memtend/core/meaning"
	"memtend/core/memory"
	"memtend/core/recall"
	"memtend/core/review"
)

// Loaded is memory as it stood at one moment, with the package for each job on it. Any goroutine may use it.
type Loaded struct {
	*catalog.Catalog
	Sources  *catalog.Sources
	Recall   *recall.Finder
	Deep     *deep.Checker
	Check    *check.Checker
	Edit     *edit.Editor
	Organize edit.Organizer
	Review   *review.Reviewer
	Exchange *exchange.Exchanger
	Capture  *capture.Recorder
	model    *meaning.Model
}

// Load reads every source. What cannot be read becomes a warning, so only a cancelled context fails it.
func (c *Curator) Load(ctx context.Context) (*Loaded, error) {
	sources := c.sources()
	scope := catalog.Scope{Project: c.project, All: c.options.All, Extra: c.options.Sources}
	entries, err := catalog.Load(ctx, sources, scope)
	editor := &edit.Editor{Catalog: entries, Sources: sources}
	deepCheck := &deep.Checker{Catalog: entries, Sources: sources, LLM: func(p *catalog.Part) llm.Client {
		return c.In(p.Project).LLM()
	}}
	checker := &check.Checker{Catalog: entries, Sources: sources, LLM: c.LLM(), Deep: deepCheck}
	return &Loaded{
		Catalog:  entries,
		Sources:  sources,
		Recall:   recall.New(c.Env, entries, c.Meaning, checker, scope.Extra, deepCheck.Cues),
		Deep:     deepCheck,
		Check:    checker,
		model:    c.Meaning,
		Edit:     editor,
		Organize: edit.Organizer{Editor: editor},
		Review:   &review.Reviewer{Editor: editor, Journal: c.journal},
		Exchange: &exchange.Exchanger{Editor: editor},
		Capture:  &capture.Recorder{Editor: editor, Journal: c.journal},
	}, err
}

// LoadEntries finds entries by their ids or prefixes: in scope or, failing that, in any project.
func (c *Curator) LoadEntries(ctx context.Context, ids []string) (*Loaded, []*memory.Entry, error) {
	loaded, err := c.Load(ctx)
	if err != nil {
		return nil, nil, err
	}
	var entries []*memory.Entry
	seen := map[*memory.Entry]bool{}
	for _, id := range ids {
		entry, err := loaded.Entry(id)
		if errors.Is(err, catalog.ErrUnknownID) && !c.options.All {
			return c.Everywhere().LoadEntries(ctx, ids)
		} else if err != nil {
			return nil, nil, err
		}
		if !seen[entry] {
			entries, seen[entry] = append(entries, entry), true
		}
	}
	return loaded, entries, nil
}

// PlanMove plans taking notes to another project, whose memory it loads for that.
func (c *Curator) PlanMove(ctx context.Context, notes []*memory.Entry, to memory.Project) (*change.Plan, error) {
	ids := make([]string, len(notes))
	for i, note := range notes {
		ids[i] = note.ID
	}
	loaded, notes, err := c.In(to).Everywhere().LoadEntries(ctx, ids)
	if err != nil {
		return nil, err
	}
	plan, err := loaded.Organize.MoveHere(notes)
	if err == nil {
		plan.Projects = append(plan.Projects, c.project.Key) // so that undo finds it from here
	}
	return plan, err
}

// HooksOff reports whether the hooks are to keep out of the current project. It reads no memory.
func (c *Curator) HooksOff() bool { return c.sources().HooksOff(c.project) }
