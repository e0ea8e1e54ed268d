package pane

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core"
	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/source/claudecode"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

const slimJob JobName = "slim"

// slimPreview is one way to slim the index.
type slimPreview struct {
	loaded  *core.Loaded
	lines   int
	kept    []edit.MovedPart // what the person keeps in place
	plan    *change.Plan
	slimmed edit.Slimmed
	problem error
}

func previewSlim(s State, lines int, kept []edit.MovedPart) *slimPreview {
	request := edit.SlimRequest{Lines: lines}
	for _, part := range kept {
		request.Keep = append(request.Keep, part.Title)
	}
	plan, slimmed, err := s.Loaded.Organize.Slim(request)
	if err != nil && len(kept) > 0 { // what was kept has since left the index
		return previewSlim(s, lines, nil)
	}
	return &slimPreview{s.Loaded, lines, kept, plan, slimmed, err}
}

func replanSlim(s State, lines int, kept []edit.MovedPart) tea.Msg {
	work := func(context.Context, Progress) tea.Msg { return previewSlim(s, lines, kept) }
	return JobRequestedMsg{Name: slimJob, Work: work}
}

// slimPane is the page that shows what slimming would move, and what would still load.
type slimPane struct {
	plain
	*slimPreview
}

func slimming(s State, label string) Action { return Send(keys.Slim, label, openSlim(s)) }

func openSlim(s State) tea.Msg {
	return foreground(func(context.Context) tea.Msg {
		preview := previewSlim(s, edit.SlimLines, nil)
		if preview.problem != nil {
			return Fail(preview.problem)
		}
		return PageOpenedMsg{Pane: &slimPane{slimPreview: preview}}
	})
}

func (p *slimPane) Update(s State, msg tea.Msg) tea.Msg {
	switch msg := msg.(type) {
	case LoadedMsg:
		if p.loaded != s.Loaded {
			return replanSlim(s, p.lines, p.kept)
		}
	case *slimPreview:
		p.slimPreview = msg
	}
	return nil
}

// going are the keys that slim. They come first on every row, so that the footer leads with them.
func (v *slimPreview) going(s State) []Action {
	if v.problem != nil || len(v.slimmed.Moved) == 0 {
		return []Action{Send(keys.Slim, "", Warn(s.T("Nothing changed")))}
	}
	slim := Batch{PageClosedMsg{}, apply(s, v.plan, func(err error) error { return err })}
	return []Action{Send(keys.Slim, s.T("slim now"), slim), Send(keys.Fix, "", slim)}
}

func (p *slimPane) Rows(s State) Listing {
	list := Listing{Title: s.T("Slim %s", claudecode.IndexName), Awaits: slimJob}
	if p.problem != nil {
		list.Empty = s.Problem(p.problem)
		return list
	}
	rows := slices.Concat([]Row{p.stillLoadsRow(s), p.targetRow(s)}, p.diffRow(s), p.partRows(s))
	list.Count, list.At = len(rows), func(i int) Row { return rows[i] }
	return list
}

func (v *slimPreview) stillLoadsRow(s State) Row {
	title, lines := s.T("What will still load"), s.Count(v.slimmed.Lines, "1 line", "%s lines")
	return simpleRow{
		id: RowID{Kind: "still loads"}, title: title, actions: v.going(s),
		line: widget.Row{Title: text.Plain(s.T("Will still load")), Note: text.In(s.Theme.Muted, lines)},
		write: func(p *widget.Page) {
			writeMeters(s, p, v.slimmed.Meter)
			if len(v.slimmed.Moved) == 0 && len(v.kept) == 0 {
				p.Words(s.Theme.Good, s.T("It is within the target already. Lower the target to move more."))
			}
			for _, note := range v.plan.Notes {
				p.Words(s.Theme.Warn, s.say(note))
			}
			p.Gap()
			writeMarkdown(s, p, v.slimmed.Index)
		},
	}
}

func (v *slimPreview) targetRow(s State) Row {
	help := s.T("Claude Code loads %s lines, and asks for %s.", draw.Number(claudecode.MaxIndexLines),
		draw.Number(edit.SlimLines))
	ask := func() tea.Msg {
		return DialogOpenedMsg{prompt{
			title: s.T("Slim to how many lines?"), help: help, verb: s.T("preview"), field: widget.NewField(""),
			answered: func(s State, typed string) tea.Msg {
				lines, err := strconv.Atoi(strings.TrimSpace(typed))
				if err != nil || lines < 1 || lines > claudecode.MaxIndexLines {
					return Warn(s.T("Give a number from 1 to %s", draw.Number(claudecode.MaxIndexLines)))
				}
				return replanSlim(s, lines, v.kept)
			},
		}}
	}
	lines := text.In(s.Theme.Muted, s.Count(v.lines, "1 line", "%s lines"))
	return simpleRow{
		id: RowID{Kind: "target"}, title: s.T("Target"),
		line:    widget.Row{Title: text.Plain(s.T("Target")), Note: lines},
		write:   func(p *widget.Page) { p.Words(nil, help) },
		actions: append(v.going(s), Action{keys.Open, s.T("change"), ask}),
	}
}

func (v *slimPreview) diffRow(s State) []Row {
	if len(v.slimmed.Moved) == 0 {
		return nil
	}
	title := s.T("The exact change")
	return []Row{simpleRow{
		id: RowID{Kind: "diff"}, title: title, line: widget.Row{Title: text.Plain(title)}, actions: v.going(s),
		write: func(p *widget.Page) { writePlan(s, p, v.plan) },
	}}
}

// partRows list what moves and what is kept, in the index's order. A section that loses only some lines has a row
// above them, by which all of it can be kept.
func (v *slimPreview) partRows(s State) []Row {
	parts := slices.Concat(v.slimmed.Moved, v.kept)
	for _, part := range v.slimmed.Moved {
		if part.Section != nil {
			parts = append(parts, *part.Section)
		}
	}
	slices.SortStableFunc(parts, func(a, b edit.MovedPart) int { return cmp.Compare(a.Line, b.Line) })
	parts = slices.CompactFunc(parts, func(a, b edit.MovedPart) bool { return a.Line == b.Line })
	if len(parts) == 0 {
		return nil
	}
	rows := []Row{heading{s.T("Moves out"), draw.Number(len(v.slimmed.Moved))}}
	for _, part := range parts {
		rows = append(rows, v.partRow(s, part))
	}
	return rows
}

func (v *slimPreview) partRow(s State, part edit.MovedPart) Row {
	isThis := func(kept edit.MovedPart) bool { return kept.Title == part.Title }
	others := slices.DeleteFunc(slices.Clone(v.kept), isThis)
	line := widget.Row{
		Symbol: text.Span{Text: "→", Style: s.Theme.Muted}, Title: text.Plain(plainLine(s.Masked(part.Title))),
		Note: text.In(s.Theme.Muted, draw.Number(part.Lines)),
	}
	fate, label := s.T("Moves to %s.", s.Masked(part.File)), s.T("keep in place")
	next := append(slices.Clone(others), part)
	switch {
	case len(others) < len(v.kept):
		fate, label, next = s.T("Stays in place."), s.T("let it move"), others
		line.Symbol, line.Note = text.Span{Text: "✓", Style: s.Theme.Good}, text.In(s.Theme.Good, s.T("stays"))
	case part.File == "":
		fate, line.Symbol.Text, line.Note = s.T("Some of its lines move."), "▼", nil
	case part.Section != nil:
		line.Title = append(text.Plain("  "), line.Title...)
	}
	toggle := replanSlim(s, v.lines, next)
	return simpleRow{
		id: RowID{"part", strconv.Itoa(part.Line)}, title: fileAndLine(claudecode.IndexName, part.Line), line: line,
		actions: append(v.going(s), Send(keys.Keep, label, toggle), Send(keys.Tick, "", toggle)),
		write: func(p *widget.Page) {
			p.Words(s.Theme.Muted, fate)
			p.Gap()
			writeMarkdown(s, p, strings.TrimSpace(part.Text))
		},
	}
}
