package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"memtend/tui/keys"
	"memtend/tui/text"
)

// offer is an action that is open to the person now. The same offers are
// dispatched and drawn in the footer, so the two cannot disagree.
type offer struct {
	action keys.Action
	label  string // for the footer; empty keeps it out
	run    func() tea.Cmd
}

// does adapts a change of state that starts no work.
func does(change func()) func() tea.Cmd {
	return func() tea.Cmd {
		change()
		return nil
	}
}

// refusal stands in for an action that this row cannot have, and says why.
func (s *screen) refusal(action keys.Action, why string) offer {
	return offer{action: action, run: func() tea.Cmd { return s.warn(why) }}
}

// unlabelled keeps offers working but out of the footer.
func unlabelled(offers []offer) []offer {
	for i := range offers {
		offers[i].label = ""
	}
	return offers
}

// dispatch runs the first offer that the key belongs to.
func (s *screen) dispatch(press tea.KeyPressMsg, offers []offer) (tea.Cmd, bool) {
	for _, offer := range offers {
		if s.keys.Does(press, offer.action) {
			return offer.run(), true
		}
	}
	return nil, false
}

// hints draws as many labelled offers as fit, and always the last pinned of them.
func (s *screen) hints(offers []offer, pinned, width int) string {
	var all []text.Spans
	var seen []keys.Action
	for _, offer := range offers {
		if offer.label != "" && !slices.Contains(seen, offer.action) {
			all = append(all, text.In(s.theme.Key, s.keys.Key(offer.action)).Add(nil, " "+offer.label+"  "))
		}
		seen = append(seen, offer.action)
	}
	for len(all) > max(pinned, 1) && slices.Concat(all...).Width()-2 > width {
		last := len(all) - 1 - pinned
		all = slices.Delete(all, last, last+1)
	}
	line := slices.Concat(all...)
	return line.Slice(0, len(line.String())-2).Cut(width).Render()
}
