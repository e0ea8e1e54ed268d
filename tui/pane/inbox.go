package pane

import (
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/exchange"
	"memtend/core/exchange/replica"
	"memtend/core/memory"
	"memtend/core/review"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// inboxSections are the parts of Review that show what has arrived without the person.
func inboxSections(s State) []Row {
	return slices.Concat(
		shortSection(s, s.T("Proposed"), proposedRows),
		shortSection(s, s.T("From another machine"), incomingRows),
		shortSection(s, s.T("Changed since %s", s.date(s.Survey.Changes.Since)), changeRows))
}

func proposedRows(s State) (rows []Row) {
	for _, entry := range s.Loaded.Entries {
		if entry.Status == memory.Proposed {
			rows = append(rows, entryRow{entry: entry})
		}
	}
	return rows
}

func changeRows(s State) (rows []Row) {
	for _, found := range s.Survey.Changes.List {
		rows = append(rows, changeRow{found})
	}
	return rows
}

// changeRow is something that was added, rewritten or removed since the last review.
type changeRow struct{ review.Change }

func (c changeRow) ID() RowID {
	if c.Entry == nil {
		return RowID{"change", c.Path}
	}
	return RowID{"change", c.Entry.ID}
}

func (c changeRow) Line(s State) widget.Row {
	symbol, what := text.Span{Text: "+", Style: s.Theme.Good}, s.T("added")
	switch c.What {
	case review.Removed:
		symbol, what = text.Span{Text: "-", Style: s.Theme.Bad}, s.T("removed")
	case review.Rewritten:
		symbol, what = text.Span{Text: "~", Style: s.Theme.Warn}, s.T("rewritten")
	}
	return widget.Row{Symbol: symbol, Title: text.Plain(text.Line(s.Masked(c.Title))),
		Note: text.In(s.Theme.Muted, what)}
}

func (c changeRow) Preview(s State, p *widget.Page) text.Spans {
	if c.What == review.Added && c.Entry != nil {
		writeEntry(s, p, c.Entry, nil)
	} else {
		p.Words(nil, s.T("Something else has changed this since your last review."))
		writeDiff(s, p, filepath.Base(c.Path), c.Before, c.After)
	}
	return c.Line(s).Title.Under(s.Theme.Strong)
}

func (c changeRow) Actions(s State) (actions []Action) {
	if c.Restorable() {
		revert := func(*edit.Editor) (*change.Plan, error) { return s.Loaded.Review.Revert(c.Change) }
		actions = append(actions, changing(s, keys.Restore, s.T("restore"), revert))
	}
	if c.Entry != nil && s.entry(c.Entry.ID) != nil {
		actions = append(actions, entryRow{entry: s.entry(c.Entry.ID)}.Actions(s)...)
	}
	return actions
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
