package core

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/shelf"
	"memtend/core/source"
	"memtend/core/source/store"
)

// Restore brings retired entries back to where they were.
func (c *Catalog) Restore(entries []*memory.Entry) (*change.Plan, error) {
	a := c.begin()
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry *memory.Entry) bool { return !entry.Retired() })
	var marked []*memory.Entry
	for _, entry := range entries {
		a.concern(entry)
		retirer, inPlace := a.sourceOf(entry).(source.Retirer)
		switch {
		case a.shelf.Holds(entry):
			a.unshelve(entry)
		case inPlace && !entry.Copy:
			a.try(retirer.SetRetired(a.draft, entry, false))
		}
		if !a.shelf.Holds(entry) || a.partOf(entry).said.of(entry) != nil {
			marked = append(marked, entry)
		}
	}
	for _, entry := range a.Entries {
		if entry.Key != "" { // a restored value has to outrank its successors
			a.after(entry.Updated)
		}
	}
	a.mark(store.Mark{Op: store.Restore}, marked...)
	// What is wanted back is not to expire again at once.
	a.mark(store.Mark{Op: store.Keep}, slices.DeleteFunc(marked, func(entry *memory.Entry) bool {
		return entry.Shape != memory.Record || memory.DaysBetween(entry.Confirmed(), a.Now) < a.Settings.TTLDays || a.Settings.TTLDays == 0
	})...)
	return a.plan(titled(entries, memory.Say("Restored “%s”"), memory.Say("Restored %s entries")))
}

func (a *action) unshelve(entry *memory.Entry) {
	label, err := shelf.ReadLabel(entry.Path)
	if !a.try(err) {
		return
	}
	text, err := shelf.Take(a.draft, entry.Path)
	if !a.try(err) {
		return
	}
	a.confirm = a.confirm || label.Shared || label.Imported
	relocate := a.relocation(a.partOf(entry).project, label)
	if label.Shape == memory.Note {
		path := relocate(label.Path)
		if other, err := a.draft.Content(path); a.try(err) && other != nil {
			a.try(fmt.Errorf("%s exists again; archive or rename that one first", path))
		}
		a.try(a.draft.Put(path, *text))
	}
	for _, cut := range slices.Backward(label.Cuts) {
		if cut.Path = relocate(cut.Path); label.Shape != memory.Note && cut.Left != "" && !exists(cut.Path) {
			a.try(fmt.Errorf("%s, which this sentence came from, is gone; restore that first", cut.Path))
		}
		a.try(source.PutBack(a.draft, cut))
	}
}

// relocation maps the paths of a label to where the project's memory is now, which a move or an import changes.
func (c *Catalog) relocation(project memory.Project, label shelf.Label) func(string) string {
	file, _, _ := strings.Cut(label.Locator, "#")
	former, inMainFolder := strings.CutSuffix(filepath.ToSlash(label.Path), "/"+strings.ReplaceAll(file, "%23", "#"))
	main, _, _ := c.claude.Main(project)
	dir := main.Dir
	if label.Source != memory.AutoMemory {
		dir = project.Checkout()
	}
	return func(path string) string {
		if rest, ok := strings.CutPrefix(filepath.ToSlash(path), former+"/"); ok && inMainFolder && dir != "" && label.Source != memory.ThreeLayer {
			return filepath.Join(dir, rest)
		}
		return path
	}
}
