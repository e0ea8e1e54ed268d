package review

import (
	"cmp"
	"slices"
	"strings"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
)

// Revert puts back what a change removed or rewrote.
func (r *Reviewer) Revert(found Change) (*change.Plan, error) {
	if found.former == nil {
		return r.Restore([]*memory.Entry{found.Entry})
	}
	a := r.Begin()
	if err := edit.Expect(a.Draft, found.Path, found.After); err != nil {
		return nil, err
	}
	if err := putBack(a.Draft, found); err != nil {
		return nil, err
	}
	return a.Plan(memory.Say("Restored “%s”", edit.Brief(found.Title)))
}

func putBack(draft *change.Draft, found Change) error {
	if found.isIndex() {
		return putBackLines(draft, found)
	}
	if found.What == Renamed {
		if err := takeAway(draft, found.Entry); err != nil {
			return err
		}
		if err := edit.Expect(draft, found.From, ""); err != nil {
			return err
		}
	}
	if label := found.former.Label; label != nil && found.What != Rewritten {
		for _, cut := range label.Cuts {
			if err := source.PutBack(draft, cut); err != nil {
				return err
			}
		}
	}
	return draft.Put(cmp.Or(found.From, found.Path), found.former.Content)
}

// takeAway removes a note's file and its index lines.
func takeAway(draft *change.Draft, note *memory.Entry) error {
	for _, pointer := range note.Pointers {
		if _, err := claudecode.Unlink(draft, pointer.Path, note.Path); err != nil {
			return err
		}
	}
	return draft.Remove(note.Path)
}

// putBackLines gives an index its lost lines, and leaves those that it has gained. A line that was reworded takes
// the place of its new wording.
func putBackLines(draft *change.Draft, found Change) error {
	targets := func(line string) (notes []string) {
		for _, link := range claudecode.Links(found.Path, []string{line}) {
			notes = append(notes, link.Target)
		}
		return notes
	}
	before, lines := strings.Split(found.Before, "\n"), strings.Split(found.After, "\n")
	var missing []string
	for _, lost := range found.lost {
		listed := targets(lost)
		at := slices.IndexFunc(lines, func(line string) bool {
			return listed != nil && !slices.Contains(before, line) && slices.Equal(targets(line), listed)
		})
		if at >= 0 {
			lines[at] = lost
		} else {
			missing = append(missing, lost)
		}
	}
	if err := draft.Write(found.Path, strings.Join(lines, "\n")); err != nil || len(missing) == 0 {
		return err
	}
	return source.AppendLines(draft, found.Path, strings.Join(missing, "\n"))
}
