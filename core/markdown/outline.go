package markdown

import (
	"sort"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"memtend/core/secret"
)

// role is what a line does in its file.
type role uint8

const (
	blankLine role = iota
	frontLine
	textLine
	itemLine
	headingLine
	ruleLine
	codeLine    // opens fenced code
	commentLine // opens a comment or a generated block
	joinedLine  // is one piece with the line above: fenced code, a comment, a private span, an underline
)

// maxIndent bounds the nesting, and so the parser's work on each line. Deeper items count as siblings.
const maxIndent = 64

func rolesOf(whole string, lines []string) []role {
	roles := make([]role, len(lines))
	front := ParseFront(whole).Lines
	for i := range front {
		roles[i] = frontLine
	}
	for i, line := range lines[front:] {
		roles[front+i] = roleOf(line)
	}
	for enclosed := range enclosures(lines[front:]) {
		first := front + enclosed.first
		switch {
		case enclosed.kind != Fenced:
			roles[first] = commentLine
		case roles[first] != itemLine:
			roles[first] = codeLine
		}
		join(roles, first, front+enclosed.last)
	}
	first, counted := 0, 0
	for _, span := range secret.Indivisible(whole) {
		first, counted = first+strings.Count(whole[counted:span.Start], "\n"), span.Start
		last := first + strings.Count(strings.TrimRight(whole[span.Start:span.End], " \t\n"), "\n")
		if last < front {
			continue
		}
		opening := indexFrom(lines, max(first, front), func(line string) bool { return strings.TrimSpace(line) != "" })
		if opening > last {
			continue
		}
		if role := roles[opening]; role == headingLine || role == ruleLine {
			roles[opening] = textLine
		}
		join(roles, opening, last)
	}
	return roles
}

func join(roles []role, first, last int) {
	for i := first + 1; i <= last; i++ {
		roles[i] = joinedLine
	}
}

func roleOf(line string) role {
	switch level, _ := HeadingOf(line); {
	case strings.TrimSpace(line) == "":
		return blankLine
	case level > 0:
		return headingLine
	case isRule(line):
		return ruleLine
	case BulletWidth(line) > 0:
		return itemLine
	}
	return textLine
}

// outline is a file with its words taken out and its marks made regular, which is what goldmark reads.
// CommonMark knows no "•" or "1、", nests nothing that is two spaces under "1.", and ends fenced code
// that is indented carelessly; the people who write these files mean otherwise.
type outline struct {
	source []byte
	starts []int // of each line of the source
	lines  []int // the file's line, from 0, that each stands for
}

func (o *outline) add(line int, indent, mark string) {
	o.starts, o.lines = append(o.starts, len(o.source)), append(o.lines, line)
	indent = strings.ReplaceAll(indent, "\t", "    ") // goldmark's positions are off after a tab
	o.source = append(append(append(o.source, indent[:min(len(indent), maxIndent)]...), mark...), '\n')
}

func (d *Document) outline() *outline {
	o := &outline{}
	inList, inTable := false, false
	for i, line := range d.lines {
		role, indent := d.roles[i], indentOf(line)
		mark := "x"
		switch role {
		case frontLine, joinedLine:
			continue
		case blankLine:
			mark = ""
		case itemLine:
			mark = "- x"
		case headingLine, codeLine, commentLine:
			mark = "#" // a leaf that may interrupt a paragraph
		case ruleLine:
			mark = "***"
			if d.underlines(i) {
				mark = strings.TrimSpace(line)[:3]
			}
		case textLine:
			mark = textMark(line[len(indent):])
			if inTable && mark == "x" || mark == "x" && indent == "" && d.opensParagraph(i, inList) {
				o.add(i, "", "")
				inList = false
			}
		}
		o.add(i, indent, mark)
		inTable = mark == "|-|" || inTable && mark == "|x|"
		inList = role == itemLine || role == textLine && (inList || indent != "")
	}
	return o
}

func textMark(words string) string {
	switch {
	case words[0] == '>':
		return "> x"
	case !strings.Contains(words, "|"):
		return "x"
	case strings.Trim(words, "|-: \t") == "" && strings.Contains(words, "-"):
		return "|-|"
	}
	return "|x|"
}

// underlines tells a heading's underline from a rule that was put straight below a paragraph.
func (d *Document) underlines(i int) bool {
	if i == 0 || d.roles[i-1] != textLine || i > 1 && d.roles[i-2] == textLine {
		return false
	}
	above, bar := d.lines[i-1], strings.TrimSpace(d.lines[i])
	return strings.Trim(bar, "=") == "" || strings.Trim(bar, "-") == "" && isShort(above) && !endsInStop(above)
}

// opensParagraph is true of "**Why:** …" and of "Steps:", which are often written with no blank line above.
func (d *Document) opensParagraph(i int, inList bool) bool {
	line := d.lines[i]
	if i > 0 && isLabel(line) && (inList || endsInStop(d.lines[i-1])) {
		return true
	}
	return !inList && startsWithLabel(line)
}

var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 0)),
	)
})

// lineOf returns the file's line, from 0, on which a node starts.
func (o *outline) lineOf(node ast.Node) int {
	at := node.Pos()
	if node.Kind() == tables.KindTable {
		at = node.FirstChild().Pos()
	} else if node.Lines().Len() > 0 {
		at = node.Lines().At(0).Start
	}
	return o.lines[sort.SearchInts(o.starts, at+1)-1]
}

// blocksOf turns a node's children into blocks that know only their kind, first line and children.
func (d *Document) blocksOf(o *outline, parent ast.Node) []*Block {
	var blocks []*Block
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() == ast.KindList {
			blocks = append(blocks, d.blocksOf(o, node)...)
			continue
		}
		first := o.lineOf(node)
		if node.Kind() == tables.KindTableHeader || parent.Kind() == ast.KindListItem && first == o.lineOf(parent) {
			continue // its parent's own words
		}
		block := &Block{Kind: Text, Line: first + 1}
		switch role := d.roles[first]; {
		case node.Kind() == ast.KindListItem:
			block.Kind, block.Children = Item, d.blocksOf(o, node)
		case node.Kind() == tables.KindTable:
			block.Kind, block.Children = Table, d.blocksOf(o, node)
		case node.Kind() == tables.KindTableRow:
			block.Kind = Row
		case role == commentLine:
			block.Kind = Hidden
		case role == codeLine, node.Kind() == ast.KindCodeBlock:
			block.Kind = Code
		case role == ruleLine:
			block.Kind = Rule
		case role == headingLine:
			block.Kind = Section
			block.Level, block.Title = HeadingOf(d.lines[first])
		case node.Kind() == ast.KindHeading && parent.Kind() == ast.KindDocument && node.Lines().Len() == 1:
			block.Kind, block.Level, block.Title = Section, node.(*ast.Heading).Level, strings.TrimSpace(d.lines[first])
			d.roles[first], d.roles[first+1] = headingLine, joinedLine
		}
		blocks = append(blocks, block)
	}
	return blocks
}

func (d *Document) parseBlocks() []*Block {
	o := d.outline()
	return d.blocksOf(o, blockParser().Parse(text.NewReader(o.source)))
}
