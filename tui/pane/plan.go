package pane

import (
	"context"
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/widget"
)

// mostDiffs is how many files of a plan are drawn.
const mostDiffs = 50

// planner composes a plan, off the main loop.
type planner = func(*edit.Editor) (*change.Plan, error)

// changing is an action that performs a plan.
func changing(s State, key keys.Name, label string, compose planner) Action {
	return Action{key, label, func() tea.Msg { return perform(s, compose) }}
}

// perform makes a change, after showing its diff if it needs a yes.
func perform(s State, compose planner) tea.Msg {
	return foreground(func(context.Context) tea.Msg {
		plan, err := compose(s.Loaded.Edit)
		return propose(s, plan, err, nil)
	})
}

// propose takes a composed plan on to its question or its write. It tells ended, if there is one, how that went,
// and shows the error that ended returns.
func propose(s State, plan *change.Plan, err error, ended func(error) error) tea.Msg {
	if ended == nil {
		ended = func(err error) error { return err }
	}
	switch {
	case err != nil:
		return Batch{Fail(ended(err)), FilesChangedMsg{}}
	case plan.Empty():
		_ = ended(nil) // a draft that stays behind does no harm
		return Warn(withNotes(s, s.T("Nothing changed"), plan))
	case !plan.Confirm:
		return apply(s, plan, ended)
	}
	yes := s.T("go ahead")
	if plan.Purge != nil {
		yes = s.T("purge for good")
	}
	return DialogOpenedMsg{question{
		title: s.T("Make this change?"), yes: yes,
		write:     func(s State, p *widget.Page) { writePlan(s, p, plan) },
		confirmed: func() tea.Msg { return apply(s, plan, ended) },
	}}
}

func apply(s State, plan *change.Plan, ended func(error) error) tea.Msg {
	return foreground(func(ctx context.Context) tea.Msg {
		if err := ended(s.Curator.Apply(ctx, plan)); err != nil {
			return Batch{Fail(err), FilesChangedMsg{}}
		}
		notice := Tell(withNotes(s, s.say(plan.Title), plan))
		if plan.Purge == nil {
			notice.Key, notice.Label = keys.Undo, s.T("undo")
		}
		if plan.NeedsSetup {
			notice.Text += " · " + s.T("%s sets that up", s.Keys.Key(keys.Connect))
		}
		return written(notice)
	})
}

func written(notice NoticeMsg) tea.Msg { return Batch{notice, SelectionUsedMsg{}, MemoryChangedMsg{}} }

// reverse undoes or redoes an action of the journal, or with 0 the last one.
func reverse(s State, verb change.Verb, action int) tea.Msg {
	return foreground(func(ctx context.Context) tea.Msg {
		switch plan, err := s.Curator.Reverse(ctx, verb, action, false); {
		case errors.Is(err, change.ErrNothingToUndo):
			return Warn(s.T("Nothing to undo in this project"))
		case errors.Is(err, change.ErrNothingToRedo):
			return Warn(s.T("Nothing to redo"))
		case err != nil:
			return Fail(err)
		case verb == change.Undone:
			return written(NoticeMsg{Text: s.T("Undid: %s", s.say(plan.Title)), Key: keys.Redo, Label: s.T("redo")})
		default:
			return written(NoticeMsg{Text: s.T("Redid: %s", s.say(plan.Title)), Key: keys.Undo, Label: s.T("undo")})
		}
	})
}

func withNotes(s State, line string, plan *change.Plan) string {
	for _, note := range plan.Notes {
		line += " · " + strings.TrimSuffix(s.say(note), ".")
	}
	return line
}

func writePlan(s State, p *widget.Page, plan *change.Plan) {
	p.Words(s.Theme.Strong, s.say(plan.Title))
	if plan.Purge != nil {
		p.Words(s.Theme.Bad, s.T("This cannot be undone. It also clears memtend's history and caches."))
	}
	for _, note := range plan.Notes {
		p.Words(s.Theme.Warn, s.say(note))
	}
	writeSome(s, p, s.Curator.Shown(plan), mostDiffs, func(edit change.Edit) {
		writeDiff(s, p, edit.Path, edit.Before.Text(), edit.After.Text())
	})
}

func writeDiff(s State, p *widget.Page, path, before, after string) {
	p.Gap()
	p.Words(s.Theme.Muted, s.env.Short(path))
	p.Add(draw.Unified(s.Theme, s.maskedFile(path, before), s.maskedFile(path, after), p.Width)...)
}
