package edit

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"memtend/core/audit"
	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/textfile"
)

// MergeDraft proposes the text of one entry that stands for several: the first
// one's words, then each sentence of the others that adds something.
func MergeDraft(entries []*memory.Entry) (string, error) {
	if len(entries) < 2 {
		return "", errors.New("a merge needs two entries or more; give their ids, or the id of a finding")
	}
	for _, entry := range entries {
		if entry.Retired() {
			return "", mayEdit(entry)
		}
	}
	draft, err := Editable(entries[0])
	known := entries[0].Text
	for _, other := range entries[1:] {
		if extra := withoutSentences(other.Text, audit.SaidAlready(other.Text, known)); extra != "" {
			known += "\n\n" + extra
			if entries[0].Shape == memory.Passage { // it has to stay one bullet
				draft = strings.TrimRight(draft, "\n") + " " + strings.Join(strings.Fields(extra[markdown.BulletWidth(extra):]), " ") + "\n"
			} else {
				draft = strings.TrimRight(draft, "\n") + "\n\n" + extra + "\n"
			}
		}
	}
	return draft, err
}

// MergeOrder puts first the entry of a finding that should survive a merge: an instruction, else the newest that can be edited.
func (e *Editor) MergeOrder(finding memory.Finding) []*memory.Entry {
	entries := e.Catalog.Quoted(finding.Evidence)
	slices.Reverse(entries)
	rank := func(entry *memory.Entry) int {
		switch {
		case mayEdit(entry) != nil:
			return 2
		case entry.Traits().Instructs:
			return 0
		}
		return 1
	}
	slices.SortStableFunc(entries, func(a, b *memory.Entry) int { return rank(a) - rank(b) })
	return entries
}

// Merge gives the first entry a text in the form of MergeDraft's, and retires the others as superseded by it.
func (e *Editor) Merge(entries []*memory.Entry, text string) (*change.Plan, error) {
	a := e.Begin()
	survivor := entries[0]
	before, err := Editable(survivor)
	if err != nil {
		return nil, err
	}
	text = textfile.LF(text)
	if strings.TrimSpace(text) != strings.TrimSpace(before) {
		whole := survivor.Shape == memory.Note && (markdown.ParseFront(text).Lines > 0 || markdown.ParseFront(before).Lines == 0)
		revision := source.Revision{Text: text, Description: survivor.Description, WholeFile: whole}
		if survivor, err = a.rewrite(survivor, revision); err != nil {
			return nil, err
		}
	}
	if err := a.supersede(survivor, entries[1:], true); err != nil {
		return nil, err
	}
	return a.Plan(memory.Say("Merged %s entries into “%s”", strconv.Itoa(len(entries)), Brief(survivor.Title)))
}
