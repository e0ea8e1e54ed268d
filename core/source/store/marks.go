package store

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source"
)

// Op is what a mark says.
type Op string

// The marks. A reader skips an Op that it does not know.
const (
	Pin       Op = "pin" // with Copy; in the global log, for every project
	Unpin     Op = "unpin"
	Tag       Op = "tag" // with Tags
	Untag     Op = "untag"
	Keep      Op = "keep"
	Snooze    Op = "snooze" // with Until
	Accept    Op = "accept"
	Archive   Op = "archive"
	Supersede Op = "supersede" // with By
	Restore   Op = "restore"
	Purge     Op = "purge"   // the entry is never shown again, wherever a copy of it survives
	Move      Op = "move"    // the target's marks now belong to the locator To
	Dismiss   Op = "dismiss" // with Findings
	Rate      Op = "rate"    // with Rating
	Alias     Op = "alias"   // the key To is a former key of Project
)

// Mark is one line of a machine's log of what the person said.
// Marks from all machines apply in the order of their timestamps.
type Mark struct {
	Envelope
	Timestamp Time              `json:"timestamp"`
	Op        Op                `json:"op"`
	Project   string            `json:"project"` // the targets' project key
	Source    memory.SourceName `json:"source,omitempty"`
	Targets   []Target          `json:"targets,omitempty"`

	Tags     Tags       `json:"tags,omitempty"`
	Until    Time       `json:"until,omitzero"`
	To       string     `json:"to,omitempty"`
	By       *Successor `json:"by,omitempty"`
	Findings []string   `json:"findings,omitempty"`
	Copy     *Copy      `json:"copy,omitempty"`
	Rating   *Rating    `json:"rating,omitempty"`
}

// Target names an entry within a mark's source and project.
type Target struct {
	Locator string `json:"locator"`
	// Sketch holds hashes of some of its words, by which the mark finds it after an outside edit or rename.
	Sketch string `json:"sketch,omitempty"`
	// Rival is how alike, in percent, the nearest other entry already was.
	Rival int `json:"rival,omitempty"`
}

// Successor names the entry that superseded another.
type Successor struct {
	Source  memory.SourceName `json:"source"`
	Project string            `json:"project"`
	Locator string            `json:"locator"`
}

// Copy is a sticky entry's text, kept so that a preference outlives its file.
type Copy struct {
	Project     string `json:"project,omitempty"` // its name
	Kind        string `json:"kind"`
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	Text        string `json:"text"`
	Updated     Time   `json:"updated"`
}

// Rating is the person's answer in a spot check.
type Rating struct {
	Accurate bool `json:"accurate"`
	Current  bool `json:"current"`
	Useful   bool `json:"useful"`
}

// ParseMark reads one line as the store would.
func ParseMark(text []byte) (Mark, error) { return parseLine[Mark](text, time.Time{}) }

func (m *Mark) complete(time.Time) error {
	if m.Op == "" || m.Project == "" {
		return errors.New(`the mark has no "op" or no "project"`)
	}
	return nil
}

// MarksDir holds a folder of logs for each project.
func (s *Store) MarksDir() string { return filepath.Join(s.Dir, marksFolder) }

// Marks returns the marks in a project's logs, in file order.
func (s *Store) Marks(project memory.Project) ([]Mark, []memory.Warning) {
	var marks []Mark
	var warnings []memory.Warning
	for _, log := range s.markLogs(project) {
		lines, bad := readLog[Mark](log)
		marks, warnings = append(marks, lines...), append(warnings, bad...)
	}
	return marks, warnings
}

func (s *Store) markLogs(project memory.Project) []string {
	var logs []string
	for _, name := range s.markFolders.of(s.MarksDir(), project) {
		dir := filepath.Join(s.MarksDir(), name)
		for _, file := range slices.Sorted(slices.Values(source.List(dir, ".jsonl").Files)) {
			logs = append(logs, filepath.Join(dir, file))
		}
	}
	return logs
}

// Mark appends a mark to this machine's log for a project, or for memory.Global.
func (s *Store) Mark(draft *change.Draft, log memory.Project, mark Mark) error {
	machine, err := s.Machine()
	if err != nil {
		return err
	}
	mark.Timestamp.Time = mark.Timestamp.UTC()
	return appendLine(draft, filepath.Join(s.MarksDir(), FolderName(log), machine+".jsonl"), mark)
}

// ID is the successor's id, as seen from the project of what it superseded.
func (s Successor) ID(project memory.Project) string {
	if project.Has(s.Project) {
		s.Project = project.Key
	}
	return memory.EntryID(s.Source, s.Project, s.Locator)
}
