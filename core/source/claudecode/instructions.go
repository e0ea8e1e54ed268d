package claudecode

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
)

// Instructions is the source of CLAUDE.md, rules, their imports and AGENTS.md.
type Instructions struct{ *Installation }

// Name implements source.Source.
func (Instructions) Name() memory.SourceName { return memory.Instructions }

// Read implements source.Source.
func (s Instructions) Read(ctx context.Context, project memory.Project) source.Reading {
	found := s.instructionFiles(ctx, project)
	reading := source.Reading{Warnings: slices.Clone(found.warnings), Places: slices.Clone(found.places)}
	for _, file := range found.files {
		reading.Entries = append(reading.Entries, file.Entries(project)...)
	}
	return reading
}

// Entries splits an instruction file into passages.
func (f InstructionFile) Entries(project memory.Project) []*memory.Entry {
	template := memory.Entry{
		Source: memory.Instructions, Path: f.Path, Locator: strings.ReplaceAll(f.Locator, "#", "%23"),
		Kind: "instruction", Updated: f.Modified,
		Shared: true, InRepo: f.inRepo, Preloaded: f.AtStart,
		ReadOnly: f.Level == Managed || !strings.EqualFold(filepath.Ext(f.Path), ".md"),
	}
	if f.rule {
		template.Kind = "rule"
	}
	var entries []*memory.Entry
	for _, passage := range markdown.Passages(f.Text, nil) {
		if !onlyImports(passage.Text) {
			entries = append(entries, source.PassageEntry(passage, template, project))
		}
	}
	return entries
}

func onlyImports(text string) bool {
	for word := range strings.FieldsSeq(text[markdown.BulletWidth(text):]) {
		if word[0] != '@' {
			return false
		}
	}
	return true
}

// Rewrite implements source.Source.
func (Instructions) Rewrite(draft *change.Draft, entry *memory.Entry, revision source.Revision) (string, error) {
	if entry.ReadOnly {
		return "", readOnly(entry)
	}
	return source.RewritePassage(draft, entry, revision)
}

// Remove implements source.Source.
func (Instructions) Remove(draft *change.Draft, entry *memory.Entry) (source.Removal, error) {
	if entry.ReadOnly {
		return source.Removal{}, readOnly(entry)
	}
	return source.RemovePassage(draft, entry)
}

func readOnly(entry *memory.Entry) error {
	return fmt.Errorf("%s is managed policy or not Markdown, so memtend only reads it; "+
		"change it where it comes from", entry.Path)
}
