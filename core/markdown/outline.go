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
)

// maxIndent bounds the nesting, and so the parser's work on each line. Deeper items count as siblings.
const maxIndent = 64

// outline is a file with its words taken out and its marks made regular, which is what goldmark reads.
// CommonMark knows no "•" or "1、", nests nothing that is two spaces under "1.", and ends fenced code
// that is indented carelessly; the people who write these files mean otherwise.
type outline struct {
	lines []string // of the file
	roles []role

	source  []byte
	starts  []int // of each line of the source
	origins []int // the file's line, from 0, that each stands for
}

func (o *outline) add(line int, indent, mark string) {
	o.starts, o.origins = append(o.starts, len(o.source)), append(o.origins, line)
	indent = strings.ReplaceAll(indent, "\t", "    ") // goldmark's positions are off after a tab
	o.source = append(append(append(o.source, indent[:min(len(indent), maxIndent)]...), mark...), '\n')
}

func newOutline(lines []string, roles []role) *outline {
	o := &outline{lines: lines, roles: roles}
	inList, inTable := false, false
	for i, line := range o.lines {
		role, indent := o.roles[i], indentOf(line)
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
			if o.underlines(i) {
				mark = strings.TrimSpace(line)[:3]
			}
		case textLine:
			mark = textMark(line[len(indent):])
			if inTable && mark == "x" || mark == "x" && indent == "" && o.opensParagraph(i, inList) {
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
func (o *outline) underlines(i int) bool {
	if i == 0 || o.roles[i-1] != textLine || i > 1 && o.roles[i-2] == textLine {
		return false
	}
	above, bar := o.lines[i-1], strings.TrimSpace(o.lines[i])
	return strings.Trim(bar, "=") == "" || strings.Trim(bar, "-") == "" && isShort(above) && !endsInStop(above)
}

// opensParagraph is true of "**Why:** …" and of "Steps:", which are often written with no blank line above.
func (o *outline) opensParagraph(i int, inList bool) bool {
	line := o.lines[i]
	if i > 0 && isLabel(line) && (inList || endsInStop(o.lines[i-1])) {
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
	return o.origins[sort.SearchInts(o.starts, at+1)-1]
}

// blocksOf turns a node's children into blocks that know only their kind, first line and children.
func (o *outline) blocksOf(parent ast.Node) []*Block {
	var blocks []*Block
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() == ast.KindList {
			blocks = append(blocks, o.blocksOf(node)...)
			continue
		}
		first := o.lineOf(node)
		if node.Kind() == tables.KindTableHeader || parent.Kind() == ast.KindListItem && first == o.lineOf(parent) {
			continue // its parent's own words
		}
		block := &Block{Kind: Text, Line: first + 1}
		switch role := o.roles[first]; {
		case node.Kind() == ast.KindListItem:
			block.Kind, block.Children = Item, o.blocksOf(node)
			block.Numbered = numberOf(o.lines[first]) >= 0
		case node.Kind() == tables.KindTable:
			block.Kind, block.Children = Table, o.blocksOf(node)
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
			block.Level, block.Title = HeadingOf(o.lines[first])
		case node.Kind() == ast.KindHeading && parent.Kind() == ast.KindDocument && node.Lines().Len() == 1:
			block.Kind, block.Level, block.Title = Section, node.(*ast.Heading).Level, strings.TrimSpace(o.lines[first])
			o.roles[first], o.roles[first+1] = headingLine, joinedLine
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// parseBlocks returns the blocks, not yet nested by heading. It corrects the roles of underlined headings.
func parseBlocks(lines []string, roles []role) []*Block {
	o := newOutline(lines, roles)
	return o.blocksOf(blockParser().Parse(text.NewReader(o.source)))
}
