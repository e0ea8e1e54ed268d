package exchange

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/edit"
	"memtend/core/exchange/replica"
	"memtend/core/gitsync"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// merger merges this machine's logs and notes with a remote's, in a draft.
type merger struct {
	*replicas
	Synced
}

// merge returns the tree that both sides should have.
func (m *merger) merge(theirs gitsync.Tree) (gitsync.Tree, error) {
	logs := store.Logs{}
	for path, data := range theirs {
		if name, inStore := strings.CutPrefix(path, remoteStore); inStore {
			logs[name] = data
		}
	}
	merged, gained, err := m.mergeLogs(m.sources.Store.Dir, logs)
	if err != nil {
		return nil, err
	}
	m.Received = gained
	tree := maps.Clone(theirs)
	for name, data := range merged.Theirs {
		tree[remoteStore+name] = data
	}
	machine, _ := m.sources.Machine()
	own := remoteNotes + machine + "/"
	return tree, cmp.Or(m.receiveNotes(tree, own), m.sendNotes(tree, own), m.save(), m.screen(theirs, tree))
}

// receiveNotes sets aside the notes of every folder but this machine's own.
func (m *merger) receiveNotes(tree gitsync.Tree, own string) error {
	for _, path := range slices.Sorted(maps.Keys(tree)) {
		if !strings.HasPrefix(path, remoteNotes) || strings.HasPrefix(path, own) {
			continue
		}
		for number, line := range textfile.Lines(tree[path]) {
			note, err := replica.ParseNote(line)
			if err != nil {
				m.Warnings = append(m.Warnings, memory.Warning{Path: path, Line: number, Problem: err.Error()})
			} else if news, err := m.receive(note); err != nil {
				return err
			} else if news {
				m.Offered++
			}
		}
	}
	return nil
}

// sendNotes puts this machine's notes into its own folder of the tree, where the user has opted in.
func (m *merger) sendNotes(tree gitsync.Tree, own string) error {
	for _, p := range m.catalog.Parts {
		if !p.Settings.SyncNotes {
			continue
		}
		local, err := m.of(p.Project)
		if err != nil {
			return err
		}
		var lines []byte
		for _, note := range local.Outgoing() {
			name := note.File + " of " + p.Project.Name
			if err := secret.Refuse(note.Text+"\n"+note.Pointer.Text, name, "the remote"); err != nil {
				return err
			}
			line, _ := store.Encode(note)
			lines = append(lines, line...)
		}
		// With none here, the remote's may be all that is left of a home that was lost.
		if len(lines) > 0 {
			tree[own+store.FolderName(p.Project)+".jsonl"] = lines
		}
		m.Warnings = append(m.Warnings, local.Warnings...)
	}
	return nil
}

// screen counts the lines that would leave, and refuses if one of the store's holds a secret.
func (m *merger) screen(theirs, merged gitsync.Tree) error {
	for _, path := range gitsync.Differences(theirs, merged) {
		name, inStore := strings.CutPrefix(path, remoteStore)
		for number, line := range store.Added(theirs[path], merged[path]) {
			m.Sent++
			if !inStore {
				continue
			}
			where := fmt.Sprintf("%s:%d", filepath.Join(m.sources.Store.Dir, name), number)
			if err := m.screenLine(line, where); err != nil {
				return err
			}
		}
	}
	return nil
}

// screenLine looks at each of a line's fields, and at the whole of a line that is neither a record nor a mark.
func (m *merger) screenLine(line, where string) error {
	fields := textfile.JSONStrings(line)
	if record, err := store.ParseRecord([]byte(line), m.catalog.Now); err == nil {
		where += ", an old or undone line that you can delete,"
		entry := m.catalog.ByID(memory.EntryID(memory.Store, record.Project, m.sources.Store.Locator(record.ID)))
		if entry != nil && entry.Text == record.Content {
			where = fmt.Sprintf("entry %s (%s)", entry.ID, edit.Brief(entry.Title))
		}
	} else if _, err := store.ParseMark([]byte(line)); err != nil {
		fields = append(fields, line)
	}
	for _, field := range fields {
		if err := secret.Refuse(field, where, "the remote"); err != nil {
			return err
		}
	}
	return nil
}
