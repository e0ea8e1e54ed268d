package tui

import (
	"strings"
	"testing"

	"memtend/core/testhome"
)

func TestTickingOrResizingTwiceChangesNothing(t *testing.T) {
	project := testhome.New(t).Project("shop")
	padding := strings.Repeat("And so it goes on. ", 60)
	project.Note("ferry.md", "---\ndescription: Ferry tickets\n---\nFerry tickets are printed on board. "+padding, 1)
	project.Note("tram.md", "---\ndescription: Tram tickets\n---\nTram tickets last an hour.\n", 2)
	d := open(t, project.Env)
	d.press("t", "tickets", "enter")
	before := d.state.Bundle.Text
	for key, once := range map[string]string{"x": "you unticked it", "=": "one line"} {
		d.moveTo("Ferry")
		d.press(key)
		d.shows(once)
		d.has(d.state.Bundle.Text, "!on board", "last an hour")
		if d.press(key); d.state.Bundle.Text != before {
			t.Errorf("after %s twice:\n%s\nwant:\n%s", key, d.state.Bundle.Text, before)
		}
	}
}
