package exchange

import (
	"path/filepath"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/gitsync"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/store"
)

// mergeLogs merges another copy of a store into the one in dir, and counts the lines that this one gains.
func (r *replicas) mergeLogs(dir string, theirs store.Logs) (merged store.Merged, gained int, err error) {
	ours := store.Logs{}
	for _, name := range source.List(dir, ".jsonl").Files {
		content, err := r.draft.Content(filepath.Join(dir, name))
		if err != nil {
			return merged, 0, err
		}
		if content != nil && gitsync.Portable(name) {
			ours[name] = content.Data
		}
	}
	machine, err := r.sources.Machine()
	if err != nil {
		return merged, 0, err
	}
	merged = store.Merge(ours, theirs, machine, r.catalog.Projects())
	for _, name := range gitsync.Differences(gitsync.Tree(ours), gitsync.Tree(merged.Ours)) {
		for range store.Added(ours[name], merged.Ours[name]) {
			gained++
		}
		content := change.Content{Data: merged.Ours[name], Mode: 0o600, Modified: r.draft.Now}
		if err := r.draft.Put(filepath.Join(dir, name), content); err != nil {
			return merged, 0, err
		}
	}
	for _, lost := range merged.LostEdits {
		r.draft.Note(memory.Say("An edit lost to one from another machine, and is kept as a proposed entry: “%s”",
			edit.Brief(lost.Content)))
	}
	return merged, gained, nil
}
