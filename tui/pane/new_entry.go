package pane

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/shell"
	"memtend/core/source/store"
	"memtend/core/textfile"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// newEntry is the dialog in which to write a record.
type newEntry struct {
	area  textarea.Model
	kinds []string
	kind  int
}

func openNewEntry() tea.Msg {
	const height = 5
	kinds := store.Kinds
	return DialogOpenedMsg{&newEntry{area: widget.NewArea(height), kinds: kinds, kind: slices.Index(kinds, "fact")}}
}

func (n *newEntry) Type(msg tea.Msg) {
	if paste, ok := msg.(tea.PasteMsg); ok {
		msg = tea.PasteMsg{Content: textfile.LF(paste.Content)}
	}
	n.area, _ = n.area.Update(msg)
}

func (n *newEntry) Write(s State, p *widget.Page) text.Spans {
	n.area.SetWidth(p.Width)
	p.Add(strings.Split(n.area.View(), "\n")...)
	p.Cursor = &n.area.Cursor().Position
	return text.In(s.Theme.Heading, s.T("New entry")).Add(s.Theme.Muted, " · "+s.Language.Kind(n.kinds[n.kind]))
}

func (n *newEntry) Actions(s State) []Action {
	typed, kind := n.area.Value(), n.kinds[n.kind]
	record := func(words string) (*change.Plan, error) {
		plan, _, err := s.Loaded.Edit.Record(edit.NewEntry{Text: words, Kind: kind})
		return plan, err
	}
	return append([]Action{
		closing(keys.Open, s.T("save"), func() tea.Msg {
			return perform(s, func(*edit.Editor) (*change.Plan, error) { return record(typed) })
		}),
		Do(keys.NextChoice, s.T("kind"), func() { n.kind = (n.kind + 1) % len(n.kinds) }),
		Do(keys.NewLine, s.T("new line"), func() { n.area.InsertString("\n") }),
		closing(keys.ToEditor, s.T("editor"), func() tea.Msg {
			return inEditor(s,
				func() (string, error) { return typed, nil },
				func(_ string, after shell.Edited) (*change.Plan, error) { return record(after.Text) })
		}),
	}, leaving(s.T("cancel"))...)
}
