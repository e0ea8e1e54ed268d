// Package markdown is the one owner of a Markdown file's structure: its front matter, blocks, passages and
// sentences. It finds, cuts, moves and puts back whole blocks, and touches no other byte. Texts have LF line ends.
package markdown

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Kind is the sort of a block, or of the block that a sentence stands in.
type Kind uint8

// Only a sentence is a Heading. Only a block is a Section, Table, Rule or Hidden (a comment, or generated text).
const (
	Text Kind = iota
	Item
	Heading
	Row
	Code
	Section
	Table
	Rule
	Hidden
)

// Block is the smallest piece that a change removes or moves. It is whole lines, and holds what would make no
// sense without it: a section its contents, an item what is nested in it, a table its rows, and a paragraph such
// as "Steps:" the list, code or table that it leads in. A private span or a key is never divided between blocks.
type Block struct {
	Kind       Kind
	Line, Last int    // its first and last line, from 1
	Start, End int    // byte offsets, without the last line end
	Title      string // of a section
	Level      int    // of a section, from 1
	Numbered   bool   // of an item
	Parent     *Block
	Children   []*Block
}

func (b *Block) in(text string) string { return text[b.Start:b.End] }

// Document is a text and its blocks. Its methods return a changed text, and leave it as it is.
type Document struct {
	Text   string
	Blocks []*Block // those with no parent

	lines  lineList
	starts []int // of each line
	roles  []role
}

// childrenOf takes nil for the file.
func (d *Document) childrenOf(parent *Block) []*Block {
	if parent == nil {
		return d.Blocks
	}
	return parent.Children
}

// Of returns a block's text as it stands, children included.
func (d *Document) Of(block *Block) string { return block.in(d.Text) }

// Opening returns what a block says before its children: a heading, a lead-in, an item's own words, a table's header.
func (d *Document) Opening(block *Block) string {
	if len(block.Children) == 0 {
		return d.Of(block)
	}
	return strings.TrimRight(d.Text[block.Start:block.Children[0].Start], " \t\n")
}

// All yields every block in the file's order, each before its children.
func (d *Document) All() iter.Seq[*Block] {
	return func(yield func(*Block) bool) { walk(d.Blocks, yield) }
}

func walk(blocks []*Block, yield func(*Block) bool) bool {
	return !slices.ContainsFunc(blocks, func(block *Block) bool {
		return !yield(block) || !walk(block.Children, yield)
	})
}

// At returns the smallest block that holds a line, which for a heading is its section.
// It returns nil for a blank line and in the front matter.
func (d *Document) At(line int) *Block {
	if line < 1 || line > len(d.lines) || d.roles[line-1] == blankLine {
		return nil
	}
	return d.holding(line, line)
}

// holding returns the smallest block that holds all of these lines, or nil.
func (d *Document) holding(first, last int) *Block {
	var found *Block
	for blocks := d.Blocks; ; blocks = found.Children {
		at, _ := slices.BinarySearchFunc(blocks, first, func(block *Block, line int) int { return block.Last - line })
		if at == len(blocks) || blocks[at].Line > first || blocks[at].Last < last {
			return found
		}
		found = blocks[at]
	}
}

// Find returns the smallest block that holds a quote, taking the occurrence nearest to a line, or nil.
func (d *Document) Find(quote string, near int) *Block {
	if quote = strings.TrimSpace(quote); quote == "" {
		return nil
	}
	var found *Block
	height, best := strings.Count(quote, "\n"), 0
	for from := 0; ; {
		at := strings.Index(d.Text[from:], quote)
		if at < 0 {
			return found
		}
		from += at + 1
		line, _ := slices.BinarySearch(d.starts, from)
		block := d.holding(line, line+height)
		if block != nil && (found == nil || distance(line, near) < distance(best, near)) {
			found, best = block, line
		}
	}
}

func distance(a, b int) int { return max(a-b, b-a) }

// Sections lists the sections of every level, in the file's order.
func (d *Document) Sections() []*Block {
	return slices.DeleteFunc(slices.Collect(d.All()), func(block *Block) bool { return block.Kind != Section })
}

// Section returns the one section with this heading, in any letter case, with or without its "#" marks.
// "Staging › Ports", or "Staging > Ports", tells it from others of the same name.
func (d *Document) Section(heading string) (*Block, error) {
	plain := func(title string) string {
		marks := strings.NewReplacer(" > ", trailMark, "*", "", "`", "")
		return strings.ToLower(marks.Replace(strings.TrimSpace(title)))
	}
	wanted := heading
	if level, words := HeadingOf(heading); level > 0 {
		wanted = words
	}
	var all, trails []string
	var found *Block
	for _, section := range d.Sections() {
		all = append(all, fmt.Sprintf("%q", section.Title))
		if strings.HasSuffix(trailMark+plain(section.Trail()), trailMark+plain(wanted)) {
			found, trails = section, append(trails, fmt.Sprintf("%q on line %d", section.Trail(), section.Line))
		}
	}
	switch {
	case len(all) == 0:
		return nil, fmt.Errorf("no section is headed %q; the file has no headings", heading)
	case found == nil:
		return nil, fmt.Errorf("no section is headed %q; choose one of %s", heading, strings.Join(all, ", "))
	case len(trails) > 1:
		return nil, fmt.Errorf("several sections are headed %q; name one of %s", heading, strings.Join(trails, ", "))
	}
	return found, nil
}

const trailMark = " › "

// Trail names the sections that a block is or stands in, outermost first: "Deploys › Staging".
func (b *Block) Trail() string {
	var titles []string
	for ; b != nil; b = b.Parent {
		if b.Kind == Section {
			titles = slices.Insert(titles, 0, b.Title)
		}
	}
	return strings.Join(titles, trailMark)
}
