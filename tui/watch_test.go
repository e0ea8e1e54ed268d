package tui

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memtend/core/testhome"
)

func watching(t *testing.T, home *testhome.Home) *watcher {
	w := newWatcher(home.Env)
	t.Cleanup(w.close)
	return w
}

func TestTheHomeAndWhatIsAboveItAreNeverWatched(t *testing.T) {
	home := testhome.New(t)
	w, inHome := watching(t, home), home.Write("~/CLAUDE.md", "Reply briefly.\n")
	claude := filepath.Dir(home.Write("~/.claude/CLAUDE.md", "Tabs.\n"))
	err := w.follow([]string{
		home.Env.Home, inHome, home.Env.Abs("~/.claude-mem/claude-mem.db"), home.Env.Abs("~/../CLAUDE.md"),
		filepath.Join(claude, "CLAUDE.md"), filepath.Join(claude, "rules", "absent"),
	})
	got := slices.Sorted(slices.Values(w.files.WatchList()))
	if err != nil || !slices.Equal(got, []string{claude, inHome}) {
		t.Errorf("watches %v, %v", got, err)
	}
}

func TestAFolderThatWouldTakeTooManyDescriptorsIsNamedAndLeftOut(t *testing.T) {
	home := testhome.New(t)
	for _, file := range []string{"large/a", "large/b", "large/c", "small/a"} {
		home.Write(file, "")
	}
	w := watching(t, home)
	w.mostFiles = 3
	err := w.follow([]string{home.Env.Abs("large"), home.Env.Abs("small")})
	if got := w.files.WatchList(); err == nil || !strings.Contains(err.Error(), "large") ||
		!slices.Equal(got, []string{home.Env.Abs("small")}) {
		t.Errorf("watches %v, %v", got, err)
	}
}

func TestAWatchThatFailsIsReportedOnce(t *testing.T) {
	project := testhome.New(t).Project("shop")
	d := open(t, project.Env)
	d.loader.watcher = watching(t, project.Home)
	d.loader.watcher.close()
	d.reload()
	d.shows("Outside changes may not show")
	if err := d.loader.watcher.follow([]string{project.Memory}); err != nil {
		t.Error("reported again:", err)
	}
}
