package tui

import (
	"strings"
	"testing"

	"memtend/core/testhome"
)

// The editor changes a word and so, in a file of many facts, the entry's id. Each change makes its entry the newest.
func TestAfterAChangeTheCursorStaysOnItsEntry(t *testing.T) {
	for _, c := range []struct {
		name, pane, row string
		keys            []string
		want            string
	}{
		{"an edited note", "2", "Ferries", []string{"e"}, "Ferries leave at dusk."},
		{"an edited bullet", "2", "Trams", []string{"e"}, "Trams stop at dusk."},
		{"an edited bullet of the bundle", "5", "Trams", []string{"e"}, "Trams stop at dusk."},
		{"a pinned bullet", "5", "Trams", []string{"s"}, "Trams stop at noon."},
		{"a tagged note", "2", "Ferries", []string{"#", "boats", "enter"}, "Ferries leave at noon."},
		{"an undone edit", "2", "Trams", []string{"eu"}, "Trams stop at noon."},
		{"a finding whose note was edited", "6", "Password", []string{"e"}, "Password"},
	} {
		t.Run(c.name, func(t *testing.T) {
			project := testhome.New(t).Project("shop")
			project.Note("MEMORY.md", "- Buses are red.\n- Trams stop at noon.\n- Vans need a permit.\n", 5)
			project.Note("new.md", "Prices are in cents.\n", 1)
			project.Note("ferries.md", "Ferries leave at noon.\n", 7)
			project.Note("db.md", "Backups run at noon.\n\nDB_PASSWORD=kq83hzp1x7w\n", 8)
			project.Note("old.md", "Logs go to a file.\n", 9)
			d := open(t, project.Env.With("EDITOR", `sh -c 'new=$(sed s/noon/dusk/ "$0") && echo "$new" > "$0"'`))
			d.press(c.pane)
			if c.pane == "2" {
				d.press("2/", "source:auto-memory", "enter")
			}
			d.moveTo(c.row)
			d.press(c.keys...)
			d.shows("✓ ")
			d.has(d.cursorRow(), c.want)
		})
	}
}

func TestAfterAMergeTheCursorIsOnWhatSurvived(t *testing.T) {
	for _, from := range []string{"Ferries", "Logs"} { // one of them is the entry that goes
		project := testhome.New(t).Project("shop")
		for age, note := range []string{"Prices", "Ferries", "Buses", "Logs", "Vans"} {
			project.Note(note+".md", note+" matter.\n", age+1)
		}
		d := open(t, project.Env.With("EDITOR", "touch"))
		d.press("2", "j", "space", "j", "space")
		d.moveTo(from)
		d.press("m")
		name, _, _ := strings.Cut(d.cursorRow(), ".md")
		d.shows("Merged 2 entries into “" + name + " matter")
	}
}
