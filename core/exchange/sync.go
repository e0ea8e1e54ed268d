package exchange

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/gitsync"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// The two folders of a remote.
const (
	remoteStore = "store/"
	remoteNotes = "notes/"
)

// syncState names the remote that a store was last synced with.
type syncState struct {
	Remote string `json:"remote"`
}

func readSyncState(sources *catalog.Sources) (state syncState, err error) {
	data, err := os.ReadFile(sources.SyncState())
	if err != nil || json.Unmarshal(data, &state) != nil || state.Remote == "" {
		return state, errors.New("no remote is set; name one once, as in `memtend sync git@example.com:me/memory.git`")
	}
	return state, nil
}

// Remote returns the remote that a store was last synced with, or "".
func Remote(sources *catalog.Sources) string {
	state, _ := readSyncState(sources)
	return state.Remote
}

// Syncer merges a store with a git remote.
type Syncer struct {
	Sources *catalog.Sources
	Journal *change.Journal
	// Load reads every project afresh. A sync starts again when it loses a race.
	Load func(context.Context) (*Exchanger, error)
}

// Synced says what a sync moved, in lines of logs and in notes.
type Synced struct {
	Remote   string           `json:"remote"`
	Sent     int              `json:"sent"`
	Received int              `json:"received"`
	Offered  int              `json:"offered"`
	Notes    []string         `json:"notes,omitempty"`
	Warnings []memory.Warning `json:"-"`
}

// Sync merges the store with a git remote. An empty remote is the one used last.
func (s Syncer) Sync(ctx context.Context, remote string, dryRun bool) (synced Synced, err error) {
	const tries = 4
	state, err := readSyncState(s.Sources)
	if dir := s.Sources.Env.Abs(remote); remote != "" && textfile.IsDir(dir) {
		remote = dir
	}
	if remote != "" && remote != state.Remote {
		state, err = syncState{Remote: remote}, nil
	}
	if err != nil {
		return synced, err
	}
	for range tries {
		synced, err = s.once(ctx, state, dryRun)
		if _, raced := errors.AsType[*change.ChangedError](err); !raced && !errors.Is(err, gitsync.ErrBehind) {
			break
		}
	}
	return synced, err
}

func (s Syncer) once(ctx context.Context, state syncState, dryRun bool) (Synced, error) {
	env := s.Sources.Env
	m := merger{Synced: Synced{Remote: state.Remote}}
	dir := home.SyncMirrors.Path(env, memory.Hash(state.Remote))
	mirror := gitsync.Mirror{Dir: dir, Remote: state.Remote, Vars: env.Vars}
	head, theirs, err := fetch(ctx, mirror)
	if err != nil {
		return m.Synced, err
	}
	x, err := s.Load(ctx)
	if err != nil {
		return m.Synced, err
	}
	a := x.Begin()
	a.Actor = memory.Hook // undoing it would delete other machines' lines
	m.replicas = x.replicas(a.Draft)
	merged, err := m.merge(theirs)
	if err != nil {
		return m.Synced, err
	}
	text, _ := store.Encode(state)
	if err := a.PutPrivate(s.Sources.SyncState(), text); err != nil {
		return m.Synced, err
	}
	plan, err := a.Plan(memory.Say("Synced the store"))
	if err != nil {
		return m.Synced, err
	}
	for _, note := range plan.Notes {
		m.Notes = append(m.Notes, note.String())
	}
	if dryRun {
		return m.Synced, nil
	}
	if len(gitsync.Differences(theirs, merged)) > 0 {
		if err := mirror.Push(ctx, head, theirs, merged, "Sync memory", x.Catalog.Now); err != nil {
			return m.Synced, err
		}
	}
	return m.Synced, s.Journal.Apply(ctx, plan)
}

// fetch returns the remote's newest commit with its files.
func fetch(ctx context.Context, mirror gitsync.Mirror) (gitsync.Commit, gitsync.Tree, error) {
	head, err := mirror.Fetch(ctx)
	if err != nil {
		return head, nil, err
	}
	files, err := mirror.Read(ctx, head, func(path string) bool {
		ours := strings.HasPrefix(path, remoteStore) || strings.HasPrefix(path, remoteNotes)
		return ours && strings.HasSuffix(path, ".jsonl")
	})
	return head, files, err
}
