package exchange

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

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/secret"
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
	*replicas
	action *edit.Action
	Imported
	known map[wording]bool
}

// wording is a normalised text in a project.
type wording struct{ project, text string }

// Import plans adding a file, or a folder of JSONL files, to the store. The catalog must cover all projects.
func (x *Exchanger) Import(path string) (*change.Plan, Imported, error) {
	a := x.Begin()
	in := &importer{replicas: x.replicas(a.Draft), action: a, known: map[wording]bool{}}
	in.BadRows = []memory.Warning{}
	for _, entry := range x.Catalog.Entries {
		if entry.Traits().Own {
			in.known[wording{entry.Project, memory.Normalize(entry.Text)}] = true
		}
	}
	files := []string{path}
	if textfile.IsDir(path) {
		files = nil
		for _, name := range slices.Sorted(slices.Values(source.List(path, ".jsonl", "marks").Files)) {
			files = append(files, filepath.Join(path, name))
		}
	}
	if len(files) == 0 {
		return nil, in.Imported, fmt.Errorf("%s holds no .jsonl file; to look at a folder of notes, use --source", path)
	}
	for _, file := range files {
		add, err := in.open(file)
		switch {
		case err == nil:
			err = add()
		case file == path:
			err = errors.New(textfile.Warn(file, err).String())
		default: // one bad file in a folder does not stop the others
			in.BadRows, err = append(in.BadRows, textfile.Warn(file, err)), nil
		}
		if err != nil {
			return nil, in.Imported, err
		}
	}
	if err := in.save(); err != nil {
		return nil, in.Imported, err
	}
	plan, err := a.Plan(memory.Say("Imported %s", filepath.Base(path)))
	return plan, in.Imported, err
}

func (in *importer) bad(path string, line int, problem string) {
	in.BadRows = append(in.BadRows, memory.Warning{Path: path, Line: line, Problem: problem})
}

// open tells a file's format from its first line, and returns how to add it.
func (in *importer) open(path string) (add func() error, err error) {
	data, info, err := textfile.ReadBytes(path, textfile.MaxLog)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("there is no such file; check the path")
	} else if err != nil {
		return nil, err
	}
	var first []byte
	for _, first = range textfile.Lines(data) {
		break
	}
	var header exportLine
	if json.Unmarshal(first, &header) == nil && header.Format > 0 {
		return func() error { return in.export(path, data) }, nil
	}
	text, err := textfile.DecodeFile(data)
	rows, warnings, notExport := claudemem.ParseExport(path, text)
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case errors.Is(err, textfile.ErrLineEnds):
		return nil, err
	case notExport == nil:
		in.BadRows = append(in.BadRows, warnings...)
		return func() error { return in.claudeMem(rows) }, nil
	case extension == ".jsonl" || bytes.HasPrefix(first, []byte(`{"`)):
		return func() error { return in.rows(path, data, info.ModTime()) }, nil
	case err != nil:
		return nil, err
	case extension == ".json" || extension == ".csv" || string(first) == "{" || string(first) == "[":
		return nil, errors.New("neither an export, JSONL nor a plain list; write one JSON object, or one fact, a line")
	}
	return func() error { return in.list(text) }, nil
}

func (in *importer) add(project memory.Project, record store.Record) error {
	record.Content = strings.TrimSpace(secret.StripPrivate(record.Content))
	key := wording{project.Key, memory.Normalize(record.Content)}
	record.ID, record.Revision = memory.Hash("imported", key.text), 0
	entry := in.sources.StoreOf(project).Entry(record, project)
	p := in.catalog.PartOf(entry)
	if in.known[key] || in.catalog.ByID(entry.ID) != nil || p.Marks.Purged(entry) || record.Content == "" {
		in.Known++
		return nil
	}
	in.known[key] = true
	in.action.Concern(entry)
	in.Added++
	if memory.Outlived(entry.Updated, in.catalog.Now, p.Settings.TTLDays) {
		in.Expired++
	}
	return in.sources.StoreOf(project).Add(in.draft, project, record)
}

func (in *importer) rows(path string, data []byte, fileTime time.Time) error {
	for number, line := range textfile.Lines(data) {
		switch record, err := store.ParseRecord(line, fileTime); {
		case err != nil:
			in.bad(path, number, err.Error())
		case record.Content != "":
			if err := in.add(in.catalog.Project, record); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in *importer) claudeMem(rows []*memory.Entry) error {
	known := in.catalog.Projects()
	for _, row := range rows {
		project := memory.Project{Key: memory.NameKey(row.ProjectName), Name: row.ProjectName}
		at := slices.IndexFunc(known, func(p memory.Project) bool { return claudemem.Answers(p, row.ProjectName) })
		if at >= 0 {
			project = known[at]
		}
		record := store.Record{
			Kind: row.Kind, Session: row.Session, Tags: row.Tags, Content: row.Text,
			Timestamp: store.Time{Time: row.Updated},
		}
		if !slices.Contains(store.Kinds, row.Kind) {
			record.Kind, record.Tags = memory.KindFact, append(record.Tags, row.Kind)
		}
		for _, heading := range []string{row.Description, row.Title} {
			if !strings.Contains(record.Content, strings.TrimSuffix(heading, "…")) {
				record.Content = heading + "\n\n" + record.Content
			}
		}
		if err := in.add(project, record); err != nil {
			return err
		}
	}
	return nil
}
