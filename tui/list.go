package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"memtend/tui/keys"
	"memtend/tui/pane"
	"memtend/tui/widget"
)

// wheelLines is how far one notch of the wheel scrolls a text.
const wheelLines = 3

// list is what every pane shares: a cursor and a selection in its rows, its line of typing, and the preview.
type list struct {
	pane    pane.Pane
	listing pane.Listing
	state   pane.State // that the listing was made from
	listed  bool       // and the pane has heard nothing since
	layout  widget.Layout

	cursor    widget.Cursor
	wanted    pane.RowID // the row that the person last had under the cursor
	selection selection
	field     *widget.Field
	typing    bool
	filter    filter
	ownInput  *pane.Input // the pane's, even while the filter has the line

	preview   widget.Window
	previewed pane.RowID
	drawn     bool // the preview is of that row as it is now
	prepared  map[pane.RowID]preparedRow
}

func newList(of pane.Pane) *list { return &list{pane: of, prepared: map[pane.RowID]preparedRow{}} }

func (l *list) update(s pane.State, msg tea.Msg) tea.Msg {
	l.listed = false
	return l.pane.Update(s, msg)
}

// refresh asks the pane for whatever has changed, so that view only draws.
func (l *list) refresh(s pane.State, layout widget.Layout) {
	outdated := !l.listed || s != l.state
	if outdated {
		l.relist(s)
	}
	l.drawn = l.drawn && !outdated
	l.layout = layout
	l.cursor.Follow(l.listing.Count, l.visibleRows())

	current := l.idAt(l.cursor.At)
	if current != l.previewed {
		l.preview.SetYOffset(0)
	}
	if !l.drawn || current != l.previewed {
		page := widget.Page{Width: s.PreviewWidth, Height: s.PreviewHeight, Brief: true}
		l.preview.Title, l.previewed, l.drawn = nil, current, true
		if l.current() != nil && page.Width > 0 {
			l.preview.Title = l.current().Preview(s, &page)
		}
		l.preview.SetContentLines(page.Lines)
	}
	l.preview.Place(layout.Detail)
}

// relist replaces the rows. The cursor goes to the row that the person left it on, even if that was gone for a
// moment. Failing that it follows the row that it is on, or stays where that was, which is on the next one.
func (l *list) relist(s pane.State) {
	listing, under := l.pane.Rows(s), l.idAt(l.cursor.At)
	l.ownInput = listing.Input
	if l.filter.on {
		listing = l.filter.narrow(s, listing)
	}
	if listing.Query != l.listing.Query {
		l.cursor, l.wanted, under = widget.Cursor{}, pane.RowID{}, pane.RowID{}
	}
	if earlier := l.state.Loaded; earlier != nil && earlier != s.Loaded {
		l.wanted.Name = s.Loaded.Successor(l.wanted.Name, earlier.Catalog)
	}
	earlier := l.listing
	l.listing, l.state, l.listed = listing, s, true
	if !l.seek(l.wanted) && !l.seek(under) && under != (pane.RowID{}) && listing.Count < earlier.Count-1 {
		l.closeGap(earlier)
	}
	l.cursor.Move(0, listing.Count, l.stopsAt)
	l.selection.refresh(listing)

	input := listing.Input
	if input != nil && (l.field == nil || l.field.Value() != input.Value) {
		l.field = widget.NewField(input.Value)
	}
	l.typing = input != nil && (l.typing || input.Picker)
}

// closeGap moves the cursor up by as many rows as went from right above it, so that after a range has gone it is
// on the row that followed the range.
func (l *list) closeGap(earlier pane.Listing) {
	listed := make(map[pane.RowID]bool, l.listing.Count)
	for row := range l.listing.Count {
		listed[l.idAt(row)] = true
	}
	for l.cursor.At > 0 && !listed[earlier.At(l.cursor.At-1).ID()] {
		l.cursor.At--
	}
}

// seek puts the cursor on a row, and reports whether it is listed.
func (l *list) seek(id pane.RowID) bool {
	if id == (pane.RowID{}) {
		return false
	}
	if l.idAt(l.cursor.At) == id {
		return true
	}
	for row := range l.listing.Count {
		if l.idAt(row) == id {
			l.cursor.At = row
			return true
		}
	}
	return false
}

func (l *list) idAt(row int) pane.RowID {
	if row < 0 || row >= l.listing.Count {
		return pane.RowID{}
	}
	return l.listing.At(row).ID()
}

func (l *list) stopsAt(row int) bool { return l.idAt(row) != pane.RowID{} }

// current is the row under the cursor, or nil.
func (l *list) current() pane.Row {
	if !l.stopsAt(l.cursor.At) {
		return nil
	}
	row := l.listing.At(l.cursor.At)
	if prepared, ok := l.prepared[row.ID()]; ok {
		return prepared.row
	}
	return row
}

// anchorCursor records that the person has seen where the cursor is.
func (l *list) anchorCursor() { l.wanted = l.idAt(l.cursor.At) }

func (l *list) move(by int) {
	l.cursor.Move(by, l.listing.Count, l.stopsAt)
	l.anchorCursor()
	l.selection.extend(l.listing, l.cursor.At)
}

// typeIn gives a key or a paste to the line of typing.
func (l *list) typeIn(input tea.Msg) tea.Msg {
	l.typing = true
	if !l.field.Type(input) {
		return nil
	}
	if l.filter.on {
		l.setFilter(filter{true, l.field.Value()})
		l.cursor, l.wanted = widget.Cursor{}, pane.RowID{}
		return nil
	}
	return l.update(l.state, pane.TypedMsg{Value: l.field.Value()})
}

func (l *list) wheel(mouse tea.Mouse, notches int) {
	if l.layout.Detail.Has(mouse.X, mouse.Y) {
		l.preview.Scroll(notches * wheelLines)
	} else {
		l.move(notches)
	}
}

func (l *list) click(mouse tea.Mouse) {
	inside := l.layout.List.Inside()
	line := mouse.Y - inside.Y - l.inputHeight()
	switch row := l.cursor.Top + line/l.rowHeight(); {
	case !l.layout.List.Has(mouse.X, mouse.Y) || !inside.Has(inside.X, mouse.Y):
	case line < 0:
		l.typing = true
	case l.stopsAt(row):
		l.typing = l.typing && l.listing.Input.Picker
		l.move(row - l.cursor.At)
	}
}

// rowActions are the actions on the selection or, without one, on the current row.
func (l *list) rowActions() []pane.Action {
	s, current := l.state, l.current()
	if current == nil {
		return l.selection.actions(s)
	}
	if len(l.selection.rows) > 0 { // folding only moves about, so it stays with the cursor
		others := func(action pane.Action) bool { return action.Key != keys.Fold && action.Key != keys.Unfold }
		return append(l.selection.actions(s), slices.DeleteFunc(slices.Clone(current.Actions(s)), others)...)
	}
	reading := pane.Send(keys.Open, "", pane.Show(current.Preview))
	if s.PreviewWidth == 0 {
		reading.Label = s.T("read")
	}
	return append(slices.Clip(current.Actions(s)), reading)
}

// paneActions are the pane's own actions, and those that move and select in any pane.
func (l *list) paneActions() []pane.Action {
	s := l.state
	stepping := l.stepping()
	stepping[0].Label = s.T("next")
	half := l.layout.Detail.Height / 2
	return slices.Concat(l.typingStarts(), l.pane.Actions(s), stepping, l.selecting(), []pane.Action{
		pane.Do(keys.First, "", func() { l.move(-allTheWay) }),
		pane.Do(keys.Last, "", func() { l.move(allTheWay) }),
		pane.Do(keys.ScrollDown, "", func() { l.preview.Scroll(half) }),
		pane.Do(keys.ScrollUp, "", func() { l.preview.Scroll(-half) }),
	})
}

// stepping are the moves that also work while typing, when home, end and ctrl+u belong to the line.
func (l *list) stepping() []pane.Action {
	by := func(key keys.Name, rows int) pane.Action { return pane.Do(key, "", func() { l.move(rows) }) }
	page := l.visibleRows()
	return []pane.Action{by(keys.Down, 1), by(keys.Up, -1), by(keys.PageDown, page), by(keys.PageUp, -page)}
}

func (l *list) typingActions() []pane.Action {
	if l.listing.Input.Picker {
		return append(l.rowActions(), l.stepping()...)
	}
	s, stop := l.state, func() { l.typing = false }
	return slices.Concat(l.stepping(), l.clearingFilter(),
		[]pane.Action{pane.Do(keys.Open, s.T("done"), stop), pane.Do(keys.Back, "", stop)})
}

func (l *list) selecting() []pane.Action {
	current, ok := l.current().(pane.Selectable)
	if !ok {
		return nil
	}
	s, label := l.state, ""
	if _, prunes := l.pane.(pane.Wide); prunes {
		label = s.T("range")
	}
	return []pane.Action{
		pane.Do(keys.Select, "", func() {
			l.selection.toggle(current)
			l.move(1)
		}),
		pane.Do(keys.SelectRange, label, func() { l.selection.toggleRange(l.listing, l.cursor.At) }),
		pane.Do(keys.SelectAll, "", func() { l.selection.addRows(l.listing, 0, l.listing.Count-1) }),
	}
}
