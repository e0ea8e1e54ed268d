package tui

import (
	"maps"
	"slices"
	"strings"

	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/pane"
	"memtend/tui/text"
)

// selection holds rows by id, so that it outlives a new search or a reload.
type selection struct {
	rows   map[pane.RowID]pane.Selectable
	hidden int        // of them, how many the current listing lacks
	open   *openRange // nil unless a range is being selected
}

// openRange is where a range began, and what was selected before it.
type openRange struct {
	from   int
	before map[pane.RowID]pane.Selectable
}

func (sel *selection) has(row pane.Row) bool { return sel.rows[row.ID()] != nil }

func (sel *selection) add(row pane.Row) {
	if sel.rows == nil {
		sel.rows = map[pane.RowID]pane.Selectable{}
	}
	if selectable, ok := row.(pane.Selectable); ok {
		sel.rows[row.ID()] = selectable
	}
}

func (sel *selection) addRows(listing pane.Listing, first, last int) {
	for at := first; at <= last; at++ {
		sel.add(listing.At(at))
	}
}

func (sel *selection) toggle(row pane.Row) {
	sel.open = nil
	if sel.has(row) {
		delete(sel.rows, row.ID())
	} else {
		sel.add(row)
	}
}

func (sel *selection) toggleRange(listing pane.Listing, cursor int) {
	if sel.open != nil {
		sel.open = nil
		return
	}
	sel.open = &openRange{cursor, maps.Clone(sel.rows)}
	sel.extend(listing, cursor)
}

// extend stretches an open range to the cursor.
func (sel *selection) extend(listing pane.Listing, cursor int) {
	if sel.open != nil {
		sel.rows = maps.Clone(sel.open.before)
		sel.addRows(listing, min(sel.open.from, cursor), max(sel.open.from, cursor))
	}
}

// refresh takes the selected rows anew from a listing. A range ends, as its rows may have moved.
func (sel *selection) refresh(listing pane.Listing) {
	sel.open, sel.hidden = nil, len(sel.rows)
	for at := 0; at < listing.Count && sel.hidden > 0; at++ {
		if row := listing.At(at); sel.has(row) {
			sel.add(row)
			sel.hidden--
		}
	}
}

func (sel *selection) actions(s pane.State) []pane.Action {
	if len(sel.rows) == 0 {
		return nil
	}
	rows := slices.SortedFunc(maps.Values(sel.rows), func(a, b pane.Selectable) int {
		return strings.Compare(a.ID().Name, b.ID().Name)
	})
	clearing := pane.Send(keys.Back, s.T("clear"), pane.SelectionUsedMsg{})
	return append([]pane.Action{clearing}, pane.ActionsOn(s, rows, sel.hidden)...)
}

func (sel *selection) summary(s pane.State) text.Spans {
	count := draw.Number(len(sel.rows))
	switch {
	case sel.hidden > 0:
		return text.In(s.Theme.Warn, s.T("%s selected, %s not listed", count, draw.Number(sel.hidden)))
	case len(sel.rows) > 0:
		summary := text.In(s.Theme.Heading, s.T("%s selected", count))
		if bytes := pane.SizeOf(slices.Collect(maps.Values(sel.rows))); bytes > 0 {
			summary = summary.Add(s.Theme.Muted, " · "+draw.Size(bytes))
		}
		return summary
	}
	return nil
}
