package pane

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// mostContext is how many lines stand above and below a quote when there is room.
const mostContext = 6

// rowMargins is how much of the width of a list is neither title nor note.
const rowMargins = 4

// findingRow is a row for one finding. It has choices once it is prepared.
type findingRow struct {
	*memory.Finding
	choices []choice
}

func (f findingRow) ID() RowID { return RowID{"finding", f.Finding.ID} }

func (f findingRow) entries(s State) []*memory.Entry { return s.Loaded.Edit.AtFault(*f.Finding) }

// label is the finding's symbol and the name of its kind.
func (f findingRow) label(s State) (text.Span, string) {
	switch f.Kind {
	case memory.Conflict:
		return text.Span{Text: "≠", Style: s.Theme.Bad}, s.T("Conflict")
	case memory.Duplicate:
		return text.Span{Text: "=", Style: s.Theme.Special}, s.T("Duplicate")
	case memory.Stale:
		return text.Span{Text: "~", Style: s.Theme.Warn}, s.T("Stale")
	case memory.Secret:
		return text.Span{Text: "!", Style: s.Theme.Bad}, s.T("Secret")
	}
	return text.Span{Text: "^", Style: s.Theme.Warn}, s.T("Loading fault")
}

func (f findingRow) Line(s State) widget.Row {
	symbol, _ := f.label(s)
	headline := text.Line(s.say(f.Headline))
	note := fileNote(s, text.Plain(headline), f.where(s))
	room := s.ListWidth - rowMargins - note.Width()
	return widget.Row{Symbol: symbol, Title: text.Plain(f.shortened(headline, room)), Note: note}
}

// shortened gives up the start of a headline that is too long, where that keeps its point in view: the folders of
// a path, the kind in a file's name, or what leads up to a conflict's deciding words.
func (f findingRow) shortened(headline string, room int) string {
	if text.Width(headline) <= room || len(f.Evidence) == 0 {
		return headline
	}
	switch first, rest, _ := strings.Cut(headline, " "); {
	case f.Kind == memory.Stale:
		return headline[strings.LastIndex(strings.TrimRight(first, "/"), "/")+1:]
	case f.Kind == memory.Duplicate && strings.HasSuffix(first, ".md"):
		return text.Plain(bareName(first)).Cut(max(room-text.Width(rest)-1, room/2)).String() + " " + rest
	}
	deciding := f.Evidence[len(f.Evidence)-1].Deciding
	if f.Kind != memory.Conflict || len(deciding) == 0 || !strings.Contains(headline, deciding[0]) {
		return headline
	}
	end := strings.LastIndex(headline, deciding[0]) + len(deciding[0])
	if over := text.Width(headline[:end]) + 1 - room; over > 0 {
		return ansi.TruncateLeft(headline, over+2, "…") // the ellipsis, and half of a wide character
	}
	return headline
}

// where names the finding's file, or counts its notes. Of a pair it is the older side's; across projects, the project.
func (f findingRow) where(s State) string {
	if len(f.Evidence) == 0 {
		return ""
	}
	first := s.entry(f.Evidence[0].Entry)
	switch blamed := f.entries(s); {
	case first != nil && s.Loaded.All:
		return first.ProjectName
	case slices.ContainsFunc(blamed, func(entry *memory.Entry) bool { return entry.Path != blamed[0].Path }):
		return s.T("%s notes", draw.Number(len(blamed)))
	case first != nil && first.Shape == memory.Record:
		return placeName(first)
	}
	return filepath.Base(f.Evidence[0].Path)
}

// placeName is the name of an entry's file, or of a record's store.
func placeName(entry *memory.Entry) string {
	if entry.Shape == memory.Record {
		return string(entry.Source)
	}
	return filepath.Base(entry.Path)
}

// bareName is a note's file name without its extension, or the kind that Claude Code often starts it with.
func bareName(file string) string {
	kind, rest, found := strings.Cut(file, "_")
	if found && slices.Contains([]string{"feedback", "project", "reference", "user"}, kind) {
		file = rest
	}
	return strings.TrimSuffix(file, ".md")
}

// fileNote is a file's name at the end of a row, unless the title has it. It gives way to the title, down to a third.
func fileNote(s State, title text.Spans, name string) text.Spans {
	name = s.Masked(name)
	if strings.Contains(title.String(), name) {
		return nil
	}
	room := s.ListWidth - rowMargins
	if title.Width()+text.Width(name) > room {
		name = bareName(name)
	}
	return text.In(s.Theme.Muted, name).Cut(max(room-title.Width(), room/3))
}

// Preview has the evidence above the choices. Context fills what room they leave.
func (f findingRow) Preview(s State, p *widget.Page) text.Spans {
	top := &widget.Page{Width: p.Width}
	top.Words(s.Theme.Strong, s.say(f.Headline))
	if !f.provedByCommit() {
		top.Words(s.Theme.Muted, s.say(f.Reason))
	}
	if f.Verdict != nil {
		answer := s.T("Second opinion: %s.", s.Language.Word(f.Verdict.Answer))
		top.Spans(text.In(s.Theme.Special, answer).Add(nil, " "+s.Masked(f.Verdict.Reason)))
	}
	var choices [][]string
	for _, choice := range f.choices {
		choices = append(choices, f.choiceLines(s, choice, p.Width, p.Brief))
	}
	evidence := f.evidence(s, p.Width)
	var blocks [][]string
	for context := mostContext; context >= 0; context-- {
		if blocks = slices.Concat([][]string{top.Lines}, evidence(context), choices); p.Holds(blocks) {
			break
		}
	}
	p.Share(blocks, showsTheRest(s))
	return f.title(s)
}

func showsTheRest(s State) text.Spans {
	return text.In(s.Theme.Accent, s.T("%s shows the rest.", s.Keys.Key(keys.Open)))
}

func (f findingRow) title(s State) text.Spans {
	symbol, kind := f.label(s)
	about := s.T("possible")
	if f.Confidence == memory.Likely {
		about = s.T("likely")
	}
	return text.In(text.Over(s.Theme.Strong, symbol.Style), kind).Add(s.Theme.Muted, " · "+about+foundBy(s, f.Finding))
}

func (f findingRow) provedByCommit() bool { return f.Commit != "" }

// evidence renders the quotes once, and returns what lays them out in blocks with some lines of context.
func (f findingRow) evidence(s State, width int) func(context int) [][]string {
	if f.IsPair() {
		return f.sides(s, width)
	}
	var quotes []memory.Evidence
	proof := &widget.Page{Width: width - 2}
	if f.provedByCommit() {
		proof.Words(nil, s.say(f.Reason))
	}
	for _, quote := range f.Evidence {
		if !quote.Proof {
			quotes = append(quotes, quote)
		} else if len(proof.Lines) < mostLinesInBrief {
			writeProof(s, proof, quote)
		}
	}
	if len(proof.Lines) > 0 {
		proof.Lines = append([]string{s.Theme.Good.Render("✓ " + s.T("Proof"))}, text.Hang("  ", "  ", proof.Lines)...)
	}
	quoted := excerpts(s, quotes, nil, draw.Alone, width)
	return func(context int) [][]string {
		return [][]string{stacked(s, quoted, context, len(quotes)-mostQuotes), proof.Lines}
	}
}

// writeProof quotes another note, or a line of the repository as code.
func writeProof(s State, p *widget.Page, quote memory.Evidence) {
	if s.entry(quote.Entry) != nil {
		p.Add(stacked(s, excerpts(s, []memory.Evidence{quote}, nil, draw.Alone, p.Width), 0, 0)...)
		return
	}
	path := s.env.Short(quote.Path)
	if inside, err := filepath.Rel(s.Loaded.Project.Checkout(), quote.Path); err == nil && filepath.IsLocal(inside) {
		path = inside
	}
	p.Words(s.Theme.Accent, path+lineSuffix(quote.Line))
	p.Words(s.Theme.Code, strings.TrimSpace(s.Masked(quote.Quote)))
}

// sides sets the oldest side against the newest, and only counts those between.
func (f findingRow) sides(s State, width int) func(context int) [][]string {
	sides := f.Sides()
	oldest, newest := sides[0], sides[len(sides)-1]
	column, sideBySide := draw.ColumnWidth(width)
	if !sideBySide {
		column = width
	}
	left, right := excerpts(s, oldest, newest, draw.Older, column), excerpts(s, newest, oldest, draw.Newer, column)
	between := &widget.Page{Width: width}
	if others := len(sides) - 2; others > 0 {
		var names []string
		for _, side := range sides[1 : 1+min(others, mostQuotes)] {
			names = append(names, s.Masked(fileAndLine(side[0].Path, side[0].Line)))
		}
		if others > mostQuotes {
			names = append(names, "…")
		}
		between.Words(s.Theme.Muted, s.T("and %s more", draw.Number(others))+": "+strings.Join(names, ", "))
	}
	return func(context int) [][]string {
		first := stacked(s, left, context, len(oldest)-mostQuotes)
		second := stacked(s, right, context, len(newest)-mostQuotes)
		if sideBySide {
			return [][]string{draw.Columns(s.Theme, first, second, width), between.Lines}
		}
		return [][]string{first, second, between.Lines}
	}
}

// stacked sets excerpts one below the other, and counts the quotes that were left out.
func stacked(s State, excerpts []excerpt, context, leftOut int) (lines []string) {
	for _, one := range excerpts {
		lines = append(lines, one.lines(context)...)
	}
	if leftOut > 0 {
		lines = append(lines, s.Theme.Muted.Render(s.T("and %s more", draw.Number(leftOut))))
	}
	return lines
}
