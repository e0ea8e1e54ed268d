package pane

import (
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"memtend/core/bundle"
	"memtend/core/memory"
	"memtend/tui/keys"
)

// Choices are the person's say in the bundle. A change makes a copy, lists included.
type Choices struct {
	task          string
	picked, order []string        // entries' ids
	parts         []*memory.Entry // picked too, and made by bundle.Part
	unticked      []unticked
	forms         map[string]bundle.Form
}

func (c *Choices) part(id string) *memory.Entry {
	if at := slices.IndexFunc(c.parts, func(part *memory.Entry) bool { return part.ID == id }); at >= 0 {
		return c.parts[at]
	}
	return nil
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

// ticking ticks the entries into the bundle or, when all are in, out of it. Done twice, it changes nothing.
func ticking(s State, label string, entries ...*memory.Entry) Action {
	return Action{keys.Tick, label, func() tea.Msg {
		out, rows := s.Choices.dropped(), bundleRows(s, false)
		wanted := func(entry *memory.Entry) bool {
			return slices.Contains(s.Choices.picked, entry.ID) || s.Choices.part(entry.ID) != nil ||
				s.Bundle != nil && s.Bundle.Wants(entry.ID)
		}
		allIn := !slices.ContainsFunc(entries, func(entry *memory.Entry) bool {
			return !wanted(entry) || slices.Contains(out, entry.ID)
		})
		c := *s.Choices
		c.picked, c.parts, c.unticked = slices.Clone(c.picked), slices.Clone(c.parts), slices.Clone(c.unticked)
		for _, entry := range entries {
			c.unticked = slices.DeleteFunc(c.unticked, func(out unticked) bool { return out.id == entry.ID })
			switch {
			case allIn:
				row := slices.IndexFunc(rows, func(row Row) bool { return row.ID() == bundleRowID(entry) })
				c.unticked = append(c.unticked, unticked{entry.ID, max(row, 0)})
			case wanted(entry):
			case s.entry(entry.ID) == nil:
				c.parts = append(c.parts, entry)
			default:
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

// resizing switches an entry of the bundle between whole and short. Done twice, it changes nothing.
func resizing(s State, item bundle.Item) Action {
	label, other := s.T("whole"), bundle.Whole
	if item.Form == bundle.Whole {
		label, other = s.T("short"), bundle.Sections
	}
	return Action{keys.Length, label, func() tea.Msg {
		c, id := *s.Choices, item.Entry.ID
		c.forms = map[string]bundle.Form{id: other}
		maps.Copy(c.forms, s.Choices.forms)
		if s.Choices.forms[id] != bundle.Absent {
			delete(c.forms, id)
		}
		return ChoicesChangedMsg{c}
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
