package tui

import (
	"math"

	tea "charm.land/bubbletea/v2"

	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// item is a row of a pane, with its preview and what can be done to it.
type item interface {
	// key identifies the item across reloads. Headings have none, and the cursor skips them.
	key() string
	row(s *screen) widget.Row
	// preview fills the page and returns its title.
	preview(s *screen, p *page) text.Spans
	offers(s *screen) []offer
}

// listing is what a pane holds now. Items are made on demand, as there may be 100,000.
type listing struct {
	title string
	count int
	at    func(int) item
	tall  bool   // rows have two lines
	empty string // what to say, and suggest, when count is 0
}

func listOf(title, empty string, items []item) listing {
	return listing{title: title, empty: empty, count: len(items), at: func(i int) item { return items[i] }}
}

// input is a line of typing at the top of a pane.
type input struct {
	*widget.Field
	action  keys.Action // starts the typing
	label   string      // of that action, in the footer
	hint    string      // shown while nothing is typed
	changed func() tea.Cmd
	help    string // in the footer, while typing
	opens   bool   // enter opens the current row, besides ending the typing
	// transient inputs take a line only while they are typed in.
	transient bool
}

// pane is a list beside a preview: one of the six, or a page opened over them.
type pane struct {
	list   func() listing
	offers func() []offer // besides its rows'; may be nil
	input  *input         // may be nil
	typing bool

	listing   listing
	revision  int // of the screen, when listing was made
	cursor    widget.Cursor
	wanted    string // the key of the row that the cursor belongs on
	selection selection

	shown  preview
	scroll widget.Scroll
}

// preview is the drawn preview of one item, kept until something about it changes.
type preview struct {
	key             string
	width, revision int
	title           text.Spans
	lines           []string
}

func (p *pane) stops(row int) bool { return p.listing.at(row).key() != "" }

// current is the item under the cursor, or nil.
func (p *pane) current() item {
	if p.cursor.At >= p.listing.count || !p.stops(p.cursor.At) {
		return nil
	}
	return p.listing.at(p.cursor.At)
}

// refresh lists the pane again. The cursor follows its row, or stays where
// that was, which is on the next one.
func (p *pane) refresh(revision int) {
	if p.revision == revision {
		return
	}
	p.listing, p.revision = p.list(), revision
	if current := p.current(); p.wanted != "" && (current == nil || current.key() != p.wanted) {
		for row := range p.listing.count {
			if p.listing.at(row).key() == p.wanted {
				p.cursor.At = row
				break
			}
		}
	}
	p.selection.anchor = nil
	p.move(0)
	p.selection.refresh(p.listing)
}

func (p *pane) move(by int) {
	p.cursor.Move(by, p.listing.count, p.stops)
	if current := p.current(); current != nil {
		p.wanted = current.key()
	}
	p.selection.extend(p.listing, p.cursor.At)
}

// rewind puts the cursor on the first row of the next listing.
func (p *pane) rewind() { p.cursor, p.wanted = widget.Cursor{}, "" }

func (p *pane) rowHeight() int {
	if p.listing.tall {
		return 2
	}
	return 1
}

// inputHeight is the lines that the input and its rule take.
func (p *pane) inputHeight() int {
	if p.input == nil || p.input.transient && !p.typing {
		return 0
	}
	return 2
}

func (p *pane) visibleRows(layout widget.Layout) int {
	return max((layout.List.Inside().Height-p.inputHeight())/p.rowHeight(), 1)
}

func (p *pane) moving(layout widget.Layout) []offer {
	step := func(action keys.Action, by int) offer {
		return offer{action: action, run: does(func() { p.move(by) })}
	}
	scroll := func(action keys.Action, by int) offer {
		return offer{action: action, run: does(func() { p.scroll.By(by) })}
	}
	rows, half := p.visibleRows(layout), layout.Detail.Height/2
	return []offer{
		step(keys.Down, 1), step(keys.Up, -1), step(keys.PageDown, rows), step(keys.PageUp, -rows),
		step(keys.First, -math.MaxInt32), step(keys.Last, math.MaxInt32),
		scroll(keys.ScrollDown, half), scroll(keys.ScrollUp, -half),
	}
}

// heading names a section of a list.
type heading struct{ name, note string }

func (heading) key() string                       { return "" }
func (heading) preview(*screen, *page) text.Spans { return nil }
func (heading) offers(*screen) []offer            { return nil }

func (h heading) row(s *screen) widget.Row {
	title := text.In(s.theme.Heading, h.name)
	if h.note != "" {
		title = title.Add(s.theme.Muted, " · "+h.note)
	}
	return widget.Row{Title: title, Heading: true}
}

// topic is a row that stands for something other than an entry or a finding.
type topic struct {
	id      string
	line    widget.Row
	title   string
	write   func(p *page)
	actions []offer
}

func (t topic) key() string            { return t.id }
func (t topic) row(*screen) widget.Row { return t.line }
func (t topic) offers(*screen) []offer { return t.actions }

func (t topic) preview(s *screen, p *page) text.Spans {
	t.write(p)
	return text.In(s.theme.Strong, t.title)
}
