package keys

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
)

var update = flag.Bool("update", false, "rewrite the manual's page of keys")

func press(r rune) tea.KeyPressMsg { return tea.KeyPressMsg{Code: r, Text: string(r)} }

func TestNoKeyHasTwoMeanings(t *testing.T) {
	owners := map[string]Name{}
	for _, group := range defaults() {
		for _, binding := range group.Bindings {
			for _, key := range binding.Keys() {
				place := fmt.Sprint(group.Dialog, key)
				if spelled, ok := canonical(key); !ok || spelled != key || owners[place] != "" {
					t.Errorf("%s: %q is misspelled or belongs to %q", binding.Name, key, owners[place])
				}
				owners[place] = binding.Name
			}
		}
	}
}

func TestRebindingTakesTheKeyFromItsOwner(t *testing.T) {
	m, err := Load(map[string][]string{"Archive": {"z", "Ctrl+X"}, "edit": {"s"}, "sticky": {"e"}})
	if err != nil {
		t.Fatal(err)
	}
	if !m.Matches(press('z'), Archive) || m.Matches(press('z'), Undo) || m.Matches(press('d'), Archive) ||
		m.Key(Sticky) != "e" {
		t.Errorf("archive %v, undo %v", m.byName[Archive].Keys(), m.byName[Undo].Keys())
	}
	if !m.Matches(tea.KeyPressMsg{Code: 'x', Mod: tea.ModCtrl}, Archive) || !m.Matches(press('？'), Help) {
		t.Error("ctrl+x or the full-width question mark is not recognised")
	}
}

func TestBadBindingsSayWhatIsWrong(t *testing.T) {
	for want, custom := range map[string]map[string][]string{
		"[keys] archve: no action":    {"archve": {"x"}},
		`"control-x" is not a key`:    {"archive": {"control-x"}},
		`"f2" is also given to edit`:  {"edit": {"f2"}, "tag": {"f2"}},
		"leaves tick with no key":     {"archive": {"x"}},
		"leaves archive with no key;": {"archive": {}},
	} {
		if _, err := Load(custom); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

const pageIntro = `# Keys

<!-- Generated from tui/keys/table.go by: go test ./tui/keys -update -->

The two lines at the foot of the screen show the keys for the current row and pane; ~?~ lists them all.
While you type a search or a task, letters are text, the arrows still move, and ~enter~ or ~esc~ ends the typing.
Pasted text is never run as keys. With the mouse, click a pane's name or a row, and scroll either side.

To change keys, list them under the action's name in the [settings](settings.md). They replace that action's keys,
and are taken from any action that had them.

~~~toml
[keys]
archive = ["D", "delete"]
undo = ["ctrl+b"]
~~~
`

func TestTheManualListsTheTable(t *testing.T) {
	const path = "../../assets/docs/keys.md"
	page := pageIntro
	for _, group := range defaults() {
		page += "\n## " + group.Title + "\n\n| Keys | Does | Action |\n|---|---|---|\n"
		for _, binding := range group.Bindings {
			page += fmt.Sprintf("| ~%s~ | %s | ~%s~ |\n", strings.Join(binding.Keys(), "~ ~"), binding.Help().Desc,
				binding.Name)
		}
	}
	page = strings.ReplaceAll(page, "~", "`")
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(written), "\r\n", "\n") != page {
		t.Errorf("%s is out of date (%v); run go test ./tui/keys -update", path, err)
	}
}

func TestOlderSettingsMayTakeANewActionsKey(t *testing.T) {
	m, err := Load(map[string][]string{"archive": {"L"}})
	if err != nil || m.Bound(Slim) || m.Key(Archive) != "L" {
		t.Fatal(m, err)
	}
}
