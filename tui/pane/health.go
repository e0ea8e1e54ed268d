package pane

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"memtend/core"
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
type healthPane struct {
	cost     *core.StartCost // nil until it is first known
	measured *core.Loaded    // that the cost is of, or is being worked out for
}

const costJob JobName = "cost"

func (p *healthPane) Update(s State, msg tea.Msg) tea.Msg {
	switch msg := msg.(type) {
	case LoadedMsg, TabChosenMsg:
		if s.Tab == keys.Health && p.measured != s.Loaded {
			p.measured = s.Loaded
			return measureCost(s)
		}
	case *core.StartCost:
		p.cost = msg
	case ProjectChosenMsg:
		p.cost = nil
	}
	return nil
}

func (*healthPane) Actions(s State) []Action {
	if s.Survey.Health.Index == nil {
		return nil
	}
	return []Action{slimming(s, s.T("slim"))}
}

func (*healthPane) Title(s State) (string, int) { return s.T("Health"), countLikely(s.Findings.faults) }

func (p *healthPane) Rows(s State) Listing {
	if p.cost == nil {
		return Listing{Title: s.T("Health"), Empty: s.T("Reading…"), Awaits: costJob}
	}
	var rows, lost, warnings []Row
	if index := s.Survey.Health.Index; index != nil {
		for _, line := range index.Lost() {
			lost = append(lost, lostRow(s, line))
		}
	}
	for _, warning := range s.Loaded.Warnings {
		problem := s.Language.Problem(s.Masked(s.env.Short(warning.String())))
		row := remark(s, "", fileAndLine(warning.Path, warning.Line), problem)
		row.id = RowID{"warning", warning.String()}
		row.line = widget.Row{Symbol: text.Span{Text: "!", Style: s.Theme.Warn}, Title: text.Plain(row.title)}
		warnings = append(warnings, row)
	}
	if len(s.Findings.faults) == 0 && s.Findings.ready {
		rows = append(rows, heading{name: s.T("Faults and secrets")}, remark(s, "✓", s.T("No faults or secrets"),
			s.T("Every note is in the index, every index line loads, and no secret was found.")))
	}
	list := listOf(s.T("Health"), "", slices.Concat(costRows(s, p.cost), savingRows(s, p.cost), rows,
		section(s.T("Faults and secrets"), findingRows(s.Findings.faults)),
		section(s.T("Could not be read"), warnings),
		section(s.T("Below the cut"), lost)))
	list.Awaits = costJob
	return list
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

// writeMeters draws an index's lines and characters against their limits.
func writeMeters(s State, p *widget.Page, meter claudecode.Meter) {
	const cells = 12
	lines := s.T("%s/%s lines", draw.Number(meter.Lines), draw.Number(claudecode.MaxIndexLines))
	chars := s.T("%s/%s chars", draw.Number(meter.Units), draw.Number(claudecode.MaxIndexUnits))
	p.Add(draw.Meter(s.Theme, meter.Lines, claudecode.MaxIndexLines, cells)+" "+lines,
		draw.Meter(s.Theme, meter.Units, claudecode.MaxIndexUnits, cells)+" "+chars, "")
}

func writeIndex(s State, p *widget.Page, index *catalog.Index) {
	writeMeters(s, p, index.Meter)
	if index.Cut > 0 {
		writeCut(s, p, index)
		return
	}
	p.Words(s.Theme.Good, s.T("All of it reaches Claude."))
	p.Gap()
	writeMarkdown(s, p, strings.Join(index.Text, "\n"))
}

// writeCut draws the place where Claude stops reading an index.
func writeCut(s State, p *widget.Page, index *catalog.Index) {
	const linesAbove = 6
	read := strings.Split(s.Masked(strings.Join(index.Text[:index.Cut-1], "\n")), "\n")
	for _, line := range read[max(0, len(read)-linesAbove):] {
		p.Add(text.Plain(plainLine(line)).Cut(p.Width).Render())
	}
	cut := "── " + s.T("Claude stops reading at line %s", draw.Number(index.Cut)) + " " +
		strings.Repeat("─", p.Width)
	p.Add(s.Theme.Bad.Render(ansi.Truncate(cut, p.Width, "")))
	for _, line := range index.Lost() {
		words := plainLine(s.maskedWithin(line.Quote, s.entry(line.Entry)))
		p.Add(text.In(s.Theme.Muted, words).Cut(p.Width).Render())
	}
}

func lostRow(s State, line memory.Evidence) Row {
	entry := s.entry(line.Entry)
	quote := s.maskedWithin(line.Quote, entry)
	row := simpleRow{
		id: RowID{"lost", line.Quote}, title: fileAndLine(line.Path, line.Line),
		line: widget.Row{Title: text.Plain(plainLine(quote))},
		write: func(p *widget.Page) {
			p.Words(s.Theme.Warn, s.T("This line never reaches Claude."))
			p.Gap()
			writeMasked(s, p, strings.TrimSpace(quote), nil)
		},
	}
	if entry != nil {
		raise := func(e *edit.Editor) (*change.Plan, error) { return e.Raise(entry) }
		row.actions = append([]Action{changing(s, keys.Fix, s.T("move above the cut"), raise)},
			entryRow{entry: entry}.Actions(s)...)
	}
	return row
}
