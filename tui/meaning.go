package tui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"memtend/core/check"
	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
)

func (s *screen) meaningIndicator() text.Spans {
	switch {
	case s.meaning.Problem != nil:
		return text.In(s.theme.Warn, s.t("words only"))
	case s.meaning.On:
		return text.In(s.theme.Special, s.t("meaning on"))
	}
	return nil
}

// judging offers a second opinion on pairs, after saying how much text it sends.
func (s *screen) judging(label string, pairs []memory.Finding) offer {
	loaded := s.loaded
	if loaded.Settings.LLMCommand == "" {
		return s.refusal(keys.Judge, s.t("A second opinion needs llm_command in the settings; see `memtend help meaning`."))
	}
	return offer{keys.Judge, label, func() tea.Cmd {
		return start(&s.jobs.change, func(context.Context) (*check.JudgeQuestion, error) {
			return loaded.Check.AskJudge(pairs)
		}, func(question *check.JudgeQuestion, err error) tea.Cmd {
			switch {
			case err != nil:
				return s.fail(err)
			case question.Pairs == 0:
				return s.tell(s.t("Each of these has its second opinion already"))
			}
			return s.ask(s.t("Ask for a second opinion?"), s.t("send"), func(p *page) {
				p.words(nil, s.t("This sends %s, %s characters with secrets redacted, to:", s.count(question.Pairs, "1 pair", "%s pairs"), draw.Number(question.Chars)))
				p.gap()
				p.words(s.theme.Code, s.masked(question.Command))
				p.gap()
				p.words(s.theme.Muted, s.t("The answer is shown beside the diff. Nothing is changed."))
			}, func() tea.Cmd { return s.sendToJudge(question) })
		})
	}}
}

func (s *screen) sendToJudge(question *check.JudgeQuestion) tea.Cmd {
	s.tell(s.t("Asking; you can go on meanwhile"))
	return startLong(&s.jobs.judge, func(ctx context.Context, report progress) (struct{}, error) {
		return struct{}{}, question.Send(ctx, report)
	}, func(_ struct{}, err error) tea.Cmd {
		if s.tell(s.t("The second opinion is in")); err != nil {
			s.warn(s.masked(err.Error()))
		}
		return s.check(true)
	})
}
