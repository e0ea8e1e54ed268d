// Package core is the way in for every front end. A Curator loads memory, hands out the packages that work
// on it, and applies the plans that they return.
package core

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"memtend/config"
	"memtend/core/capture"
	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/exchange"
	"memtend/core/home"
	"memtend/core/llm"
	"memtend/core/meaning"
	"memtend/core/memory"
	"memtend/core/review"
	"memtend/core/textfile"
)

// Options say which memory a Curator works on.
type Options struct {
	Project   string // a name or a path; empty for the working directory's
	All       bool
	Sources   []string // more folders or files, of any known format
	MemoryDir string
	// Early prefers a quick answer to a complete one.
	Early bool
}

// Curator works on one project, or on all. It is safe for concurrent use.
type Curator struct {
	Env      config.Environment
	Settings config.Settings // of the chosen project
	Meaning  *meaning.Model
	// Canned, which only the demo sets, gives the reply that stands in for a model's.
	Canned func(memory.Project) string

	options Options
	project memory.Project
	journal *change.Journal
	shared  *catalog.Sources // what outlives one load
}

// Open reads the settings, finds the project, and rolls back any change that a crash left half done.
func Open(ctx context.Context, env config.Environment, options Options) (*Curator, error) {
	settings, err := config.Load(env)
	if err != nil {
		return nil, err
	}
	if options.MemoryDir != "" {
		settings = settings.WithMemoryDir(env.Abs(options.MemoryDir))
	}
	c := &Curator{
		Env: env, options: options, shared: catalog.NewSources(env, settings),
		journal: &change.Journal{Dir: home.Journal.Path(env), Now: env.Now, Checkpoint: env.BeforeWrite},
	}
	if err := c.journal.Recover(ctx); err != nil {
		return nil, err
	}
	for _, path := range options.Sources {
		if _, err := os.Stat(env.Abs(path)); err != nil {
			return nil, fmt.Errorf("--source %s: %w; name a memory folder or file", path, errors.Unwrap(err))
		}
	}
	c.project = c.shared.Projects().At(ctx, env.WorkDir)
	if options.Project != "" {
		if c.project, err = c.sources().Projects().Named(ctx, options.Project, c.project); err != nil {
			return nil, err
		}
	}
	c.Settings = c.shared.Settings(c.project)
	c.Meaning = meaning.New(env, c.Settings)
	return c, nil
}

// In returns a curator for one project.
func (c *Curator) In(project memory.Project) *Curator {
	other := *c
	other.project, other.options.All, other.Settings = project, false, c.shared.Settings(project)
	return &other
}

// At returns a curator for the project of a directory, or this one when that is gone or a project was named.
func (c *Curator) At(ctx context.Context, dir string) *Curator {
	if !textfile.IsDir(dir) || c.options.Project != "" {
		return c
	}
	return c.In(c.shared.Projects().At(ctx, dir))
}

// Everywhere returns a curator for all projects. New entries still go to the current one.
func (c *Curator) Everywhere() *Curator {
	other := *c
	other.options.All = true
	return &other
}

// Project is the current project.
func (c *Curator) Project() memory.Project { return c.project }

// Projects lists every project that has memory or conversations, the current one first.
func (c *Curator) Projects(ctx context.Context) []memory.Project {
	return c.sources().Projects().All(ctx, c.project)
}

func (c *Curator) sources() *catalog.Sources {
	sources := c.shared.For(c.project)
	sources.Claude.Early = c.options.Early
	return sources
}

// LLM is the user's language model.
func (c *Curator) LLM() llm.Client {
	client := llm.New(c.Env, c.Settings)
	if c.Canned != nil {
		client.Canned = c.Canned(c.project)
	}
	return client
}

// Syncer merges the store with a git remote.
func (c *Curator) Syncer() exchange.Syncer {
	load := func(ctx context.Context) (*exchange.Exchanger, error) {
		loaded, err := c.Everywhere().Load(ctx)
		return loaded.Exchange, err
	}
	return exchange.Syncer{Sources: c.sources(), Journal: c.journal, Load: load}
}

// CountReads notes which of the current project's notes Claude has opened since the last call.
func (c *Curator) CountReads(ctx context.Context) error {
	return capture.CountReads(ctx, c.sources(), c.project)
}

// EndReview counts what Claude has read, and accepts the changes that the person has seen.
func (c *Curator) EndReview(ctx context.Context, seen func(review.Change) bool) error {
	const countPatience = 300 * time.Millisecond
	counting, cancel := context.WithTimeout(ctx, countPatience)
	defer cancel()
	_ = c.CountReads(counting) // the next call goes on from where this one stopped
	return c.Accept(ctx, seen)
}

// Accept takes some changes out of the review, on memory as it stands now.
func (c *Curator) Accept(ctx context.Context, chosen func(review.Change) bool) error {
	loaded, err := c.Load(ctx)
	if err != nil {
		return err
	}
	return loaded.Review.Accept(ctx, chosen)
}
