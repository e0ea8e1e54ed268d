package core

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memtend/core/carry"
	"memtend/core/change"
	"memtend/core/gitsync"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/shelf"
	"memtend/core/source"
	"memtend/core/source/claudemem"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// Imported says what an import would add.
type Imported struct {
	Added   int              `json:"added"`
	Known   int              `json:"already_known"`
	Expired int              `json:"expired"` // of those added, older than ttl_days
	Offered int              `json:"offered"` // Claude Code's notes, waiting for `adopt`
	BadRows []memory.Warning `json:"bad_rows"`
}

type importer struct {
	*desks
	Imported
	known map[[2]string]bool // by project and normalised text
}

// Import plans adding a file, or a folder of JSONL files, to the store. The catalog must cover all projects.
func (c *Catalog) Import(path string) (*change.Plan, Imported, error) {
	in := &importer{desks: c.begin().desks(), Imported: Imported{BadRows: []memory.Warning{}}, known: map[[2]string]bool{}}
	for _, entry := range c.Entries {
		if entry.Source == memory.Store {
			in.known[[2]string{entry.Project, memory.Normalize(entry.Text)}] = true
		}
	}
	files := []string{path}
	if isDir(path) {
		files = nil
		for _, name := range slices.Sorted(slices.Values(source.List(path, ".jsonl", "marks").Files)) {
			files = append(files, filepath.Join(path, name))
		}
	}
	if len(files) == 0 {
		return nil, in.Imported, fmt.Errorf("%s holds no .jsonl file; to look at a folder of notes, use --source", path)
	}
	for _, file := range files {
		if err := in.file(file); err != nil && file == path {
			return nil, in.Imported, errors.New(textfile.Warn(file, err).String())
		} else if err != nil {
			in.BadRows = append(in.BadRows, textfile.Warn(file, err))
		}
	}
	in.save()
	plan, err := in.plan(memory.Say("Imported %s", filepath.Base(path)))
	return plan, in.Imported, err
}

func (in *importer) bad(path string, line int, problem string) {
	in.BadRows = append(in.BadRows, memory.Warning{Path: path, Line: line, Problem: problem})
}

// file tells the format from the first line.
func (in *importer) file(path string) error {
	data, info, err := textfile.ReadBytes(path, textfile.MaxLog)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("there is no such file; check the path")
	} else if err != nil {
		return err
	}
	var first []byte
	for _, first = range textfile.Lines(data) {
		break
	}
	var header exportLine
	if json.Unmarshal(first, &header) == nil && header.Format > 0 {
		in.export(path, data)
		return nil
	}
	text, err := textfile.DecodeFile(data)
	rows, warnings, notExport := claudemem.ParseExport(path, text)
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case errors.Is(err, textfile.ErrLineEnds):
		return err
	case notExport == nil:
		in.BadRows = append(in.BadRows, warnings...)
		in.claudeMem(rows)
	case extension == ".jsonl" || bytes.HasPrefix(first, []byte(`{"`)):
		in.rows(path, data, info.ModTime())
	case err != nil:
		return err
	case extension == ".json" || extension == ".csv" || string(first) == "{" || string(first) == "[":
		return errors.New("neither an export, JSONL nor a plain list; write one JSON object, or one fact, a line")
	default:
		in.list(text)
	}
	return nil
}

func (in *importer) add(project memory.Project, record store.Record) {
	record.Content = strings.TrimSpace(secret.StripPrivate(record.Content))
	key := [2]string{project.Key, memory.Normalize(record.Content)}
	record.ID, record.Revision = memory.Hash("imported", key[1]), 0
	entry := in.store.Entry(record, project)
	if said := in.partOf(entry).said.of(entry); in.known[key] || in.ByID(entry.ID) != nil || said != nil && said.purged || record.Content == "" {
		in.Known++
		return
	}
	in.known[key] = true
	in.try(in.store.Add(in.draft, project, record))
	in.concern(entry)
	if in.Added++; in.Settings.TTLDays > 0 && memory.DaysBetween(entry.Updated, in.Now) >= in.Settings.TTLDays {
		in.Expired++
	}
}

func (in *importer) list(text string) {
	for line := range strings.Lines(secret.StripPrivate(text)) {
		line = strings.TrimSpace(line)
		if level, _ := markdown.HeadingOf(line); level == 0 && strings.Trim(line, "-=*_ ") != "" {
			in.add(in.Project, store.Record{Kind: "fact", Content: line[markdown.BulletWidth(line):], Timestamp: store.Time{Time: in.Now}})
		}
	}
}

func (in *importer) rows(path string, data []byte, fileTime time.Time) {
	for number, line := range textfile.Lines(data) {
		switch record, err := store.ParseRecord(line, fileTime); {
		case err != nil:
			in.bad(path, number, err.Error())
		case record.Content != "":
			in.add(in.Project, record)
		}
	}
}

func (in *importer) claudeMem(rows []*memory.Entry) {
	known := in.Projects()
	for _, row := range rows {
		project := memory.Project{Key: memory.NameKey(row.ProjectName), Name: row.ProjectName}
		if at := slices.IndexFunc(known, func(p memory.Project) bool { return claudemem.Answers(p, row.ProjectName) }); at >= 0 {
			project = known[at]
		}
		record := store.Record{Kind: row.Kind, Session: row.Session, Tags: row.Tags, Timestamp: store.Time{Time: row.Updated}, Content: row.Text}
		if !slices.Contains(store.Kinds, row.Kind) {
			record.Kind, record.Tags = "fact", append(record.Tags, row.Kind)
		}
		for _, heading := range []string{row.Description, row.Title} {
			if !strings.Contains(record.Content, strings.TrimSuffix(heading, "…")) {
				record.Content = heading + "\n\n" + record.Content
			}
		}
		in.add(project, record)
	}
}

// export restores our own export. Lines go back into the logs that they came from, so that undo lines and sync still fit them.
func (in *importer) export(path string, data []byte) {
	project, logs := memory.Global(), gitsync.Tree{}
	var shelved []*memory.Entry
	for number, text := range textfile.Lines(data) {
		var line exportLine
		switch err := json.Unmarshal(text, &line); {
		case line.Format > exportFormat:
			in.bad(path, number, "the line is from a newer memtend; upgrade to read it")
		case err != nil || line.Format == 0:
			in.bad(path, number, "the line is not part of an export; export again")
		case line.Project != nil:
			project = in.projectHere(*line.Project)
			shelved = in.shelf.Read(project).Entries
			if !project.Has(line.Project.Key) {
				in.write(memory.Global(), store.Mark{Op: store.Alias, Project: project.Key, To: line.Project.Key})
			}
		case line.Note != nil:
			if note, err := carry.ParseNote(line.Note); err != nil {
				in.bad(path, number, err.Error())
			} else if in.receive(note) {
				in.Offered++
			}
		case line.Label != nil:
			in.archived(project, *line.Label, line.Text, shelved, func(problem string) { in.bad(path, number, problem) })
		case !gitsync.Portable(line.Log) || !strings.HasSuffix(line.Log, ".jsonl") || strings.Contains(line.Line, "\n"):
			in.bad(path, number, "the line names no log inside the store; export again")
		default:
			logs[line.Log] = append(append(logs[line.Log], line.Line...), '\n')
			in.Known++
		}
	}
	current := in.readLogs("")
	gained := in.writeLogs("", current, gitsync.Merge(nil, current, logs))
	in.Added, in.Known = in.Added+gained, in.Known-gained
}

// archived shelves an item. Its label came from outside, so restoring it always needs its diff confirmed.
func (in *importer) archived(project memory.Project, label shelf.Label, text string, shelved []*memory.Entry, bad func(string)) {
	label = label.WithPaths(in.curator.Env.Abs)
	if slices.ContainsFunc(shelved, func(item *memory.Entry) bool {
		return item.Locator == label.Locator && strings.Contains(text, item.Text)
	}) {
		in.Known++
		return
	}
	paths := []string{label.Path}
	for _, cut := range label.Cuts {
		paths = append(paths, cut.Path)
	}
	if slices.ContainsFunc(paths, func(path string) bool { return !strings.EqualFold(filepath.Ext(path), ".md") }) {
		bad("the archived entry is not from a Markdown file; export again")
		return
	}
	label.Imported = true
	in.try(in.shelf.Put(in.draft, project, label, change.Content{Data: []byte(text), Mode: 0o600, Modified: label.Updated}))
	in.Added++
}
