package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/store"
)

// Fixable reports whether Fix can settle a finding.
func Fixable(finding *memory.Finding) bool {
	return finding.Rename != nil || slices.Contains([]memory.Rule{orphan, dangling, stranded, inlineFacts}, finding.Rule)
}

// Fix applies the renames, or the repairs to an index, that findings propose.
func (c *Catalog) Fix(ctx context.Context, findings []memory.Finding) (*change.Plan, error) {
	a := c.begin()
	var renamed []*memory.Entry
	renames := map[*memory.Entry][]memory.Rename{}
	title := memory.Say("Fixed %s findings", strconv.Itoa(len(findings)))
	for _, f := range findings {
		var done memory.Message
		switch entry := c.ByID(f.Evidence[0].Entry); {
		case !Fixable(&f):
			return nil, fmt.Errorf("%s has no fix that is safe to apply; edit, archive or dismiss instead", f.ID)
		case f.Rename != nil && entry != nil:
			if renames[entry] == nil {
				renamed = append(renamed, entry)
			}
			renames[entry], done = append(renames[entry], *f.Rename), memory.Say("Renamed %s to %s", f.Rename.From, f.Rename.To)
		default:
			done = a.repair(ctx, f)
		}
		if len(findings) == 1 {
			title = done
		}
	}
	for _, entry := range a.changeable(renamed) {
		a.rename(entry, renames[entry])
	}
	return a.plan(title)
}

// repair fixes one index fault, and says what it did.
func (a *action) repair(ctx context.Context, fault memory.Finding) memory.Message {
	entries := a.entriesOf(fault)
	count := strconv.Itoa(len(entries))
	switch fault.Rule {
	case dangling:
		a.retire(nil, entries...)
		a.confirm = true // such a line may be the only place where its fact is written
		return memory.Say("Archived index lines that led nowhere: %s", count)
	case orphan:
		for _, note := range entries {
			if index, ok := a.indexOf(note); ok {
				a.concern(note)
				a.confirm = a.confirm || note.Shared
				a.try(source.AppendLines(a.draft, index.Path, claudecode.IndexLine(index.Path, note)))
			}
		}
		return memory.Say("Added notes to the index: %s", count)
	case inlineFacts:
		if len(entries) > 0 {
			index, _ := a.indexOf(entries[0])
			a.moveFactsOut(index)
		}
		return memory.Say("Moved the index's inline facts to a topic file")
	}
	for _, former := range a.strandedProjects(ctx) {
		if filepath.Join(former.Folder, "memory") == fault.Evidence[0].Path {
			a.reattach(former)
		}
	}
	return memory.Say("Moved stranded memory into %s", a.Project.Name)
}

func (c *Catalog) indexOf(entry *memory.Entry) (Index, bool) {
	for _, index := range c.indexes(c.partOf(entry)) {
		if change.Within(filepath.Dir(index.Path), entry.Path) {
			return index, true
		}
	}
	return Index{}, false
}

// moveFactsOut leaves an index one line for all the facts that stood in it.
func (a *action) moveFactsOut(index Index) {
	facts := index.facts()
	if len(facts) == 0 {
		return
	}
	var body strings.Builder
	var topics []string
	section := ""
	for _, fact := range facts {
		if fact.Section != section {
			section = fact.Section
			trail := strings.Split(section, " › ")
			topics = append(topics, trail[len(trail)-1])
			fmt.Fprintf(&body, "\n## %s\n\n", section)
		} else if markdown.BulletWidth(fact.Text) == 0 {
			body.WriteString("\n")
		}
		body.WriteString(fact.Text + "\n")
		_, err := source.RemovePassage(a.draft, fact)
		a.try(err)
		a.concern(fact)
	}
	note := &memory.Entry{Path: a.freePath(filepath.Join(filepath.Dir(index.Path), "facts.md")), Title: "Facts"}
	note.Description = markdown.Title(cmp.Or(strings.Join(topics, ", "), facts[0].Title))
	text := "---\nname: Facts\n" + markdown.FieldLine("description", note.Description) + "\ntype: project\n---\n" + strings.TrimLeft(body.String(), "\n")
	a.try(a.draft.Put(note.Path, change.Content{Data: []byte(text), Mode: 0o644, Modified: facts[0].Updated}))
	a.listFirst(index.Path, claudecode.IndexLine(index.Path, note))
	a.confirm = true
}

// freePath numbers a file's name until nothing has it.
func (a *action) freePath(path string) string {
	stem, extension := strings.TrimSuffix(path, filepath.Ext(path)), filepath.Ext(path)
	for n := 2; ; n++ {
		if taken, err := a.draft.Content(path); !a.try(err) || taken == nil {
			return path
		}
		path = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}

// listFirst puts lines at the top of an index, under its front matter and title.
func (a *action) listFirst(index, addition string) {
	text, err := a.draft.Read(index)
	lines := strings.Split(text, "\n")
	at := markdown.ParseFront(text).Lines
	if level, _ := markdown.HeadingOf(lines[min(at, len(lines)-1)]); level == 1 {
		at++
	}
	for at < len(lines)-1 && lines[at] == "" {
		at++
	}
	if a.try(err) {
		a.try(a.draft.Write(index, strings.Join(slices.Insert(lines, min(at, len(lines)), addition), "\n")))
	}
}

// Raise moves an entry's lines to the top of the index, where Claude Code is sure to load them.
func (c *Catalog) Raise(entry *memory.Entry) (*change.Plan, error) {
	a := c.begin()
	lines := memory.Pointer{Path: entry.Path, Line: entry.Line, Text: entry.Text}
	if len(entry.Pointers) > 0 {
		lines = entry.Pointers[0]
	} else if entry.Shape != memory.Passage || entry.Source != memory.AutoMemory || entry.Retired() {
		return nil, fmt.Errorf("%s has no line in an index; `memtend check` lists what can be fixed", entry.ID)
	}
	if _, err := source.ReplaceLines(a.draft, lines.Path, lines.Line, lines.Text, ""); a.try(err) {
		a.listFirst(lines.Path, lines.Text)
	}
	a.concern(entry)
	a.confirm = entry.Shared
	return a.plan(memory.Say("Moved “%s” to the top of the index", brief(entry.Title)))
}

// reattach moves a stranded folder's files into the current project's, overwriting nothing.
func (a *action) reattach(former memory.Project) {
	main, _, _ := a.claude.Main(a.Project)
	if main.Dir == "" {
		a.try(errors.New("this project has no directory on this machine; run memtend in the repository that the notes belong to"))
		return
	}
	marks, _ := a.store.Marks(former)
	for _, mark := range marks {
		a.after(mark.Timestamp.Time)
	}
	from := filepath.Join(former.Folder, "memory")
	index, err := a.draft.Read(filepath.Join(from, claudecode.IndexName))
	a.try(err)
	for _, name := range slices.Sorted(slices.Values(source.List(from, ".md").Files)) {
		old, path := filepath.Join(from, name), filepath.Join(main.Dir, name)
		content, err := a.draft.Content(old)
		other, otherErr := a.draft.Content(path)
		if !a.try(errors.Join(err, otherErr)) || content == nil || name == claudecode.IndexName && other != nil {
			continue
		}
		if other != nil && other.Text() != content.Text() {
			path = a.freePath(path)
			renamed := filepath.ToSlash(strings.TrimPrefix(path, main.Dir+string(filepath.Separator)))
			index = strings.ReplaceAll(index, "("+name+")", "("+renamed+")")
			if a.current().said.entries[place{memory.AutoMemory, name}] == nil {
				a.write(a.Project, store.Mark{Op: store.Move, Project: a.Project.Key, Source: memory.AutoMemory, Targets: []store.Target{{Locator: name}}, To: renamed})
			}
		}
		a.try(errors.Join(a.draft.Put(path, *content), a.draft.Remove(old)))
	}
	current, err := a.draft.Read(main.Index())
	known := strings.Split(current, "\n")
	if extra := slices.DeleteFunc(strings.Split(index, "\n"), func(line string) bool { return line == "" || slices.Contains(known, line) }); a.try(err) && len(extra) > 0 {
		a.try(source.AppendLines(a.draft, main.Index(), strings.Join(extra, "\n")))
	}
	a.try(a.draft.Remove(filepath.Join(from, claudecode.IndexName)))
	if !a.Project.Has(former.Key) {
		a.write(memory.Global(), store.Mark{Op: store.Alias, Project: a.Project.Key, To: former.Key})
	}
	a.confirm = true
}
