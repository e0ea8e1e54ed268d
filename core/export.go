package core

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"memtend/core/carry"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/shelf"
	"memtend/core/source/store"
	"memtend/core/textfile"
	"memtend/core/transfer"
)

const exportFormat = 1

// exportLine is one line of an export. It sets Format and one group of fields.
type exportLine struct {
	Format int `json:"memtend"`

	// A project whose lines follow.
	Project *carry.Project `json:"project,omitempty"`
	// One line of a log of the store, verbatim.
	Log  string `json:"log,omitempty"`
	Line string `json:"line,omitempty"`
	// One of Claude Code's own files.
	Note json.RawMessage `json:"note,omitempty"`
	// An item of the archive.
	Label *shelf.Label `json:"archived,omitempty"`
	Text  string       `json:"text,omitempty"`
}

// Export writes the store, the marks, the archive and Claude Code's own notes as JSONL. Nothing is redacted.
func (c *Catalog) Export() (string, []memory.Warning, error) {
	a := c.begin()
	d := a.desks()
	var out strings.Builder
	var warnings []memory.Warning
	write := func(line exportLine) {
		line.Format = exportFormat
		text, err := store.Encode(line)
		a.try(err)
		out.WriteString(text)
	}
	written := map[string]bool{}
	for _, p := range c.parts {
		write(exportLine{Project: new(carry.Describe(p.project))})
		for _, log := range slices.Sorted(slices.Values(c.store.Logs(p.project))) {
			if content, err := a.draft.Content(log); a.try(err) && content != nil && !written[log] {
				written[log] = true
				name, _ := filepath.Rel(c.store.Dir, log)
				for _, line := range textfile.Lines(content.Data) {
					write(exportLine{Log: filepath.ToSlash(name), Line: dated(line, content.Modified)})
				}
			}
		}
		if desk := d.of(p.project); desk != nil {
			waiting, err := desk.Waiting()
			a.try(err)
			for _, note := range append(desk.Outgoing(), waiting...) {
				note.Project = carry.Describe(p.project)
				text, _ := store.Encode(note)
				write(exportLine{Note: json.RawMessage(text)})
			}
			warnings = append(warnings, desk.Warnings...)
		}
		for _, item := range slices.Backward(c.shelf.Read(p.project).Entries) {
			label, err := shelf.ReadLabel(item.Path)
			text, textErr := a.draft.Read(item.Path)
			a.try(errors.Join(err, textErr))
			write(exportLine{Label: new(label.WithPaths(c.curator.Env.Short)), Text: text})
		}
	}
	return out.String(), warnings, a.err
}

// dated writes its date into a record that was added by hand, which has only its file's.
func dated(line []byte, fileTime time.Time) string {
	if record, err := store.ParseRecord(line, time.Time{}); err == nil && record.Content != "" && record.Timestamp.IsZero() {
		record.Timestamp.Time = fileTime.UTC()
		text, _ := store.Encode(record)
		return strings.TrimSuffix(text, "\n")
	}
	return string(line)
}

// ExportVault plans a folder of Markdown notes that opens in Obsidian.
func (c *Catalog) ExportVault(dir string) (*change.Plan, error) {
	a := c.begin()
	a.draft.Confine(dir)
	for _, page := range transfer.Vault(c.Entries) {
		path := filepath.Join(dir, filepath.FromSlash(page.Path))
		old, err := a.draft.Content(path)
		a.confirm = a.confirm || old != nil && old.Text() != page.Text
		a.try(errors.Join(err, a.draft.Put(path, change.Content{Data: []byte(page.Text), Mode: 0o600, Modified: page.Modified})))
	}
	return a.plan(memory.Say("Exported entries to %s: %s", c.curator.Env.Short(dir), strconv.Itoa(len(c.Entries))))
}

// WithSecrets returns the entries that hold a secret or a private span.
func (c *Catalog) WithSecrets() []*memory.Entry {
	return slices.DeleteFunc(slices.Clone(c.Entries), func(entry *memory.Entry) bool {
		return refuseSecrets(entry.Description+"\n"+entry.Text, "", "") == nil
	})
}

// WriteFile plans writing a text to a file. Replacing one needs a yes, and can be undone.
func (c *Catalog) WriteFile(path, text string) (*change.Plan, error) {
	a := c.begin()
	if a.confirm = exists(path); a.confirm {
		a.try(a.draft.Write(path, text))
		a.draft.Touch(path)
	} else {
		a.try(a.draft.Put(path, change.Content{Data: []byte(text), Mode: 0o600, Modified: a.draft.Now}))
	}
	return a.plan(memory.Say("Wrote %s", c.curator.Env.Short(path)))
}
