package pane

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"memtend/core/bundle"
	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// BundleJob is the name of the job of MakeBundle.
const BundleJob JobName = "bundle"

// BundleMadeMsg replaces the State's Bundle.
type BundleMadeMsg struct{ Bundle *bundle.Bundle }

// MakeBundle is the job that makes the bundle of a State's catalog and choices.
func MakeBundle(s State) JobRequestedMsg {
	return JobRequestedMsg{Name: BundleJob, Work: func(ctx context.Context, _ Progress) tea.Msg {
		request := s.Loaded.Recall.Request(strings.TrimSpace(s.Choices.task))
		request.Early = true
		request.Picked, request.Dropped, request.Order = s.Choices.picked, s.Choices.dropped(), s.Choices.order
		request.Lead, request.Forms = s.Choices.parts, s.Choices.forms
		made, err := s.Loaded.Recall.Bundle(ctx, request)
		if err != nil {
			return Warn(s.Problem(err))
		}
		return BundleMadeMsg{made}
	}}
}

// bundlePane is the pane of the text for the model, with what was left out of it.
type bundlePane struct{}

func (bundlePane) Title(s State) (string, int)         { return s.T("Bundle"), 0 }
func (bundlePane) Update(s State, msg tea.Msg) tea.Msg { return retask(s, msg) }
func (bundlePane) Actions(s State) []Action            { return takingBundle(s) }

func (bundlePane) Rows(s State) Listing {
	list := Listing{Title: s.T("Bundle")}
	if made := s.Bundle; made != nil {
		var whole, omitted []Row
		if made.Text != "" {
			whole = []Row{wholeBundleRow(s)}
		}
		dropped := s.Choices.dropped()
		for _, omission := range made.Omitted {
			if !omission.Dropped && !slices.Contains(dropped, omission.Entry.ID) {
				omitted = append(omitted, bundleRow{entryRow: entryRow{entry: omission.Entry},
					why: s.say(omission.Reason)})
			}
		}
		list = listOf(list.Title+" · "+s.Count(len(made.Included), "1 entry", "%s entries"), emptyBundle(s),
			slices.Concat(whole, bundleRows(s, true), section(s.T("Left out"), omitted)))
	}
	list.Input, list.Awaits = taskInput(s), BundleJob
	return list
}

// bundleSection is the bundle as Review shows it.
func bundleSection(s State) []Row {
	title := heading{s.T("Bundle"), strings.TrimSpace(s.Choices.task)}
	if title.note == "" {
		title.note = s.T("%s sets a task", s.Keys.Key(keys.Task))
	}
	rows := bundleRows(s, false)
	if len(rows) == 0 && s.Bundle != nil {
		rows = []Row{remark(s, "", s.T("Nothing in it"), emptyBundle(s))}
	}
	return append([]Row{title}, rows...)
}

// bundleRows are the entries that are in, with those just unticked still in their places.
func bundleRows(s State, showsOrder bool) (rows []Row) {
	if s.Bundle == nil {
		return nil
	}
	dropped := s.Choices.dropped()
	for _, item := range s.Bundle.Included {
		if !slices.Contains(dropped, item.Entry.ID) {
			rows = append(rows, bundleRow{entryRow: entryRow{entry: item.Entry}, item: item, showsOrder: showsOrder})
		}
	}
	for _, out := range slices.Backward(s.Choices.unticked) {
		if entry := cmp.Or(s.entry(out.id), s.Choices.part(out.id)); entry != nil && !entry.Retired() {
			row := bundleRow{entryRow: entryRow{entry: entry}, why: s.T("you unticked it")}
			rows = slices.Insert(rows, min(out.row, len(rows)), Row(row))
		}
	}
	return rows
}

func emptyBundle(s State) string {
	tick := s.Keys.Key(keys.Tick)
	if strings.TrimSpace(s.Choices.task) != "" {
		return s.T("Nothing bears on this task. Reword it, or tick entries in from Search with %s.", tick)
	}
	return s.T(
		"Nothing to hand over yet. Claude Code loads its instruction files by itself; tick entries in from Search with %s.",
		tick)
}

func wholeBundleRow(s State) Row {
	size := text.In(s.Theme.Muted, draw.Number(s.Bundle.Chars))
	return simpleRow{
		id: RowID{Kind: "whole bundle"}, title: s.T("Exactly what the model gets"),
		line: widget.Row{Title: text.In(s.Theme.Strong, s.T("The whole text")), Note: size},
		write: func(p *widget.Page) {
			if s.Bundle.StickyOver {
				p.Words(s.Theme.Warn, s.T(
					"The sticky entries alone pass the budget. Unpin some, or raise max_recall_chars."))
				p.Gap()
			}
			p.Words(nil, s.Bundle.Text)
		},
		actions: []Action{{keys.Write, s.T("write to a file"), func() tea.Msg { return writeBundle(s) }}},
	}
}

// bundleRow is an entry with its tick.
type bundleRow struct {
	entryRow
	item       bundle.Item // zero when it is out
	why        string      // it is out
	showsOrder bool        // the footer has the keys that move it
}

func bundleRowID(entry *memory.Entry) RowID { return RowID{"bundle", entry.ID} }

func (b bundleRow) ID() RowID { return bundleRowID(b.entry) }

// entries has none for a part of a note, which cannot be changed by itself.
func (b bundleRow) entries(s State) []*memory.Entry {
	if s.Choices.part(b.entry.ID) != nil {
		return nil
	}
	return b.entryRow.entries(s)
}

func (b bundleRow) Line(s State) widget.Row {
	line := b.entryRow.Line(s)
	if b.item.Form == bundle.Absent {
		line.Symbol, line.Title = text.Span{Text: "·", Style: s.Theme.Muted}, line.Title.Under(s.Theme.Muted)
		return line
	}
	if !b.entry.Sticky {
		line.Symbol = text.Span{Text: "✓", Style: s.Theme.Good}
	}
	switch line.Note = nil; b.item.Form {
	case bundle.Line:
		line.Note = text.In(s.Theme.Warn, s.T("one line")+" ")
	case bundle.Sections:
		line.Note = text.In(s.Theme.Warn, s.T("shortened")+" ")
	}
	line.Note = line.Note.Add(s.Theme.Muted, draw.Number(utf8.RuneCountInString(b.item.Text)))
	return line
}

func (b bundleRow) Preview(s State, p *widget.Page) text.Spans {
	switch b.item.Form {
	case bundle.Absent:
		p.Words(s.Theme.Warn, s.T("Not in the bundle: %s", b.why))
	case bundle.Line, bundle.Sections:
		p.Words(s.Theme.Warn, s.T("The bundle holds only this of it; %s gives it whole.", s.Keys.Key(keys.Length)))
		p.Words(nil, strings.TrimSpace(b.item.Text))
		p.Gap()
	}
	return b.entryRow.Preview(s, p)
}

func (b bundleRow) Actions(s State) []Action {
	actions := []Action{ticking(s, s.T("tick in"), b.entry)}
	if b.item.Form != bundle.Absent {
		actions = []Action{ticking(s, s.T("untick"), b.entry), resizing(s, b.item)}
	}
	moves := []Action{
		{keys.MoveUp, s.T("earlier"), func() tea.Msg { return reorder(s, b.entry, -1) }},
		{keys.MoveDown, s.T("later"), func() tea.Msg { return reorder(s, b.entry, 1) }},
	}
	if !b.showsOrder {
		moves = unlabelled(moves)
	}
	if len(b.entries(s)) == 0 {
		return append(actions, moves...)
	}
	return slices.Concat(actions, moves, b.entryRow.Actions(s))
}
