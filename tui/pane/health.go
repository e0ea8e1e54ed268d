package pane

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/source/claudecode"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// widestTable keeps a figure near its name in a wide window.
const widestTable = 72

// healthPane is the pane of what Claude loads, and of what keeps memory from reaching it.
type healthPane struct{ plain }

func (healthPane) Title(s State) (string, int) { return s.T("Health"), countLikely(s.Findings.faults) }

func (healthPane) Rows(s State) Listing {
	rows := []Row{loadsRow(s)}
	var lost, warnings []Row
	if index := s.Survey.Health.Index; index != nil {
		rows = append(rows, indexRow(s, index))
		for _, line := range index.Lost() {
			lost = append(lost, lostRow(s, line))
		}
	}
	for _, warning := range s.Loaded.Warnings {
		row := remark(s, "", fileAndLine(warning.Path, warning.Line), s.Masked(s.env.Short(warning.String())))
		row.id = RowID{"warning", warning.String()}
		row.line = widget.Row{Symbol: text.Span{Text: "!", Style: s.Theme.Warn}, Title: text.Plain(row.title)}
		warnings = append(warnings, row)
	}
	if len(s.Findings.faults) == 0 && s.Findings.ready {
		rows = append(rows, remark(s, "✓", s.T("No faults or secrets"),
			s.T("Every note is in the index, every index line loads, and no secret was found.")))
	}
	return listOf(s.T("Health"), "", slices.Concat(rows, []Row{chartsRow(s)},
		section(s.T("Faults and secrets"), findingRows(s.Findings.faults)),
		section(s.T("Could not be read"), warnings),
		section(s.T("Below the cut"), lost)))
}

func loadsRow(s State) Row {
	total := s.Survey.Health.AtStart()
	return simpleRow{
		id: RowID{Kind: "loads"}, title: s.T("What Claude loads at start"),
		line: widget.Row{Title: text.Plain(s.T("Loaded at start")), Note: text.In(s.Theme.Muted, draw.Number(total))},
		write: func(p *widget.Page) {
			writeLoads(s, p, s.T("In order, with sizes in characters."), true)
			writeLoads(s, p, s.T("Only when Claude opens a file that they apply to:"), false)
			if total == 0 {
				p.Words(nil, s.T("Nothing: this project has no CLAUDE.md and no MEMORY.md."))
			}
		},
	}
}

func writeLoads(s State, p *widget.Page, caption string, atStart bool) {
	files := slices.Clone(s.Survey.Health.Loads)
	files = slices.DeleteFunc(files, func(file catalog.LoadedFile) bool { return file.AtStart != atStart })
	if len(files) == 0 {
		return
	}
	p.Words(s.Theme.Muted, caption)
	for _, loaded := range files {
		name := strings.TrimPrefix(loaded.Path, s.Loaded.Project.Checkout()+string(filepath.Separator))
		if loaded.Level == "memory" {
			name = filepath.Base(name)
		}
		size := text.In(s.Theme.Muted, s.Language.Word(loaded.Level)).
			Add(nil, fmt.Sprintf(" %6s", draw.Number(loaded.Units)))
		p.Add(text.Apart(text.Plain(s.env.Short(name)), size, min(p.Width, widestTable)).Render())
	}
	p.Gap()
}

// IndexMeter shows whichever of the index's two limits is nearer, or nothing when there is no index.
func IndexMeter(s State, cells int) string {
	index := s.Survey.Health.Index
	if index == nil {
		return ""
	}
	used, limit := index.Lines, claudecode.MaxIndexLines
	figure := s.T("%s/%s lines", draw.Number(used), draw.Number(limit))
	if index.Units*limit > used*claudecode.MaxIndexUnits && 2*index.Units > claudecode.MaxIndexUnits {
		used, limit = index.Units, claudecode.MaxIndexUnits
		figure = s.T("%s%% of size", draw.Number(100*used/limit))
	}
	muted := s.Theme.Muted
	return muted.Render(claudecode.IndexName+" ") + draw.Meter(s.Theme, used, limit, cells) + muted.Render(" "+figure)
}

func indexRow(s State, index *catalog.Index) Row {
	const cells = 12
	lines, mostLines := draw.Number(index.Lines), draw.Number(claudecode.MaxIndexLines)
	return simpleRow{
		id: RowID{Kind: "index"}, title: claudecode.IndexName,
		line: widget.Row{Title: text.Plain(claudecode.IndexName), Note: text.In(s.Theme.Muted, lines+"/"+mostLines)},
		write: func(p *widget.Page) {
			chars := s.T("%s/%s chars", draw.Number(index.Units), draw.Number(claudecode.MaxIndexUnits))
			p.Add(draw.Meter(s.Theme, index.Lines, claudecode.MaxIndexLines, cells)+" "+
				s.T("%s/%s lines", lines, mostLines),
				draw.Meter(s.Theme, index.Units, claudecode.MaxIndexUnits, cells)+" "+chars, "")
			if index.Cut > 0 {
				writeCut(s, p, index)
				return
			}
			p.Words(s.Theme.Good, s.T("All of it reaches Claude."))
			p.Gap()
			writeMarkdown(s, p, strings.Join(index.Text, "\n"), nil)
		},
	}
}

// writeCut draws the place where Claude stops reading an index.
func writeCut(s State, p *widget.Page, index *catalog.Index) {
	const linesAbove = 6
	read := strings.Split(s.Masked(strings.Join(index.Text[:index.Cut-1], "\n")), "\n")
	for _, line := range read[max(0, len(read)-linesAbove):] {
		p.Add(text.Plain(line).Cut(p.Width).Render())
	}
	cut := "── " + s.T("Claude stops reading at line %s", draw.Number(index.Cut)) + " " + strings.Repeat("─", p.Width)
	p.Add(s.Theme.Bad.Render(ansi.Truncate(cut, p.Width, "")))
	for _, line := range index.Lost() {
		p.Add(text.In(s.Theme.Muted, s.maskedWithin(line.Quote, s.entry(line.Entry))).Cut(p.Width).Render())
	}
}

func lostRow(s State, line memory.Evidence) Row {
	entry := s.entry(line.Entry)
	quote := s.maskedWithin(line.Quote, entry)
	row := simpleRow{
		id: RowID{"lost", line.Quote}, title: fileAndLine(line.Path, line.Line),
		line: widget.Row{Title: text.Plain(quote)},
		write: func(p *widget.Page) {
			p.Words(s.Theme.Warn, s.T("This line never reaches Claude."))
			p.Gap()
			p.Words(nil, quote)
		},
	}
	if entry != nil {
		raise := func(e *edit.Editor) (*change.Plan, error) { return e.Raise(entry) }
		row.line.Title = text.Plain(s.entryTitle(entry))
		row.actions = append([]Action{changing(s, keys.Fix, s.T("move above the cut"), raise)},
			entryRow{entry: entry}.Actions(s)...)
	}
	return row
}

func chartsRow(s State) Row {
	stats := s.Survey.Stats
	total := text.In(s.Theme.Muted, draw.Number(stats.Entries))
	return simpleRow{
		id: RowID{Kind: "charts"}, title: s.T("Memory by age, kind and project"),
		line: widget.Row{Title: text.Plain(s.T("Age, kind and project")), Note: total},
		write: func(p *widget.Page) {
			writeChart(s, p, s.T("By age"), stats.Ages, s.Language.Word)
			writeChart(s, p, s.T("By kind"), stats.Kinds, s.Language.Word)
			writeChart(s, p, s.T("By project"), stats.Projects, text.Line)
			for _, month := range stats.SpotChecks {
				share := func(count int) string { return draw.Number(100*count/month.Rated) + "%" }
				p.Words(nil, s.T("Spot checks in %s: %s accurate, %s current, %s useful",
					month.Month, share(month.Accurate), share(month.Current), share(month.Useful)))
			}
		},
	}
}

func writeChart(s State, p *widget.Page, title string, counts []catalog.Count, label func(string) string) {
	const mostBars = 8
	var bars []draw.Bar
	for _, count := range counts[:min(len(counts), mostBars)] {
		bars = append(bars, draw.Bar{Label: label(count.Name), Value: count.Count})
	}
	p.Words(s.Theme.Heading, title)
	p.Add(draw.Chart(s.Theme, bars, min(p.Width, widestTable))...)
	p.Gap()
}
