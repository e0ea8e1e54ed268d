package pane

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"memtend/core/check"
	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/widget"
)

// judging asks for a second opinion on pairs, after saying how much text it sends.
func judging(s State, pairs []memory.Finding) Action {
	if s.Curator.Canned != nil {
		return Send(keys.Judge, "", Warn(s.T("The demo asks no model for a second opinion")))
	}
	return Send(keys.Judge, s.T("second opinion"), foreground(func(context.Context) tea.Msg {
		request, err := s.Loaded.Check.AskJudge(pairs)
		switch {
		case err != nil:
			return Fail(err)
		case request.Pairs == 0:
			return Tell(s.T("Each of these has its second opinion already"))
		}
		return DialogOpenedMsg{question{
			title: s.T("Ask for a second opinion?"), yes: s.T("send"),
			confirmed: func() tea.Msg { return sendToJudge(s, request) },
			write: func(s State, p *widget.Page) {
				p.Words(nil, s.T("This sends %s, %s characters with secrets redacted, to:",
					s.Count(request.Pairs, "1 pair", "%s pairs"), draw.Number(request.Chars)))
				p.Gap()
				p.Words(s.Theme.Code, s.Masked(request.Command))
				p.Gap()
				p.Words(s.Theme.Muted, s.T("The answer is shown beside the diff. Nothing is changed."))
			},
		}}
	}))
}

func sendToJudge(s State, request *check.JudgeQuestion) tea.Msg {
	send := func(ctx context.Context, report Progress) tea.Msg {
		if err := request.Send(ctx, report); err != nil {
			return Batch{Warn(s.Problem(err)), FindingsChangedMsg{}}
		}
		return Batch{Tell(s.T("The second opinion is in")), FindingsChangedMsg{}}
	}
	job := JobRequestedMsg{Name: "second opinion", Label: s.T("asking"), Lasting: true, Work: send}
	return Batch{Tell(s.T("Asking; you can go on meanwhile")), job}
}
