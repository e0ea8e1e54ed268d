package pane

import (
	"context"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// partsPane is the page on which single notes are unticked from a fix. Its preview is the plan for the others.
type partsPane struct {
	plain
	finding  memory.Finding
	parts    [][]memory.Evidence
	unticked []bool
	plan     *change.Plan
	err      error
}

// partsPlannedMsg is the page as it is after a tick.
type partsPlannedMsg struct {
	page *partsPane
	next partsPane
}

func openParts(s State, finding memory.Finding, parts [][]memory.Evidence) tea.Msg {
	page := &partsPane{finding: finding, parts: parts, unticked: make([]bool, len(parts))}
	return Batch{PageOpenedMsg{Pane: page}, page.replan(s, page.unticked)}
}

func (p *partsPane) replan(s State, unticked []bool) tea.Msg {
	next := partsPane{finding: p.finding, parts: p.parts, unticked: unticked, plan: &change.Plan{}}
	return foreground(func(ctx context.Context) tea.Msg {
		narrowed := next.finding
		narrowed.Evidence = nil
		for i, part := range next.parts {
			if !unticked[i] {
				narrowed.Evidence = append(narrowed.Evidence, part...)
			}
		}
		if len(narrowed.Evidence) > 0 {
			next.plan, next.err = s.Loaded.Edit.Fix(ctx, []memory.Finding{narrowed})
		}
		return partsPlannedMsg{p, next}
	})
}

func (p *partsPane) Update(_ State, msg tea.Msg) tea.Msg {
	if planned, ok := msg.(partsPlannedMsg); ok && planned.page == p {
		*p = planned.next
	}
	return nil
}

func (p *partsPane) Rows(s State) Listing {
	row := func(at int) Row { return p.row(s, at) }
	return Listing{Title: text.Line(s.say(p.finding.Headline)), Count: len(p.parts), At: row}
}

func (p *partsPane) row(s State, at int) Row {
	quote := p.parts[at][0]
	entry := s.entry(quote.Entry)
	title := text.Line(s.maskedWithin(quote.Quote, entry))
	if entry != nil && p.finding.Rule != memory.Dangling {
		title = s.entryTitle(entry)
	}
	line := widget.Row{Symbol: text.Span{Text: "✓", Style: s.Theme.Good}, Title: text.Plain(title)}
	tick := s.T("untick")
	if p.unticked[at] {
		line = widget.Row{Symbol: text.Span{Text: "·", Style: s.Theme.Muted}, Title: text.In(s.Theme.Muted, title)}
		tick = s.T("tick in")
	}
	line.Note = fileNote(s, line.Title, fileAndLine(quote.Path, quote.Line))
	toggle := func() tea.Msg {
		unticked := slices.Clone(p.unticked)
		unticked[at] = !unticked[at]
		return p.replan(s, unticked)
	}
	fix := func() tea.Msg {
		whole := &widget.Page{Width: s.PreviewWidth}
		if whole.Width > 0 {
			p.writePlan(s, whole)
		}
		shown := whole.Width > 0 && len(whole.Lines) <= s.PreviewHeight
		return Batch{PageClosedMsg{}, choice{Resolution: edit.Resolution{Plan: p.plan, Err: p.err}}.take(s, shown)}
	}
	return simpleRow{
		id: RowID{"part", strconv.Itoa(at)}, line: line, title: s.T("What %s changes", s.Keys.Key(keys.Fix)),
		write:   func(page *widget.Page) { p.writePlan(s, page) },
		actions: []Action{{keys.Tick, tick, toggle}, {keys.Select, "", toggle}, {keys.Fix, s.T("fix the ticked"), fix}},
	}
}

func (p *partsPane) writePlan(s State, page *widget.Page) {
	switch {
	case p.err != nil:
		page.Words(s.Theme.Bad, s.Problem(p.err))
	case p.plan != nil:
		writeEdits(s, page, p.plan)
	}
}
