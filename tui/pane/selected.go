package pane

import (
	tea "charm.land/bubbletea/v2"

	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/widget"
)

// Selectable is a row that can be acted on together with others.
type Selectable interface {
	Row
	// entries are what such actions change.
	entries(State) []*memory.Entry
}

// ActionsOn are the usual keys, applied to all the selected rows. They ask first when the list hides some of them.
func ActionsOn(s State, rows []Selectable, hidden int) []Action {
	var entries []*memory.Entry
	var findings []memory.Finding
	seen := map[string]bool{}
	for _, row := range rows {
		if found, ok := row.(findingRow); ok {
			findings = append(findings, *found.Finding)
		}
		for _, listed := range row.entries(s) {
			if entry := s.entry(listed.ID); entry != nil && !seen[entry.ID] {
				entries, seen[entry.ID] = append(entries, entry), true
			}
		}
	}
	actions := append(selectedFindingsActions(s, findings), entriesActions(s, entries)...)
	if file, selection := selectedBlocks(rows); file != nil {
		actions = blocksActions(s, file, selection)
	}
	if hidden == 0 {
		return actions
	}
	explain := func(s State, p *widget.Page) {
		p.Words(nil, s.T("This also applies to %s selected rows that the list does not show now.", draw.Number(hidden)))
	}
	for i, action := range actions {
		actions[i].Run = func() tea.Msg {
			return DialogOpenedMsg{question{s.T("Some of the selection is not listed"), s.T("include them"), explain,
				action.Run}}
		}
	}
	return actions
}

// SizeOf is the bytes of the selected rows, where they are files or their blocks, and else 0.
func SizeOf(rows []Selectable) (bytes int) {
	if file, selection := selectedBlocks(rows); file != nil {
		return selection.Bytes()
	}
	for _, row := range rows {
		if file, ok := row.(fileRow); ok {
			bytes += file.Bytes
		}
	}
	return bytes
}
