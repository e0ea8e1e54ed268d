package pane

import (
	"slices"
	"strings"

	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// writeHelp lists the row's actions, then every key. Bubbles' full help cannot wrap a description, which a narrow
// window needs.
func writeHelp(s State, p *widget.Page, onRow []Action) text.Spans {
	const keysWidth = 18
	write := func(binding keys.Binding) {
		bound := text.Fit(strings.Join(binding.Keys(), " "), min(keysWidth, p.Width/2))
		p.Bullet(text.In(s.Theme.Accent, bound), text.Plain(s.Language.Word(binding.Help().Desc)))
	}
	if len(onRow) > 0 {
		p.Words(s.Theme.Heading, s.T("On this row"))
	}
	for i, action := range onRow {
		if !slices.ContainsFunc(onRow[:i], func(earlier Action) bool { return earlier.Key == action.Key }) {
			binding := s.Keys.Binding(action.Key)
			if action.Label != "" {
				binding.SetHelp("", action.Label)
			}
			write(binding)
		}
	}
	for _, group := range s.Keys.Groups {
		p.Gap()
		p.Words(s.Theme.Heading, s.Language.Word(group.Title))
		for _, binding := range group.Bindings {
			write(binding)
		}
	}
	p.Gap()
	p.Words(s.Theme.Muted, s.T("To change a key, see `memtend help keys`."))
	return text.In(s.Theme.Heading, s.T("Keys"))
}
