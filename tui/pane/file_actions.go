package pane

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/shell"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// editingFile opens all of a Markdown file in the editor, at a line.
func editingFile(s State, label, path string, line int) Action {
	return Action{keys.Edit, label, func() tea.Msg {
		read := func() (string, error) {
			file, err := s.Loaded.Organize.Open(path)
			return file.Document.Text, cmp.Or(err, file.MayEdit())
		}
		return inEditorAt(s, read, func(string) int { return line },
			func(before string, after shell.Edited) (*change.Plan, error) {
				return s.Loaded.Organize.RewriteFile(path, before, after.Text)
			})
	}}
}

// rewording edits one line of a file, with no editor.
func rewording(s State, label, path string, line int) Action {
	return Send(keys.Reword, label, foreground(func(context.Context) tea.Msg {
		file := readOutline(s, path)
		if err := cmp.Or(file.problem, file.MayEdit()); err != nil {
			return Fail(err)
		}
		block := file.Document.At(line)
		if block == nil || block.Line != line {
			return Batch{Fail(&change.ChangedError{Path: path}), FilesChangedMsg{}}
		}
		old, _, _ := strings.Cut(file.Document.Of(block), "\n")
		field := widget.NewField(old)
		if file.shown(s, block.Start, block.Start+len(old)) != old || field.Value() != old {
			return Warn(s.T("This line has a secret or a tab; %s opens it in your editor", s.Keys.Key(keys.Edit)))
		}
		return DialogOpenedMsg{prompt{
			title: s.Masked(fileAndLine(path, line)), verb: s.T("save"), field: field,
			help: s.T("Only this line changes."),
			answered: func(s State, typed string) tea.Msg {
				return organizing(s, func(o edit.Organizer) (*change.Plan, error) {
					return o.Reword(file.File, line, typed)
				})
			},
		}}
	}))
}

// noteActions are the actions on a note's file and its index line.
func noteActions(s State, note *memory.Entry) []Action {
	if !edit.IsMovable(note) {
		return nil
	}
	rename := func() tea.Msg {
		return DialogOpenedMsg{prompt{
			title: s.T("New name"), verb: s.T("rename"), help: s.T("Index lines, links and marks follow."),
			field: widget.NewField(strings.TrimSuffix(s.fileName(note.Path, false), ".md")),
			answered: func(s State, name string) tea.Msg {
				return organizing(s, func(o edit.Organizer) (*change.Plan, error) { return o.Rename(note, name) })
			},
		}}
	}
	actions := []Action{{keys.Rename, s.T("rename"), rename}}
	if len(note.Pointers) > 0 {
		actions = append(actions, rewording(s, s.T("index line"), note.Pointers[0].Path, note.Pointers[0].Line))
	}
	return actions
}

// movingNotes takes the notes among some entries to a project that the person chooses.
func movingNotes(s State, entries []*memory.Entry) []Action {
	if !slices.ContainsFunc(entries, edit.IsMovable) {
		return nil
	}
	return []Action{Send(keys.Move, s.T("move"), foreground(func(ctx context.Context) tea.Msg {
		notes := slices.DeleteFunc(slices.Clone(entries), func(e *memory.Entry) bool { return !edit.IsMovable(e) })
		var options []option
		for _, project := range s.Curator.Projects(ctx) {
			if project.Root != "" && project.Key != notes[0].Project {
				options = append(options, projectToMoveTo(project, notes))
			}
		}
		if len(options) == 0 {
			return Warn(s.T("There is no other project on this machine"))
		}
		return openPicker(s.T("Move to which project?"), options)
	}))}
}

func projectToMoveTo(project memory.Project, notes []*memory.Entry) option {
	const mostNames = 20
	return option{
		label: project.Name,
		preview: func(s State, p *widget.Page) text.Spans {
			p.Words(s.Theme.Muted, s.env.Short(project.Root))
			p.Gap()
			p.Words(nil, s.T("Index lines, links and marks follow."))
			writeSome(s, p, notes, mostNames, func(note *memory.Entry) { p.Words(nil, s.fileName(note.Path, false)) })
			return text.In(s.Theme.Strong, project.Name)
		},
		chosen: func(s State) tea.Msg {
			return foreground(func(ctx context.Context) tea.Msg {
				plan, err := s.Curator.PlanMove(ctx, notes, project)
				return propose(s, plan, err, nil)
			})
		},
	}
}
