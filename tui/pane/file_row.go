package pane

import (
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/catalog"
	"memtend/core/memory"
	"memtend/core/source/claudecode"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// fileRow is a row of the list of files.
type fileRow struct {
	*catalog.File
	columns []column
}

// note is the entry that the whole file is, or nil.
func (f fileRow) note() *memory.Entry {
	if len(f.Entries) == 1 && f.Entries[0].Shape == memory.Note {
		return f.Entries[0]
	}
	return nil
}

func (f fileRow) isStore() bool { return len(f.Entries) > 0 && f.Entries[0].Shape == memory.Record }

func (f fileRow) ID() RowID {
	if note := f.note(); note != nil {
		return entryRow{entry: note}.ID()
	}
	return RowID{"file", f.Path}
}

// entries leaves out an index and instruction files, so that no key empties one along with a range of notes.
func (f fileRow) entries(State) []*memory.Entry {
	if f.note() == nil && !f.isStore() {
		return nil
	}
	return f.Entries
}

// fileName is as much of a path as tells an instruction file from the others. Other files need only their name.
func (s State) fileName(path string, instructs bool) string {
	if !instructs {
		return s.Masked(filepath.Base(path))
	}
	return s.Masked(s.env.Short(strings.TrimPrefix(path, s.Loaded.Project.Checkout()+string(filepath.Separator))))
}

func (f fileRow) name(s State) string { return s.fileName(f.Path, f.Kind == catalog.KindInstructions) }

func (f fileRow) Line(s State) widget.Row {
	const shortestTitle = 12
	line := widget.Row{Note: cells(f.columns, func(c column) text.Spans { return f.cell(s, c) })}
	if s.Loaded.All {
		line.Title = text.In(s.Theme.Muted, f.Project).Cut(projectWidth).Add(nil, " ")
	}
	note := f.note()
	if note != nil && note.Sticky {
		line.Title = line.Title.Add(s.Theme.Warn, "* ")
	}
	line.Title = line.Title.Add(nil, f.name(s))
	if about := f.about(s); about != "" && s.ListWidth-line.Title.Width()-line.Note.Width() > shortestTitle {
		line.Title = line.Title.Add(s.Theme.Muted, "  "+about)
	}
	return line
}

// about is what the file's name does not say already.
func (f fileRow) about(s State) string {
	switch note := f.note(); {
	case f.isStore():
		return s.Count(len(f.Entries), "1 entry", "%s entries")
	case note == nil || claudecode.FileName(note.Title) == claudecode.FileName(strings.TrimSuffix(f.name(s), ".md")):
		return ""
	default:
		return s.entryTitle(note)
	}
}

func (f fileRow) cell(s State, c column) text.Spans {
	switch {
	case c == bySize:
		return text.Plain(draw.Size(f.Bytes))
	case c == byAge:
		return text.In(s.Theme.Muted, s.age(f.Updated))
	case c == byKind:
		return text.In(s.Theme.Muted, s.Masked(s.Language.Kind(f.Kind)))
	case f.Loads == catalog.AtStart:
		return text.In(s.Theme.Special, s.T("start"))
	case f.Loads == catalog.OnDemand:
		return text.In(s.Theme.Muted, s.T("demand"))
	}
	return text.In(s.Theme.Warn, s.T("never"))
}

func (f fileRow) Preview(s State, p *widget.Page) text.Spans {
	const mostEntries = 50
	tokens := draw.Number(f.Tokens)
	switch f.Loads {
	case catalog.AtStart:
		p.Words(s.Theme.Special, s.T("~%s tokens · loads at each start", tokens))
	case catalog.OnDemand:
		p.Words(s.Theme.Muted, s.T("~%s tokens · loads on demand", tokens))
	default:
		p.Words(s.Theme.Warn, s.T("~%s tokens · nothing tells Claude of it", tokens))
	}
	if note := f.note(); note != nil {
		return entryRow{entry: note}.Preview(s, p)
	}
	p.Gap()
	if f.Text != "" {
		writeMarkdown(s, p, f.Text)
	} else {
		for _, entry := range slices.Backward(f.Entries[max(len(f.Entries)-mostEntries, 0):]) {
			symbol := entrySymbol(s, entry)
			p.Bullet(text.Spans{symbol}, text.Plain(s.entryTitle(entry)))
		}
	}
	p.Gap()
	p.Words(s.Theme.Muted, s.Masked(s.env.Short(f.Path)))
	return text.In(s.Theme.Strong, f.name(s))
}

func (f fileRow) Actions(s State) []Action {
	if f.isStore() {
		listing := openEntries(f.name(s), f.Entries)
		return append([]Action{Send(keys.Open, s.T("list them"), listing), Send(keys.Unfold, "", listing)},
			entriesActions(s, f.Entries)...)
	}
	actions := openingFile(s, f.Path, 0)
	if note := f.note(); note != nil {
		return append(actions, entryRow{entry: note}.Actions(s)...)
	}
	if index := s.Survey.Health.Index; index != nil && index.Path == f.Path {
		actions = append(actions, slimming(s, s.T("slim")))
	}
	return append(actions, editingFile(s, s.T("edit"), f.Path, 1))
}
