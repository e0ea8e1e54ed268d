package core

import (
	"context"
	"slices"
	"strings"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source/claudecode"
	"memtend/core/textfile"
)

// Loaded is one file that Claude Code reads for the current project.
type Loaded struct {
	Path    string `json:"path"`
	Level   string `json:"level"`    // managed, user, project, local or memory
	Units   int    `json:"chars"`    // that reach Claude
	AtStart bool   `json:"at_start"` // or else only when Claude opens a file that it applies to
}

// Health is what reaches Claude in the current project.
type Health struct {
	Loads []Loaded // in order
	// Index is the project's MEMORY.md, or nil when it has none.
	Index *Index
}

// Health works out what Claude Code will load.
func (c *Catalog) Health(ctx context.Context) Health {
	var health Health
	for _, file := range c.claude.LoadOrder(ctx, c.Project) {
		health.Loads = append(health.Loads, Loaded{file.Path, string(file.Level), file.Units(), file.AtStart})
	}
	main, _, _ := c.claude.Main(c.Project)
	for _, index := range append(c.indexes(c.global()), c.indexes(c.current())...) {
		if index.Path != main.Index() {
			continue
		}
		health.Index = &index
		if _, off := c.claude.SwitchedOff(c.Project); !off {
			health.Loads = append(health.Loads, Loaded{index.Path, "memory", index.Loaded, true})
		}
	}
	return health
}

// Index is a memory folder's MEMORY.md, as Claude Code counts it.
type Index struct {
	claudecode.Meter
	Path  string
	Agent string
	Text  []string // its lines

	entries []*memory.Entry // the live ones of its folder
}

// indexes reads the indexes that exist among a project's folders.
func (c *Catalog) indexes(p *part) (indexes []Index) {
	folders, _ := c.claude.Folders(p.project)
	for _, folder := range folders {
		if folder.InRepo && !change.Within(p.project.Checkout(), change.Resolve(folder.Index())) {
			continue
		}
		data, _, err := textfile.ReadBytes(folder.Index(), textfile.MaxNote)
		text, badText := textfile.DecodeFile(data)
		if err != nil || badText != nil { // loading has warned of it
			continue
		}
		index := Index{Meter: claudecode.Measure(text, folder.Agent != ""), Path: folder.Index(), Agent: folder.Agent, Text: strings.Split(textfile.LF(text), "\n")}
		for _, entry := range p.Entries {
			if entry.Source == memory.AutoMemory && !entry.Copy && change.Within(folder.Dir, entry.Path) {
				index.entries = append(index.entries, entry)
			}
		}
		indexes = append(indexes, index)
	}
	return indexes
}

// Line quotes a line of the index, with the entry that it belongs to, if any.
func (ix Index) Line(number int) memory.Evidence {
	evidence := memory.Evidence{Path: ix.Path, Line: number, Quote: ix.Text[number-1]}
	for _, entry := range ix.entries {
		inPassage := entry.Path == ix.Path && entry.Line <= number && number <= entry.Line+strings.Count(entry.Text, "\n")
		if inPassage || slices.ContainsFunc(entry.Pointers, func(p memory.Pointer) bool { return p.Path == ix.Path && p.Line == number }) {
			evidence.Entry = entry.ID
			break
		}
	}
	return evidence
}

// Lost returns the lines with words on them that Claude never sees.
func (ix Index) Lost() (lost []memory.Evidence) {
	for number := ix.Cut; ix.Cut > 0 && number <= len(ix.Text); number++ {
		if strings.TrimSpace(ix.Text[number-1]) != "" {
			lost = append(lost, ix.Line(number))
		}
	}
	return lost
}

// facts are the index's passages that name no note.
func (ix Index) facts() []*memory.Entry {
	return slices.DeleteFunc(slices.Clone(ix.entries), func(entry *memory.Entry) bool {
		return entry.Path != ix.Path || strings.Contains(entry.Text, ".md)")
	})
}
