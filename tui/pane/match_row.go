package pane

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/recall"
	"memtend/core/secret"
	"memtend/tui/draw"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// linesAboveMatch is how far down a text may match and still be previewed from its top.
const linesAboveMatch = 4

// gutterWidth is what a row's symbols take of the list's width.
const gutterWidth = 3

// match is the line of an entry's text that answers a query best.
type match struct {
	line  int    // from 1; 0 when only the title, the description or a filter matched
	words string // masked, and without Markdown's marks
}

// matches finds each entry's match when its row is first drawn.
type matches struct {
	results *recall.Results
	found   map[*memory.Entry]match
}

func (m matches) of(entry *memory.Entry) match {
	found, known := m.found[entry]
	if !known {
		found = m.find(entry)
		m.found[entry] = found
	}
	return found
}

// find takes the first line with the most different words of the query.
func (m matches) find(entry *memory.Entry) (best match) {
	marks, most, start, from, to := m.results.Highlight(entry.Text), 0, 0, 0, 0
	for number, line := range strings.Split(entry.Text, "\n") {
		var words []string
		for ; len(marks) > 0 && marks[0].Start <= start+len(line); marks = marks[1:] {
			if word := strings.ToLower(entry.Text[marks[0].Start:marks[0].End]); !slices.Contains(words, word) {
				words = append(words, word)
			}
		}
		if len(words) > most {
			best.line, most, from, to = number+1, len(words), start, start+len(line)
		}
		start += len(line) + 1
	}
	if best.line > 0 {
		best.words = plainLine(secret.Scan(entry.Text).Redact(from, to))
	} else {
		best.words = plainLine(secret.Redact(entry.Description))
	}
	return best
}

// plainLine is all the words of a line of Markdown.
func plainLine(line string) string {
	line = strings.TrimSpace(line)
	if level, words := markdown.HeadingOf(line); level > 0 {
		line = words
	} else if strings.HasPrefix(line, "|") {
		line = strings.ReplaceAll(strings.Trim(line, "| "), " | ", " · ")
	}
	return text.Line(draw.Plain(strings.TrimLeft(line[markdown.BulletWidth(line):], "> ")))
}

// matchRow is an entry with the passage that matched.
type matchRow struct {
	entryRow
	matches matches
}

// Line has the match below the title or, where that would repeat the title, the place that it is from.
func (m matchRow) Line(s State) widget.Row {
	line, words := m.entryRow.Line(s), m.matches.of(m.entry).words
	room := s.ListWidth - gutterWidth
	title := line.Title.Cut(room - line.Note.Width() - 1).String()
	repeats := strings.HasPrefix(words, strings.TrimSuffix(title, "…"))
	if words == "" || repeats && (len(m.highlight(title)) > 0 || words == title) {
		place := s.fileName(m.entry.Path, m.entry.Traits().Instructs)
		if sections := strings.Split(m.entry.Section, " › "); m.entry.Section != "" {
			place += " › " + plainLine(s.Masked(sections[len(sections)-1]))
		}
		line.Under = m.muted(s, place)
		return line
	}
	line.Under = m.muted(s, m.snippet(words, room))
	return line
}

func (m matchRow) muted(s State, words string) text.Spans {
	return text.In(s.Theme.Muted, words).Mark(m.highlight(words), s.Theme.Match)
}

// snippet is the part of a line around its match. A match near the end gets the words before it.
func (m matchRow) snippet(line string, width int) string {
	snippet := m.matches.results.Snippet(line, min(snippetRunes, width)).Text
	if rest, cut := strings.CutPrefix(snippet, "…"); !cut || !strings.HasSuffix(line, rest) {
		return snippet
	}
	switch extra := text.Width(line) - width; {
	case extra <= 0:
		return line
	case text.Width(snippet) < width:
		return ansi.TruncateLeft(line, extra+1, "…")
	}
	return snippet
}

// fileLine is where the match stands in the entry's file.
func (m matchRow) fileLine() int { return m.entry.Line + max(m.matches.of(m.entry).line-1, 0) }

// Preview starts at the match. Opening the row shows the entry from its top.
func (m matchRow) Preview(s State, p *widget.Page) text.Spans {
	line := m.matches.of(m.entry).line
	if !p.Brief || line <= linesAboveMatch {
		return m.entryRow.Preview(s, p)
	}
	file := outline{secrets: secret.Scan(m.entry.Text)}
	file.Document = markdown.Parse(m.entry.Text)
	block := file.Document.At(line)
	if block == nil {
		return m.entryRow.Preview(s, p)
	}
	p.Spans(entryFacts(s, m.entry))
	p.Words(s.Theme.Warn, standing(s, m.entry))
	place := s.Masked(fileAndLine(m.entry.Path, m.fileLine()))
	for above := block.Parent; above != nil; above = above.Parent {
		if above.Kind == markdown.Section {
			place += " › " + file.title(s, above)
			break
		}
	}
	p.Words(s.Theme.Muted, "… "+place)
	p.Gap()
	writeMasked(s, p, file.shownFrom(s, block, line), m.highlight)
	return text.In(s.Theme.Strong, s.entryTitle(m.entry))
}

// shownFrom is the text from a line of a block on, below the table header or code fence that it needs.
func (o *outline) shownFrom(s State, block *markdown.Block, line int) string {
	opening, start := "", block.Start
	switch lines := strings.SplitAfter(o.Document.Of(block), "\n"); {
	case block.Kind == markdown.Row:
		opening = o.shown(s, block.Parent.Start, block.Parent.Children[0].Start)
	case line-block.Line > linesAboveMatch:
		start += len(strings.Join(lines[:line-block.Line], ""))
		if block.Kind == markdown.Code {
			opening = o.shown(s, block.Start, block.Start+len(lines[0]))
		}
	}
	return strings.TrimLeft(opening+o.shown(s, start, len(o.Document.Text)), " \t")
}

func (m matchRow) Actions(s State) []Action { return m.actionsAt(s, m.fileLine()) }
