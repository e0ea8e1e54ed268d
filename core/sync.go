package core

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/carry"
	"memtend/core/change"
	"memtend/core/gitsync"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// The two folders of a remote.
const (
	remoteStore = "store/"
	remoteNotes = "notes/"
)

// syncState is the remote, and the commit that this store last agreed with.
type syncState struct {
	Remote string         `json:"remote"`
	Base   gitsync.Commit `json:"base"`
}

func (c *Curator) syncStatePath() string {
	return filepath.Join(c.Env.DataDir, "sync", memory.Hash(c.Settings.MemoryDir)+".json")
}

func (c *Curator) readSyncState() (state syncState, err error) {
	data, err := os.ReadFile(c.syncStatePath())
	if err != nil || json.Unmarshal(data, &state) != nil || state.Remote == "" {
		return state, errors.New("no remote is set; name one once, as in `memtend sync git@example.com:me/memory.git`")
	}
	return state, nil
}

// Synced says what a sync moved, in lines of logs and in notes.
type Synced struct {
	Remote   string           `json:"remote"`
	Sent     int              `json:"sent"`
	Received int              `json:"received"`
	Offered  int              `json:"offered"`
	Warnings []memory.Warning `json:"-"`
}

// Sync merges the store with a git remote. An empty remote is the one used last.
func (c *Curator) Sync(ctx context.Context, remote string, dryRun bool) (synced Synced, err error) {
	const tries = 4
	state, err := c.readSyncState()
	if isDir(c.Env.Abs(remote)) && remote != "" {
		remote = c.Env.Abs(remote)
	}
	if remote != "" && remote != state.Remote {
		state, err = syncState{Remote: remote}, nil
	}
	if err != nil {
		return synced, err
	}
	for range tries {
		synced, err = c.syncOnce(ctx, state, dryRun)
		if _, raced := errors.AsType[*change.ChangedError](err); !raced && !errors.Is(err, gitsync.ErrBehind) {
			break
		}
	}
	return synced, err
}

func (c *Curator) syncOnce(ctx context.Context, state syncState, dryRun bool) (Synced, error) {
	synced := Synced{Remote: state.Remote}
	mirror := gitsync.Mirror{Dir: filepath.Join(c.Env.CacheDir, "sync", memory.Hash(state.Remote)), Remote: state.Remote, Vars: c.Env.Vars}
	head, base, theirs, err := fetch(ctx, mirror, state.Base)
	if err != nil {
		return synced, err
	}
	catalog, err := c.Everywhere().Load(ctx)
	if err != nil {
		return synced, err
	}
	a := catalog.begin()
	onDisk := a.readLogs(remoteStore)
	// A log that is missing here was lost, not emptied, so it must not be deleted everywhere.
	ours := maps.Clone(base)
	maps.Copy(ours, onDisk)
	merged := gitsync.Merge(base, ours, theirs)
	synced.Offered, synced.Warnings = a.exchangeNotes(merged)
	synced.Sent = a.screenOutgoing(theirs, merged)
	synced.Received = a.writeLogs(remoteStore, onDisk, merged)
	if a.err != nil || dryRun {
		return synced, a.err
	}
	if len(gitsync.Differences(theirs, merged)) > 0 {
		if head, err = mirror.Push(ctx, head, theirs, merged, "Sync memory", a.Now); err != nil {
			return synced, err
		}
	}
	text, _ := store.Encode(syncState{state.Remote, head})
	a.try(a.draft.Put(c.syncStatePath(), change.Content{Data: []byte(text), Mode: 0o600, Modified: a.Now}))
	plan, err := a.plan(memory.Say("Synced the store"))
	if err != nil {
		return synced, err
	}
	plan.Actor = memory.Hook // undoing it would delete other machines' lines
	return synced, c.Apply(ctx, plan)
}

// fetch returns the remote's newest commit, with the files of the base and its own.
func fetch(ctx context.Context, mirror gitsync.Mirror, last gitsync.Commit) (head gitsync.Commit, base, theirs gitsync.Tree, err error) {
	wanted := func(path string) bool {
		return strings.HasSuffix(path, ".jsonl") && (strings.HasPrefix(path, remoteStore) || strings.HasPrefix(path, remoteNotes))
	}
	if head, err = mirror.Fetch(ctx); err != nil {
		return head, nil, nil, err
	}
	if last != "" && !mirror.Descends(ctx, head, last) {
		last = "" // the remote was replaced, so nothing counts as removed
	}
	if base, err = mirror.Read(ctx, last, wanted); err == nil {
		theirs, err = mirror.Read(ctx, head, wanted)
	}
	return head, base, theirs, err
}

// readLogs reads every log of the store into the draft, by its path after a prefix.
func (a *action) readLogs(prefix string) gitsync.Tree {
	logs := gitsync.Tree{}
	for _, name := range source.List(a.store.Dir, ".jsonl").Files {
		if content, err := a.draft.Content(filepath.Join(a.store.Dir, name)); a.try(err) && content != nil && gitsync.Portable(name) {
			logs[prefix+name] = content.Data
		}
	}
	return logs
}

// writeLogs makes the store's logs those of wanted, and counts the lines that they gain.
func (a *action) writeLogs(prefix string, current, wanted gitsync.Tree) (gained int) {
	for _, path := range gitsync.Differences(current, wanted) {
		if name, ok := strings.CutPrefix(path, prefix); ok {
			for range gitsync.Added(current[path], wanted[path]) {
				gained++
			}
			a.try(a.draft.Put(filepath.Join(a.store.Dir, name), change.Content{Data: wanted[path], Mode: 0o600, Modified: a.Now}))
		}
	}
	return gained
}

// exchangeNotes receives other machines' notes, and puts this one's into the tree where the user has opted in.
func (a *action) exchangeNotes(tree gitsync.Tree) (offered int, warnings []memory.Warning) {
	d := a.desks()
	machine, _ := a.curator.machine()
	own := remoteNotes + machine + "/"
	for _, path := range slices.Sorted(maps.Keys(tree)) {
		if !strings.HasPrefix(path, remoteNotes) || strings.HasPrefix(path, own) {
			continue
		}
		for number, line := range textfile.Lines(tree[path]) {
			if note, err := carry.ParseNote(line); err != nil {
				warnings = append(warnings, memory.Warning{Path: path, Line: number, Problem: err.Error()})
			} else if d.receive(note) {
				offered++
			}
		}
	}
	for _, p := range a.parts {
		if !a.curator.settingsOf(p.project).SyncNotes || d.of(p.project) == nil || len(d.of(p.project).Place.Roots) == 0 {
			continue
		}
		var lines []byte
		for _, note := range d.of(p.project).Outgoing() {
			a.try(refuseSecrets(note.Text+"\n"+note.Pointer.Text, fmt.Sprintf("%s of %s", note.File, p.project.Name), "the remote"))
			line, _ := store.Encode(note)
			lines = append(lines, line...)
		}
		// With none here, the remote's may be all that is left of a home that was lost.
		if path := own + store.FolderName(p.project) + ".jsonl"; len(lines) > 0 {
			tree[path] = lines
		}
		warnings = append(warnings, d.of(p.project).Warnings...)
	}
	d.save()
	return offered, warnings
}

// screenOutgoing counts the lines that would leave, and refuses if a record among them holds a secret.
func (a *action) screenOutgoing(theirs, merged gitsync.Tree) (count int) {
	for _, path := range gitsync.Differences(theirs, merged) {
		name, inStore := strings.CutPrefix(path, remoteStore)
		for number, line := range gitsync.Added(theirs[path], merged[path]) {
			if count++; !inStore {
				continue
			}
			where := fmt.Sprintf("%s:%d", filepath.Join(a.store.Dir, name), number)
			if record, err := store.ParseRecord([]byte(line), a.Now); err == nil {
				line = record.Content
				if entry := a.ByID(memory.EntryID(memory.Store, record.Project, a.store.Locator(record.ID))); entry != nil && entry.Text == line {
					where = fmt.Sprintf("entry %s (%s)", entry.ID, brief(entry.Title))
				} else {
					where += ", an old or undone line that you can delete,"
				}
			} else if _, err := store.ParseMark([]byte(line)); err == nil {
				continue // its copy was redacted
			}
			a.try(refuseSecrets(line, where, "the remote"))
		}
	}
	return count
}
