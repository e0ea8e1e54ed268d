package pane

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/exchange"
	"memtend/core/memory"
	"memtend/core/shell"
	"memtend/tui/keys"
)

// rewriter composes a plan from the text that went into the editor, and what came back.
type rewriter = func(before string, after shell.Edited) (*change.Plan, error)

// inEditor hands a text to the person's editor, and performs the plan that compose makes of the result.
func inEditor(s State, text func() (string, error), compose rewriter) tea.Msg {
	return inEditorAt(s, text, func(string) int { return 1 }, compose)
}

func inEditorAt(s State, text func() (string, error), lineIn func(text string) int, compose rewriter) tea.Msg {
	return foreground(func(context.Context) tea.Msg {
		before, err := text()
		if err != nil {
			return Fail(err)
		}
		draft, err := shell.NewDraft(s.env, s.Curator.Settings.Editor, before, lineIn(before))
		if err != nil {
			return Fail(err)
		}
		read := func(ended error) (*change.Plan, error) {
			after, err := draft.Read(ended)
			if err != nil {
				return nil, err
			}
			return compose(before, after)
		}
		return EditorRequestedMsg{draft.Editor, func(ended error) tea.Msg {
			return foreground(func(context.Context) tea.Msg {
				plan, err := read(ended)
				return propose(s, plan, err, draft.Close)
			})
		}}
	})
}

func editing(s State, label string, entry *memory.Entry) Action {
	return Send(keys.Edit, label, editAt(s, entry, entry.Path, 0))
}

// editAt opens an entry at a line of its own file, or of an index that lists it.
func editAt(s State, entry *memory.Entry, path string, line int) tea.Msg {
	return inEditorAt(s,
		func() (string, error) { return edit.Editable(entry) },
		func(draft string) int { return edit.DraftLine(entry, draft, path, line) },
		func(before string, after shell.Edited) (*change.Plan, error) {
			return s.Loaded.Edit.Rewrite(entry, before, after.Text)
		})
}

func notMerged() *change.Plan {
	return &change.Plan{Notes: []memory.Message{memory.Say("Save the draft to merge")}}
}

func merge(s State, entries []*memory.Entry) tea.Msg {
	return mergeInEditor(s,
		func() (string, error) { return edit.MergeDraft(entries) },
		func(text string) (*change.Plan, error) { return s.Loaded.Edit.Merge(entries, text) })
}

func mergeIncoming(s State, note exchange.Offer) tea.Msg {
	return mergeInEditor(s,
		func() (string, error) { return note.MergeDraft(), nil },
		func(text string) (*change.Plan, error) { return s.Loaded.Exchange.MergeOffer(note, text) })
}

func mergeInEditor(s State, draft func() (string, error), plan func(text string) (*change.Plan, error)) tea.Msg {
	return inEditor(s, draft,
		func(_ string, after shell.Edited) (*change.Plan, error) {
			if after.Abandoned {
				return notMerged(), nil
			}
			return plan(after.Text)
		})
}
