package pane

import (
	"path/filepath"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/exchange"
	"memtend/core/exchange/replica"
	"memtend/core/memory"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// inboxSections are the parts of Review that wait for a yes or a no.
func inboxSections(s State) []Row {
	return slices.Concat(
		shortSection(s, s.T("Proposed"), proposedRows),
		shortSection(s, s.T("From another machine"), incomingRows),
		shortSection(s, s.T("Expires soon"), expiringRows))
}

func proposedRows(s State) (rows []Row) {
	for _, entry := range s.Loaded.Entries {
		if entry.Status == memory.Proposed {
			rows = append(rows, entryRow{entry: entry})
		}
	}
	return rows
}

// expiringRow is a record that will soon be left out of recall.
type expiringRow struct {
	entryRow
	on time.Time
}

func expiringRows(s State) (rows []Row) {
	for _, soon := range s.Survey.Expiring {
		rows = append(rows, expiringRow{entryRow{entry: soon.Entry}, soon.On})
	}
	return rows
}

func (e expiringRow) ID() RowID { return RowID{"expiring", e.entry.ID} }

func (e expiringRow) Line(s State) widget.Row {
	line := e.entryRow.Line(s)
	line.Symbol = text.Span{Text: "~", Style: s.Theme.Warn}
	line.Note = text.In(s.Theme.Muted, s.local(e.on).Format("01-02"))
	return line
}

func (e expiringRow) Preview(s State, p *widget.Page) text.Spans {
	p.Words(s.Theme.Warn, s.T("It expires on %s, and is then left out of recall. %s keeps it; %s keeps it for good.",
		s.date(e.on), s.Keys.Key(keys.Keep), s.Keys.Key(keys.Sticky)))
	p.Gap()
	return e.entryRow.Preview(s, p)
}

func (e expiringRow) Actions(s State) []Action {
	keep := changing(s, keys.Keep, s.T("keep"), on((*edit.Editor).Keep, e.entries(s)))
	return append([]Action{keep}, e.entryRow.Actions(s)...)
}

// incomingRows are the notes that came from another machine.
func incomingRows(s State) (rows []Row) {
	explanations := map[replica.Kind]string{
		replica.New:         s.T("This note is not on this machine yet."),
		replica.Newer:       s.T("It was changed on another machine."),
		replica.BothChanged: s.T("It was changed both here and on another machine."),
		replica.Archived:    s.T("It was archived on another machine."),
	}
	adopt := func(take bool, notes ...exchange.Offer) planner {
		return func(*edit.Editor) (*change.Plan, error) { return s.Loaded.Exchange.Adopt(notes, take) }
	}
	for _, note := range s.Survey.Incoming {
		name := filepath.Base(note.Path)
		actions := []Action{
			changing(s, keys.Keep, s.T("take"), adopt(true, note)),
			changing(s, keys.Dismiss, s.T("decline"), adopt(false, note)),
			changing(s, keys.Fix, s.T("take all"), adopt(true, s.Survey.Incoming...)),
		}
		if note.Mergeable() {
			merging := func() tea.Msg { return mergeIncoming(s, note) }
			actions = append(actions, Action{keys.Merge, s.T("merge"), merging})
		}
		rows = append(rows, simpleRow{
			id: RowID{"incoming", note.ID()}, title: name,
			line: widget.Row{Symbol: text.Span{Text: "↓", Style: s.Theme.Special}, Title: text.Plain(name)},
			write: func(p *widget.Page) {
				p.Words(nil, explanations[note.Kind])
				edit := note.Edit()
				writeDiff(s, p, edit.Path, edit.Before.Text(), edit.After.Text())
			},
			actions: actions,
		})
	}
	return rows
}
