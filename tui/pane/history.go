package pane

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
func openHistory(s State) tea.Msg {
	return foreground(func(context.Context) tea.Msg {
		steps, err := s.Curator.History()
		if err != nil {
			return Fail(err)
		}
		return openPage(func(s State) Listing {
			return Listing{
				Title: s.T("History"), Empty: s.T("memtend has changed nothing here yet."),
				Count: len(steps), At: func(i int) Row { return stepRow(s, steps[i]) },
			}
		})
	})
}

func stepRow(s State, step change.Step) Row {
	title, verb, label := s.say(step.Title), change.Undone, s.T("undo this")
	switch step.Verb {
	case change.Undone:
		title, verb, label = s.T("Undid: %s", title), change.Redone, s.T("redo this")
	case change.Redone:
		title = s.T("Redid: %s", title)
	}
	number := strconv.Itoa(step.Number)
	return simpleRow{
		id: RowID{"step", number}, title: s.T("Step %s", number),
		line: widget.Row{Title: text.Plain(title), Note: text.In(s.Theme.Muted, s.age(step.Time))},
		write: func(p *widget.Page) {
			p.Words(nil, title)
			p.Words(s.Theme.Muted, s.local(step.Time).Format("2006-01-02 15:04")+" · "+
				s.Language.Word(string(step.Actor)))
			p.Gap()
			for _, path := range step.Paths[:min(len(step.Paths), mostDiffs)] {
				p.Words(s.Theme.Muted, s.env.Short(path))
			}
		},
		actions: []Action{
			Send(keys.Open, s.T("diff"), showStep(s, step)),
			Send(keys.Restore, label, Batch{PageClosedMsg{}, reverse(s, verb, step.Action)}),
		},
	}
}

func showStep(s State, step change.Step) tea.Msg {
	return foreground(func(context.Context) tea.Msg {
		plan, err := s.Curator.Recorded(step.Number)
		if err != nil {
			return Fail(err)
		}
		return Show(func(s State, p *widget.Page) text.Spans {
			writePlan(s, p, plan)
			return text.In(s.Theme.Heading, s.T("History"))
		})
	})
}
