package edit

import (
	"cmp"
	"path/filepath"
	"slices"

	"memtend/core/catalog"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/store"
)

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
	unlisted := winner.Shape == memory.Note && len(winner.Pointers) == 0
	if listed >= 0 && unlisted && filepath.Dir(winner.Path) == filepath.Dir(losers[listed].Path) {
		index := losers[listed].Pointers[0].Path
		return source.AppendLines(a.Draft, index, claudecode.IndexLine(index, winner))
	}
	return nil
}

func (a *Action) mendLinks(olds []*memory.Entry, successor *memory.Entry) error {
	olds = slices.DeleteFunc(slices.Clone(olds), func(old *memory.Entry) bool {
		return old.Shape != memory.Note || old.Project != successor.Project
	})
	if successor.Shape != memory.Note || len(olds) == 0 {
		return nil
	}
	for _, from := range catalog.Live(a.catalog.PartOf(successor).Entries) {
		if from.Shape != memory.Note || from.ID == successor.ID || from.Shared || slices.Contains(olds, from) {
			continue
		}
		if a.Draft.Changes(from.Path) { // a hub, which has just lost the old notes' lines
			current, err := claudecode.Reread(a.Draft, from)
			if err != nil {
				return err
			}
			from = current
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
