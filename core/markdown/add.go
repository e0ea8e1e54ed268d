package markdown

import (
	"slices"
	"strings"
)

// Replace puts other lines in place of these. An empty replacement cuts them.
func (d *Document) Replace(first, last int, replacement string) Cutting {
	if replacement == "" {
		return d.CutLines(first, last)
	}
	cut := Cut{Line: first, Text: strings.Join(d.lines[first-1:last], "\n"), Left: replacement}
	if above := d.lines.filledUpTo(first - 1); above > 0 {
		cut.Above, cut.Gap = d.lines[above-1], first-1-above
	}
	rest := slices.Concat(d.lines[:first-1], []string{replacement}, d.lines[last:])
	return Cutting{Rest: strings.Join(rest, "\n"), Cuts: []Cut{cut}}
}

// Excerpt returns blocks as a text of their own, word for word: each under the labels and table header that it
// stood under, but not under its headings, and no further indented than those.
func (d *Document) Excerpt(blocks ...*Block) string {
	var excerpt strings.Builder
	written, last := map[*Block]bool{}, (*Block)(nil)
	for _, block := range Outermost(blocks) {
		pieces := []*Block{block}
		for p := block.Parent; p != nil && p.Kind != Section && d.onlyIntroduces(p); p = p.Parent {
			pieces = slices.Insert(pieces, 0, p)
		}
		indent := indentOf(d.Of(pieces[0]))
		for _, piece := range slices.DeleteFunc(pieces, func(p *Block) bool { return written[p] }) {
			text := d.Opening(piece)
			if piece == block {
				text = d.Of(piece)
			}
			if last != nil {
				excerpt.WriteString("\n")
			}
			if last != nil && piece.Kind != Row && (piece.Kind != Item || last.Kind != Item && piece.Parent != last) {
				excerpt.WriteString("\n")
			}
			excerpt.WriteString(strings.ReplaceAll("\n"+text, "\n"+indent, "\n")[1:])
			written[piece], last = true, piece
		}
	}
	return excerpt.String()
}

// Add returns the text with more blocks at the end of a section, above its subsections, or at the end of the file
// for nil. An item joins the list that it follows, and is numbered with it.
func (d *Document) Add(section *Block, text string) string {
	text = strings.Trim(text, "\n")
	if section == nil {
		return d.insert(d.lines.filledUpTo(len(d.lines)), text, numberedOn)
	}
	return d.addUnder(section, text, numberedOn)
}

// AddFirst returns the text with more blocks at its top, below its front matter and title.
func (d *Document) AddFirst(text string) string {
	line := ParseFront(d.Text).Lines
	if len(d.Blocks) > 0 && d.Blocks[0].Level == 1 {
		line = d.Blocks[0].Line + strings.Count(d.Opening(d.Blocks[0]), "\n")
	}
	return d.insert(line, strings.Trim(text, "\n"), nil)
}

// fellows returns the children of a block, or of the file for nil, among which a text may stand:
// sections stand last, so a section goes among those, and anything else before them.
func (d *Document) fellows(parent *Block, text string) []*Block {
	section := opensSection(text)
	return slices.DeleteFunc(slices.Clone(d.childrenOf(parent)), func(block *Block) bool {
		return block.Kind == Rule || (block.Kind == Section) != section
	})
}

func opensSection(text string) bool {
	blocks := Parse(text).Blocks
	return len(blocks) > 0 && blocks[0].Kind == Section
}

func (d *Document) addUnder(parent *Block, text string, number numbering) string {
	var line int
	switch fellows, section := d.fellows(parent, text), opensSection(text); {
	case section && parent == nil:
		line = d.lines.filledUpTo(len(d.lines))
	case section:
		line = parent.Last
	case len(fellows) > 0:
		line = fellows[len(fellows)-1].Last
	case parent != nil:
		line = parent.Line + strings.Count(d.Opening(parent), "\n")
	default:
		line = ParseFront(d.Text).Lines
	}
	return d.insert(line, text, number)
}

// insert puts text below a line that is not blank, or at the top for 0, with a blank line on each side
// unless it carries on a list or a table there.
func (d *Document) insert(line int, text string, number numbering) string {
	added := Parse(text)
	if len(added.Blocks) == 0 {
		return d.Text
	}
	first, last := added.Blocks[0].Kind, added.Blocks[len(added.Blocks)-1].Kind
	if strings.HasPrefix(text, "|") && first == Text { // rows are a paragraph without their header
		first, last = Row, Row
	}
	carriesOn := func(kind Kind, neighbour int) bool {
		for block := d.holding(neighbour, neighbour); block != nil; block = block.Parent {
			if block.Kind == kind && kind == Item || block.Kind == Table && kind == Row {
				return true
			}
		}
		return false
	}
	lines, below := slices.Clone(d.lines[:line]), d.lines.filledFrom(line+1)
	if line > 0 && !carriesOn(first, line) {
		lines = append(lines, "")
	}
	at := len(lines) + 1
	lines = append(lines, added.lines...)
	if below > len(d.lines) || !carriesOn(last, below) {
		lines = append(lines, "")
	}
	text = strings.Join(append(lines, d.lines[below-1:]...), "\n")
	if number != nil {
		return number(Parse(text), at)
	}
	return text
}
