package exchange

import (
	"path/filepath"
	"strings"

	"memtend/core/change"
	"memtend/core/gitsync"
	"memtend/core/source"
)

// storeLogs reads and writes all of a store's logs in a draft, as a tree whose paths start with prefix.
type storeLogs struct {
	draft       *change.Draft
	dir, prefix string
}

func (s storeLogs) read() (gitsync.Tree, error) {
	logs := gitsync.Tree{}
	for _, name := range source.List(s.dir, ".jsonl").Files {
		content, err := s.draft.Content(filepath.Join(s.dir, name))
		if err != nil {
			return nil, err
		}
		if content != nil && gitsync.Portable(name) {
			logs[s.prefix+name] = content.Data
		}
	}
	return logs, nil
}

// write makes the logs those of wanted, and counts the lines that they gain.
func (s storeLogs) write(current, wanted gitsync.Tree) (gained int, err error) {
	for _, path := range gitsync.Differences(current, wanted) {
		name, inStore := strings.CutPrefix(path, s.prefix)
		if !inStore {
			continue
		}
		for range gitsync.Added(current[path], wanted[path]) {
			gained++
		}
		content := change.Content{Data: wanted[path], Mode: 0o600, Modified: s.draft.Now}
		if err := s.draft.Put(filepath.Join(s.dir, name), content); err != nil {
			return gained, err
		}
	}
	return gained, nil
}
