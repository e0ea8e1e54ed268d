package pane

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// blockRow is a section, bullet or paragraph on a file's page.
type blockRow struct {
	pane  *outlinePane
	file  *outline // that the block is of; a selected row may outlive it
	block *markdown.Block
	name  string
	depth int
}

func (b blockRow) ID() RowID { return RowID{"block", b.name} }

// entries is empty, as a selection of blocks has actions of its own.
func (blockRow) entries(State) []*memory.Entry { return nil }

// blockTitle is the first words of some Markdown, without its marks.
func blockTitle(masked string) string {
	line := markdown.Title(masked)
	if strings.HasPrefix(strings.TrimSpace(masked), "|") {
		line = strings.ReplaceAll(line, " | ", " · ")
	}
	return text.Line(draw.Plain(line))
}

func (o *outline) title(s State, block *markdown.Block) string {
	opening := o.shown(s, block.Start, block.Start+len(o.Document.Opening(block)))
	return cmp.Or(blockTitle(opening), text.Line(opening))
}

// isPastCut reports whether the block starts below where Claude Code stops reading the index.
func (b blockRow) isPastCut(s State) bool {
	index := s.Survey.Health.Index
	return index != nil && index.Path == b.file.Path && index.Cut > 0 && b.block.Line >= index.Cut
}

func (b blockRow) Line(s State) widget.Row {
	symbol, style := text.In(s.Theme.Muted, "·"), s.Theme.Strong
	switch hasChildren := len(b.block.Children) > 0; {
	case hasChildren && b.pane.isFolded(b.block):
		symbol = text.In(s.Theme.Muted, "▶")
	case hasChildren:
		symbol = text.In(s.Theme.Muted, "▼")
	}
	if b.block.Kind != markdown.Section {
		style = nil
	}
	line := widget.Row{Title: append(text.Plain(text.Spaces(2*b.depth)), symbol...).Add(nil, " ")}
	if b.block.Kind != markdown.Section && b.file.Select(b.block).HasSticky() {
		line.Title = line.Title.Add(s.Theme.Warn, "* ")
	}
	line.Title = line.Title.Add(style, b.file.title(s, b.block))
	if b.isPastCut(s) {
		line.Note = text.In(s.Theme.Warn, s.T("never")+" ")
	}
	line.Note = append(line.Note, text.Apart(nil, text.In(s.Theme.Muted, draw.Size(b.block.End-b.block.Start)), 4)...)
	return line
}

func (b blockRow) Preview(s State, p *widget.Page) text.Spans {
	file, block := b.file, b.block
	facts := s.T("~%s tokens", draw.Number(memory.Tokens(file.Document.Of(block))))
	p.Words(s.Theme.Muted, facts+" · "+s.Count(block.Last-block.Line+1, "1 line", "%s lines"))
	if b.isPastCut(s) {
		p.Words(s.Theme.Warn, s.T("This line never reaches Claude."))
	}
	p.Gap()
	writeMasked(s, p, file.standalone(block, func(start, end int) string { return file.shown(s, start, end) }), nil)
	if note := b.listedNote(); note != nil {
		p.Gap()
		p.Add(draw.Rule(s.Theme, p.Width))
		writeEntry(s, p, note, nil)
	}
	return text.In(s.Theme.Strong, s.Masked(fileAndLine(file.Path, block.Line)))
}

// listedNote is the note whose index line this is, or nil.
func (b blockRow) listedNote() *memory.Entry {
	if notes := b.file.Select(b.block).Listed(); len(notes) == 1 && len(b.block.Children) == 0 {
		return notes[0]
	}
	return nil
}

func (b blockRow) Actions(s State) (actions []Action) {
	folding := func(key keys.Name, label string, block *markdown.Block, folded bool) {
		actions = append(actions, Action{key, label, func() tea.Msg { return b.pane.fold(block, folded) }})
	}
	switch note, hasChildren := b.listedNote(), len(b.block.Children) > 0; {
	case note != nil:
		actions = openingFile(s, note.Path, 0)
	case hasChildren && b.pane.isFolded(b.block):
		folding(keys.Unfold, s.T("unfold"), b.block, false)
	case hasChildren:
		folding(keys.Fold, s.T("fold"), b.block, true)
	}
	if b.depth > 0 {
		folding(keys.Fold, "", b.block.Parent, true)
	}
	actions = append(actions, blocksActions(s, b.file, b.file.Select(b.block))...)
	if b.block.Line == b.block.Last {
		actions = append(actions, rewording(s, s.T("reword"), b.file.Path, b.block.Line))
	}
	if b.file.Select().IsOfNote() {
		actions = append(actions, Send(keys.Edit, s.T("edit"), editAt(s, b.file.Entry, b.file.Path, b.block.Line)))
	} else {
		actions = append(actions, editingFile(s, s.T("edit"), b.file.Path, b.block.Line))
	}
	if passages := b.file.Select(b.block).Passages(); len(passages) == 1 {
		actions = append(actions, unlabelled(entryRow{entry: passages[0]}.Actions(s))...)
	}
	return actions
}
