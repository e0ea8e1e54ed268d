package capture

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"memtend/config"
	"memtend/core/home"
	"memtend/core/memory"
)

// mostStateFiles is enough for 1,000 conversations; the oldest go first.
const mostStateFiles = 3000

// Sessions keeps what hooks remember of each conversation between runs. Losing
// it costs a second reading of the transcript, and nothing else.
type Sessions struct{ dir string }

// OpenSessions touches no file.
func OpenSessions(env config.Environment) Sessions {
	return Sessions{home.Conversations.Path(env)}
}

// file hashes the id, which comes from outside and may hold path separators.
func (s Sessions) file(session, suffix string) string {
	return filepath.Join(s.dir, memory.Hash(session)+suffix)
}

func lock(ctx context.Context, path string) (release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	held := flock.New(path)
	if _, err := held.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, fmt.Errorf("%s is held by another memtend (%w); the next run catches up", path, err)
	}
	return func() { held.Close() }, nil
}

// Resume locks a conversation, loads it and passes it to read, so that one process at a time captures it.
func (s Sessions) Resume(ctx context.Context, session string, read func(*Conversation) error) error {
	release, err := lock(ctx, s.file(session, ".lock"))
	if err != nil {
		return err
	}
	defer release()
	return read(s.Load(session))
}

// Load returns a conversation as it was saved, or a new one.
func (s Sessions) Load(session string) *Conversation {
	var conversation Conversation
	if !home.ReadJSON(home.Sealed{Path: s.file(session, ".json")}, &conversation) {
		return &Conversation{Session: session}
	}
	return &conversation
}

// Save keeps a conversation for the next hook.
func (s Sessions) Save(conversation *Conversation) {
	path := s.file(conversation.Session, ".json")
	if _, err := os.Stat(path); err != nil {
		keepNewest(s.dir, mostStateFiles)
	}
	home.CacheJSON(home.Sealed{Path: path}, conversation)
}

// DropSummary forgets a conversation's summary and makes no other.
func (s Sessions) DropSummary(session string) {
	conversation := s.Load(session)
	conversation.Progress, conversation.Purged = summary{}, true
	s.Save(conversation)
}

// Forget drops every unfinished summary of which holds is true.
func (s Sessions) Forget(holds func(text string) bool) {
	files, _ := os.ReadDir(s.dir)
	for _, file := range files {
		var conversation Conversation
		saved := home.Sealed{Path: filepath.Join(s.dir, file.Name())}
		if filepath.Ext(file.Name()) == ".json" && home.ReadJSON(saved, &conversation) {
			if progress := conversation.Progress; holds(progress.text() + fmt.Sprint(progress.Calls, progress.Turn)) {
				s.DropSummary(conversation.Session)
			}
		}
	}
}

// keepNewest removes a folder's oldest files, beyond a count.
func keepNewest(dir string, count int) {
	entries, _ := os.ReadDir(dir)
	if len(entries) <= count {
		return
	}
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, file := range files[:max(0, len(files)-count)] {
		os.Remove(filepath.Join(dir, file.Name()))
	}
}
