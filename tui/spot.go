package tui

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"memtend/core"
	"memtend/core/change"
	"memtend/core/source/store"
	"memtend/tui/keys"
	"memtend/tui/text"
)

// spotCheck deals random entries to rate, one at a time. Leaving early keeps the ratings so far.
func (s *screen) spotCheck() tea.Cmd {
	entries := s.loaded.Sample()
	if len(entries) == 0 {
		return s.warn(s.t("There are no entries to rate"))
	}
	ratings, at := slices.Repeat([]store.Rating{{Accurate: true, Current: true, Useful: true}}, len(entries)), 0
	save := func() tea.Cmd {
		if s.dialog = nil; at == 0 {
			return nil
		}
		return s.planning("", "", func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Rate(entries[:at], ratings) }).run()
	}
	type question struct {
		action keys.Action
		label  string
		answer *bool
	}
	questions := func() []question {
		rating := &ratings[at]
		return []question{{keys.Accurate, s.t("accurate"), &rating.Accurate}, {keys.Current, s.t("current"), &rating.Current}, {keys.Useful, s.t("useful"), &rating.Useful}}
	}
	return s.open(&dialog{
		write: func(p *page) text.Spans {
			var answers text.Spans
			for _, q := range questions() {
				if *q.answer {
					answers = answers.Add(s.theme.Good, "✓ "+q.label+"   ")
				} else {
					answers = answers.Add(s.theme.Bad, "✗ "+q.label+"   ")
				}
			}
			p.spans(answers)
			p.gap()
			p.words(s.theme.Strong, s.entryTitle(entries[at]))
			s.writeEntry(p, entries[at], nil)
			return text.In(s.theme.Heading, s.t("Spot check")).Add(s.theme.Muted, fmt.Sprintf(" · %d/%d", at+1, len(entries)))
		},
		offers: func() []offer {
			offers := []offer{{keys.Open, s.t("next"), func() tea.Cmd {
				if at++; at == len(entries) {
					return save()
				}
				s.dialog.scroll.Top = 0
				return nil
			}}}
			for _, q := range questions() {
				offers = append(offers, offer{q.action, q.label, does(func() { *q.answer = !*q.answer })})
			}
			return append(offers, offer{keys.Back, s.t("stop"), save})
		},
	})
}
