package draw

import (
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	marktext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// starEmphasis leaves underscores alone, which in a title are mostly part of a name such as __init__.py.
type starEmphasis struct{ parser.InlineParser }

func (starEmphasis) Trigger() []byte { return []byte{'*'} }

var lineParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 0)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 0), util.Prioritized(parser.NewLinkParser(), 1),
			util.Prioritized(starEmphasis{parser.NewEmphasisParser()}, 2)))
})

// Plain is one line of Markdown without its marks for code, emphasis and links. The line may have been cut short.
// Struck-out text keeps its marks, since without them it would say the opposite.
func Plain(line string) string {
	if !strings.ContainsAny(line, "`*[") {
		return line
	}
	source := []byte(strings.TrimSpace(line))
	var plain strings.Builder
	collect := func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if words, ok := node.(*ast.Text); ok && entering {
			plain.Write(words.Value(source))
		}
		return ast.WalkContinue, nil
	}
	_ = ast.Walk(lineParser().Parse(marktext.NewReader(source)), collect) // collect never fails
	return strings.ReplaceAll(plain.String(), "`", "")
}

// Size is a number of bytes in at most four cells.
func Size(bytes int) string {
	const step = 1000
	if bytes < step {
		return strconv.Itoa(bytes)
	}
	size, units := float64(bytes)/step, "KMG"
	for size >= step-0.5 && len(units) > 1 {
		size, units = size/step, units[1:]
	}
	if size < 9.95 {
		return strconv.FormatFloat(size, 'f', 1, 64) + units[:1]
	}
	return strconv.FormatFloat(size, 'f', 0, 64) + units[:1]
}
