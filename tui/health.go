package tui

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"memtend/core"
	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source/claudecode"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

func (s *screen) listHealth() listing {
	if s.loaded == nil {
		return listing{title: s.t("Health"), empty: s.t("Reading…")}
	}
	rows := []item{s.loadsTopic()}
	var faults, lost, warnings []item
	if index := s.survey.health.Index; index != nil {
		rows = append(rows, s.indexTopic(index))
		for _, line := range index.Lost() {
			lost = append(lost, s.lostTopic(line))
		}
	}
	for _, finding := range s.findings.faults {
		faults = append(faults, findingItem{finding})
	}
	for _, warning := range s.loaded.Warnings {
		row := s.remark(warning.String(), "", place(warning.Path, warning.Line), s.masked(s.env.Short(warning.String())))
		row.line = widget.Row{Symbol: text.Span{Text: "!", Style: s.theme.Warn}, Title: text.Plain(row.title)}
		warnings = append(warnings, row)
	}
	if len(faults) == 0 && s.findings.ready {
		rows = append(rows, s.remark("sound", "✓", s.t("No faults or secrets"), s.t("Every note is in the index, every index line loads, and no secret was found.")))
	}
	return listOf(s.t("Health"), "", slices.Concat(rows, []item{s.chartsTopic()},
		section(s.t("Faults and secrets"), faults), section(s.t("Could not be read"), warnings), section(s.t("Below the cut"), lost)))
}

func (s *screen) loadsTopic() topic {
	total := 0
	for _, loaded := range s.survey.health.Loads {
		if loaded.AtStart {
			total += loaded.Units
		}
	}
	return topic{
		id: "loads", title: s.t("What Claude loads at start"),
		line: widget.Row{Title: text.Plain(s.t("Loaded at start")), Note: text.In(s.theme.Muted, draw.Number(total))},
		write: func(p *page) {
			p.words(s.theme.Muted, s.t("In order, with sizes in characters."))
			for _, atStart := range []bool{true, false} {
				files := slices.DeleteFunc(slices.Clone(s.survey.health.Loads), func(loaded catalog.LoadedFile) bool { return loaded.AtStart != atStart })
				if p.gap(); !atStart && len(files) > 0 {
					p.words(s.theme.Muted, s.t("Only when Claude opens a file that they apply to:"))
				}
				for _, loaded := range files {
					name := strings.TrimPrefix(loaded.Path, s.loaded.Project.Checkout()+string(filepath.Separator))
					if loaded.Level == "memory" {
						name = filepath.Base(name)
					}
					size := text.In(s.theme.Muted, s.language.Word(loaded.Level)+" ").Add(nil, fmt.Sprintf("%6s", draw.Number(loaded.Units)))
					p.add(text.Apart(text.Plain(s.env.Short(name)), size, min(p.width, 72)).Render())
				}
			}
			if total == 0 {
				p.words(nil, s.t("Nothing: this project has no CLAUDE.md and no MEMORY.md."))
			}
		},
	}
}

// indexMeter shows whichever of the index's two limits is nearer.
func (s *screen) indexMeter(cells int) text.Spans {
	index := s.survey.health.Index
	if index == nil {
		return nil
	}
	used, limit, figure := index.Lines, claudecode.MaxIndexLines, s.t("%s/%s lines", draw.Number(index.Lines), draw.Number(claudecode.MaxIndexLines))
	if index.Units*limit > used*claudecode.MaxIndexUnits && 2*index.Units > claudecode.MaxIndexUnits {
		used, limit = index.Units, claudecode.MaxIndexUnits
		figure = s.t("%s%% of size", draw.Number(100*used/limit))
	}
	return slices.Concat(text.In(s.theme.Muted, claudecode.IndexName+" "), draw.Meter(s.theme, used, limit, cells)).Add(s.theme.Muted, " "+figure)
}

func (s *screen) indexTopic(index *catalog.Index) topic {
	const context = 6 // lines shown above the cut
	return topic{
		id: "index", title: claudecode.IndexName,
		line: widget.Row{Title: text.Plain(claudecode.IndexName), Note: text.In(s.theme.Muted, draw.Number(index.Lines)+"/"+draw.Number(claudecode.MaxIndexLines))},
		write: func(p *page) {
			p.spans(draw.Meter(s.theme, index.Lines, claudecode.MaxIndexLines, 12).Add(nil, " "+s.t("%s/%s lines", draw.Number(index.Lines), draw.Number(claudecode.MaxIndexLines))))
			p.spans(draw.Meter(s.theme, index.Units, claudecode.MaxIndexUnits, 12).Add(nil, " "+s.t("%s/%s chars", draw.Number(index.Units), draw.Number(claudecode.MaxIndexUnits))))
			p.gap()
			lines := strings.Split(s.masked(strings.Join(index.Text[:max(index.Cut-1, 0)], "\n")), "\n")
			if index.Cut == 0 {
				p.words(s.theme.Good, s.t("All of it reaches Claude."))
				p.gap()
				s.writeMarkdown(p, strings.Join(index.Text, "\n"), nil)
				return
			}
			for _, line := range lines[max(0, len(lines)-context):] {
				p.add(text.Plain(line).Cut(p.width).Render())
			}
			cut := text.In(s.theme.Bad, "── "+s.t("Claude stops reading at line %s", draw.Number(index.Cut))+" "+strings.Repeat("─", p.width))
			p.add(ansi.Truncate(cut.Render(), p.width, ""))
			for _, line := range index.Lost() {
				p.add(text.In(s.theme.Muted, s.maskedWithin(line.Quote, s.entry(line.Entry))).Cut(p.width).Render())
			}
		},
	}
}

func (s *screen) lostTopic(line memory.Evidence) topic {
	quote, entry := s.maskedWithin(line.Quote, s.entry(line.Entry)), s.entry(line.Entry)
	row := topic{id: "lost " + line.Quote, title: place(line.Path, line.Line), line: widget.Row{Title: text.Plain(quote)}}
	row.write = func(p *page) {
		p.words(s.theme.Warn, s.t("This line never reaches Claude."))
		p.gap()
		p.words(nil, quote)
	}
	if entry != nil {
		row.line.Title = text.Plain(s.entryTitle(entry))
		raising := s.planning(keys.Fix, s.t("move above the cut"), func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Raise(entry) })
		row.actions = append([]offer{raising}, entryItem{Entry: entry}.offers(s)...)
	}
	return row
}

func (s *screen) chartsTopic() topic {
	const mostBars = 8
	stats := s.survey.stats
	return topic{
		id: "charts", title: s.t("Memory by age, kind and project"),
		line: widget.Row{Title: text.Plain(s.t("Age, kind and project")), Note: text.In(s.theme.Muted, draw.Number(stats.Entries))},
		write: func(p *page) {
			for i, counts := range [][]catalog.Count{stats.Ages, stats.Kinds, stats.Projects} {
				var bars []draw.Bar
				for _, count := range counts[:min(len(counts), mostBars)] {
					if i < 2 {
						count.Name = s.language.Word(count.Name)
					}
					bars = append(bars, draw.Bar{Label: count.Name, Value: count.Count})
				}
				p.gap()
				p.words(s.theme.Heading, []string{s.t("By age"), s.t("By kind"), s.t("By project")}[i])
				p.add(draw.Chart(s.theme, bars, min(p.width, 72))...)
			}
			p.gap()
			for _, r := range stats.SpotChecks {
				share := func(count int) string { return draw.Number(100*count/r.Rated) + "%" }
				p.words(nil, s.t("Spot checks in %s: %s accurate, %s current, %s useful", r.Month, share(r.Accurate), share(r.Current), share(r.Useful)))
			}
		},
	}
}
