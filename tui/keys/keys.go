package keys

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"golang.org/x/text/width"
)

// Map is the table with the user's own keys laid over it.
type Map struct {
	Groups   []Group
	byName   map[Name]*Binding
	inDialog map[Name]bool
}

// addedLater are the actions that may be left with no key: settings older than they are may use theirs.
var addedLater = []Name{DeepCheck, Sort, Unfold, Fold, Rename, Move, Split, Reword, Slim, Connect, Charts, Length}

// Load applies the [keys] settings. A key that the user gives to one action is
// taken from the action that had it.
func Load(custom map[string][]string) (*Map, error) {
	m := &Map{Groups: defaults(), byName: map[Name]*Binding{}, inDialog: map[Name]bool{}}
	for _, group := range m.Groups {
		for i, binding := range group.Bindings {
			m.byName[binding.Name], m.inDialog[binding.Name] = &group.Bindings[i], group.Dialog
		}
	}
	var rebound []Name
	for _, written := range slices.Sorted(maps.Keys(custom)) {
		name := Name(strings.ToLower(written))
		if err := m.rebind(name, custom[written], rebound); err != nil {
			return nil, fmt.Errorf("[keys] %s: %w; see `memtend help keys`", written, err)
		}
		rebound = append(rebound, name)
	}
	for _, name := range slices.Sorted(maps.Keys(m.byName)) {
		if len(m.byName[name].Keys()) == 0 && !slices.Contains(addedLater, name) {
			return nil, fmt.Errorf("[keys] leaves %s with no key; give it one", name)
		}
	}
	return m, nil
}

func (m *Map) rebind(name Name, keys []string, rebound []Name) error {
	own := m.byName[name]
	if own == nil {
		return fmt.Errorf("no action has that name")
	}
	own.SetKeys()
	for _, written := range keys {
		spelled, ok := canonical(written)
		if !ok {
			return fmt.Errorf("%q is not a key; write one like \"x\", \"ctrl+x\" or \"f2\"", written)
		}
		for other, binding := range m.byName {
			if m.inDialog[other] != m.inDialog[name] || !slices.Contains(binding.Keys(), spelled) {
				continue
			}
			if slices.Contains(rebound, other) {
				return fmt.Errorf("%q is also given to %s", spelled, other)
			}
			binding.SetKeys(slices.DeleteFunc(binding.Keys(), func(had string) bool { return had == spelled })...)
		}
		own.SetKeys(append(own.Keys(), spelled)...)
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
	const named = "enter esc tab space backspace delete insert up down left right home end pgup pgdown " +
		"f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12"
	return key, slices.Contains(strings.Fields(named), base)
}

// halfWidth spells a key press with the full-width forms that an input method sends as their ASCII keys.
type halfWidth tea.KeyPressMsg

func (press halfWidth) String() string { return width.Fold.String(tea.KeyPressMsg(press).String()) }

// Matches reports whether a key press is bound to the name.
func (m *Map) Matches(press tea.KeyPressMsg, name Name) bool {
	return key.Matches(halfWidth(press), m.byName[name].Binding)
}

// Binding returns a copy of the binding with a name.
func (m *Map) Binding(name Name) Binding { return *m.byName[name] }

// Bound reports whether a name has a key.
func (m *Map) Bound(name Name) bool { return len(m.byName[name].Keys()) > 0 }

// Key is the key to show for a name or, when it has none, the setting that would give it one.
func (m *Map) Key(name Name) string {
	if !m.Bound(name) {
		return "[keys] " + string(name)
	}
	return m.byName[name].Keys()[0]
}

// Help says what a key does in the panes, or nothing when it is not bound.
func (m *Map) Help(press tea.KeyPressMsg) string {
	for name, binding := range m.byName {
		if !m.inDialog[name] && m.Matches(press, name) {
			return binding.Help().Desc
		}
	}
	return ""
}
