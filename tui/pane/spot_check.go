package pane

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/source/store"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// spotCheck is the dialog that has random entries rated, one at a time. Leaving early keeps the ratings so far.
type spotCheck struct {
	entries []*memory.Entry
	ratings []store.Rating
	at      int
}

func openSpotCheck(s State) tea.Msg {
	entries := s.Loaded.Sample()
	if len(entries) == 0 {
		return Warn(s.T("There are no entries to rate"))
	}
	ratings := slices.Repeat([]store.Rating{{Accurate: true, Current: true, Useful: true}}, len(entries))
	return DialogOpenedMsg{spotCheck{entries: entries, ratings: ratings}}
}

// criterion is one thing to say of the current entry.
type criterion struct {
	key   keys.Name
	label string
	met   *bool
}

func (c spotCheck) criteria(s State) []criterion {
	rating := &c.ratings[c.at]
	return []criterion{
		{keys.Accurate, s.T("accurate"), &rating.Accurate},
		{keys.Current, s.T("current"), &rating.Current},
		{keys.Useful, s.T("useful"), &rating.Useful},
	}
}

func (c spotCheck) Write(s State, p *widget.Page) text.Spans {
	var answers text.Spans
	for _, criterion := range c.criteria(s) {
		if *criterion.met {
			answers = answers.Add(s.Theme.Good, "✓ "+criterion.label+"   ")
		} else {
			answers = answers.Add(s.Theme.Bad, "✗ "+criterion.label+"   ")
		}
	}
	p.Spans(answers)
	p.Gap()
	p.Words(s.Theme.Strong, s.entryTitle(c.entries[c.at]))
	writeEntry(s, p, c.entries[c.at], nil)
	return text.In(s.Theme.Heading, s.T("Spot check")).
		Add(s.Theme.Muted, fmt.Sprintf(" · %d/%d", c.at+1, len(c.entries)))
}

func (c spotCheck) Actions(s State) []Action {
	saving := func(key keys.Name, label string, rated int) Action {
		return closing(key, label, func() tea.Msg {
			if rated == 0 {
				return nil
			}
			entries := c.entries[:rated]
			return perform(s, func(e *edit.Editor) (*change.Plan, error) { return e.Rate(entries, c.ratings) })
		})
	}
	actions := []Action{Send(keys.Open, s.T("next"), DialogOpenedMsg{spotCheck{c.entries, c.ratings, c.at + 1}})}
	if c.at+1 == len(c.entries) {
		actions[0] = saving(keys.Open, s.T("next"), len(c.entries))
	}
	for _, criterion := range c.criteria(s) {
		actions = append(actions, Do(criterion.key, criterion.label, func() { *criterion.met = !*criterion.met }))
	}
	return append(actions, saving(keys.Back, s.T("stop"), c.at))
}
