package edit

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/store"
)

// Newest asks Settle for the last side of each finding.
const Newest = -1

// Settle keeps one side of each conflict or duplicate, and records the others as
// superseded by it. Of an entry that is also about other things, only the sentence goes.
func (e *Editor) Settle(findings []memory.Finding, side int) (*change.Plan, error) {
	a := e.Begin()
	var winner *memory.Entry
	touched, settled := map[string]bool{}, 0
	for _, finding := range findings {
		if !finding.IsPair() || side >= len(finding.Evidence) {
			return nil, fmt.Errorf("%s has no such side to keep; `memtend check` shows its evidence", finding.ID)
		}
		// Two findings about one entry cannot both be settled from one reading of it.
		if slices.ContainsFunc(finding.Evidence, func(e memory.Evidence) bool { return touched[e.Entry] }) {
			a.Draft.Note(memory.Say("Some findings share an entry with one that was settled, and were left"))
			continue
		}
		if len(findings) > 1 && slices.ContainsFunc(e.Catalog.Quoted(finding.Evidence), func(entry *memory.Entry) bool { return entry.Shared }) {
			a.Draft.Note(memory.Say("Findings about instruction files were left; settle those one at a time"))
			continue
		}
		for _, evidence := range finding.Evidence {
			touched[evidence.Entry] = true
		}
		var err error
		if winner, err = a.settle(finding, (side+len(finding.Evidence))%len(finding.Evidence)); err != nil {
			return nil, err
		}
		settled++
	}
	if len(findings) == 1 && winner != nil {
		return a.Plan(memory.Say("Kept “%s” and retired what it replaces", Brief(winner.Title)))
	}
	return a.Plan(memory.Say("Settled %s findings", strconv.Itoa(settled)))
}

func (a *Action) settle(finding memory.Finding, side int) (*memory.Entry, error) {
	kept := finding.Evidence[side]
	winner := a.catalog.ByID(kept.Entry)
	var whole []*memory.Entry
	for i, loser := range slices.Backward(finding.Evidence) {
		switch entry := a.catalog.ByID(loser.Entry); {
		case entry == nil || winner == nil || entry.Retired():
			return nil, &change.ChangedError{Path: loser.Path}
		case i == side:
		case entry != winner && LosesWhole(entry, loser):
			whole = append(whole, entry)
		default:
			if err := a.retireSentence(entry, winner, loser, kept); err != nil {
				return nil, err
			}
		}
	}
	return winner, a.supersede(winner, whole, finding.Kind == memory.Duplicate)
}

// supersede retires whole entries. Links to them now lead to the winner, which inherits their marks when it says the same.
func (a *Action) supersede(winner *memory.Entry, losers []*memory.Entry, same bool) error {
	if err := cmp.Or(a.Retire(winner, losers...), a.mendLinks(losers, winner)); err != nil {
		return err
	}
	var tags []string
	for _, loser := range losers {
		if same && loser.Sticky && (!winner.Sticky || loser.StickyGlobal && !winner.StickyGlobal) {
			if err := a.marks.pin(winner, loser.StickyGlobal); err != nil {
				return err
			}
		}
		tags = append(tags, loser.Tags...)
	}
	tags = slices.DeleteFunc(plainTags(tags), func(tag string) bool { return slices.Contains(winner.Tags, tag) })
	if same && len(tags) > 0 {
		a.Mark(store.Mark{Op: store.Tag, Tags: tags}, winner)
	}
	// The surviving note must be listed if one of those that it replaces was.
	listed := slices.IndexFunc(losers, func(loser *memory.Entry) bool { return len(loser.Pointers) > 0 })
	if listed >= 0 && winner.Shape == memory.Note && len(winner.Pointers) == 0 && filepath.Dir(winner.Path) == filepath.Dir(losers[listed].Path) {
		index := losers[listed].Pointers[0].Path
		return source.AppendLines(a.Draft, index, claudecode.IndexLine(index, winner))
	}
	return nil
}

func (a *Action) mendLinks(olds []*memory.Entry, successor *memory.Entry) error {
	olds = slices.DeleteFunc(slices.Clone(olds), func(old *memory.Entry) bool { return old.Shape != memory.Note || old.Project != successor.Project })
	if successor.Shape != memory.Note || len(olds) == 0 {
		return nil
	}
	for _, from := range catalog.Live(a.catalog.PartOf(successor).Entries) {
		if from.Shape != memory.Note || from.ID == successor.ID || from.Shared || slices.Contains(olds, from) {
			continue
		}
		mended := *from
		for _, old := range olds {
			mended.Text = claudecode.Retarget(&mended, old, successor)
		}
		if mended.Text != from.Text {
			revision := source.Revision{Text: mended.Text, Description: from.Description, SameMeaning: true}
			if _, err := a.rewrite(from, revision); err != nil {
				return err
			}
		}
	}
	return nil
}
