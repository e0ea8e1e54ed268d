// Package core holds the operations that every front end calls. A Curator loads
// a Catalog, which is memory as it stood at one moment. The catalog answers
// questions and composes plans, and the curator applies them.
package core

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"memtend/config"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/claudemem"
	"memtend/core/source/store"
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

// Curator is the way in. It is safe for concurrent use.
type Curator struct {
	Env      config.Environment
	Settings config.Settings // of the chosen project

	config  config.Config
	options Options
	project memory.Project
	journal *change.Journal
	cache   source.Cache
	// These outlive a catalog, and are shared with In and Everywhere.
	claudeMem *claudemem.Database
	meaning   *meaning
}

// Open reads the settings, finds the project, and rolls back any change that a crash left half done.
func Open(ctx context.Context, env config.Environment, options Options) (*Curator, error) {
	settings, err := config.Load(env)
	if err != nil {
		return nil, err
	}
	c := &Curator{
		Env: env, Settings: settings.Settings, config: settings, options: options,
		journal: &change.Journal{Dir: filepath.Join(env.DataDir, "journal"), Now: env.Now},
		cache:   source.Cache{Dir: filepath.Join(env.CacheDir, "entries")},
	}
	c.claudeMem = claudemem.New(claudemem.Locate(env), c.cache)
	if err := c.journal.Recover(ctx); err != nil {
		return nil, err
	}
	for _, path := range options.Sources {
		if _, err := os.Stat(env.Abs(path)); err != nil {
			return nil, fmt.Errorf("--source %s: %w; name a memory folder or file", path, errors.Unwrap(err))
		}
	}
	c = c.In(c.identify(ctx, env.WorkDir))
	if c.options.All = options.All; options.Project != "" {
		chosen, err := c.findProject(ctx, options.Project)
		if err != nil {
			return nil, err
		}
		c = c.In(chosen)
		c.options.All = options.All
	}
	c.meaning = newMeaning(env, c.Settings)
	return c, nil
}

// In returns a curator for one project.
func (c *Curator) In(project memory.Project) *Curator {
	other := *c
	other.project, other.options.All, other.Settings = project, false, c.settingsOf(project)
	if c.options.MemoryDir != "" {
		other.Settings.MemoryDir = c.Env.Abs(c.options.MemoryDir)
	}
	return &other
}

// Everywhere returns a curator for all projects. New entries still go to the current one.
func (c *Curator) Everywhere() *Curator {
	other := *c
	other.options.All = true
	return &other
}

// Project is the current project.
func (c *Curator) Project() memory.Project { return c.project }

func (c *Curator) settingsOf(project memory.Project) config.Settings {
	return c.config.For(project.Name, project.Key)
}

func (c *Curator) ownStore() *store.Store {
	return &store.Store{Dir: c.Settings.MemoryDir, Cache: c.cache, Machine: c.machine}
}

func (c *Curator) installation() *claudecode.Installation {
	installation := claudecode.New(c.Env, c.config)
	installation.Early = c.options.Early
	return installation
}

// machine is derived and not stored, so that a copied home does not write another machine's logs.
func (c *Curator) machine() (string, error) {
	host, err := os.Hostname()
	id, _ := os.ReadFile("/etc/machine-id")
	return memory.Hash(host, string(id), c.Env.DataDir), err
}
