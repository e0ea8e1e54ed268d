package pane

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/bundle"
	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// selectedBlocks finds the selected rows' blocks in their file as it is now. The file is nil for other rows.
func selectedBlocks(rows []Selectable) (file *outline, selection edit.Selection) {
	var blocks []*markdown.Block
	for _, row := range rows {
		selected, ok := row.(blockRow)
		if !ok {
			return nil, selection
		}
		file = selected.pane.outline
		if block := file.blocks[selected.name]; block != nil {
			blocks = append(blocks, block)
		}
	}
	if file == nil {
		return nil, selection
	}
	return file, file.Select(blocks...)
}

// organizing performs a plan of the Organizer's.
func organizing(s State, compose func(edit.Organizer) (*change.Plan, error)) tea.Msg {
	return perform(s, func(*edit.Editor) (*change.Plan, error) { return compose(s.Loaded.Organize) })
}

// blocksActions are the actions that take one block or many.
func blocksActions(s State, file *outline, selection edit.Selection) []Action {
	if selection.Entry == nil || len(selection.Blocks) == 0 {
		return nil
	}
	title := func() string { return file.title(s, selection.Blocks[0]) }
	archiving := func(o edit.Organizer) (*change.Plan, error) { return o.ArchiveBlocks(selection) }
	copyBlocks := func() tea.Msg {
		var texts []string
		for _, block := range selection.Blocks {
			texts = append(texts, file.standalone(block, file.secrets.Redact))
		}
		return copyText(s, strings.Join(texts, "\n\n"), draw.Size(selection.Bytes()))
	}
	return slices.Concat(
		[]Action{Send(keys.Archive, s.T("archive"), organizing(s, archiving))},
		pinningAndTicking(s, file, selection),
		[]Action{
			{keys.Move, s.T("move"), func() tea.Msg { return askWhereToMove(s, selection) }},
			{keys.Split, s.T("split"), func() tea.Msg { return askToSplit(s, selection, title(), false) }},
			{keys.CopyEntry, "", copyBlocks},
		})
}

// pinningAndTicking act on the entries that the blocks are or list. Part of a note is pinned by splitting it off.
func pinningAndTicking(s State, file *outline, selection edit.Selection) []Action {
	entries := slices.Concat(selection.Passages(), selection.Listed())
	if len(entries) > 0 {
		return []Action{pinning(s, entries...), ticking(s, s.T("tick"), entries...)}
	}
	if !selection.IsOfNote() {
		return nil
	}
	pin := func() tea.Msg {
		if selection.IsAll() {
			return pinning(s, selection.Entry).Run()
		}
		return askToSplit(s, selection, file.title(s, selection.Blocks[0]), true)
	}
	tick := func() tea.Msg {
		if selection.IsAll() {
			return ticking(s, "", selection.Entry).Run()
		}
		var parts []*memory.Entry
		for _, block := range selection.Blocks {
			words := file.standalone(block, file.secrets.Redact)
			parts = append(parts, bundle.Part(selection.Entry, blockTitle(words), words))
		}
		return ticking(s, "", parts...).Run()
	}
	return []Action{{keys.Sticky, s.T("sticky"), pin}, {keys.Tick, s.T("tick"), tick}}
}

func askToSplit(s State, selection edit.Selection, title string, sticky bool) tea.Msg {
	question := prompt{
		title: s.T("Title of the new note"), verb: s.T("split"), field: widget.NewField(title),
		help: s.T("The text moves to a note of its own, with a line in MEMORY.md."),
		answered: func(s State, typed string) tea.Msg {
			return organizing(s, func(o edit.Organizer) (*change.Plan, error) {
				return o.Split(selection, typed, sticky)
			})
		},
	}
	if sticky {
		question.verb = s.T("split and pin")
	}
	return DialogOpenedMsg{question}
}

// askWhereToMove offers the project's Markdown files, and then the headings of the one that was chosen.
func askWhereToMove(s State, selection edit.Selection) tea.Msg {
	return foreground(func(ctx context.Context) tea.Msg {
		files := s.Loaded.Sources.FilesOf(ctx, s.Loaded.PartOf(selection.Entry), s.Loaded.Current())
		var options []option
		for i := range files {
			row := fileRow{File: &files[i]}
			if row.isStore() || len(row.Entries) > 0 && row.Entries[0].ReadOnly {
				continue
			}
			move := func(s State, heading string) tea.Msg {
				return organizing(s, func(o edit.Organizer) (*change.Plan, error) {
					return o.MoveBlocks(selection, row.Path, heading)
				})
			}
			options = append(options, option{
				label: row.name(s), note: draw.Size(row.Bytes), preview: row.Preview,
				chosen: func(s State) tea.Msg { return askForHeading(s, row.Path, move) },
			})
		}
		return openPicker(s.T("Move to which file?"), options)
	})
}

// askForHeading has the person choose a section of a file. The heading is empty for the file's end.
func askForHeading(s State, path string, chosen func(s State, heading string) tea.Msg) tea.Msg {
	return foreground(func(context.Context) tea.Msg {
		file := readOutline(s, path) // a file that cannot be read has no headings, and the plan says why
		sections := file.Document.Sections()
		if len(sections) == 0 {
			return chosen(s, "")
		}
		offer := func(label, heading string, section *markdown.Block) option {
			preview := func(s State, p *widget.Page) text.Spans {
				writeMasked(s, p, file.shown(s, section.Start, section.End), nil)
				return text.In(s.Theme.Strong, s.Masked(fileAndLine(path, section.Line)))
			}
			return option{label: label, preview: preview, chosen: func(s State) tea.Msg { return chosen(s, heading) }}
		}
		options := []option{offer(s.T("At the end of the file"), "", sections[len(sections)-1])}
		for _, section := range sections {
			label := text.Spaces(2*(section.Level-1)) + file.title(s, section)
			options = append(options, offer(label, section.Trail(), section))
		}
		return openPicker(s.T("Under which heading?"), options)
	})
}
