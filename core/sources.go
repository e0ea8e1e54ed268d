package core

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/claudemem"
	"memtend/core/source/threelayer"
	"memtend/core/textfile"
)

// addedPrefix starts the locator of an entry that came through --source.
const addedPrefix = "source-"

func (c *Catalog) sources() []source.Source {
	return []source.Source{
		claudecode.AutoMemory{Installation: c.claude}, claudecode.Instructions{Installation: c.claude},
		c.store, c.curator.claudeMem, c.threeLayer(),
	}
}

func (c *Catalog) threeLayer() threelayer.Source {
	trusted := func(project memory.Project) bool { return c.curator.settingsOf(project).TrustRepo }
	return threelayer.Source{Env: c.curator.Env, Cache: c.curator.cache, Trusted: trusted}
}

// sourceOf returns the source that can change an entry.
func (c *Catalog) sourceOf(entry *memory.Entry) source.Source {
	if isTeam(entry) {
		return c.teamStore(c.partOf(entry).project)
	}
	sources := c.sources()
	return sources[max(0, slices.IndexFunc(sources, func(s source.Source) bool { return s.Name() == entry.Source }))]
}

// addSources reads the paths given with --source into a project, leaving out files that are in scope anyway.
func (c *Catalog) addSources(ctx context.Context, p *part) {
	for _, given := range c.curator.options.Sources {
		path, read := change.Resolve(c.curator.Env.Abs(given)), map[string]bool{}
		for _, entry := range p.Entries {
			read[entry.Path] = true
		}
		reading := c.readAnything(ctx, path, p.project)
		if len(reading.Entries)+len(reading.Warnings) == 0 {
			reading.Warnings = []memory.Warning{{Path: path, Problem: "holds no memory in a format that memtend knows; see `memtend help sources`"}}
		}
		reading.Entries = slices.DeleteFunc(reading.Entries, func(entry *memory.Entry) bool { return read[entry.Path] })
		for _, entry := range reading.Entries {
			entry.Locator = addedPrefix + memory.Hash(path) + ":" + entry.Locator
			entry.ReadOnly, entry.Preloaded = entry.ReadOnly || entry.Source == memory.Store, false
			entry.Identify(p.project)
		}
		p.Add(reading)
	}
}

// readAnything tells a folder's or a file's format from its names.
func (c *Catalog) readAnything(ctx context.Context, path string, project memory.Project) source.Reading {
	dir, name := filepath.Split(path)
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case isDir(path):
		return c.readAnyFolder(ctx, path, project)
	case extension == ".db":
		return c.readDatabase(ctx, path)
	case extension == ".jsonl":
		return c.store.ReadFiles([]string{path}, project)
	case strings.EqualFold(name, claudecode.IndexName):
		return c.readAnyFolder(ctx, filepath.Clean(dir), project)
	case strings.EqualFold(name, "items.json"):
		return c.threeLayer().ReadFile(path, project)
	case extension != ".json" && !strings.HasPrefix(name, "CLAUDE") && !strings.HasPrefix(name, "AGENTS"):
		return claudecode.Folder{Dir: dir}.Parse(project, []string{name})
	}
	text, info, err := textfile.Read(path, textfile.MaxLog)
	reading := source.Reading{Places: []string{path}}
	switch {
	case err != nil:
		reading.Warnings = []memory.Warning{textfile.Warn(path, err)}
	case strings.EqualFold(filepath.Ext(path), ".json"):
		reading.Entries, reading.Warnings, _ = claudemem.ParseExport(path, text) // other JSON holds no memory
	default:
		reading.Entries = claudecode.InstructionFile{Path: path, Locator: name, Text: text, Modified: info.ModTime()}.Entries(project)
	}
	return reading
}

func (c *Catalog) readAnyFolder(ctx context.Context, dir string, project memory.Project) source.Reading {
	database, inner := filepath.Join(dir, "claude-mem.db"), filepath.Join(dir, "memory")
	switch {
	case threelayer.IsStore(dir):
		return c.threeLayer().ReadDir(dir, "", project)
	case exists(database):
		return c.readDatabase(ctx, database)
	case exists(filepath.Join(inner, claudecode.IndexName)) && !exists(filepath.Join(dir, claudecode.IndexName)):
		dir = inner
	}
	if reading := c.claude.ReadFolder(project, claudecode.Folder{Dir: dir}); len(reading.Entries) > 0 {
		return reading
	}
	var logs []string
	for _, name := range source.List(dir, ".jsonl", "marks").Files {
		logs = append(logs, filepath.Join(dir, name))
	}
	return c.store.ReadFiles(logs, project)
}

// readDatabase reads the rows of every project in a claude-mem database.
func (c *Catalog) readDatabase(ctx context.Context, path string) (reading source.Reading) {
	database := claudemem.New(path, c.curator.cache)
	for _, project := range append(database.Projects(ctx, nil), memory.Global()) {
		reading.Add(database.Read(ctx, project))
	}
	return reading
}
