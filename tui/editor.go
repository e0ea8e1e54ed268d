package tui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core"
	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/shell"
	"memtend/core/source/store"
	"memtend/core/textfile"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

type editorClosedMsg struct {
	draft *shell.Draft
	err   error
	save  func(before string, after shell.Edited) (*change.Plan, error)
	text  string // what the draft started as
}

// inEditor hands a text to the person's editor, and performs the plan that save makes of the result.
func (s *screen) inEditor(text func() (string, error), save func(before string, after shell.Edited) (*change.Plan, error)) tea.Cmd {
	env, editor := s.env, s.settings.Editor
	return start(&s.jobs.change, func(context.Context) (closed editorClosedMsg, err error) {
		if closed.text, err = text(); err == nil {
			closed.draft, err = shell.NewDraft(env, editor, closed.text)
		}
		return closed, err
	}, func(closed editorClosedMsg, err error) tea.Cmd {
		if err != nil {
			return s.fail(err)
		}
		return s.handOver(closed.draft.Editor, func(err error) tea.Msg {
			closed.err, closed.save = err, save
			return closed
		})
	})
}

func (s *screen) readDraft(closed editorClosedMsg) tea.Cmd {
	return s.performThen(func() (*change.Plan, error) {
		after, err := closed.draft.Read(closed.err)
		if err != nil {
			return nil, err
		}
		return closed.save(closed.text, after)
	}, closed.draft.Close)
}

func (s *screen) editing(label string, entry *memory.Entry) offer {
	return offer{keys.Edit, label, func() tea.Cmd {
		loaded := s.loaded
		return s.inEditor(func() (string, error) { return edit.Editable(entry) }, func(before string, after shell.Edited) (*change.Plan, error) {
			return loaded.Edit.Rewrite(entry, before, after.Text)
		})
	}}
}

func (s *screen) merging(label string, entries func(*core.Loaded) []*memory.Entry) offer {
	return offer{keys.Merge, label, func() tea.Cmd {
		loaded := s.loaded
		merged := entries(loaded)
		return s.inEditor(func() (string, error) { return edit.MergeDraft(merged) }, func(_ string, after shell.Edited) (*change.Plan, error) {
			if after.Abandoned {
				return &change.Plan{}, nil
			}
			return loaded.Edit.Merge(merged, after.Text)
		})
	}}
}

// newEntry opens a dialog in which to write a record.
func (s *screen) newEntry() tea.Cmd {
	const height = 5
	area, kinds := widget.NewArea(height), store.Kinds
	kind := slices.Index(kinds, "fact")
	record := func(loaded *core.Loaded, words string) (*change.Plan, error) {
		plan, _, err := loaded.Edit.Record(edit.NewEntry{Text: words, Kind: kinds[kind]})
		return plan, err
	}
	return s.open(&dialog{
		typed: func(msg tea.Msg) {
			if paste, ok := msg.(tea.PasteMsg); ok {
				msg = tea.PasteMsg{Content: textfile.LF(paste.Content)}
			}
			area, _ = area.Update(msg)
		},
		write: func(p *page) text.Spans {
			area.SetWidth(p.width)
			p.add(strings.Split(area.View(), "\n")...)
			p.cursor = &area.Cursor().Position
			return text.In(s.theme.Heading, s.t("New entry")).Add(s.theme.Muted, " · "+s.language.Word(kinds[kind]))
		},
		offers: func() []offer {
			loaded, words := s.loaded, area.Value()
			return []offer{
				s.closing(keys.Open, s.t("save"), func() tea.Cmd { return s.perform(func() (*change.Plan, error) { return record(loaded, words) }) }),
				{keys.NextChoice, s.t("kind"), does(func() { kind = (kind + 1) % len(kinds) })},
				{keys.NewLine, s.t("new line"), does(func() { area.InsertString("\n") })},
				s.closing(keys.ToEditor, s.t("editor"), func() tea.Cmd {
					return s.inEditor(func() (string, error) { return words, nil }, func(_ string, after shell.Edited) (*change.Plan, error) { return record(loaded, after.Text) })
				}),
				s.closer(keys.Back, s.t("cancel")),
			}
		},
	})
}
