package store

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/textfile"
)

// Kinds are the kinds of record that memtend writes.
var Kinds = []string{"decision", "code", "preference", "fact", "question", "summary"}

// Record is one line of a project's log. An update is a new line with the same
// ID: the highest Revision wins, then the latest Timestamp.
type Record struct {
	Envelope
	ID        string        `json:"id"`
	Session   string        `json:"session_id"`
	Timestamp Time          `json:"timestamp"`
	Kind      string        `json:"kind"`
	Content   string        `json:"content"`
	Tags      Tags          `json:"refs"`
	Project   string        `json:"project,omitempty"` // its key when the line was written
	Revision  int           `json:"rev,omitempty"`
	Key       string        `json:"key,omitempty"`
	Status    memory.Status `json:"status,omitempty"` // "proposed", or else active
	Actor     memory.Actor  `json:"actor,omitempty"`  // empty for the person
	Raw       string        `json:"raw,omitempty"`
	Worktree  string        `json:"worktree,omitempty"` // these two as in memory.Entry
	Idle      bool          `json:"idle,omitempty"`
}

// ParseRecord reads one line as the store would. A missing timestamp is fallback.
func ParseRecord(text []byte, fallback time.Time) (Record, error) {
	return parseLine[Record](text, fallback)
}

func (r *Record) complete(fileTime time.Time) error {
	r.Content = strings.TrimSpace(textfile.LF(r.Content))
	if r.Content == "" {
		return errors.New(`the line has no "content"`)
	}
	r.ID = cmp.Or(r.ID, memory.Hash(memory.Normalize(r.Content)))
	r.Kind = cmp.Or(strings.ToLower(strings.TrimSpace(r.Kind)), "fact")
	if r.Timestamp.IsZero() {
		r.Timestamp.Time = fileTime
	}
	return nil
}

// Locator is the locator of the record with this id.
func (s *Store) Locator(id string) string { return s.Prefix + "#" + id }

// Read implements source.Source.
func (s *Store) Read(_ context.Context, project memory.Project) source.Reading {
	files, stamp, reading := s.list(project)
	if len(files) == 0 {
		return reading
	}
	reading.Add(s.Cache.Load(s.Dir+s.Prefix, project, stamp, func() source.Reading {
		return s.ReadFiles(files, project)
	}))
	return reading
}

// Logs returns every file that holds a project's records or marks.
func (s *Store) Logs(project memory.Project) []string {
	files, _, _ := s.list(project)
	return append(files, s.markLogs(project)...)
}

func (s *Store) list(project memory.Project) (files []string, stamp source.Stamp, reading source.Reading) {
	reading.Places = []string{s.Dir}
	for _, name := range s.recordFolders.of(s.Dir, project) {
		listing := source.List(filepath.Join(s.Dir, name), ".jsonl")
		for _, file := range listing.Files {
			files = append(files, filepath.Join(s.Dir, name, file))
		}
		stamp.Join(name, listing.Stamp)
		reading.Add(source.Reading{Places: listing.Folders, Warnings: listing.Warnings})
	}
	return files, stamp, reading
}

func (s *Store) readRecords(dir string, files []string) ([]Record, []memory.Warning) {
	var versions []Record
	var warnings []memory.Warning
	for _, file := range slices.Sorted(slices.Values(files)) {
		lines, bad := readLog[Record](filepath.Join(dir, file))
		versions, warnings = append(versions, lines...), append(warnings, bad...)
	}
	records := currentVersions(versions)
	slices.SortStableFunc(records, func(a, b Record) int { return a.Timestamp.Compare(b.Timestamp.Time) })
	return records, warnings
}

// currentVersions keeps the winning line of each record. It reuses the slice.
func currentVersions(versions []Record) []Record {
	records := versions[:0]
	position := map[string]int{}
	for _, record := range versions {
		at, seen := position[record.ID]
		if !seen {
			position[record.ID], records = len(records), append(records, record)
		} else if compareVersions(record, records[at]) >= 0 {
			records[at] = record
		}
	}
	return records
}

func compareVersions(a, b Record) int {
	return cmp.Or(a.Revision-b.Revision, a.Timestamp.Compare(b.Timestamp.Time))
}

// Entry is a record as the rest of memtend sees it.
func (s *Store) Entry(record Record, project memory.Project) *memory.Entry {
	entry := &memory.Entry{
		Source: memory.Store, Shape: memory.Record, Locator: s.Locator(record.ID), Path: record.Path, Line: record.Line,
		Kind: record.Kind, Title: markdown.Title(record.Content), Text: record.Content,
		Tags: record.Tags, Updated: record.Timestamp.Time,
		Session: record.Session, Key: record.Key, Actor: cmp.Or(record.Actor, memory.Person), Raw: record.Raw,
		Worktree: record.Worktree, Idle: record.Idle,
	}
	if record.Status == memory.Proposed {
		entry.Status = memory.Proposed
	}
	entry.Identify(project)
	return entry
}

// LogFor is the file that a record goes to: for a first version its session's, and for
// one with no session, and every update, this machine's own.
func (s *Store) LogFor(project memory.Project, record Record) (string, error) {
	machine, err := s.Machine()
	file := manualLog(machine)
	if record.Session != "" && record.Revision == 0 {
		file = SafeName(record.Session)
	}
	return filepath.Join(s.Dir, FolderName(project), file+".jsonl"), err
}

// Add appends a record to a project.
func (s *Store) Add(draft *change.Draft, project memory.Project, record Record) error {
	log, err := s.LogFor(project, record)
	if err != nil {
		return err
	}
	record.Session = cmp.Or(record.Session, strings.TrimSuffix(filepath.Base(log), ".jsonl"))
	if record.Tags == nil {
		record.Tags = Tags{}
	}
	record.Project, record.Timestamp.Time = project.Key, record.Timestamp.UTC()
	return appendLine(draft, log, record)
}

func manualLog(machine string) string { return "manual-" + machine }

// Rewrite implements source.Source.
func (s *Store) Rewrite(draft *change.Draft, entry *memory.Entry, revision source.Revision) (string, error) {
	project := memory.Project{Key: entry.Project, Name: entry.ProjectName}
	dir := filepath.Dir(entry.Path)
	records, _ := s.readRecords(dir, source.List(dir, ".jsonl").Files)
	at := slices.IndexFunc(records, func(record Record) bool { return s.Locator(record.ID) == entry.Locator })
	if at < 0 || records[at].Content != entry.Text {
		return "", &change.ChangedError{Path: entry.Path}
	}
	record := records[at]
	record.Content = strings.TrimSpace(revision.Text)
	if record.Content == "" {
		return "", errors.New("the text is empty; archive the entry instead")
	}
	record.Revision++
	if !revision.SameMeaning {
		record.Timestamp.Time = draft.Now
	}
	return entry.Locator, s.Add(draft, project, record)
}

// Remove implements source.Source. The logs only grow, so a mark retires a record.
func (*Store) Remove(*change.Draft, *memory.Entry) (source.Removal, error) {
	return source.Removal{}, source.ErrUnsupported
}

// ReadFiles reads any logs of records as part of a project.
func (s *Store) ReadFiles(files []string, project memory.Project) source.Reading {
	records, warnings := s.readRecords("", files)
	reading := source.Reading{Warnings: warnings}
	for _, record := range records {
		reading.Entries = append(reading.Entries, s.Entry(record, project))
	}
	return reading
}
