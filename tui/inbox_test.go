package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"memtend/core/memory"
	"memtend/core/testhome"
)

const travelIndex = "- [Buses](buses.md) — red\n- [Ferries](ferries.md) — at noon\n- [Trams](trams.md) — slow\n"

// travel is a project that was reviewed once.
func travel(t *testing.T, home *testhome.Home, name string) *testhome.Project {
	project := home.Project(name)
	project.Note("MEMORY.md", travelIndex, 5)
	project.Note("buses.md", "Buses are red, and take cash.\n", 5)
	project.Note("ferries.md", "Ferries leave the north pier at noon.\n", 5)
	project.Note("trams.md", "Trams are slow.\n", 5)
	open(t, project.Env)
	return project
}

// again quits as Run does, and starts anew.
func (d driver) again() driver {
	d.t.Helper()
	if err := d.loader.endReviews(d.t.Context(), d.state.Seen); err != nil {
		d.t.Fatal(err)
	}
	return open(d.t, d.env)
}

func (d driver) inbox() string {
	var changes []string
	for _, found := range d.state.Survey.Changes.List {
		changes = append(changes, found.What+" "+filepath.Base(found.Path))
	}
	return "[" + strings.Join(changes, ", ") + "]"
}

func (d driver) remove(name string) {
	if err := os.Remove(filepath.Join(filepath.Dir(d.state.Survey.Health.Index.Path), name)); err != nil {
		d.t.Fatal(err)
	}
}

func TestAChangeStaysUntilItIsSeenOrAccepted(t *testing.T) {
	project := travel(t, testhome.New(t), "shop")
	d := open(t, project.Env)
	d.remove("trams.md")
	project.Note("buses.md", "Buses are blue, and take cash.\n", 0)
	project.Note("vans.md", "Vans need a permit.\n", 0)
	project.Note("MEMORY.md", strings.Replace(travelIndex, "[Trams](trams.md) — slow", "[Vans](vans.md)", 1), 0)
	for _, quitting := range []string{"ctrl+c", "q"} {
		d = d.again()
		d.has(d.inbox(), "[removed trams.md, rewritten buses.md, added vans.md]")
		d.has(d.cursorRow(), "Trams")
		d.press(quitting)
	}
	d = d.again()
	d.press("j")
	d.shows("- Buses are red", "+ Buses are blue")
	d.press("ctrl+c")
	d = d.again()
	d.has(d.inbox(), "[added vans.md]")
	d.press("a")
	d.has(open(t, d.env).inbox(), "[]") // with no clean exit
	d.press("2/", "is:archived", "enter")
	d.shows("Trams", "1 match") // one copy, though it waited through three reviews
}

func TestAnUnseenNoteIsCopiedAndAChangeAfterALookIsNews(t *testing.T) {
	project := travel(t, testhome.New(t), "shop")
	project.Note("buses.md", "Buses are blue.\n", 0)
	project.Note("vans.md", "Vans need a permit.\n", 0)
	d := open(t, project.Env)
	d.press("k")
	project.Note("buses.md", "Buses are green.\n", 0)
	d = d.again()
	d.remove("vans.md")
	d.reload()
	d.has(d.inbox(), "[removed vans.md, rewritten buses.md]")
	d.press("gr")
	d.has(d.file("vans.md"), "Vans need a permit.")
}

func TestRenamesAndIndexLinesAreChangesThatCanBeTakenBack(t *testing.T) {
	project := travel(t, testhome.New(t), "shop")
	open(t, project.Env).remove("trams.md")
	project.Note("rail.md", "Trams are slow.\n", 0)
	project.Note("MEMORY.md", strings.NewReplacer("trams.md", "rail.md", "at noon", "at dusk").Replace(travelIndex), 0)
	d := open(t, project.Env)
	d.has(d.inbox(), "[rewritten MEMORY.md, renamed rail.md]")
	d.press("j")
	d.shows("trams.md → rail.md")
	d.press("r", "g", "r")
	d.has("^"+d.file("MEMORY.md")+d.file("trams.md")+d.file("rail.md"), "^"+travelIndex+"Trams are slow.\nabsent")
	d.has(d.inbox(), "[]")
}

func TestANewNoteIsShownBesideItsNearest(t *testing.T) {
	project := travel(t, testhome.New(t), "shop")
	project.Note("boats.md", "The ferries now sail from the south pier.\n", 0)
	d := open(t, project.Env)
	for _, width := range []int{80, 160} {
		d.send(tea.WindowSizeMsg{Width: width, Height: 24})
		d.shows("south pier", "Nearest notes", "Ferries leave the north pier", "!Trams are slow")
	}
}

func TestEveryProjectsChangesAreCountedAndListedWhenAsked(t *testing.T) {
	home := testhome.New(t)
	shop, depot := travel(t, home, "shop"), travel(t, home, "depot")
	depot.Note("buses.md", "Buses are blue.\n", 0)
	d := open(t, shop.Env)
	d.has(d.inbox(), "[]")
	d.press("p")
	d.moveToName("depot")
	d.shows("1 new", "Changed · 1", "± Buses")
	d.moveToName("all projects")
	d.press("enter")
	d.has(d.inbox(), "[rewritten buses.md]")
	d.press("k")
	d.again()
	d.has(open(t, depot.Env).inbox(), "[]")
}

// moveToName is moveTo in a list that is always typed in.
func (d driver) moveToName(name string) {
	d.press("pgup")
	for i := 0; i < d.front().listing.Count && d.cursorRow() != name; i++ {
		d.press("down")
	}
}

func TestWhatWasToBeRememberedIsShownBeforeItExpires(t *testing.T) {
	project := testhome.New(t).Project("shop")
	d := open(t, project.Env)
	d.press("c", "Invoices are in cents.", "enter")
	start := d.env.Now()
	after := func(days time.Duration) driver {
		env := project.Env
		env.Now = func() time.Time { return start.Add(days * memory.Day) }
		return open(t, env)
	}
	after(22).shows("!Expires soon")
	d = after(24)
	d.shows("Expires soon · 1")
	d.moveTo("Invoices")
	d.press("a")
	d.shows("!Expires soon")
	after(31).shows("!Expires soon", "✓ Invoices")
}

func TestSlashFiltersThePaneInFront(t *testing.T) {
	d := openDemo(t)
	d.press("/", "PNPM", "enter")
	d.shows("╭ Review", "Needs you", "npm or pnpm", "!Retry policy", "!Changed since")
	d.press("n")
	d.shows("Dismissed", "!≠ npm")
	d.press("esc")
	d.shows("Retry policy")
	d.press("/", "nowhere")
	d.shows("No row here has that")
	d.press("enter", "t", "rate limits", "enter")
	d.has(d.copied(), "600 requests")
	d.press("2/", "season", "enter", "1", "2")
	d.shows("/ season", "Berth pricing")
}

func TestHelpStartsWithTheRowsActions(t *testing.T) {
	d := openDemo(t)
	d.moveTo("npm or pnpm")
	d.press("?")
	own, _, _ := strings.Cut(d.text(), "Moving")
	d.has(own, "On this row", "keep older", "merge", "!next row")
}

func TestWithNoTaskTheBundleTakesAFewRows(t *testing.T) {
	project := testhome.New(t).Project("shop")
	for _, name := range strings.Fields("buses ferries trams vans taxis bikes") {
		project.Note(name+".md", "---\nname: "+name+"\nmetadata:\n  pinned: true\n---\nAbout "+name+".\n", 1)
	}
	d := open(t, project.Env)
	d.press("G")
	d.has(d.cursorRow(), "and 3 more")
	d.press("enter")
	d.shows("Bundle · 6 entries")
}
