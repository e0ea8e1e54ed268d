package markdown

import (
	"cmp"
	"slices"
	"strings"
)

// Cut is whole lines taken out of a text, with what PutBack needs to know. The archive stores it.
type Cut struct {
	Line  int    `json:"line"`
	Text  string `json:"text"`           // without the last line end
	Above string `json:"above"`          // the nearest line above that was not blank
	Gap   int    `json:"gap,omitempty"`  // the blank lines between Above and Text
	Left  string `json:"left,omitempty"` // what was put in its place
	// Alone is what to put back instead, as a line of its own, if Left has changed since.
	Alone string `json:"alone,omitempty"`
	// Under is the openings of the blocks that it stood in, outermost first.
	Under []string `json:"under,omitempty"`
	// Along counts the first lines of Text that went only because nothing was left under them.
	Along int `json:"along,omitempty"`
	// Numbered says that it was part of a list that counted up.
	Numbered bool `json:"numbered,omitempty"`
	// Parted says that a blank line was left, to keep its neighbours from running together.
	Parted bool `json:"parted,omitempty"`
}

// Own returns the lines that were asked for, without the headings and gap that went along.
func (c Cut) Own() string {
	lines := strings.Split(c.Text, "\n")
	return strings.TrimRight(strings.Join(lines[min(max(c.Along, 0), len(lines)):], "\n"), " \t\n")
}

// Cutting is what cutting blocks gives.
type Cutting struct {
	Rest string // the text without them
	Cuts []Cut  // from the top down; put them back in reverse
	// Stranded is a lead-in that lost all of its list but stays, because it says more than a label does.
	// A person has to reword it.
	Stranded string
}

// Cut takes blocks out, each with its children. A heading, label or table header that is left with nothing
// under it goes too, except the file's title, and numbered lists close their gaps. No other line changes.
func (d *Document) Cut(blocks ...*Block) Cutting {
	all := Cutting{Rest: d.Text}
	height, reached := len(d.lines), 0
	for _, block := range joinNeighbours(d.lines, Outermost(blocks)) {
		if block.Line <= reached {
			continue // a rule that went with its section
		}
		if all.Cuts != nil {
			d = Parse(all.Rest)
		}
		gone := height - len(d.lines)
		one := d.CutLines(block.Line-gone, block.Last-gone)
		all = Cutting{one.Rest, append(all.Cuts, one.Cuts...), cmp.Or(one.Stranded, all.Stranded)}
		reached = gone + one.Cuts[0].Line + strings.Count(one.Cuts[0].Text, "\n")
	}
	return all
}

// joinNeighbours joins neighbours of one kind, so that a range of them is one cut: the text is parsed again after each.
// Numbered items stay apart, as each is numbered anew when it is put back.
func joinNeighbours(lines lineList, blocks []*Block) (runs []Block) {
	for _, block := range blocks {
		last := len(runs) - 1
		joins := last >= 0 && runs[last].Kind == block.Kind && runs[last].Parent == block.Parent &&
			lines.filledFrom(runs[last].Last+1) == block.Line && block.Kind != Rule &&
			!runs[last].Numbered && !block.Numbered
		if joins {
			runs[last].Last, runs[last].End = block.Last, block.End
		} else {
			runs = append(runs, *block)
		}
	}
	return runs
}

// Outermost returns the blocks that none of the others holds, in the file's order.
func Outermost(blocks []*Block) []*Block {
	var kept []*Block
	for _, block := range slices.SortedFunc(slices.Values(blocks), func(a, b *Block) int { return a.Line - b.Line }) {
		if len(kept) == 0 || block.Line > kept[len(kept)-1].Last {
			kept = append(kept, block)
		}
	}
	return kept
}

// CutLines is Cut for lines that need not be one block, such as a passage or an index line.
func (d *Document) CutLines(first, last int) Cutting {
	var cutting Cutting
	cut := Cut{Under: d.openingsAbove(first)}
	asked := first
	for parent := d.above(first); parent != nil && emptied(parent, first, last); parent = parent.Parent {
		if opening := d.Opening(parent); !d.onlyIntroduces(parent) {
			if parent.Kind != Section && endsInColon(opening) {
				cutting.Stranded = opening
			}
			break
		}
		first, last = parent.Line, max(last, parent.Last)
		if len(d.openedBy(parent.Parent, d.Opening(parent))) > 1 {
			asked, cut.Under = first, d.openingsAbove(first) // it comes back whole, or its twin would be taken for it
		}
	}
	lines := slices.Clone(d.lines)
	cut.Numbered = numbersOf(d).closeGap(lines, first, last)
	above, below := d.lines.filledUpTo(first-1), d.lines.filledFrom(last+1)
	cut.Line, cut.Along, cut.Gap = first, asked-first, first-1-above
	if above > 0 {
		cut.Above = d.lines[above-1]
	}
	from, to := first, last
	var left []string
	switch {
	case below > len(lines): // nothing follows, so the gap above would trail
		from = above + 1
	case above == 0 || cut.Gap > 0:
		to = below - 1
	case below == last+1 && d.wouldRunTogether(above, below):
		left, cut.Parted = []string{""}, true
	}
	cut.Text = strings.Join(d.lines[first-1:to], "\n")
	cutting.Rest, cutting.Cuts = strings.Join(slices.Replace(lines, from-1, to, left...), "\n"), []Cut{cut}
	return cutting
}

// above returns the innermost block whose opening a line stands under, or nil.
func (d *Document) above(line int) *Block {
	block := d.holding(line, line)
	if block != nil && (len(block.Children) == 0 || line < block.Children[0].Line) {
		return block.Parent
	}
	return block
}

func (d *Document) openingsAbove(line int) []string {
	var openings []string
	for block := d.above(line); block != nil; block = block.Parent {
		openings = slices.Insert(openings, 0, d.Opening(block))
	}
	return openings
}

func emptied(parent *Block, first, last int) bool {
	return !slices.ContainsFunc(parent.Children, func(child *Block) bool {
		return child.Kind != Rule && (child.Line < first || child.Last > last)
	})
}

// onlyIntroduces reports whether a block's opening says nothing without its children.
func (d *Document) onlyIntroduces(block *Block) bool {
	switch opening := d.Opening(block); block.Kind {
	case Section:
		return block != d.Title()
	case Table:
		return true
	case Item: // a bold item may be a rule in itself
		return isLabel(opening) && endsInColon(opening)
	default:
		return isLabel(opening)
	}
}

// Title returns the section that is the whole file, or nil.
func (d *Document) Title() *Block {
	var title *Block
	for _, block := range d.Blocks {
		if block.Kind == Hidden {
			continue
		}
		if title != nil || block.Level != 1 {
			return nil
		}
		title = block
	}
	return title
}

// wouldRunTogether reports whether two lines of different blocks would read as one if nothing stood between them.
func (d *Document) wouldRunTogether(above, below int) bool {
	upper, lower := d.holding(above, above), d.holding(below, below)
	if upper == nil || lower == nil || upper == lower || !slices.Contains([]Kind{Text, Item, Row}, upper.Kind) {
		return false
	}
	return lower.Kind == Text || lower.Kind == Table || lower.Kind == Rule
}
