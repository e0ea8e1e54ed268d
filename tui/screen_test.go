package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"memtend/core"
	"memtend/core/testhome"
	"memtend/tui/pane"
)

func TestReviewSettlesFindingsOnDisk(t *testing.T) {
	d := openDemo(t, `EDITOR=sh -c 'echo "Merged by hand." >> "$0"'`)
	d.moveTo("Password")
	d.shows("Needs you", "[redacted]", "!4471x", "Retry policy", "Bundle")
	d.press("R")
	d.shows("4471x")
	d.press("R", "X", "enter")
	d.has(d.file("staging-db.md"), "4471x") // enter is never a yes
	d.press("X", "y")
	d.has(d.file("staging-db.md"), "[purged]")

	d.moveTo("npm or pnpm")
	d.press("a")
	d.shows("u\u00a0undo")
	d.has(d.file("use-pnpm.md")+d.file("MEMORY.md"), "absent", "!use-pnpm.md", "tooling.md")
	d.press("u")
	d.has(d.file("use-pnpm.md")+d.file("MEMORY.md"), "with pnpm", "use-pnpm.md")

	d.moveTo("Never mock")
	d.press("m")
	d.has(d.file("testing-feedback.md")+d.file("no-db-mocks.md"), "Merged by hand", "absent")
	d.moveTo("7 天")
	d.press("n")
	d.moveTo("Retry policy")
	d.press("r")
	d.has(d.file("retry-policy.md")+d.file("MEMORY.md"), "five times", "(retry-policy.md)")
	d.has(d.inbox(), "[rewritten deploys.md, added release-freeze.md]") // none of this was news
	open(t, d.env).shows("!7 天", "!Never mock the database i", "npm or pnpm")
}

func TestPruningASelectionIsOneUndoAcrossARestart(t *testing.T) {
	d := openDemo(t)
	index := d.file("MEMORY.md")
	d.press("2/", "访问日志", "enter")
	d.shows("2 matches")
	d.press("ctrl+a", "d")
	d.has(d.file("log-retention.md")+d.file("access-logs.md"), "absentabsent")
	d = open(t, d.env)
	d.press("H")
	d.shows("Archived 2 entries")
	d.press("esc", "u")
	d.has(d.file("MEMORY.md")+d.file("log-retention.md"), index, "7 天")
}

func TestTheBundleFollowsTheTaskTicksAndOrder(t *testing.T) {
	d := openDemo(t)
	d.press("t", "logout session cookie and the rate limits per key", "enter")
	d.has(d.copied(), "Reply in the language", "HttpOnly", "600 requests", "!Berth pricing")
	first := strings.Index(d.copied(), "HttpOnly") < strings.Index(d.copied(), "600 requests")
	d.press("5")
	d.moveTo(map[bool]string{true: "Sessions use", false: "Rate limits"}[first])
	if d.press("J"); strings.Index(d.copied(), "HttpOnly") < strings.Index(d.copied(), "600 requests") == first {
		t.Error("the order did not change")
	}
	d.moveTo("Rate limits")
	d.press("x", "2/", "season", "enter", "x", "y")
	d.shows("Press y again") // nobody copies a bundle unseen
	d.press("W", "enter")
	d.has(d.read("~/bundle.md"), "Berth pricing", "HttpOnly", "!600 requests")
}

func TestANewEntryIsTypedTaggedAndMadeStickyEverywhere(t *testing.T) {
	d := openDemo(t)
	d.send(tea.PasteMsg{Content: "ddd"})
	d.press("esc", "c", "金额用分，")
	d.send(tea.PasteMsg{Content: "quit\r\nnever"})
	d.press("enter", "2/", "金额", "enter", "#", "money", "enter", "S")
	d.shows("#money", "sticky everywhere")
	d.press("p", "tea", "enter", "1")
	d.shows("tea-shop")
	d.has(d.copied(), "金额用分，quit\nnever")
}

func TestADraftThatCannotBeSavedIsKept(t *testing.T) {
	d := openDemo(t, `EDITOR=sh -c 'printf -- "---\nname: mine\nMy words" > "$0"'`)
	d.press("2/", "season", "enter", "e")
	d.shows("front matter never ends", "Your text is kept")
	drafts, _ := filepath.Glob(filepath.Join(d.env.StateDir, "drafts", "*"))
	d.has(d.read(drafts[0])+d.file("pricing.md"), "My words", "Formula")
}

func TestAnEmptyHomeSaysWhereItLookedAndOffersTheDemo(t *testing.T) {
	d := open(t, testhome.New(t).Project("shop").Env)
	d.shows("memtend looked in", filepath.FromSlash("~/.claude/projects"), "claude-mem.db", "enter demo")
	if d.press("23456", "1", "enter"); !d.outcome.Demo {
		t.Error("enter did not ask for the demo")
	}
}

func TestHealthDrawsTheCutAndMovesALineAboveIt(t *testing.T) {
	project := testhome.New(t).Project("shop")
	project.Note("MEMORY.md", strings.Repeat("#\n", 200)+"- Never push to main.\n", 1)
	d := open(t, project.Env)
	d.press("6", "j")
	d.shows("201/200", "Claude stops reading at line 201")
	d.press("G", "f")
	d.has("^"+d.file("MEMORY.md"), "^- Never push to main.\n\n#")
}

func TestASpotCheckIsRecorded(t *testing.T) {
	d := openDemo(t)
	d.press("C", "1", "enter", "enter", "esc", "%", "G")
	d.shows("50% accurate, 100% current")
}

func TestKeysCanBeReboundAndTheMouseSelects(t *testing.T) {
	project := testhome.New(t).Project("shop")
	project.Write(project.Env.SettingsFile(), "[keys]\narchive = [\"D\"]\n")
	project.Note("a.md", "Alpha.\n", 1)
	project.Note("b.md", "Beta.\n", 2)
	d := open(t, project.Env)
	d.press("2")
	d.send(tea.MouseClickMsg{X: 5, Y: 5, Button: tea.MouseLeft})
	d.shows("D archive")
	d.press("dD")
	d.has(d.file("a.md")+d.file("b.md"), "Alpha.\nabsent")
}

func TestEveryPaneAndDialogFitsEverySizeAndHidesControlSequences(t *testing.T) {
	for _, variables := range [][]string{nil, {"NO_COLOR=1", "MEMTEND_BORDERS=ascii"}, {"LANG=zh_CN.UTF-8"}} {
		d := openDemo(t, variables...)
		d.press("c")
		d.send(tea.PasteMsg{Content: "日本語と한국어 👩‍💻 " + strings.Repeat("长", 90)})
		d.press("enter")
		note := filepath.Join(filepath.Dir(d.state.Survey.Health.Index.Path), "evil.md")
		if err := os.WriteFile(note, []byte("---\nname: \x1b]52;c;evil\a\n---\n\x1b[2Jevil\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		d.reload()
		for _, keys := range []string{"1", "1jj", "2", "3", "4", "5", "6", "6j", "6jj", "?", "p", "c", "H", "C", "2T",
			"2P", "2#", "2O", "2l", "2l>", "6L", "%", "A", "6GX", "1/a", "1gf", "2/evil"} {
			d.press("esc", "esc", keys)
			for _, size := range [][2]int{{20, 5}, {40, 12}, {61, 30}, {80, 24}, {121, 36}, {200, 50}} {
				d.send(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
				d.has(d.View().Content, "!\x1b[2J", "!\x1b]52")
				if !d.fits() {
					t.Fatalf("%v, keys %s, at %v:\n%s", variables, keys, size, d.text())
				}
			}
		}
	}
}

func TestTheScreenFollowsChangesOnDisk(t *testing.T) {
	project := testhome.New(t).Project("shop")
	d := open(t, project.Env)
	d.loader.watcher = watching(t, project.Home)
	d.reload()
	project.Note("a.md", "Written meanwhile.\n", 0)
	if msg := d.loader.watcher.wait(); msg != (pane.FilesChangedMsg{}) {
		t.Fatal(msg)
	}
	d.reload()
	d.shows("+ Written meanwhile.")
}

func TestAMergeNeedsItsDraftSaved(t *testing.T) {
	for editor, merged := range map[string]bool{"true": false, "touch": true} {
		d := openDemo(t, "EDITOR="+editor)
		d.moveTo("Never mock")
		d.press("m")
		if gone := strings.Contains(d.file("testing-feedback.md")+d.file("no-db-mocks.md"), "absent"); gone != merged {
			t.Errorf("EDITOR=%s:\n%s", editor, d.text())
		}
	}
}

func TestANoteThatTwoMachinesChangedIsMergedInTheEditor(t *testing.T) {
	project := testhome.New(t).Project("shop")
	note := project.Note("tabs.md", "Tabs in Go.\n", 1)
	export := project.Write("export.jsonl", `{"memtend":1,"note":{"v":1,"project":{"key":"name:shop","name":"shop"},`+
		`"file":"memory/tabs.md","text":"Spaces in YAML.\n","version":{"elsewhere":1}}}`)
	curator, err := core.Open(t.Context(), project.Env, core.Options{All: true})
	if err != nil {
		t.Fatal(err)
	}
	loaded, _ := curator.Load(t.Context())
	plan, _, err := loaded.Exchange.Import(export)
	if err != nil || curator.Apply(t.Context(), plan) != nil {
		t.Fatal("the note was not imported", err)
	}
	d := open(t, project.Env.With("EDITOR", `save() { echo 'Tabs in Go, spaces in YAML.' >"$1"; }; save`))
	d.moveTo("tabs.md")
	d.press("m")
	d.has(d.read(note), "Tabs in Go, spaces in YAML.")
}

func BenchmarkAKeyAndItsFrame(b *testing.B) {
	d := openDemo(b)
	d.send(tea.WindowSizeMsg{Width: 160, Height: 45})
	d.press("2")
	for i := 0; b.Loop(); i++ {
		d.press([]string{"j", "k"}[i%2])
		d.View()
	}
}
