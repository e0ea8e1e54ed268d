package tui

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/fsnotify/fsnotify"

	"memtend/config"
	"memtend/core/change"
	"memtend/core/textfile"
	"memtend/tui/pane"
)

// settleTime lets a writer finish its burst of files before they are read.
const settleTime = 150 * time.Millisecond

// kqueueFiles bounds what is watched on macOS, where each file of a watched folder takes a descriptor.
// A process there may have as few as 10,240.
const kqueueFiles = 5000

// watcher follows the folders that memory lives in. It sleeps in the kernel
// between changes, so an idle screen uses no CPU.
type watcher struct {
	files     *fsnotify.Watcher
	refused   error // why files is nil
	env       config.Environment
	mostFiles int // 0 where only folders count
	reported  atomic.Bool
}

func newWatcher(env config.Environment) *watcher {
	w := &watcher{env: env}
	w.files, w.refused = fsnotify.NewWatcher()
	if runtime.GOOS == "darwin" {
		w.mostFiles = kqueueFiles
	}
	return w
}

func (w *watcher) close() {
	if w.files != nil {
		w.files.Close()
	}
}

// follow watches these files and folders, and no others. Only the first failure of a sitting is returned.
func (w *watcher) follow(places []string) error {
	err := w.refused
	if err == nil {
		err = w.watchOnly(w.targets(places))
	}
	if err == nil || w.reported.Swap(true) {
		return nil
	}
	return err
}

func (w *watcher) watchOnly(targets []string) (failure error) {
	room, watched := w.mostFiles, map[string]bool{}
	for _, path := range targets {
		cost, err := 0, errors.New("too many files")
		if w.mostFiles > 0 {
			files, _ := os.ReadDir(path)
			cost = 1 + len(files)
		}
		if cost <= room {
			err = w.files.Add(path)
		}
		if err == nil {
			room, watched[path] = room-cost, true
		} else if failure == nil && !errors.Is(err, fs.ErrNotExist) { // it went meanwhile
			failure = fmt.Errorf("%s: %w", w.env.Short(path), err)
		}
	}
	for _, path := range w.files.WatchList() {
		if !watched[path] {
			_ = w.files.Remove(path) // at worst it causes a needless reload
		}
	}
	return failure
}

// targets gives each place's nearest folder, once: a file is replaced, not written, so only its folder sees every
// change. The home and what is above it are left out, since macOS would ask for access to Documents and the like.
func (w *watcher) targets(places []string) (targets []string) {
	const mostLevels = 3
	home, seen := change.Resolve(w.env.Home), map[string]bool{}
	for _, place := range places {
		target := place
		for level := 0; level < mostLevels && !textfile.IsDir(target); level++ {
			target = filepath.Dir(target)
		}
		if !textfile.IsDir(target) {
			continue
		}
		if change.Within(textfile.PathKey(change.Resolve(target)), textfile.PathKey(home)) {
			if target == place || !textfile.Exists(place) {
				continue
			}
			target = place
		}
		if !seen[target] {
			seen[target], targets = true, append(targets, target)
		}
	}
	return targets
}

// wait blocks until files have changed and settled.
func (w *watcher) wait() tea.Msg {
	if w.files == nil {
		return nil
	}
	var settled <-chan time.Time
	for {
		changed := true // an error means that events were lost
		select {
		case <-settled:
			return pane.FilesChangedMsg{}
		case _, open := <-w.files.Errors:
			if !open {
				return nil
			}
		case event, open := <-w.files.Events:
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
