package edit

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/textfile"
)

// Promote moves an entry into an instruction file, as a bullet: under a heading, or with none, at the end.
func (e *Editor) Promote(entry *memory.Entry, file, heading string) (*change.Plan, error) {
	if entry.Traits().Instructs && !entry.Copy || entry.Retired() {
		return nil, fmt.Errorf("%s is retired, or in an instruction file already; there is nothing to promote",
			entry.ID)
	}
	text := cmp.Or(entry.Text, entry.Description)
	if err := secret.Refuse(text, entry.ID, "an instruction file"); err != nil {
		return nil, err
	}
	a := e.Begin()
	a.Confirm = true
	if err := cmp.Or(addBullet(a.Draft, file, heading, text), a.Retire(nil, entry)); err != nil {
		return nil, err
	}
	if !textfile.Exists(file) && textfile.Exists(filepath.Join(filepath.Dir(file), "AGENTS.md")) {
		a.Draft.Note(
			memory.Say("Claude Code stops reading AGENTS.md once this file exists; add the line @AGENTS.md to it"))
	}
	return a.Plan(memory.Say("Promoted “%s” into %s", Brief(entry.Title), e.Sources.Env.Short(file)))
}

func addBullet(draft *change.Draft, file, heading, text string) error {
	if markdown.BulletWidth(text) == 0 {
		text = "- " + strings.ReplaceAll(strings.ReplaceAll(text, "\n", "\n  "), "\n  \n", "\n\n")
	}
	err := addUnder(draft, file, heading, text)
	draft.Touch(file)
	return err
}
