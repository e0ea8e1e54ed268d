package widget

import (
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

// Share adds blocks so that each is in view. The gaps go first. Then the blocks take lines in turn, those that are
// cut end in an ellipsis, and the page ends in more.
func (p *Page) Share(blocks [][]string, more text.Spans) {
	if gaps := p.Holds(blocks); gaps || heightOf(blocks, 0) <= p.Height {
		for _, block := range blocks {
			if len(block) > 0 && gaps {
				p.Gap()
			}
			p.Add(block...)
		}
		return
	}
	shares, left := make([]int, len(blocks)), p.Height-1
	for turn := 0; left > 0; turn++ {
		if i := len(blocks) - 1 - turn%len(blocks); shares[i] < len(blocks[i]) {
			shares[i], left = shares[i]+1, left-1
		}
	}
	for i, block := range blocks {
		p.Add(block[:shares[i]]...)
		if last := len(p.Lines) - 1; shares[i] > 0 && shares[i] < len(block) {
			p.Lines[last] = text.Fit(p.Lines[last]+" …", p.Width)
		}
	}
	p.Add(more.Cut(p.Width).Render())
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
