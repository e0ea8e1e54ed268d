package catalog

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

// extraPrefix starts the locator of an entry that came through --source.
const extraPrefix = "source-"

// IsExtra reports whether an entry came through --source.
func IsExtra(entry *memory.Entry) bool { return strings.HasPrefix(entry.Locator, extraPrefix) }

// extraReader reads the paths given with --source into a project.
type extraReader struct {
	*Sources
	project memory.Project
}

// read leaves out the files of entries that are in scope anyway.
func (r extraReader) read(ctx context.Context, given string, inScope []*memory.Entry) source.Reading {
	path, known := change.Resolve(r.Env.Abs(given)), map[string]bool{}
	for _, entry := range inScope {
		known[entry.Path] = true
	}
	reading := r.anything(ctx, path)
	if len(reading.Entries)+len(reading.Warnings) == 0 {
		const problem = "holds no memory in a format that memtend knows; see `memtend help sources`"
		reading.Warnings = []memory.Warning{{Path: path, Problem: problem}}
	}
	reading.Entries = slices.DeleteFunc(reading.Entries, func(entry *memory.Entry) bool { return known[entry.Path] })
	for _, entry := range reading.Entries {
		entry.Locator = extraPrefix + memory.Hash(path) + ":" + entry.Locator
		entry.ReadOnly, entry.Preloaded = entry.ReadOnly || entry.Traits().Own, false
		entry.Identify(r.project)
	}
	return reading
}

// anything tells a folder's or a file's format from its names.
func (r extraReader) anything(ctx context.Context, path string) source.Reading {
	dir, name := filepath.Split(path)
	extension := strings.ToLower(filepath.Ext(path))
	switch {
	case textfile.IsDir(path):
		return r.folder(ctx, path)
	case extension == ".db":
		return r.database(ctx, path)
	case extension == ".jsonl":
		return r.Store.ReadFiles([]string{path}, r.project)
	case strings.EqualFold(name, claudecode.IndexName):
		return r.folder(ctx, filepath.Clean(dir))
	case strings.EqualFold(name, "items.json"):
		return r.threeLayer().ReadFile(path, r.project)
	case extension != ".json" && !strings.HasPrefix(name, "CLAUDE") && !strings.HasPrefix(name, "AGENTS"):
		return claudecode.Folder{Dir: dir}.Parse(r.project, []string{name})
	}
	text, info, err := textfile.Read(path, textfile.MaxLog)
	reading := source.Reading{Places: []string{path}}
	switch {
	case err != nil:
		reading.Warnings = []memory.Warning{textfile.Warn(path, err)}
	case extension == ".json":
		reading.Entries, reading.Warnings, _ = claudemem.ParseExport(path, text) // other JSON holds no memory
	default:
		file := claudecode.InstructionFile{Path: path, Locator: name, Text: text, Modified: info.ModTime()}
		reading.Entries = file.Entries(r.project)
	}
	return reading
}

func (r extraReader) folder(ctx context.Context, dir string) source.Reading {
	database, inner := filepath.Join(dir, "claude-mem.db"), filepath.Join(dir, "memory")
	hasIndex := func(dir string) bool { return textfile.Exists(filepath.Join(dir, claudecode.IndexName)) }
	switch {
	case threelayer.IsStore(dir):
		return r.threeLayer().ReadDir(dir, "", r.project)
	case textfile.Exists(database):
		return r.database(ctx, database)
	case hasIndex(inner) && !hasIndex(dir):
		dir = inner
	}
	if reading := r.Claude.ReadFolder(r.project, claudecode.Folder{Dir: dir}); len(reading.Entries) > 0 {
		return reading
	}
	var logs []string
	for _, name := range source.List(dir, ".jsonl", "marks").Files {
		logs = append(logs, filepath.Join(dir, name))
	}
	return r.Store.ReadFiles(logs, r.project)
}

// database reads the rows of every project in a claude-mem database.
func (r extraReader) database(ctx context.Context, path string) (reading source.Reading) {
	database := claudemem.New(path, r.cache)
	for _, project := range append(database.Projects(ctx, nil), memory.Global()) {
		reading.Add(database.Read(ctx, project))
	}
	return reading
}
