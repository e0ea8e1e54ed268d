package claudecode

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"memtend/core/markdown"
)

const maxImportHops = 4

// textExtensions are those that Claude Code was seen to import. It also imports a file that has none.
const textExtensions = " md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv env ini cfg conf" +
	" config properties lock log diff patch html htm css scss sass less vue svelte astro ejs hbs pug jade js ts tsx jsx" +
	" mjs cjs mts cts py pyi pyw rb erb rake go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift sh bash zsh fish" +
	" ps1 bat cmd sql graphql gql proto php pl pm lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90" +
	" f95 for cmake make makefile gradle sbt "

// importable reports whether Claude Code imports a file of this name.
func importable(path string) bool {
	extension := filepath.Ext(strings.TrimPrefix(filepath.Base(path), "."))
	return extension == "" || strings.Contains(textExtensions, " "+strings.ToLower(extension[1:])+" ")
}

// closingMarks may follow the import of a Markdown file. After any other, they count as part of its name.
const closingMarks = ".,:;!?)]}"

func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }

// mention is an @ in an instruction file, and the word after it. Most are handles, scopes and decorators.
type mention struct {
	at   int    // the offset of the @
	word string // as written, without a #fragment or the closing marks after .md
	// glued says that the @ follows something other than a space, which keeps it from being an import.
	glued bool
	// inCode says that it is in a code span or comment of a list item, where Claude Code looks too.
	inCode bool
}

func (m mention) target() string { return strings.ReplaceAll(m.word, `\ `, " ") }

// isImport reports whether Claude Code looks for the file.
func (m mention) isImport() bool {
	first := m.word[0]
	return !m.glued && (strings.HasPrefix(m.word, "~/") || strings.IndexByte("/._-", first) >= 0 ||
		first < utf8.RuneSelf && unicode.In(rune(first), unicode.Letter, unicode.Digit))
}

// commonMark is the plain dialect in which Claude Code looks for imports: it has no tables.
var commonMark = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)
})

// mentions returns those of a file that stand outside its front matter, code, HTML and comments, in order.
func mentions(whole string) []mention {
	if !strings.Contains(whole, "@") {
		return nil
	}
	body := whole
	for range markdown.ParseFront(whole).Lines {
		_, body, _ = strings.Cut(body, "\n")
	}
	s := mentionScanner{body: body, offset: len(whole) - len(body), found: map[int]mention{}}
	s.walk(commonMark().Parse(text.NewReader(bounded(body))))
	var found []mention
	for _, m := range s.found {
		found = append(found, m)
	}
	slices.SortFunc(found, func(a, b mention) int { return a.at - b.at })
	return found
}

// The parser's work grows with the square of these, and a clone may bring any text.
const (
	maxNestingColumns = 64  // of the quote and list marks that open a line
	maxInlineMarks    = 256 // in a paragraph
)

// bounded puts a letter in the place of each mark past those limits.
func bounded(body string) []byte {
	source, marks := []byte(body), 0
	for line := range bytes.Lines(source) {
		opening := len(line) - len(bytes.TrimLeft(line, "> \t-+*0123456789.)"))
		if opening > maxNestingColumns {
			opening, line[maxNestingColumns] = maxNestingColumns, 'x'
		}
		if len(bytes.TrimSpace(line)) == 0 || bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("- ")) {
			marks = 0
		}
		for i := opening + 1; i < len(line); i++ {
			if mark := line[i]; mark == '*' || mark == '_' || mark == '[' || mark == ']' || mark == '<' {
				marks++
				if marks > maxInlineMarks {
					line[i] = 'x'
				}
			}
		}
	}
	return source
}

type mentionScanner struct {
	body   string
	offset int             // of the body in the file
	found  map[int]mention // by offset
}

func (s *mentionScanner) walk(parent ast.Node) {
	afterList := false
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch typed := node.(type) {
		case *ast.CodeSpan, *ast.Image:
		case *ast.HTMLBlock:
			s.scanAfterComment(typed)
		case *ast.Text: // goldmark cuts text at every mark that might have opened something
			run := typed.Segment
			for next, ok := node.NextSibling().(*ast.Text); ok && next.Segment.Start == run.Stop; {
				node, run.Stop = next, next.Segment.Stop
				next, ok = node.NextSibling().(*ast.Text)
			}
			s.scan(run.Start, run.Stop, false)
		default:
			s.walk(node)
			afterList = afterList || node.Kind() == ast.KindList
			isProse := node.Kind() == ast.KindParagraph || node.Kind() == ast.KindTextBlock
			if isProse && parent.Kind() == ast.KindListItem && !afterList {
				for _, line := range node.Lines().Sliced(0, node.Lines().Len()) {
					s.scan(line.Start, line.Stop, true)
				}
			}
		}
	}
}

// scanAfterComment looks at the words that share a line with the end of a block comment.
func (s *mentionScanner) scanAfterComment(block *ast.HTMLBlock) {
	if block.HTMLBlockType != ast.HTMLBlockType2 || block.Lines().Len() == 0 {
		return
	}
	last := block.Lines().At(block.Lines().Len() - 1)
	if block.HasClosure() {
		last = block.ClosureLine
	}
	if end := strings.LastIndex(s.body[last.Start:last.Stop], "-->"); end >= 0 {
		s.scan(last.Start+end+len("-->"), last.Stop, false)
	}
}

// scan looks at one stretch of text. A raw one still has its marks, and adds only what was not seen without them.
func (s *mentionScanner) scan(start, end int, raw bool) {
	stretch := s.body[start:end]
	for at := 0; at < len(stretch); at++ {
		if stretch[at] != '@' {
			continue
		}
		m := mention{at: s.offset + start + at, glued: isGlued(stretch[:at]), inCode: raw}
		m.word, _, _ = strings.Cut(wordOf(stretch[at+1:]), "#")
		trimmed := strings.TrimRight(m.word, closingMarks)
		if isMarkdown(trimmed) {
			m.word = trimmed
		}
		if _, seen := s.found[m.at]; trimmed != "" && !seen && (!raw || !m.glued) {
			s.found[m.at] = m
		}
	}
}

func isGlued(before string) bool {
	last, size := utf8.DecodeLastRuneInString(before)
	isEscaped := strings.HasSuffix(before[:len(before)-size], `\`) && last < utf8.RuneSelf &&
		unicode.In(last, unicode.Punct, unicode.Symbol)
	return before != "" && !isSpace(last) && !isEscaped
}

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }

// wordOf reads up to a space, or a backslash that escapes no space.
func wordOf(rest string) string {
	const longestPath = 256
	rest = rest[:min(len(rest), longestPath)]
	for i, r := range rest {
		if r == '\\' && !strings.HasPrefix(rest[i:], `\ `) || isSpace(r) && !strings.HasSuffix(rest[:i], `\`) {
			return rest[:i]
		}
	}
	return rest
}
