package pane

import (
	"cmp"
	"context"
	"slices"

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

// So that faults stay on the first screen, only the costliest files and sections have a row.
const (
	mostCostlyFiles    = 4
	mostCostlySections = 3
)

func measureCost(s State) tea.Msg {
	return JobRequestedMsg{Name: costJob, Work: func(ctx context.Context, _ Progress) tea.Msg {
		cost, err := s.Loaded.StartCost(ctx)
		if err != nil {
			return Batch{&cost, Warn(s.Problem(err))}
		}
		return &cost
	}}
}

// connect installs the hooks and the server, after showing the diff.
func connect(s State) tea.Msg {
	return perform(s, func(*edit.Editor) (*change.Plan, error) { return s.Curator.PlanSetup(s.Program) })
}

func tokensLine(s State, title string, tokens int) widget.Row {
	return widget.Row{Title: text.Plain(title), Note: text.In(s.Theme.Muted, draw.Number(tokens))}
}

// costRows say what each start of Claude Code costs: in all, for the costliest files, and for the hook.
func costRows(s State, cost *core.StartCost) []Row {
	total := simpleRow{
		id: RowID{Kind: "cost"}, title: s.T("What each start of Claude Code costs"),
		line:  widget.Row{Title: text.In(s.Theme.Strong, s.T("In all")), Note: text.Plain(draw.Number(cost.Tokens()))},
		write: func(p *widget.Page) { writeCost(s, p, cost) },
	}
	rows := []Row{heading{s.T("Each start"), s.T("tokens")}, total}
	files := slices.DeleteFunc(slices.Clone(cost.Files), func(file core.FileCost) bool { return !file.AtStart })
	slices.SortStableFunc(files, func(a, b core.FileCost) int { return cmp.Compare(b.Tokens, a.Tokens) })
	for i, file := range files {
		if i < mostCostlyFiles || file.IsIndex {
			rows = append(rows, fileCostRow(s, file))
		}
	}
	return append(rows, hookRow(s, cost))
}

func writeCost(s State, p *widget.Page, cost *core.StartCost) {
	var atStart, later []draw.Bar
	for _, file := range cost.Files {
		bar := draw.Bar{Label: s.fileName(file.Path, !file.IsIndex), Value: file.Tokens}
		if file.AtStart {
			atStart = append(atStart, bar)
		} else {
			later = append(later, bar)
		}
	}
	if cost.Connected {
		atStart = append(atStart, draw.Bar{Label: s.T("memtend's hook"), Value: cost.HookTokens})
	}
	chart := func(caption string, bars []draw.Bar) {
		if len(bars) > 0 {
			p.Words(nil, caption)
			p.Add(draw.Chart(s.Theme, bars, min(p.Width, widestTable))...)
			p.Gap()
		}
	}
	chart(s.T("About %s tokens, before you type a word:", draw.Number(cost.Tokens())), atStart)
	if len(atStart) == 0 {
		p.Words(nil, s.T("Nothing: this project has no CLAUDE.md and no MEMORY.md."))
		p.Gap()
	}
	chart(s.T("Only when Claude opens a file that they apply to:"), later)
	p.Words(s.Theme.Muted, s.T("Other programs' hooks are not counted, as only running them would tell."))
}

func fileCostRow(s State, file core.FileCost) Row {
	name := s.fileName(file.Path, !file.IsIndex)
	row := simpleRow{
		id: RowID{"file", file.Path}, title: name, line: tokensLine(s, name, file.Tokens),
		actions: append(openingFile(s, file.Path, 0), editingFile(s, s.T("edit"), file.Path, 1)),
		write:   func(p *widget.Page) { writeMarkdown(s, p, file.Text) },
	}
	if index := s.Survey.Health.Index; file.IsIndex && index != nil {
		row.write = func(p *widget.Page) { writeIndex(s, p, index) }
		if index.Cut > 0 {
			row.line.Title = row.line.Title.Add(s.Theme.Bad, " "+s.T("cut off"))
		}
	}
	return row
}

func hookRow(s State, cost *core.StartCost) Row {
	name := s.T("memtend's hook")
	row := simpleRow{id: RowID{Kind: "hook"}, title: name, line: tokensLine(s, name, cost.HookTokens)}
	row.write = func(p *widget.Page) {
		switch {
		case !cost.Connected:
			p.Words(s.Theme.Warn, s.T("Claude Code is not connected, so sticky entries reach it only in a bundle."))
			p.Words(nil, s.T("%s connects it, after showing the diff. Each start would then cost about %s tokens more.",
				s.Keys.Key(keys.Connect), draw.Number(cost.HookTokens)))
		case cost.HookText == "":
			p.Words(nil, s.T("It has nothing to send at the start."))
		default:
			p.Words(s.Theme.Muted, s.T("It sends this at each start. Unpinning an entry lowers it."))
		}
		p.Gap()
		writeMarkdown(s, p, cost.HookText)
	}
	if !cost.Connected {
		row.line.Note = text.In(s.Theme.Muted, s.T("off"))
		row.actions = []Action{Send(keys.Connect, s.T("connect"), connect(s))}
	}
	return row
}

// savingRows are what would lower the cost most.
func savingRows(s State, cost *core.StartCost) []Row {
	var rows []Row
	if index := s.Survey.Health.Index; index != nil && edit.NeedsSlimming(index.Meter) {
		title := s.T("Slim %s", claudecode.IndexName)
		rows = append(rows, simpleRow{
			id: RowID{Kind: "slim"}, title: title,
			line:    widget.Row{Title: text.Plain(title), Note: text.In(s.Theme.Key, s.Keys.Key(keys.Slim))},
			actions: []Action{Send(keys.Open, s.T("preview"), openSlim(s))},
			write: func(p *widget.Page) {
				writeMeters(s, p, index.Meter)
				p.Words(nil, s.T("Slimming moves sections, word for word, into notes that the index links to."))
				p.Words(nil, s.T("You see first what will still load."))
			},
		})
	}
	for _, section := range cost.Sections[:min(len(cost.Sections), mostCostlySections)] {
		rows = append(rows, simpleRow{
			id: RowID{"section", section.Path + section.Text}, title: s.Masked(fileAndLine(section.Path, section.Line)),
			line:    tokensLine(s, blockTitle(section.Text), section.Tokens),
			actions: openingFile(s, section.Path, section.Line),
			write: func(p *widget.Page) {
				p.Words(s.Theme.Muted, s.T(
					"This loads at each start. Open it, and %s makes it a note that loads on demand.",
					s.Keys.Key(keys.Split)))
				p.Gap()
				writeMasked(s, p, section.Text, nil)
			},
		})
	}
	if len(rows) == 0 {
		return nil
	}
	return append([]Row{heading{name: s.T("To lower it")}}, rows...)
}
