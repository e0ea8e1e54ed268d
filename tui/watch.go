package tui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/fsnotify/fsnotify"

	"memtend/tui/pane"
)

// settleTime lets a writer finish its burst of files before they are read.
const settleTime = 150 * time.Millisecond

// watcher follows the folders that memory lives in. It sleeps in the kernel
// between changes, so an idle screen uses no CPU.
type watcher struct{ *fsnotify.Watcher }

// follow makes dirs the folders watched. One that is not there yet is watched
// through its nearest parent.
func (w watcher) follow(dirs []string) {
	wanted := map[string]bool{}
	for _, dir := range dirs {
		// A file is replaced, not written, so only its folder sees every change.
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			dir = filepath.Dir(dir)
		}
		for tries := 0; tries < 4 && !wanted[dir] && w.Add(dir) != nil; tries++ {
			dir = filepath.Dir(dir)
		}
		wanted[dir] = true
	}
	for _, dir := range w.WatchList() {
		if !wanted[dir] {
			_ = w.Remove(dir) // at worst it causes a needless reload
		}
	}
}

// wait blocks until files have changed and settled.
func (w watcher) wait() tea.Msg {
	var settled <-chan time.Time
	for {
		changed := true // an error means that events were lost
		select {
		case <-settled:
			return pane.FilesChangedMsg{}
		case _, open := <-w.Errors:
			if !open {
				return nil
			}
		case event, open := <-w.Events:
			if !open {
				return nil
			}
			changed = mayBeMemory(event)
		}
		if changed && settled == nil {
			settled = time.After(settleTime)
		}
	}
}

// mayBeMemory leaves out the source files beside a CLAUDE.md, and what merely
// reading a database touches.
func mayBeMemory(event fsnotify.Event) bool {
	extension := strings.ToLower(filepath.Ext(event.Name))
	switch {
	case event.Op == fsnotify.Chmod:
		return false
	case extension == ".db-wal":
		return event.Has(fsnotify.Write)
	case extension == "", filepath.Base(event.Name) == ".claude": // may be a folder
		return !event.Has(fsnotify.Write)
	}
	return slices.Contains([]string{".md", ".jsonl", ".json", ".db"}, extension)
}
