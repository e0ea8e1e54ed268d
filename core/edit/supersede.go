package edit

import (
	"cmp"
	"path/filepath"
	"slices"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/store"
)

// supersede retires whole entries. Links to them now lead to the winner,
// which inherits their marks when it says the same.
func (a *Action) supersede(winner *memory.Entry, losers []*memory.Entry, same bool) error {
	if err := cmp.Or(listBeside(a.Draft, winner, losers), a.Retire(winner, losers...),
		a.mendLinks(losers, winner)); err != nil {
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
	return nil
}

// listBeside gives a surviving note that has no index line one where a note that it replaces has its own.
func listBeside(draft *change.Draft, winner *memory.Entry, losers []*memory.Entry) error {
	for _, loser := range losers {
		if winner.Shape != memory.Note || len(winner.Pointers) > 0 || len(loser.Pointers) == 0 ||
			filepath.Dir(winner.Path) != filepath.Dir(loser.Path) {
			continue
		}
		old := loser.Pointers[0]
		line := claudecode.IndexLine(old.Path, winner)
		if markdown.BulletWidth(old.Text) > 0 {
			line = markdown.WithMarkOf(old.Text, line[markdown.BulletWidth(line):])
			_, err := source.ReplaceLines(draft, old.Path, old.Line, old.Text, line+"\n"+old.Text)
			return err
		}
		return claudecode.List(draft, old.Path, line)
	}
	return nil
}

func (a *Action) mendLinks(olds []*memory.Entry, successor *memory.Entry) error {
	olds = slices.DeleteFunc(slices.Clone(olds), func(old *memory.Entry) bool {
		return old.Shape != memory.Note || old.Project != successor.Project
	})
	if successor.Shape == memory.Record || len(olds) == 0 {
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
