package edit

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"memtend/core/audit"
	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
)

// MergeDraft proposes the text of one entry that stands for several: the first
// one's words, then each block of the others that adds something.
func MergeDraft(entries []*memory.Entry) (string, error) {
	if len(entries) < 2 {
		return "", errors.New("a merge needs two entries or more; give their ids, or the id of a finding")
	}
	for _, entry := range entries {
		if entry.Retired() {
			return "", mayEdit(entry)
		}
	}
	draft, err := ownText(entries[0])
	known := entries[0].Text
	for _, other := range entries[1:] {
		extra := newBlocks(cmp.Or(other.Text, other.Description), known)
		if extra == "" {
			continue
		}
		known += "\n\n" + extra
		draft = strings.TrimRight(draft, "\n") + continuation(entries[0], extra) + "\n"
	}
	return withIndexLines(entries[0], draft), err
}

// newBlocks returns a text without the blocks that add nothing to known.
func newBlocks(text, known string) string {
	document, said := markdown.Parse(text), audit.SaidAlready(text, known)
	quotes := make([]memory.Evidence, len(said))
	for i, sentence := range said {
		quotes[i].Quote = sentence.In(text)
	}
	var repeats []*markdown.Block
	for block := range document.All() {
		if !saysMore(document.Of(block), quotes) {
			repeats = append(repeats, block)
		}
	}
	switch cutting := document.Cut(repeats...); {
	case cutting.Stranded != "":
		return text
	case saysAnything(cutting.Rest):
		return strings.Trim(cutting.Rest, "\n")
	}
	return ""
}

// continuation fits more text to the end of an entry. A passage has to stay one, so its text goes on or is nested.
func continuation(entry *memory.Entry, more string) string {
	switch {
	case entry.Shape != memory.Passage:
		return "\n\n" + more
	case !strings.Contains(more, "\n") && !strings.Contains(entry.Text, "\n"):
		return " " + more[markdown.BulletWidth(more):]
	}
	indent := "\n" + strings.Repeat(" ", markdown.BulletWidth(entry.Text))
	return strings.ReplaceAll(strings.ReplaceAll("\n"+more, "\n", indent), indent+"\n", "\n\n")
}

// MergeOrder puts first the entry of a finding that should survive a merge: an instruction,
// else the newest that can be edited.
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
	before, err := ownText(survivor)
	merged, draftErr := parseDraft(survivor, text)
	if err := cmp.Or(err, draftErr, merged.mendIndexLines(a, survivor)); err != nil {
		return nil, err
	}
	text = merged.text
	if strings.TrimSpace(text) != strings.TrimSpace(before) {
		keepsFront := markdown.ParseFront(text).Lines == 0 && markdown.ParseFront(before).Lines > 0
		whole := survivor.Shape == memory.Note && !keepsFront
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
