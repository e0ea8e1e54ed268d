package pane

import (
	"memtend/core/catalog"
	"memtend/tui/draw"
	"memtend/tui/text"
	"memtend/tui/widget"
)

func writeCharts(s State, p *widget.Page) text.Spans {
	stats := s.Survey.Stats
	writeChart(s, p, s.T("By age"), stats.Ages, s.Language.Word)
	writeChart(s, p, s.T("By kind"), stats.Kinds, s.Language.Kind)
	writeChart(s, p, s.T("By project"), stats.Projects, text.Line)
	for _, month := range stats.SpotChecks {
		share := func(count int) string { return draw.Number(100*count/month.Rated) + "%" }
		p.Words(nil, s.T("Spot checks in %s: %s accurate, %s current, %s useful",
			month.Month, share(month.Accurate), share(month.Current), share(month.Useful)))
	}
	return text.In(s.Theme.Heading, s.T("Memory by age, kind and project"))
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
