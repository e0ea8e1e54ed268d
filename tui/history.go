package tui

import (
	"context"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"memtend/core/change"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// openHistory opens a page of the changes made through memtend, newest first.
func (s *screen) openHistory() tea.Cmd {
	curator := s.curator
	return start(&s.jobs.change, func(context.Context) ([]change.Step, error) { return curator.History() }, func(steps []change.Step, err error) tea.Cmd {
		if err != nil {
			return s.fail(err)
		}
		return s.push(&pane{list: func() listing {
			return listing{
				title: s.t("History"), empty: s.t("memtend has changed nothing here yet."), count: len(steps),
				at: func(i int) item { return s.stepRow(steps[i]) },
			}
		}})
	})
}

func (s *screen) stepRow(step change.Step) topic {
	title, verb, label := s.say(step.Title), change.Undone, s.t("undo this")
	switch step.Verb {
	case change.Undone:
		title, verb, label = s.t("Undid: %s", title), change.Redone, s.t("redo this")
	case change.Redone:
		title = s.t("Redid: %s", title)
	}
	curator := s.curator
	return topic{
		id: strconv.Itoa(step.Number), title: s.t("Step %s", strconv.Itoa(step.Number)),
		line: widget.Row{Title: text.Plain(title), Note: text.In(s.theme.Muted, s.age(step.Time))},
		write: func(p *page) {
			p.words(nil, title)
			p.words(s.theme.Muted, step.Time.In(s.env.Now().Location()).Format("2006-01-02 15:04")+" · "+s.language.Word(string(step.Actor)))
			p.gap()
			for _, path := range step.Paths[:min(len(step.Paths), mostDiffs)] {
				p.words(s.theme.Muted, s.env.Short(path))
			}
		},
		actions: []offer{
			{keys.Open, s.t("diff"), func() tea.Cmd {
				return start(&s.jobs.change, func(context.Context) (*change.Plan, error) { return curator.Recorded(step.Number) }, s.showPlan)
			}},
			{keys.Restore, label, func() tea.Cmd {
				s.pages = s.pages[:len(s.pages)-1]
				return s.reverse(verb, step.Action)
			}},
		},
	}
}

func (s *screen) showPlan(plan *change.Plan, err error) tea.Cmd {
	if err != nil {
		return s.fail(err)
	}
	return s.show(func(p *page) text.Spans {
		s.writePlan(p, plan)
		return text.In(s.theme.Heading, s.t("History"))
	})
}
