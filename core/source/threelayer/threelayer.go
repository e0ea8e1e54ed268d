// Package threelayer reads and edits a project's claude-memory-3layer store:
// facts in items.json files, daily notes, and a MEMORY.md of free prose.
package threelayer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memtend/config"
	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/textfile"
)

const (
	topicsDir = "areas/topics"
	dailyDir  = "memory"
	proseFile = "MEMORY.md"
	itemsFile = "items.json"
)

// The kinds of entry. A fact may name another in its "category".
const (
	factKind  = "fact"
	dailyKind = "daily"
	proseKind = "knowledge"
)

// Source is the 3layer store of each project.
type Source struct {
	Env   config.Environment
	Cache source.Cache
	// Trusted reports whether links in a project's repository may lead out of it.
	Trusted func(memory.Project) bool
}

// Name is 3layer.
func (Source) Name() memory.SourceName { return memory.ThreeLayer }

// IsStore reports whether dir is laid out as 3layer does it. A MEMORY.md alone is
// not enough, since people also keep Claude Code's notes in .claude/memory.
func IsStore(dir string) bool {
	if info, err := os.Stat(filepath.Join(dir, topicsDir)); err == nil && info.IsDir() {
		return true
	}
	files, _ := os.ReadDir(filepath.Join(dir, dailyDir))
	return slices.ContainsFunc(files, func(file os.DirEntry) bool {
		_, err := time.Parse(time.DateOnly+".md", file.Name())
		return err == nil
	})
}

// Read returns the entries of the project's store, if it has one.
func (s Source) Read(_ context.Context, project memory.Project) source.Reading {
	if project.Root == "" {
		return source.Reading{}
	}
	top := project.Checkout()
	dir := filepath.Join(top, ".claude", "memory")
	if moved := s.Env.Get("MEMORY_DIR"); moved != "" && project.Dir == s.Env.WorkDir && IsStore(s.Env.Abs(moved)) {
		return s.ReadDir(s.Env.Abs(moved), "", project)
	}
	if !IsStore(dir) {
		return source.Reading{}
	}
	reading := s.ReadDir(dir, top, project)
	for _, entry := range reading.Entries {
		entry.InRepo = true
	}
	return reading
}

// ReadDir reads the store in dir. Unless repository is empty, no link may lead out of it.
func (s Source) ReadDir(dir, repository string, project memory.Project) source.Reading {
	if repository != "" && s.Trusted(project) {
		repository = ""
	}
	items, days := source.List(filepath.Join(dir, topicsDir), ".json"), source.List(filepath.Join(dir, dailyDir), ".md")
	files := []string{proseFile}
	for _, file := range items.Files {
		if strings.EqualFold(path.Base(file), itemsFile) {
			files = append(files, path.Join(topicsDir, file))
		}
	}
	for _, file := range days.Files {
		files = append(files, path.Join(dailyDir, file))
	}
	slices.Sort(files)
	var stamp source.Stamp
	stamp.AddText(repository + s.Env.Now().Format("Z07:00"))
	for _, file := range files {
		stamp.Add(filepath.Join(dir, file))
	}
	reading := s.Cache.Load(string(memory.ThreeLayer)+dir, project, stamp, func() (reading source.Reading) {
		for _, file := range files {
			reading.Add(s.readFile(dir, file, repository, project))
		}
		tieLogsToFacts(reading.Entries, project)
		return reading
	})
	reading.Add(source.Reading{
		Warnings: slices.Concat(items.Warnings, days.Warnings),
		Places:   slices.Concat([]string{dir}, items.Folders, days.Folders),
	})
	return reading
}

// ReadFile reads one items.json that stands outside any store.
func (s Source) ReadFile(file string, project memory.Project) source.Reading {
	topic := filepath.Dir(file)
	reading := s.readFile(filepath.Dir(topic), path.Join(filepath.Base(topic), filepath.Base(file)), "", project)
	reading.Places = []string{file}
	return reading
}

func (s Source) readFile(dir, file, repository string, project memory.Project) source.Reading {
	template := memory.Entry{
		Source: memory.ThreeLayer, Shape: memory.Record, Path: filepath.Join(dir, file), Locator: file,
	}
	fail := func(err error) source.Reading {
		return source.Reading{Warnings: []memory.Warning{textfile.Warn(template.Path, err)}}
	}
	text, info, err := textfile.Read(template.Path, textfile.MaxNote)
	switch {
	case file == proseFile && errors.Is(err, os.ErrNotExist):
		return source.Reading{}
	case repository != "" && !change.Within(change.Resolve(repository), change.Resolve(template.Path)):
		return fail(
			errors.New("a link that leads outside the repository; set trust_repo for this project to follow it"))
	case err != nil:
		return fail(err)
	}
	template.Updated = info.ModTime()
	var reading source.Reading
	switch {
	case file == proseFile:
		template.Kind = proseKind
		for _, passage := range markdown.Passages(text, nil) {
			reading.Entries = append(reading.Entries, source.PassageEntry(passage, template, project))
		}
	case isItems(file):
		reading = s.readFacts(text, template, project)
	default:
		reading.Entries = s.readDaily(text, template, project)
	}
	return reading
}

func isItems(file string) bool { return strings.EqualFold(path.Ext(file), ".json") }

func (s Source) readFacts(text string, template memory.Entry, project memory.Project) (reading source.Reading) {
	warn := func(line int, problem string) {
		reading.Warnings = append(reading.Warnings, memory.Warning{Path: template.Path, Line: line, Problem: problem})
	}
	items, err := parseItems(text)
	if broken, ok := errors.AsType[*syntaxError](err); ok {
		warn(broken.line, broken.Error())
	}
	keys := keyer{}
	for _, it := range items {
		if it.text() == "" {
			warn(it.line, `this item has no "fact" text; add it or remove the item`)
			continue
		}
		entry := template
		entry.Locator += "#" + keys.next(it.text())
		entry.Line, entry.Text, entry.Title = it.line, it.text(), markdown.Title(it.text())
		entry.Kind, entry.Tags = cmp.Or(it.category.value, factKind), []string{path.Base(path.Dir(template.Locator))}
		if status := strings.ToLower(strings.TrimSpace(it.status.value)); status != "" && status != statusActive {
			if entry.Status = memory.Superseded; status != statusSuperseded {
				warn(it.line, fmt.Sprintf("the status %q counts as superseded; write %q or %q",
					it.status.value, statusActive, statusSuperseded))
			}
		}
		if entry.Updated, err = it.date(s.Env.Now().Location(), template.Updated); err != nil {
			warn(it.line, fmt.Sprintf("this fact is dated by its id or its file, because %v", err))
		}
		entry.Identify(project)
		reading.Entries = append(reading.Entries, &entry)
	}
	return reading
}

func (s Source) readDaily(text string, template memory.Entry, project memory.Project) []*memory.Entry {
	day, err := textfile.ParseTime(strings.TrimSuffix(path.Base(template.Locator), path.Ext(template.Locator)),
		s.Env.Now().Location())
	var entries []*memory.Entry
	keys := keyer{}
	for _, n := range parseDaily(text) {
		entry := template
		entry.Kind, entry.Line, entry.Tags = dailyKind, n.line, n.topics
		entry.Text = text[n.body.start:n.body.end]
		entry.Title = markdown.Title(entry.Text)
		entry.Locator += "#" + keys.next(entry.Text)
		if err == nil {
			entry.Updated = day.Add(n.clock)
		}
		entry.Identify(project)
		entries = append(entries, &entry)
	}
	return entries
}

// tieLogsToFacts retires the logged copy of a fact along with the fact, which
// would otherwise still be recalled from the log.
func tieLogsToFacts(entries []*memory.Entry, project memory.Project) {
	facts := map[string]*memory.Entry{}
	for _, entry := range entries {
		if other := facts[entry.Text]; isItems(entry.File()) && (other == nil || other.Retired()) {
			facts[entry.Text] = entry
		}
	}
	for _, entry := range entries {
		if fact := facts[entry.Text]; fact != nil && entry.Kind == dailyKind && !isItems(entry.File()) {
			entry.Kind, entry.Status = memory.KindLog, fact.Status
			entry.Identify(project)
		}
	}
}

// keyer names entries by their text, because 3layer's own ids repeat.
type keyer map[string]int

func (k keyer) next(text string) string {
	key := memory.Hash(memory.Normalize(text))
	if k[key]++; k[key] > 1 {
		return fmt.Sprintf("%s~%d", key, k[key])
	}
	return key
}
