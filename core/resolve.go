package core

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memtend/core/audit"
	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// entriesOf returns the entries that a finding quotes, each once and in its order.
func (c *Catalog) entriesOf(finding memory.Finding) []*memory.Entry {
	var entries []*memory.Entry
	seen := map[string]bool{}
	for _, evidence := range finding.Evidence {
		if entry := c.ByID(evidence.Entry); entry != nil && !seen[entry.ID] {
			entries, seen[entry.ID] = append(entries, entry), true
		}
	}
	return entries
}

// Newest asks Settle for the last side of each finding.
const Newest = -1

// Settle keeps one side of each conflict or duplicate, and records the others as
// superseded by it. Of an entry that is also about other things, only the sentence goes.
func (c *Catalog) Settle(findings []memory.Finding, side int) (*change.Plan, error) {
	a := c.begin()
	var winner *memory.Entry
	touched, settled := map[string]bool{}, 0
	for _, finding := range findings {
		if !finding.IsPair() || side >= len(finding.Evidence) {
			return nil, fmt.Errorf("%s has no such side to keep; `memtend check` shows its evidence", finding.ID)
		}
		// Two findings about one entry cannot both be settled from one reading of it.
		if slices.ContainsFunc(finding.Evidence, func(e memory.Evidence) bool { return touched[e.Entry] }) {
			a.draft.Note(memory.Say("Some findings share an entry with one that was settled, and were left"))
			continue
		}
		if len(findings) > 1 && slices.ContainsFunc(c.entriesOf(finding), func(entry *memory.Entry) bool { return entry.Shared }) {
			a.draft.Note(memory.Say("Findings about instruction files were left; settle those one at a time"))
			continue
		}
		for _, evidence := range finding.Evidence {
			touched[evidence.Entry] = true
		}
		winner, settled = a.settle(finding, (side+len(finding.Evidence))%len(finding.Evidence)), settled+1
	}
	if len(findings) == 1 && winner != nil {
		return a.plan(memory.Say("Kept “%s” and retired what it replaces", brief(winner.Title)))
	}
	return a.plan(memory.Say("Settled %s findings", strconv.Itoa(settled)))
}

func (a *action) settle(finding memory.Finding, side int) *memory.Entry {
	kept := finding.Evidence[side]
	winner := a.ByID(kept.Entry)
	var whole []*memory.Entry
	for i, loser := range slices.Backward(finding.Evidence) {
		switch entry := a.ByID(loser.Entry); {
		case entry == nil || winner == nil || entry.Retired():
			a.try(&change.ChangedError{Path: loser.Path})
			return nil
		case i == side:
		case entry != winner && (loser.Whole || entry.Source == memory.ClaudeMem):
			whole = append(whole, entry)
		default:
			a.retireSentence(entry, winner, loser, kept)
		}
	}
	a.supersede(winner, whole, finding.Kind == memory.Duplicate)
	return winner
}

// supersede retires whole entries. Links to them now lead to the winner, which inherits their marks when it says the same.
func (a *action) supersede(winner *memory.Entry, losers []*memory.Entry, same bool) {
	a.retire(winner, losers...)
	a.mendLinks(losers, winner)
	var tags []string
	for _, loser := range losers {
		if same && loser.Sticky && (!winner.Sticky || loser.StickyGlobal && !winner.StickyGlobal) {
			a.pin(winner, loser.StickyGlobal)
		}
		tags = append(tags, loser.Tags...)
	}
	if tags = slices.DeleteFunc(plainTags(tags), func(tag string) bool { return slices.Contains(winner.Tags, tag) }); same && len(tags) > 0 {
		a.mark(store.Mark{Op: store.Tag, Tags: tags}, winner)
	}
	// The surviving note must be listed if one of those that it replaces was.
	listed := slices.IndexFunc(losers, func(loser *memory.Entry) bool { return len(loser.Pointers) > 0 })
	if listed >= 0 && winner.Shape == memory.Note && len(winner.Pointers) == 0 && filepath.Dir(winner.Path) == filepath.Dir(losers[listed].Path) {
		index := losers[listed].Pointers[0].Path
		a.try(source.AppendLines(a.draft, index, claudecode.IndexLine(index, winner)))
	}
}

func (a *action) mendLinks(olds []*memory.Entry, successor *memory.Entry) {
	olds = slices.DeleteFunc(slices.Clone(olds), func(old *memory.Entry) bool { return old.Shape != memory.Note || old.Project != successor.Project })
	if successor.Shape != memory.Note || len(olds) == 0 {
		return
	}
	for _, from := range live(a.partOf(successor).Entries) {
		if from.Shape != memory.Note || from.ID == successor.ID || from.Shared || slices.Contains(olds, from) {
			continue
		}
		mended := *from
		for _, old := range olds {
			mended.Text = claudecode.Retarget(&mended, old, successor)
		}
		if mended.Text != from.Text {
			a.rewrite(from, source.Revision{Text: mended.Text, Description: from.Description, SameMeaning: true})
		}
	}
}

// MergeDraft proposes the text of one entry that stands for several: the first
// one's words, then each sentence of the others that adds something.
func (c *Catalog) MergeDraft(entries []*memory.Entry) (string, error) {
	if len(entries) < 2 {
		return "", errors.New("a merge needs two entries or more; give their ids, or the id of a finding")
	}
	for _, entry := range entries {
		if entry.Retired() {
			return "", mayEdit(entry)
		}
	}
	draft, err := c.Editable(entries[0])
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
func (c *Catalog) MergeOrder(finding memory.Finding) []*memory.Entry {
	entries := c.entriesOf(finding)
	slices.Reverse(entries)
	rank := func(entry *memory.Entry) int {
		switch {
		case mayEdit(entry) != nil:
			return 2
		case entry.Source == memory.Instructions:
			return 0
		}
		return 1
	}
	slices.SortStableFunc(entries, func(a, b *memory.Entry) int { return rank(a) - rank(b) })
	return entries
}

// Merge gives the first entry a text in the form of MergeDraft's, and retires the others as superseded by it.
func (c *Catalog) Merge(entries []*memory.Entry, text string) (*change.Plan, error) {
	a := c.begin()
	survivor := entries[0]
	before, err := c.Editable(survivor)
	if text = textfile.LF(text); a.try(err) && strings.TrimSpace(text) != strings.TrimSpace(before) {
		whole := survivor.Shape == memory.Note && (markdown.ParseFront(text).Lines > 0 || markdown.ParseFront(before).Lines == 0)
		survivor = a.rewrite(survivor, source.Revision{Text: text, Description: survivor.Description, WholeFile: whole})
	}
	a.supersede(survivor, entries[1:], true)
	return a.plan(memory.Say("Merged %s entries into “%s”", strconv.Itoa(len(entries)), brief(survivor.Title)))
}
