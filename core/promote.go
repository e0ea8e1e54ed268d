package core

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
)

// InstructionFiles are the CLAUDE.md files into which an entry can be promoted: the project's, its private one, and the user's.
func (c *Catalog) InstructionFiles() []string {
	user := filepath.Join(c.curator.Env.ClaudeDir(), "CLAUDE.md")
	if c.Project.Root == "" {
		return []string{user}
	}
	top := c.Project.Checkout()
	team := filepath.Join(top, "CLAUDE.md")
	if tucked := filepath.Join(top, ".claude", "CLAUDE.md"); !exists(team) && exists(tucked) {
		team = tucked
	}
	return []string{team, filepath.Join(top, "CLAUDE.local.md"), user}
}

// Promote moves an entry into an instruction file, as a bullet.
func (c *Catalog) Promote(entry *memory.Entry, file string) (*change.Plan, error) {
	a := c.begin()
	if entry.Source == memory.Instructions && !entry.Copy || entry.Retired() {
		a.try(fmt.Errorf("%s is retired, or in an instruction file already; there is nothing to promote", entry.ID))
	}
	text := cmp.Or(entry.Text, entry.Description)
	a.try(refuseSecrets(text, entry.ID, "an instruction file"))
	if markdown.BulletWidth(text) == 0 {
		text = "- " + strings.ReplaceAll(strings.ReplaceAll(text, "\n", "\n  "), "\n  \n", "\n\n")
	}
	if old, err := a.draft.Read(file); a.try(err) && old != "" {
		lines := strings.Split(strings.TrimSuffix(old, "\n"), "\n")
		if last := lines[len(lines)-1]; last != "" && markdown.BulletWidth(last) == 0 {
			text = "\n" + text
		}
	}
	if a.try(source.AppendLines(a.draft, file, text)) {
		a.draft.Touch(file)
	}
	if !exists(file) && exists(filepath.Join(filepath.Dir(file), "AGENTS.md")) {
		a.draft.Note(memory.Say("Claude Code stops reading AGENTS.md once this file exists; add the line @AGENTS.md to it"))
	}
	a.retire(nil, entry)
	a.confirm = true
	return a.plan(memory.Say("Promoted “%s” into %s", brief(entry.Title), a.curator.Env.Short(file)))
}
