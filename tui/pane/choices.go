package pane

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"memtend/core/memory"
	"memtend/tui/keys"
)

// Choices are the person's say in the bundle. A change makes a copy, lists included.
type Choices struct {
	task          string
	picked, order []string // entries' ids
	unticked      []unticked
}

// unticked remembers an entry's row, so that it stays under the cursor.
type unticked struct {
	id  string
	row int
}

func (c *Choices) dropped() (ids []string) {
	for _, entry := range c.unticked {
		ids = append(ids, entry.id)
	}
	return ids
}

func taskInput(s State) *Input {
	return &Input{
		Value: s.Choices.task, Key: keys.Task, Label: s.T("task"), Hint: s.T("what are you about to do?"),
		Help: s.T("The bundle follows as you type: sticky entries, then the best matches."),
	}
}

// retask is the Update of a pane whose input is the task.
func retask(s State, msg tea.Msg) tea.Msg {
	typed, ok := msg.(TypedMsg)
	if !ok {
		return nil
	}
	choices := *s.Choices
	choices.task = typed.Value
	return ChoicesChangedMsg{choices}
}

// ticking ticks the entries into the bundle or, when all are in, out of it.
func ticking(s State, label string, entries ...*memory.Entry) Action {
	return Action{keys.Tick, label, func() tea.Msg {
		in, out, rows := s.Choices.picked, s.Choices.dropped(), bundleRows(s, false)
		if s.Bundle != nil {
			in = append(s.Bundle.Order(), in...)
		}
		allIn := !slices.ContainsFunc(entries, func(entry *memory.Entry) bool {
			return !slices.Contains(in, entry.ID) || slices.Contains(out, entry.ID)
		})
		c := *s.Choices
		c.picked, c.unticked = slices.Clone(c.picked), slices.Clone(c.unticked)
		for _, entry := range entries {
			c.picked = slices.DeleteFunc(c.picked, func(id string) bool { return id == entry.ID })
			c.unticked = slices.DeleteFunc(c.unticked, func(out unticked) bool { return out.id == entry.ID })
			if allIn {
				row := slices.IndexFunc(rows, func(row Row) bool { return row.ID() == bundleRowID(entry) })
				c.unticked = append(c.unticked, unticked{entry.ID, max(row, 0)})
			} else {
				c.picked = append(c.picked, entry.ID)
			}
		}
		said, back := s.Count(len(entries), "Ticked into the bundle", "Ticked %s entries into the bundle"),
			s.T("untick")
		if allIn {
			said, back = s.Count(len(entries), "Left out of this bundle", "Left %s entries out of this bundle"),
				s.T("tick in")
		}
		return Batch{NoticeMsg{Text: said, Key: keys.Tick, Label: back}, SelectionUsedMsg{}, ChoicesChangedMsg{c}}
	}}
}

// reorder moves an entry of the bundle one place later, or earlier.
func reorder(s State, entry *memory.Entry, by int) tea.Msg {
	order, ok := s.Bundle.Moved(entry.ID, by)
	if !ok {
		return Warn(s.T("Sticky entries always come first"))
	}
	choices := *s.Choices
	choices.order = order
	return ChoicesChangedMsg{choices}
}
