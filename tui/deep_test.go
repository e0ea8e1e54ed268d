package tui

import (
	"testing"

	"memtend/core"
	"memtend/core/testhome"
)

func TestTheDemoShowsTheDeepCheckWithACannedReply(t *testing.T) {
	d := openDemo(t)
	d.shows("Check with Claude", "!Result first")
	d.press("D")
	d.shows("tokens", "canned")
	d.press("enter") // never a yes
	d.shows("!Result first")
	d.press("D", "y")
	d.shows("Deep check findings: 2", "!Dropped")
	d.moveTo("Result first")
	d.shows("found by Claude (canned)")
	d.press("f")
	d.shows("Make this change?") // the window is too small for both fixes
	d.press("y")
	d.has(d.file("short-answers.md")+d.file("MEMORY.md"),
		"for a bug with its failing test", "— lead with the result, or")
	d.press("u")
	d.has(d.file("short-answers.md"), "!failing test")
}

// withClaude opens a project of one note, whose `claude` adds to ~/asked and gives ~/reply.
func withClaude(t *testing.T, reply string) (driver, *testhome.Project) {
	project := testhome.New(t).Project("shop")
	project.Note("cart.md", "A cart holds ten items.\n", 3)
	project.Program("claude", "cat >>asked; cat reply")
	project.Write("~/reply", reply)
	curator, err := core.Open(t.Context(), project.Env, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return drive(t, curator), project
}

func TestALastingYesSendsOnlyChangesAndTheCostIsShown(t *testing.T) {
	d, project := withClaude(t, `{"type":"result","structured_output":{"findings":[]},"total_cost_usd":0.31}`)
	d.press("D")
	d.shows("Claude Code", "!canned")
	d.press("a")
	d.shows("$0.31", "Checked with Claude")
	d.press("D")
	d.shows("No note has changed")
	d.press("esc")
	project.Note("fonts.md", "Fonts are self-hosted.\n", 0)
	d.reload()
	d.shows("1 note changed")
	d.has(project.Read("~/asked"), "ten items", "!self-hosted")
	d.press("D")
	d.has(project.Read("~/asked"), "self-hosted")
}

func TestAFailedDeepCheckGivesItsCause(t *testing.T) {
	d, _ := withClaude(t, `{"type":"result","is_error":true,"result":"Not logged in"}`)
	d.press("D", "y")
	d.shows("is not logged in", "Check with Claude")
}

func TestTheDeepCheckRunsBehindTheScreenAndCanBeCancelled(t *testing.T) {
	d, project := withClaude(t, `{"type":"result","structured_output":{"findings":[]}}`)
	d.press("D")
	waiting := d.deliver(presses("y")[0])
	d.shows("Claude is reading")
	d.press("D")
	d.run(waiting...)
	d.shows("cancelled", "Check with Claude")
	if project.Exists("~/asked") {
		t.Error("a cancelled check was sent")
	}
}
