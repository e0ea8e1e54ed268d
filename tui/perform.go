package tui

import (
	"context"
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/change"
	"memtend/tui/draw"
	"memtend/tui/keys"
)

// planner composes a plan, off the main loop.
type planner = func() (*change.Plan, error)

// perform makes a change, after showing its diff if it needs a yes.
func (s *screen) perform(compose planner) tea.Cmd {
	return s.performThen(compose, func(err error) error { return err })
}

// performThen also tells ended how it went, and shows the error that this returns.
func (s *screen) performThen(compose planner, ended func(error) error) tea.Cmd {
	return start(&s.jobs.change, func(context.Context) (*change.Plan, error) { return compose() }, func(plan *change.Plan, err error) tea.Cmd {
		switch {
		case err != nil:
			return tea.Batch(s.fail(ended(err)), s.load())
		case plan.Empty():
			_ = ended(nil) // a draft that stays behind does no harm
			return s.warn(strings.Join(append([]string{s.t("Nothing changed")}, s.notes(plan)...), " · "))
		case !plan.Confirm:
			return s.apply(plan, ended)
		}
		yes := s.t("go ahead")
		if plan.Purge != nil {
			yes = s.t("purge for good")
		}
		return s.ask(s.t("Make this change?"), yes, func(p *page) { s.writePlan(p, plan) }, func() tea.Cmd { return s.apply(plan, ended) })
	})
}

func (s *screen) apply(plan *change.Plan, ended func(error) error) tea.Cmd {
	curator := s.curator
	return start(&s.jobs.change, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, ended(curator.Apply(ctx, plan))
	}, func(_ struct{}, err error) tea.Cmd {
		if err != nil {
			return tea.Batch(s.fail(err), s.load())
		}
		s.notice = notice{text: strings.Join(append([]string{s.say(plan.Title)}, s.notes(plan)...), " · "), offer: keys.Undo, label: s.t("undo")}
		if plan.Purge != nil {
			s.notice.offer = ""
		}
		return s.settle()
	})
}

// settle reloads after a change, holding the keys typed meanwhile.
func (s *screen) settle() tea.Cmd {
	s.front().selection, s.settling = selection{}, true
	return s.load()
}

func (s *screen) notes(plan *change.Plan) (notes []string) {
	for _, note := range plan.Notes {
		notes = append(notes, strings.TrimSuffix(s.say(note), "."))
	}
	return notes
}

func (s *screen) writePlan(p *page, plan *change.Plan) {
	p.words(s.theme.Strong, s.say(plan.Title))
	if plan.Purge != nil {
		p.words(s.theme.Bad, s.t("This cannot be undone. It also clears memtend's history and caches."))
	}
	for _, note := range s.notes(plan) {
		p.words(s.theme.Warn, note)
	}
	edits := s.curator.Shown(plan)
	for _, edit := range edits[:min(len(edits), mostDiffs)] {
		s.writeDiff(p, edit.Path, edit.Before.Text(), edit.After.Text())
	}
	if len(edits) > mostDiffs {
		p.gap()
		p.words(s.theme.Muted, s.t("and %s more", draw.Number(len(edits)-mostDiffs)))
	}
}

// mostDiffs is how many files of a plan are drawn.
const mostDiffs = 50

func (s *screen) writeDiff(p *page, path, before, after string) {
	p.gap()
	p.words(s.theme.Muted, s.env.Short(path))
	p.add(draw.Unified(s.theme, s.masked(before), s.masked(after), p.width)...)
}

func (s *screen) undo() tea.Cmd { return s.reverse(change.Undone, 0) }
func (s *screen) redo() tea.Cmd { return s.reverse(change.Redone, 0) }

func (s *screen) reverse(verb change.Verb, action int) tea.Cmd {
	curator := s.curator
	return start(&s.jobs.change, func(ctx context.Context) (*change.Plan, error) {
		return curator.Reverse(ctx, verb, action, false)
	}, func(plan *change.Plan, err error) tea.Cmd {
		switch {
		case errors.Is(err, change.ErrNothingToUndo):
			return s.warn(s.t("Nothing to undo in this project"))
		case errors.Is(err, change.ErrNothingToRedo):
			return s.warn(s.t("Nothing to redo"))
		case err != nil:
			return s.fail(err)
		case verb == change.Undone:
			s.notice = notice{text: s.t("Undid: %s", s.say(plan.Title)), offer: keys.Redo, label: s.t("redo")}
		default:
			s.notice = notice{text: s.t("Redid: %s", s.say(plan.Title)), offer: keys.Undo, label: s.t("undo")}
		}
		return s.settle()
	})
}
