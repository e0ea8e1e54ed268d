package widget

import (
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"memtend/tui/text"
)

// Page collects the lines of a preview or a dialog.
type Page struct {
	Width  int
	Brief  bool // drawn on every move of the cursor, so long texts are cut
	Lines  []string
	Cursor *tea.Position // where typing goes, in a dialog
}

// Add adds lines that are drawn already.
func (p *Page) Add(lines ...string) { p.Lines = append(p.Lines, lines...) }

// Spans adds a paragraph in several styles.
func (p *Page) Spans(spans text.Spans) { p.Add(spans.Wrap(p.Width)...) }

// Words adds a paragraph, unless it is empty.
func (p *Page) Words(style *lipgloss.Style, paragraph string) {
	if paragraph != "" {
		p.Spans(text.In(style, paragraph))
	}
}

// Gap leaves one empty line, never two and never at the top.
func (p *Page) Gap() {
	if len(p.Lines) > 0 && p.Lines[len(p.Lines)-1] != "" {
		p.Add("")
	}
}

// Bullet adds a paragraph that hangs beside a symbol.
func (p *Page) Bullet(symbol, spans text.Spans) {
	indent := symbol.Width() + 1
	p.Add(text.Hang(symbol.Render()+" ", text.Spaces(indent), spans.Wrap(p.Width-indent))...)
}
