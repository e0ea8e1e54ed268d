package pane

import (
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/search/words"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// picker is a page on which to choose one of many things, by typing part of its name.
type picker struct {
	plain
	title   string
	options []option
	typed   string
}

// option is a row of a picker.
type option struct {
	label, note string
	preview     func(State, *widget.Page) text.Spans
	chosen      func(State) tea.Msg
	number      int
}

func openPicker(title string, options []option) tea.Msg {
	for i := range options {
		options[i].number = i
	}
	return PageOpenedMsg{Pane: &picker{title: title, options: options}}
}

func (p *picker) Update(_ State, msg tea.Msg) tea.Msg {
	if typed, ok := msg.(TypedMsg); ok {
		p.typed = typed.Value
	}
	return nil
}

func (p *picker) Rows(s State) Listing {
	var rows []Row
	wanted := words.Fold(strings.TrimSpace(p.typed))
	for _, option := range p.options {
		if strings.Contains(words.Fold(option.label), wanted) {
			rows = append(rows, option)
		}
	}
	list := listOf(p.title, s.T("Nothing has that in its name."), rows)
	list.Query = p.typed
	list.Input = &Input{Value: p.typed, Key: keys.Find, Label: s.T("filter"), Hint: s.T("type to narrow"), Picker: true}
	return list
}

func (c option) ID() RowID { return RowID{"choice", strconv.Itoa(c.number)} }

func (c option) Line(s State) widget.Row {
	return widget.Row{Title: text.Plain(c.label), Note: text.In(s.Theme.Muted, c.note)}
}

func (c option) Preview(s State, p *widget.Page) text.Spans { return c.preview(s, p) }

func (c option) Actions(s State) []Action {
	return []Action{{keys.Open, s.T("choose"), func() tea.Msg { return Batch{PageClosedMsg{}, c.chosen(s)} }}}
}
