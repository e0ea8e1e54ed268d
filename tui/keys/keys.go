package keys

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/text/width"
)

// Map is the table with the user's own keys laid over it.
type Map struct {
	Groups   []Group
	byAction map[Action]*Binding
	inDialog map[Action]bool
}

// Load applies the [keys] settings. A key that the user gives to one action is
// taken from the action that had it.
func Load(custom map[string][]string) (*Map, error) {
	m := &Map{Groups: defaults(), byAction: map[Action]*Binding{}, inDialog: map[Action]bool{}}
	for _, group := range m.Groups {
		for i, binding := range group.Bindings {
			m.byAction[binding.Action], m.inDialog[binding.Action] = &group.Bindings[i], group.Dialog
		}
	}
	var rebound []Action
	for _, name := range slices.Sorted(maps.Keys(custom)) {
		action := Action(strings.ToLower(name))
		if err := m.rebind(action, custom[name], rebound); err != nil {
			return nil, fmt.Errorf("[keys] %s: %w; see `memtend help keys`", name, err)
		}
		rebound = append(rebound, action)
	}
	for _, action := range slices.Sorted(maps.Keys(m.byAction)) {
		if len(m.byAction[action].Keys) == 0 {
			return nil, fmt.Errorf("[keys] leaves %s with no key; give it one", action)
		}
	}
	return m, nil
}

func (m *Map) rebind(action Action, keys []string, rebound []Action) error {
	if m.byAction[action] == nil {
		return fmt.Errorf("no action has that name")
	}
	m.byAction[action].Keys = nil
	for _, written := range keys {
		key, ok := canonical(written)
		if !ok {
			return fmt.Errorf("%q is not a key; write one like \"x\", \"ctrl+x\" or \"f2\"", written)
		}
		for other, binding := range m.byAction {
			if m.inDialog[other] != m.inDialog[action] || !slices.Contains(binding.Keys, key) {
				continue
			}
			if slices.Contains(rebound, other) {
				return fmt.Errorf("%q is also given to %s", key, other)
			}
			binding.Keys = slices.DeleteFunc(binding.Keys, func(had string) bool { return had == key })
		}
		m.byAction[action].Keys = append(m.byAction[action].Keys, key)
	}
	return nil
}

// canonical spells a key as Bubble Tea does.
func canonical(key string) (string, bool) {
	if key == " " {
		return "space", true
	}
	if utf8.RuneCountInString(key) == 1 {
		return key, true
	}
	key = strings.ToLower(key)
	base := strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(key, "ctrl+"), "alt+"), "shift+")
	if utf8.RuneCountInString(base) == 1 {
		if key == "shift+"+base {
			return strings.ToUpper(base), true
		}
		return key, true
	}
	const named = "enter esc tab space backspace delete insert up down left right home end pgup pgdown f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12"
	return key, slices.Contains(strings.Fields(named), base)
}

// Does reports whether a key press is one of the action's. The full-width forms
// that an input method sends count as their ASCII keys.
func (m *Map) Does(press tea.KeyPressMsg, action Action) bool {
	return slices.Contains(m.byAction[action].Keys, width.Fold.String(press.String()))
}

// Key is the key to show for an action.
func (m *Map) Key(action Action) string { return m.byAction[action].Keys[0] }

// Help says what a key does in the panes, or nothing when it is not bound.
func (m *Map) Help(press tea.KeyPressMsg) string {
	for action, binding := range m.byAction {
		if !m.inDialog[action] && m.Does(press, action) {
			return binding.Help
		}
	}
	return ""
}
