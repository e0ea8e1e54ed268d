// Package draw turns Markdown, differences and figures into lines of a given width.
package draw

import (
	"strconv"
	"strings"
	"sync"

	"charm.land/lipgloss/v2"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extended "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	marktext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"memtend/tui/text"
	"memtend/tui/theme"
)

var markdownParser = sync.OnceValue(func() parser.Parser {
	return goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.CJK)).Parser()
})

// minNested is the width below which lists and quotes stop indenting.
const minNested = 12

// Highlighter finds the parts of a text that matched a search.
type Highlighter func(string) []text.Range

type renderer struct {
	theme     *theme.Theme
	source    []byte
	highlight Highlighter
	marks     []sourceMark
	offset    int // of source, in the text that the marks are on
}

// Markdown draws a note. Nothing is hidden, not even comments, because the
// model reads all of it. highlight may be nil.
func Markdown(t *theme.Theme, note string, width int, highlight Highlighter) []string {
	return renderer{theme: t, source: []byte(note), highlight: highlight}.document(width)
}

func (m renderer) document(width int) []string {
	return m.blocks(markdownParser().Parse(marktext.NewReader(m.source)), width, true)
}

func (m renderer) blocks(parent ast.Node, width int, spaced bool) []string {
	var lines []string
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if previous := node.PreviousSibling(); spaced && previous != nil && previous.Kind() != ast.KindHeading {
			lines = append(lines, "")
		}
		lines = append(lines, m.block(node, width)...)
	}
	return lines
}

func (m renderer) block(node ast.Node, width int) []string {
	switch node := node.(type) {
	case *ast.Heading:
		if m.theme.Mono {
			return m.wrap(append(text.Plain(strings.Repeat("#", node.Level)+" "), m.inline(node, m.theme.Heading)...),
				width)
		}
		return m.wrap(m.inline(node, m.theme.Heading), width)
	case *ast.Paragraph, *ast.TextBlock:
		return m.wrap(m.inline(node, nil), width)
	case *ast.List:
		return m.list(node, width)
	case *ast.Blockquote:
		bar := m.theme.Border.Render("│ ")
		return m.nested(bar, bar, node, width, true)
	case *ast.ThematicBreak:
		return []string{Rule(m.theme, width)}
	case *extended.Table:
		return m.table(node, width)
	case *ast.HTMLBlock:
		source := string(node.Lines().Value(m.source))
		if node.HasClosure() {
			source += string(node.ClosureLine.Value(m.source))
		}
		return m.wrap(text.In(m.theme.Muted, source), width)
	}
	var code text.Spans
	for i := range node.Lines().Len() {
		code = append(code, m.marked(node.Lines().At(i), m.theme.Code)...)
	}
	return text.Hang("  ", "  ", m.wrap(code, width-2))
}

// marked is a piece of the source in a style, with the marks laid over it.
func (m renderer) marked(piece marktext.Segment, style *lipgloss.Style) text.Spans {
	spans := text.In(style, string(piece.Value(m.source)))
	for _, mark := range m.marks {
		spans = spans.Mark(shifted(mark.ranges, piece.Padding-piece.Start-m.offset), mark.style)
	}
	return spans
}

func (m renderer) nested(first, rest string, node ast.Node, width int, spaced bool) []string {
	if width-text.Width(first) < minNested {
		return m.blocks(node, width, spaced)
	}
	return text.Hang(first, rest, m.blocks(node, width-text.Width(first), spaced))
}

func (m renderer) list(list *ast.List, width int) []string {
	var lines []string
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		bullet := "• "
		if list.IsOrdered() {
			bullet = strconv.Itoa(number) + ". "
			number++
		}
		lines = append(lines, m.nested(m.theme.Muted.Render(bullet), text.Spaces(text.Width(bullet)), item, width,
			false)...)
	}
	return lines
}

func (m renderer) inline(parent ast.Node, style *lipgloss.Style) text.Spans {
	var spans text.Spans
	add := func(style *lipgloss.Style, s string) { spans = append(spans, text.Span{Text: s, Style: style}) }
	within := func(node ast.Node, inner *lipgloss.Style) {
		spans = append(spans, m.inline(node, text.Over(inner, style))...)
	}
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			spans = append(spans, m.words(node, style)...)
		case *ast.CodeSpan:
			if m.theme.Mono {
				spans = append(append(spans.Add(style, "`"), m.inline(node, style)...),
					text.Span{Text: "`", Style: style})
			} else {
				within(node, m.theme.Code)
			}
		case *ast.Emphasis:
			within(node, [...]*lipgloss.Style{m.theme.Emphasis, m.theme.Strong}[node.Level-1])
		case *extended.Strikethrough:
			within(node, m.theme.Struck)
		case *ast.Link:
			within(node, m.theme.Link)
			add(m.theme.Muted, " ("+string(node.Destination)+")")
		case *ast.Image:
			within(node, m.theme.Link)
			add(m.theme.Muted, " ("+string(node.Destination)+")")
		case *ast.AutoLink:
			add(m.theme.Link, string(node.Label(m.source)))
		case *ast.RawHTML:
			add(style, string(node.Segments.Value(m.source)))
		}
	}
	return spans
}

func (m renderer) words(node *ast.Text, style *lipgloss.Style) text.Spans {
	words := m.marked(node.Segment, style)
	for i, span := range words {
		if !node.IsRaw() {
			words[i].Text = string(util.UnescapePunctuations([]byte(span.Text)))
		}
	}
	if !node.HardLineBreak() && !node.SoftLineBreak() {
		return words
	}
	// A line that ends mid-sentence was wrapped by its author; any other break was meant.
	next := node.NextSibling()
	if node.HardLineBreak() || next != nil && next.Kind() == ast.KindEmphasis || endsSentence(words.String()) {
		return words.Add(style, "\n")
	}
	return words.Add(style, " ")
}

func endsSentence(line string) bool {
	return strings.TrimRight(line, ".:!?。：！？") != line
}

func (m renderer) wrap(spans text.Spans, width int) []string {
	if m.highlight != nil {
		spans = spans.Mark(m.highlight(spans.String()), m.theme.Match)
	}
	return spans.Wrap(width)
}

// Rule is a line across the width.
func Rule(t *theme.Theme, width int) string {
	return t.Border.Render(strings.Repeat("─", max(width, 0)))
}
