package core

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memtend/core/bundle"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/shelf"
	"memtend/core/source"
	"memtend/core/source/markdown"
	"memtend/core/source/store"
	"memtend/core/source/threelayer"
)

// Archive retires entries. Text that Claude would read moves to the archive, and a row of a store is marked.
func (c *Catalog) Archive(entries []*memory.Entry, actor memory.Actor) (*change.Plan, error) {
	a := c.begin()
	for _, entry := range entries {
		if actor != memory.Person && (entry.Sticky || entry.Shared) {
			a.try(fmt.Errorf("%s is sticky or the team's, so only the person can archive it; ask them to", entry.ID))
		}
	}
	entries = a.changeable(live(entries))
	a.retire(nil, entries...)
	plan, err := a.plan(titled(entries, memory.Say("Archived “%s”"), memory.Say("Archived %s entries")))
	if err == nil {
		plan.Actor = actor
	}
	return plan, err
}

func successorOf(entry *memory.Entry) *store.Successor {
	if entry == nil {
		return nil
	}
	return &store.Successor{Source: entry.Source, Project: entry.Project, Locator: entry.Locator}
}

// retire archives entries or, given a successor, records them as superseded by it.
func (a *action) retire(by *memory.Entry, entries ...*memory.Entry) {
	var marked []*memory.Entry
	for _, entry := range entries {
		a.concern(entry)
		// Other projects know a sticky entry by its marks alone, and other machines too.
		if shelved := a.takeOut(entry, by); !shelved || entry.Sticky {
			marked = append(marked, entry)
		}
	}
	mark := store.Mark{Op: store.Archive}
	if by != nil {
		mark = store.Mark{Op: store.Supersede, By: successorOf(by)}
	}
	a.mark(mark, marked...)
}

// takeOut stops an entry from reaching Claude in the way that its source has, and reports whether it went to the shelf.
func (a *action) takeOut(entry, by *memory.Entry) (shelved bool) {
	if entry.Copy {
		return false
	}
	from := a.sourceOf(entry)
	if retirer, ok := from.(source.Retirer); ok {
		if err := retirer.SetRetired(a.draft, entry, true); !errors.Is(err, source.ErrUnsupported) {
			a.try(err)
			return false
		}
	}
	removal, err := from.Remove(a.draft, entry)
	if errors.Is(err, source.ErrUnsupported) || !a.try(err) {
		return false
	}
	a.confirm = a.confirm || entry.Shared
	a.shelve(entry, by, removal)
	return true
}

func (a *action) shelve(entry, by *memory.Entry, removal source.Removal) {
	label := shelf.Describe(entry)
	if label.Cuts, label.By = removal.Cuts, successorOf(by); by != nil {
		label.Status = memory.Superseded
	}
	text := cmp.Or(removal.File, &change.Content{Data: []byte(entry.Text + "\n"), Mode: 0o600, Modified: entry.Updated})
	a.try(a.shelf.Put(a.draft, a.partOf(entry).project, label, *text))
}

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
		a.try(markdown.PutBack(a.draft, cut))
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

// Sweep is an entry that Clean would archive, and why.
type Sweep struct {
	Entry  *memory.Entry
	Reason memory.Message
}

// Clean archives the records that are expired, exactly repeated or long unused. It leaves Claude Code's files alone.
func (c *Catalog) Clean() (*change.Plan, []Sweep, error) {
	type repeat struct {
		project string
		bundle.Wording
	}
	records := slices.DeleteFunc(c.Live(), func(entry *memory.Entry) bool {
		return entry.Shape != memory.Record || entry.Copy || entry.Shared || entry.Kind == threelayer.LogKind
	})
	slices.SortFunc(records, bundle.NewestFirst)
	var sweeps []Sweep
	var swept []*memory.Entry
	newest := map[repeat]*memory.Entry{}
	for _, entry := range records {
		wording := repeat{entry.Project, bundle.WordingOf(entry)}
		reason := c.whySweep(entry, newest[wording])
		if reason.Format != "" {
			sweeps, swept = append(sweeps, Sweep{entry, reason}), append(swept, entry)
		} else if newest[wording] == nil && entry.Status != memory.Proposed {
			newest[wording] = entry
		}
	}
	a := c.begin()
	a.retire(nil, swept...)
	a.confirm = true
	plan, err := a.plan(titled(swept, memory.Say("Archived “%s”"), memory.Say("Archived %s entries")))
	return plan, sweeps, err
}

// unusedDays is how long a record goes without an edit, a keep or a recall before it counts as long unused.
const unusedDays = 180

func (c *Catalog) whySweep(entry, newer *memory.Entry) memory.Message {
	switch {
	case entry.Sticky, entry.SnoozedUntil.After(c.Now):
	case newer != nil && strings.EqualFold(newer.Key, entry.Key):
		return memory.Say("repeats the newer %s", newer.ID)
	case entry.Status == memory.Expired:
		return memory.Say("expired")
	case min(memory.DaysBetween(entry.Confirmed(), c.Now), memory.DaysBetween(entry.LastUsed, c.Now)) > unusedDays:
		return memory.Say("unused for over %s days", strconv.Itoa(unusedDays))
	}
	return memory.Message{}
}
