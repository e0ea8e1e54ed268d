package capture

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"memtend/config"
	"memtend/core/memory"
	"memtend/core/source"
)

// mostStateFiles is enough for 1,000 conversations; the oldest go first.
const mostStateFiles = 3000

// Sessions keeps what hooks remember of each conversation between runs. Losing
// it costs a second reading of the transcript, and nothing else.
type Sessions struct{ dir string }

// OpenSessions touches no file.
func OpenSessions(env config.Environment) Sessions {
	return Sessions{filepath.Join(env.StateDir, "conversations")}
}

// file hashes the id, which comes from outside and may hold path separators.
func (s Sessions) file(session, suffix string) string {
	return filepath.Join(s.dir, memory.Hash(session)+suffix)
}

// Lock keeps two processes from capturing one conversation at once.
func (s Sessions) Lock(ctx context.Context, session string) (release func(), err error) {
	return lock(ctx, s.file(session, ".lock"))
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

// Load returns a conversation as it was saved, or a new one.
func (s Sessions) Load(session string) *Conversation {
	var conversation Conversation
	if !readSealed(s.file(session, ".json"), &conversation) {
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
	writeSealed(path, conversation)
}

// Shown returns the ids of the entries that a conversation has been given.
func (s Sessions) Shown(session string) []string {
	data, _ := os.ReadFile(s.file(session, ".shown"))
	return strings.Fields(string(data))
}

// SetShown replaces them.
func (s Sessions) SetShown(session string, ids []string) {
	const mostShown = 2000
	source.WriteCache(s.file(session, ".shown"), []byte(strings.Join(ids[max(0, len(ids)-mostShown):], "\n")))
}

// DropSummary forgets a conversation's summary and makes no other.
func (s Sessions) DropSummary(session string) {
	conversation := s.Load(session)
	conversation.Progress, conversation.Purged = summary{}, true
	s.Save(conversation)
}

// Forget drops every unfinished summary that holds one of the texts.
func (s Sessions) Forget(texts []string) {
	files, _ := os.ReadDir(s.dir)
	for _, file := range files {
		var conversation Conversation
		if filepath.Ext(file.Name()) == ".json" && readSealed(filepath.Join(s.dir, file.Name()), &conversation) {
			if progress := conversation.Progress; holdsAny(progress.text()+fmt.Sprint(progress.Calls), texts) {
				s.DropSummary(conversation.Session)
			}
		}
	}
}

func holdsAny(text string, parts []string) bool {
	text = oneLine(text)
	return slices.ContainsFunc(parts, func(part string) bool { return oneLine(part) != "" && strings.Contains(text, oneLine(part)) })
}

// writeSealed saves a value after its checksum, so that damage reads as absence.
func writeSealed[T any](path string, value *T) {
	if data, err := json.Marshal(value); err == nil {
		source.WriteCache(path, append([]byte(memory.Hash(string(data))+"\n"), data...))
	}
}

func readSealed[T any](path string, value *T) bool {
	data, _ := os.ReadFile(path)
	seal, body, _ := bytes.Cut(data, []byte("\n"))
	return string(seal) == memory.Hash(string(body)) && json.Unmarshal(body, value) == nil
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

// appendTo adds to a log in one write, so that processes do not interleave, and returns the log's size.
func appendTo(path, text string) (int64, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	_, writeErr := file.WriteString(text)
	info, err := file.Stat()
	if err := errors.Join(writeErr, err, file.Close()); err != nil {
		return 0, err
	}
	return info.Size(), nil
}
