package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"memtend/core/testhome"
	"memtend/tui/pane"
)

// withDeletedFiles has a repeated note, which needs no git, and more deleted files than Review has rows for.
func withDeletedFiles(t *testing.T) *testhome.Project {
	p := testhome.New(t).Project("shop")
	p.Git("init", "-q")
	index := "- [A](a.md)\n- [B](b.md)\n"
	for n, subject := range strings.Fields("ovens vans aprons flour butter yeast knives trays") {
		p.File(subject+".py", subject)
		p.Note(subject+".md", fmt.Sprintf("See `%s.py`.", subject), 9+n)
		index += fmt.Sprintf("- [%s](%s.md)\n", subject, subject)
	}
	p.Note("a.md", "The boiler is descaled with citric acid on the first Monday of each quarter.", 9)
	p.Note("b.md", "The boiler is descaled with citric acid on the first Monday of each quarter.", 8)
	p.Note("MEMORY.md", index, 8)
	p.Git("add", "-A")
	p.Git("commit", "-qm", "Start")
	p.Git("rm", "-q", "*.py")
	p.Git("commit", "-qm", "Tidy")
	return p
}

func TestFindingsThatNeedGitJoinTheOthersWithoutMovingTheCursor(t *testing.T) {
	d := open(t, withDeletedFiles(t).Env)
	work := []tea.Cmd{d.route(pane.ProjectChosenMsg{Curator: d.state.Curator})}
	for len(work) > 0 && !strings.Contains(d.text(), "▸ =") {
		work = append(work[1:], d.deliver(work[0]())...)
	}
	d.shows("Needs you", "!is gone", "!Nothing needs you")
	under := d.cursorRow()
	d.run(work...)
	d.shows("is gone")
	if d.cursorRow() != under {
		t.Errorf("the cursor went from %q to %q", under, d.cursorRow())
	}
	if screen := d.text(); strings.Index(screen, "is gone") < strings.Index(screen, "▸ =") {
		t.Errorf("findings came in above the cursor:\n%s", screen)
	}
}

func TestTheScreenSaysWhenGitCannotAnswer(t *testing.T) {
	p := withDeletedFiles(t)
	if err := os.WriteFile(
		filepath.Join(p.Dir, ".git", "shallow"),
		[]byte(p.Git("rev-parse", "HEAD")+"\n"),
		0o600,
	); err != nil {
		t.Fatal(err)
	}
	open(t, p.Env).shows("shallow", "!is gone")
}
