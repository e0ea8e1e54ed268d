package markdown

import (
	"slices"
	"strings"
)

// Parse finds the blocks of a file, or of a note's body. Front matter is in no block.
func Parse(text string) *Document {
	d := &Document{Text: text, lines: strings.Split(text, "\n")}
	d.starts = make([]int, len(d.lines))
	for i := 1; i < len(d.lines); i++ {
		d.starts[i] = d.starts[i-1] + len(d.lines[i-1]) + 1
	}
	d.roles = rolesOf(text, d.lines)
	flat := parseBlocks(d.lines, d.roles)
	d.measure(flat, nil, len(d.lines))
	d.Blocks = nestSections(nestLeadIns(text, flat))
	d.measure(d.Blocks, nil, len(d.lines))
	return d
}

// measure ends each block where the next begins, and the last of them on line last.
func (d *Document) measure(blocks []*Block, parent *Block, last int) {
	for _, block := range slices.Backward(blocks) {
		block.Parent, block.Last = parent, max(block.Line, d.lines.filledUpTo(last))
		block.Start, block.End = d.starts[block.Line-1], d.starts[block.Last-1]+len(d.lines[block.Last-1])
		d.measure(block.Children, block, block.Last)
		last = block.Line - 1
	}
}

func nestLeadIns(text string, blocks []*Block) []*Block {
	var nested []*Block
	for len(blocks) > 0 {
		block, led := blocks[0], ledBy(text, blocks[0], blocks[1:])
		block.Children = append(block.Children, blocks[1:1+led]...)
		block.Children = nestLeadIns(text, block.Children)
		nested, blocks = append(nested, block), blocks[1+led:]
	}
	return nested
}

// ledBy counts the following blocks that belong to this one though they are not indented under it.
func ledBy(text string, block *Block, following []*Block) int {
	count := func(kinds ...Kind) int {
		other := slices.IndexFunc(following, func(next *Block) bool { return !slices.Contains(kinds, next.Kind) })
		if other < 0 {
			return len(following)
		}
		return other
	}
	if block.Kind == Item {
		return count(Code)
	}
	if block.Kind != Text || len(block.Children) > 0 || len(following) == 0 || !leadsIn(block.in(text)) {
		return 0
	}
	switch next := following[0]; {
	case next.Kind == Item:
		return count(Item, Code)
	case next.Kind == Code:
		return count(Code)
	case next.Kind == Table, next.Kind == Text && isLabel(block.in(text)) && !leadsIn(next.in(text)):
		return 1
	}
	return 0
}

func nestSections(blocks []*Block) []*Block {
	open := []*Block{{}}
	for _, block := range blocks {
		for block.Kind == Section && open[len(open)-1].Level >= block.Level {
			open = open[:len(open)-1]
		}
		parent := open[len(open)-1]
		parent.Children = append(parent.Children, block)
		if block.Kind == Section {
			open = append(open, block)
		}
	}
	return open[0].Children
}
