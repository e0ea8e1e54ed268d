package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"memtend/core/testhome"
)

const (
	journal = "# Journal\n\n## Ports\n\n- The `api` listens on 8080.\n- Metrics are on 9090.\n\n" +
		"## Monday\n\nFixed the login form.\n\n## Tuesday\n\nFixed the cart.\n\n## Wednesday\n\nFixed the tills.\n"
	twoLines = "- [Journal](journal.md) — what was done\n- [Tabs](tabs.md) — indent\n"
)

// shop has an index of nothing but links, two listed notes, an orphan and a CLAUDE.md.
func shop(t *testing.T, variables ...string) driver {
	project := testhome.New(t).Project("shop")
	project.Note("MEMORY.md", twoLines, 1)
	project.Note("journal.md", journal, 3)
	project.Note("tabs.md", "# Style\n\n## Go\n\nIndent with tabs.\n\n## YAML\n\nTwo spaces.\n", 2)
	project.Note("stray.md", "Nobody links here.\n", 40)
	project.Write(filepath.Join(project.Env.WorkDir, "CLAUDE.md"),
		"# Shop\n\n## Build\n\n- Run `make`.\n- Lint first.\n\n## Release\n\n- Tag it.\n")
	project.Env.Vars = append(project.Env.Vars, variables...)
	d := open(t, project.Env)
	d.press("2")
	return d
}

// openFile puts the cursor on a row of a file's page.
func (d driver) openFile(name, row string) {
	d.t.Helper()
	d.moveTo(name)
	d.press("enter")
	d.moveTo(row)
}

// write changes a file of the memory folder, as another program would.
func (d driver) write(name, text string) {
	path := filepath.Join(filepath.Dir(d.state.Survey.Health.Index.Path), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		d.t.Fatal(err)
	}
	d.reload()
}

// line is the list's line that shows some words.
func (d driver) line(words string) string {
	for line := range strings.Lines(d.text()) {
		if cells := strings.Split(line, "│"); len(cells) > 1 && strings.Contains(cells[1], words) {
			return cells[1]
		}
	}
	return ""
}

func TestSearchListsFilesAndSortsThem(t *testing.T) {
	d := shop(t)
	d.shows("5 files")
	d.has(d.line("CLAUDE.md"), "start")
	d.has(d.line("journal.md"), "demand", "3d", fmt.Sprint(len(journal)))
	d.has(d.line("stray.md"), "never")
	for _, first := range []string{"journal.md", "stray.md", "CLAUDE.md", "MEMORY.md"} { // size, age, name, kind
		d.press("O")
		d.has(d.cursorRow(), first)
	}
	d.has(d.line("CLAUDE.md"), "instructions")
}

func TestAQueryCanBeTypedBeforeTheFilesAreListed(t *testing.T) {
	d := openDemo(t)
	for _, key := range presses("2/season") {
		d.deliver(key) // and none of the work that it starts is run
	}
	d.shows("› season")
}

func TestArchivingAllFilesSparesTheIndexAndInstructions(t *testing.T) {
	d := shop(t)
	d.press("ctrl+a", "d")
	d.shows("Archived 3 entries", "2 files", "freed")
	d.has(d.read("CLAUDE.md"), "Lint first.")
}

func TestARangeOfSectionsIsArchivedAndUndone(t *testing.T) {
	d := shop(t)
	d.openFile("journal.md", "Monday")
	d.has(d.line("listens"), "The api listens", "!`")
	d.press("v", "G")
	d.shows("6 selected")
	d.press("d")
	d.shows("Archived 3 blocks", "Frees about", "freed", "!Tuesday")
	d.has(d.file("journal.md"), "9090.\n", "!Monday", "!tills")
	d.press("u")
	d.shows("Tuesday")
	d.has(d.file("journal.md"), journal)
}

func TestAfterARangeHasGoneTheCursorIsOnTheNextRow(t *testing.T) {
	d := shop(t)
	d.openFile("journal.md", "Monday")
	d.press("v", "jjj", "d")
	d.has(d.cursorRow(), "Wednesday")
}

func TestSectionsFoldAndTheLastFoldLeavesTheFile(t *testing.T) {
	d := shop(t)
	d.openFile("journal.md", "Metrics")
	d.press("h")
	d.has(d.cursorRow()+d.line("Metrics"), "▶ Ports", "!Metrics")
	d.press("l")
	d.has(d.line("Metrics"), "9090")
	d.press("hh")
	d.has(d.cursorRow(), "journal.md")
}

func TestASelectionOutlivesAnOutsideEdit(t *testing.T) {
	d := shop(t)
	d.openFile("journal.md", "the cart")
	d.press("space")
	d.moveTo("Tuesday")
	d.press("h") // hides the selected row, so that it is not taken anew from the list
	d.write("journal.md", strings.Replace(journal, "## Ports", "Read me first.\n\n## Ports", 1))
	d.press("d", "y")
	d.has(d.file("journal.md"), "Read me first.", "login form", "tills", "!the cart")
}

func TestASectionIsSplitPinnedOrMoved(t *testing.T) {
	d := shop(t)
	d.openFile("journal.md", "Monday")
	d.press("B", "enter")
	d.has(d.file("monday.md")+d.file("MEMORY.md"), "login form", "(monday.md)")

	d.moveTo("Ports")
	d.press("s", "enter")
	d.has(d.file("ports.md"), "9090")
	d.press("esc")
	d.has(d.line("ports.md")+d.line("journal.md"), "* ports.md", "!* journal.md")

	d.openFile("journal.md", "the cart")
	d.press(">", "tabs", "enter", "go", "enter")
	d.has(d.file("tabs.md"), "tabs.\n\nFixed the cart.\n\n## YAML")
	d.has(d.file("journal.md"), "tills", "!cart")
}

func TestOneSectionOfANoteIsTickedIntoTheBundle(t *testing.T) {
	d := shop(t)
	d.press("t", "indent", "enter", "2")
	d.openFile("journal.md", "Tuesday")
	d.press("x", "5")
	d.has(d.copied(), "Fixed the cart.", "!tills", "!8080")
}

func TestArchivingAnIndexLineAsksAndCanBeRestored(t *testing.T) {
	d := shop(t)
	d.openFile("MEMORY.md", "Tabs")
	d.shows("Indent with tabs.")
	d.press("d")
	d.shows("Claude will not find them: 1")
	d.press("y")
	d.has(d.file("MEMORY.md"), "journal.md", "!tabs.md")
	d.press("2/", "is:archived", "enter", "r")
	d.has(d.file("MEMORY.md"), twoLines)
}

func TestANoteIsRenamedRewordedAndMoved(t *testing.T) {
	d := shop(t)
	d.press("OOO")
	d.moveTo("tabs.md")
	d.press("N", "ctrl+u", "indent", "enter")
	d.has(d.cursorRow(), "indent.md")
	d.press("I", "ation", "enter")
	d.has(d.file("MEMORY.md"), "(indent.md) — indentation\n")
	d.press("I", "ctrl+u", "no link", "enter")
	d.shows("no longer links")

	d = openDemo(t)
	d.press("2")
	d.moveTo("pricing.md")
	d.press(">", "tea", "enter")
	d.has(d.file("pricing.md")+d.file("MEMORY.md"), "absent", "!pricing.md")
	d.press("p", "tea", "enter")
	d.has(d.file("pricing.md")+d.file("MEMORY.md"), "Formula", "pricing.md")
}

func TestTheIndexIsEditedWhole(t *testing.T) {
	d := shop(t, `EDITOR=sh -c 'echo "- Mind the gap." >> "$0"'`)
	d.moveTo("MEMORY.md")
	d.press("e")
	d.has(d.file("MEMORY.md"), twoLines+"- Mind the gap.\n")
}

func TestPromotingAsksForTheHeading(t *testing.T) {
	d := shop(t)
	d.moveTo("stray.md")
	d.press("P", "j", "enter", "build", "enter", "y")
	d.has(d.read("CLAUDE.md"), "- Lint first.\n- Nobody links here.\n\n## Release")
}

func TestThePreviewTheEditorAndTheSectionsOpenAtTheMatch(t *testing.T) {
	project := testhome.New(t).Project("shop")
	filler := strings.Repeat("Nothing of note here.\n\n", 400)
	project.Note("long.md", "# Long\n\n"+filler+"- The **zebra** is fed.\n", 1)
	project.Note("MEMORY.md", "## Animals\n\n- Okapis are `shy`.\n", 1)
	project.Note("tail.md", "# Tail\n\n"+strings.Repeat("One thing, ", 20)+"and then the lemur\n", 1)
	editor := project.Write("vim", "#!/bin/sh\necho \"$1\" > \"$HOME/asked\"\n")
	if err := os.Chmod(editor, 0o700); err != nil {
		t.Fatal(err)
	}
	d := open(t, project.Env.With("EDITOR", editor))
	d.press("2/", "zebra", "enter")
	d.shows("long.md:803", "• The zebra is fed.", "!**")
	d.press("e")
	d.has(d.read("~/asked"), "+803")
	d.press("l")
	d.has(d.cursorRow(), "zebra")
	d.press("2/", "ctrl+u", "okapis", "enter")
	d.shows("MEMORY.md › Animals", "!`")
	d.press("/", "ctrl+u", "lemur", "enter")
	d.has(d.line("the lemur"), "…", "One thing, and then the lemur")
}

func TestAFilesPageMasksWhatOnlyTheWholeFileShowsToBeSecret(t *testing.T) {
	project := testhome.New(t).Project("shop")
	project.Note("db.md",
		"# Accounts\n\nSee below.\n\nAnd:\n\n| User | Password |\n|---|---|\n| walrus | kq83hzp1x7w |\n", 1)
	d := open(t, project.Env)
	d.press("2/", "walrus", "enter")
	d.shows("walrus", "!kq83")
	d.press("l")
	d.has(d.cursorRow(), "walrus")
	d.shows("!kq83")
	d.press("I")
	d.shows("has a secret", "!kq83")
	d.press("Y")
	d.has(d.read(filepath.Join(d.env.CacheDir, "copied.md")), "walrus", "!kq83")
}

func TestHealthLeadsWithTheCostAndSlimsAroundAKeptSection(t *testing.T) {
	project := testhome.New(t).Project("shop")
	index := "# Memory\n"
	for topic := range 8 {
		index += fmt.Sprintf("\n## Topic %d\n\n", topic)
		for fact := range 30 - topic {
			index += fmt.Sprintf("- Fact %d of topic %d is worth knowing.\n", fact, topic)
		}
	}
	project.Note("MEMORY.md", index, 1)
	d := open(t, project.Env)
	d.press("6")
	d.shows("Each start", "cut off", "Slim MEMORY.md", "!By age")
	d.press("L")
	d.moveTo("Topic 0")
	d.shows("Moves to topic-0.md")
	d.press("a")
	d.has(d.cursorRow(), "Topic 0")
	d.shows("Stays in place")
	d.has(d.file("MEMORY.md"), index)
	d.press("L")
	d.shows("Slimmed MEMORY.md", "!cut off")
	d.has(d.file("MEMORY.md"), "Fact 29 of topic 0", "!Fact 1 of topic 1", "(topic-1.md)")
	d.press("u")
	d.has(d.file("MEMORY.md")+d.file("topic-1.md"), index+"absent")
}

func TestPinningOffersSetupUntilItHasRun(t *testing.T) {
	d := shop(t)
	d.send(tea.WindowSizeMsg{Width: 200, Height: 40})
	d.moveTo("tabs.md")
	d.press("s")
	d.shows("A sets that up")
	d.press("A")
	d.shows("settings.json")
	d.has(d.read("~/.claude/settings.json"), "absent")
	d.press("y")
	d.has(d.read("~/.claude/settings.json"), "SessionStart")
	d.moveTo("journal.md")
	d.press("s")
	d.shows("every new conversation", "!sets that up")
	d.press("6")
	d.moveTo("hook")
	d.shows("It sends this", "Indent with tabs.")
}
