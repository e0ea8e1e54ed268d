package widget

import (
	"math"
	"slices"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"memtend/tui/text"
)

// Page collects the lines of a preview or a dialog.
type Page struct {
	Width  int
	Height int  // the lines in view without scrolling, or 0 for any number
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

// Holds reports whether blocks of lines, with a gap between them, are all in view.
func (p *Page) Holds(blocks [][]string) bool { return p.Height == 0 || heightOf(blocks, 1) <= p.Height }

// Share adds blocks so that each is in view. The gaps go first; then the longest are cut, and end in more.
func (p *Page) Share(blocks [][]string, more text.Spans) {
	const shortest = 3
	gaps, most := p.Holds(blocks), math.MaxInt
	cut := slices.Clone(blocks)
	for p.Height > 0 && heightOf(cut, 0) > p.Height && most > shortest {
		most = min(most-1, p.Height)
		for i, block := range blocks {
			cut[i] = block[:min(len(block), most)]
		}
	}
	for i, block := range cut {
		if len(block) > 0 && gaps {
			p.Gap()
		}
		if p.Add(block...); len(block) < len(blocks[i]) {
			p.Lines[len(p.Lines)-1] = more.Cut(p.Width).Render()
		}
	}
}

func heightOf(blocks [][]string, gap int) int {
	height := -gap
	for _, block := range blocks {
		if len(block) > 0 {
			height += len(block) + gap
		}
	}
	return height
}

// Bullet adds a paragraph that hangs beside a symbol.
func (p *Page) Bullet(symbol, spans text.Spans) {
	indent := symbol.Width() + 1
	p.Add(text.Hang(symbol.Render()+" ", text.Spaces(indent), spans.Wrap(p.Width-indent))...)
}
