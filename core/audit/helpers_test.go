package audit

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"memtend/core/markdown"
	"memtend/core/memory"
)

var firstDay = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)

// folder builds a project's entries; each is a day newer than the one before.
type folder []*memory.Entry

func (f folder) with(entry memory.Entry) folder {
	entry.ID, entry.Status = fmt.Sprintf("e%05d", len(f)), memory.Active
	if entry.Updated.IsZero() {
		entry.Updated = firstDay.AddDate(0, 0, len(f))
	}
	return append(f, &entry)
}

func (f folder) note(name, text string) folder {
	return f.with(memory.Entry{
		Source: memory.AutoMemory, Shape: memory.Note, Path: "/memory/" + name, Locator: name, Line: 1, Text: text,
	})
}

// described gives the last note a description and an index line.
func (f folder) described(description, hook string) folder {
	last := f[len(f)-1]
	last.Description, last.DescriptionLine = description, 1
	last.Pointers = []memory.Pointer{{Path: "/memory/MEMORY.md", Line: 1, Text: "- [x](x.md) — " + hook, Hook: hook}}
	return f
}

// listedAt gives the last note a bare line in the index.
func (f folder) listedAt(line int) folder {
	f[len(f)-1].Pointers = []memory.Pointer{{Path: "/memory/MEMORY.md", Line: line}}
	return f
}

func (f folder) record(text string) folder {
	return f.with(memory.Entry{
		Source: memory.Store, Shape: memory.Record, Path: "/store/log.jsonl", Line: len(f) + 1, Title: text, Text: text,
	})
}

// file adds passages: of the index, of rules that load for some paths, or else of the team's instructions.
func (f folder) file(path, text string) folder {
	template := memory.Entry{Source: memory.Instructions, Shape: memory.Passage, Path: "/" + path, Shared: true}
	template.Preloaded, template.Updated = !strings.HasPrefix(path, "rules/"), firstDay.AddDate(0, 0, len(f))
	if filepath.Base(path) == "MEMORY.md" {
		template.Source, template.Shared = memory.AutoMemory, false
	}
	for _, passage := range markdown.Passages(text, nil) {
		template.Line, template.Text, template.Section = passage.Line, passage.Text, passage.Section
		f = f.with(template)
	}
	return f
}

// rows words findings as the screen lists them.
func rows(findings []memory.Finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s %s: %s", f.Confidence, f.Rule, f.Headline))
	}
	return strings.Join(lines, "\n")
}

// extents words what each quote of each side stands for.
func extents(f memory.Finding) string {
	var sides []string
	for _, side := range f.Sides() {
		var quotes []string
		for _, e := range side {
			quote := fmt.Sprintf("%s:%d", filepath.Base(e.Path), e.Line)
			if e.Whole {
				quote += " whole"
			}
			if e.Section > 0 {
				quote += fmt.Sprintf(" section %d", e.Section)
			}
			quotes = append(quotes, quote)
		}
		sides = append(sides, strings.Join(quotes, ", "))
	}
	return strings.Join(sides, " | ")
}
