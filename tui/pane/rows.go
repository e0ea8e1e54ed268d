package pane

import (
	"path/filepath"
	"strconv"

	"memtend/tui/draw"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// heading names a section of a list.
type heading struct{ name, note string }

func (heading) ID() RowID                              { return RowID{} }
func (heading) Preview(State, *widget.Page) text.Spans { return nil }
func (heading) Actions(State) []Action                 { return nil }

func (h heading) Line(s State) widget.Row {
	title := text.In(s.Theme.Heading, h.name)
	if h.note != "" {
		title = title.Add(s.Theme.Muted, " · "+h.note)
	}
	return widget.Row{Title: title, Heading: true}
}

// section puts a heading over some rows, if there are any.
func section(name string, rows []Row) []Row {
	if len(rows) == 0 {
		return nil
	}
	return append([]Row{heading{name, draw.Number(len(rows))}}, rows...)
}

// simpleRow is a row that needs no type of its own. It is made anew with each State.
type simpleRow struct {
	id      RowID
	line    widget.Row
	title   string // of its preview
	write   func(*widget.Page)
	actions []Action
}

func (r simpleRow) ID() RowID              { return r.id }
func (r simpleRow) Line(State) widget.Row  { return r.line }
func (r simpleRow) Actions(State) []Action { return r.actions }

func (r simpleRow) Preview(s State, p *widget.Page) text.Spans {
	r.write(p)
	return text.In(s.Theme.Strong, r.title)
}

// remark is a quiet row that only explains something.
func remark(s State, symbol, title, explanation string) simpleRow {
	return simpleRow{
		id: RowID{"remark", title}, title: title, write: func(p *widget.Page) { p.Words(nil, explanation) },
		line: widget.Row{Symbol: text.Span{Text: symbol, Style: s.Theme.Good}, Title: text.In(s.Theme.Muted, title)},
	}
}

// writeSome writes the first items of a list, and says how many more there are.
func writeSome[T any](s State, p *widget.Page, items []T, most int, write func(T)) {
	for _, item := range items[:min(len(items), most)] {
		p.Gap()
		write(item)
	}
	if len(items) > most {
		p.Gap()
		p.Words(s.Theme.Muted, s.T("and %s more", draw.Number(len(items)-most)))
	}
}

// fileAndLine is a file's name and a line in it.
func fileAndLine(path string, line int) string { return filepath.Base(path) + lineSuffix(line) }

func lineSuffix(line int) string {
	if line < 1 {
		return ""
	}
	return ":" + strconv.Itoa(line)
}
