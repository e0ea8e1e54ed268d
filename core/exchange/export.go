// Package exchange moves memory in and out: export, import, sync, and notes from other machines.
package exchange

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"memtend/core/archive"
	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/exchange/replica"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// Exchanger plans and makes the exchanges of one catalog.
type Exchanger struct{ *edit.Editor }

const exportFormat = 1

// exportLine is one line of an export. It sets Format and one group of fields.
type exportLine struct {
	Format int `json:"memtend"`

	// A project whose lines follow.
	Project *replica.Project `json:"project,omitempty"`
	// One line of a log of the store, verbatim.
	Log  string `json:"log,omitempty"`
	Line string `json:"line,omitempty"`
	// One of Claude Code's own files.
	Note json.RawMessage `json:"note,omitempty"`
	// An item of the archive.
	Label *archive.Label `json:"archived,omitempty"`
	Text  string         `json:"text,omitempty"`
}

// exporter gathers an export's lines.
type exporter struct {
	*replicas
	lines    []exportLine
	warnings []memory.Warning
	written  map[string]bool // logs, which two clones share
}

// Export writes the store, the marks, the archive and Claude Code's own notes as JSONL. Nothing is redacted.
func (x *Exchanger) Export() (string, []memory.Warning, error) {
	e := &exporter{replicas: x.replicas(x.Begin().Draft), written: map[string]bool{}}
	for _, p := range x.Catalog.Parts {
		e.lines = append(e.lines, exportLine{Project: new(replica.Describe(p.Project))})
		if err := cmp.Or(e.addLogs(p.Project), e.addNotes(p.Project), e.addArchive(p.Project)); err != nil {
			return "", e.warnings, err
		}
	}
	var out strings.Builder
	for _, line := range e.lines {
		line.Format = exportFormat
		text, err := store.Encode(line)
		if err != nil {
			return "", e.warnings, err
		}
		out.WriteString(text)
	}
	return out.String(), e.warnings, nil
}

func (e *exporter) addLogs(project memory.Project) error {
	own := e.sources.StoreOf(project)
	for _, log := range slices.Sorted(slices.Values(slices.Concat(own.Logs(project), own.Logs(memory.Global())))) {
		content, err := e.draft.Content(log)
		if err != nil {
			return err
		}
		if content == nil || e.written[log] {
			continue
		}
		e.written[log] = true
		name, _ := filepath.Rel(own.Dir, log)
		for _, line := range textfile.Lines(content.Data) {
			e.lines = append(e.lines, exportLine{Log: filepath.ToSlash(name), Line: dated(line, content.Modified)})
		}
	}
	return nil
}

func (e *exporter) addNotes(project memory.Project) error {
	own, err := e.of(project)
	if err != nil {
		return err
	}
	waiting, err := own.Waiting()
	for _, note := range append(own.Outgoing(), waiting...) {
		note.Project = replica.Describe(project)
		text, _ := store.Encode(note)
		e.lines = append(e.lines, exportLine{Note: json.RawMessage(text)})
	}
	e.warnings = append(e.warnings, own.Warnings...)
	return err
}

func (e *exporter) addArchive(project memory.Project) error {
	for _, item := range slices.Backward(e.sources.Archive.Read(project).Entries) {
		label, err := archive.ReadLabel(item.Path)
		text, textErr := e.draft.Read(item.Path)
		if err := cmp.Or(err, textErr); err != nil {
			return err
		}
		e.lines = append(e.lines, exportLine{Label: new(label.WithPaths(e.sources.Env.Short)), Text: text})
	}
	return nil
}

// dated writes its date into a record that was added by hand, which has only its file's.
func dated(line []byte, fileTime time.Time) string {
	record, err := store.ParseRecord(line, time.Time{})
	if err == nil && record.Content != "" && record.Timestamp.IsZero() {
		record.Timestamp.Time = fileTime.UTC()
		text, _ := store.Encode(record)
		return strings.TrimSuffix(text, "\n")
	}
	return string(line)
}

// ExportVault plans a folder of Markdown notes that opens in Obsidian.
func (x *Exchanger) ExportVault(dir string) (*change.Plan, error) {
	a := x.Begin()
	a.Draft.Confine(dir)
	for _, page := range vaultPages(x.Catalog.Entries) {
		path := filepath.Join(dir, filepath.FromSlash(page.Path))
		old, err := a.Draft.Content(path)
		a.Confirm = a.Confirm || old != nil && old.Text() != page.Text
		content := change.Content{Data: []byte(page.Text), Mode: 0o600, Modified: page.Modified}
		if err := cmp.Or(err, a.Draft.Put(path, content)); err != nil {
			return nil, err
		}
	}
	count := strconv.Itoa(len(x.Catalog.Entries))
	return a.Plan(memory.Say("Exported entries to %s: %s", x.Sources.Env.Short(dir), count))
}

// WithSecrets returns the entries that hold a secret or a private span.
func (x *Exchanger) WithSecrets() []*memory.Entry {
	return slices.DeleteFunc(slices.Clone(x.Catalog.Entries), func(entry *memory.Entry) bool {
		return secret.Refuse(entry.Description+"\n"+entry.Text, "", "") == nil
	})
}
