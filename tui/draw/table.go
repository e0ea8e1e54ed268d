package draw

import (
	"strings"

	extended "github.com/yuin/goldmark/extension/ast"

	"memtend/tui/text"
)

// table draws columns when they fit, and otherwise each row as a record.
func (m renderer) table(table *extended.Table, width int) []string {
	var rows [][]text.Spans
	widths := make([]int, len(table.Alignments))
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []text.Spans
		for cell := row.FirstChild(); cell != nil && len(cells) < len(widths); cell = cell.NextSibling() {
			spans := m.inline(cell, nil)
			widths[len(cells)] = max(widths[len(cells)], spans.Width())
			cells = append(cells, spans)
		}
		rows = append(rows, cells)
	}
	total := 2 * (len(widths) - 1)
	for _, column := range widths {
		total += column
	}
	if total > width {
		return m.records(rows[0], rows[1:], width)
	}
	var lines []string
	for i, cells := range rows {
		var drawn []string
		for column, cell := range cells {
			if i == 0 {
				cell = cell.Under(m.theme.Strong)
			}
			drawn = append(drawn, text.Fit(m.wrap(cell, width)[0], widths[column]))
		}
		if lines = append(lines, strings.Join(drawn, "  ")); i == 0 {
			lines = append(lines, Rule(m.theme, total))
		}
	}
	return lines
}

func (m renderer) records(header []text.Spans, rows [][]text.Spans, width int) []string {
	var lines []string
	for _, cells := range rows {
		var fields []string
		for column, cell := range cells {
			fields = append(fields, m.wrap(append(text.In(m.theme.Muted, header[column].String()+": "), cell...),
				width-2)...)
		}
		lines = append(lines, text.Hang(m.theme.Muted.Render("• "), "  ", fields)...)
	}
	return lines
}
