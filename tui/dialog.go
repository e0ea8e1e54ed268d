package tui

import (
	"math"

	tea "charm.land/bubbletea/v2"

	"memtend/tui/keys"
	"memtend/tui/pane"
	"memtend/tui/widget"
)

// dialog scrolls and draws the dialog that is open.
type dialog struct {
	content pane.Dialog
	window  widget.Window
	cursor  *tea.Position

	state   pane.State // that the window was written from
	written bool       // and no key has come since
}

func (d *dialog) refresh(s pane.State, layout widget.Layout) {
	width := layout.Dialog(0).Inside().Width
	if !d.written || s != d.state || width != d.window.Width() {
		page := widget.Page{Width: width}
		d.window.Title = d.content.Write(s, &page)
		d.window.SetContentLines(page.Lines)
		d.cursor, d.state, d.written = page.Cursor, s, true
	}
	d.window.Place(layout.Dialog(max(d.window.TotalLineCount(), 1)))
}

// take handles a key press or a paste. In a form, every letter is text.
func (d *dialog) take(input tea.Msg) tea.Msg {
	form, isForm := d.content.(pane.Form)
	if press, isKey := input.(tea.KeyPressMsg); isKey && (!isForm || press.Text == "") {
		if action, ok := bound(d.state, press, d.content.Actions(d.state)); ok {
			d.written = false
			return action.Run()
		}
		if action, ok := bound(d.state, press, d.scrolling(d.state)); ok {
			return action.Run()
		}
	}
	if isForm {
		form.Type(input)
		d.written = false
	}
	return nil
}

func (d *dialog) actions() []pane.Action {
	return append(d.content.Actions(d.state), d.scrolling(d.state)...)
}

func (d *dialog) scrolling(s pane.State) []pane.Action {
	height := d.window.Height()
	if _, isForm := d.content.(pane.Form); isForm || d.window.TotalLineCount() <= height {
		return nil
	}
	by := func(key keys.Name, lines int) pane.Action { return pane.Do(key, "", func() { d.window.Scroll(lines) }) }
	actions := []pane.Action{
		by(keys.Down, 1), by(keys.Up, -1), by(keys.PageDown, height), by(keys.PageUp, -height), by(keys.Select, height),
		by(keys.ScrollDown, height/2), by(keys.ScrollUp, -height/2), by(keys.First, -allTheWay),
		by(keys.Last, allTheWay),
	}
	actions[0].Label = s.T("scroll")
	return actions
}

// allTheWay is more lines or rows than anything has.
const allTheWay = math.MaxInt32 / 2

func (d *dialog) view() ([]string, *tea.Cursor) {
	box, inside := d.window.Draw(d.state.Theme.Accent, nil), d.window.Area.Inside()
	if d.cursor == nil {
		return box, nil
	}
	return box, tea.NewCursor(inside.X+d.cursor.X, inside.Y+d.cursor.Y)
}
