package tui

import (
	"slices"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"memtend/tui/keys"
	"memtend/tui/pane"
)

// bound returns the first action that a key press belongs to.
func bound(s pane.State, press tea.KeyPressMsg, actions []pane.Action) (pane.Action, bool) {
	for _, action := range actions {
		if s.Keys.Matches(press, action.Key) {
			return action, true
		}
	}
	return pane.Action{}, false
}

// hints draws as many labelled actions as fit.
func hints(s pane.State, actions []pane.Action, width int) string {
	var shown []key.Binding
	var seen []keys.Name
	for _, action := range actions {
		if action.Label != "" && s.Keys.Bound(action.Key) && !slices.Contains(seen, action.Key) {
			pressed := s.Keys.Key(action.Key)
			shown = append(shown, key.NewBinding(key.WithKeys(pressed), key.WithHelp(pressed, action.Label)))
		}
		seen = append(seen, action.Key)
	}
	line := help.Model{ShortSeparator: hintGap, Styles: help.Styles{ShortKey: *s.Theme.Key}}
	line.SetWidth(max(width, 1))
	return line.ShortHelpView(shown)
}

const hintGap = "  "

// notForThisRow explains a key that is bound but has no action here.
func notForThisRow(s pane.State, press tea.KeyPressMsg) tea.Msg {
	does := s.Keys.Help(press)
	if does == "" {
		return nil
	}
	return pane.Warn(s.T("Not for this row: %s (%s)", press.String(), s.Language.Word(does)))
}

func pasteIgnored(s pane.State) tea.Msg {
	return pane.Warn(s.T("Pasted text was ignored. Press %s or %s first, to paste a search or a new entry.",
		s.Keys.Key(keys.Find), s.Keys.Key(keys.New)))
}
