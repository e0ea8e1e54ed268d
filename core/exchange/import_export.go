package exchange

import (
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/change"
	"memtend/core/exchange/replica"
	"memtend/core/gitsync"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// export restores our own export. Lines go back into the logs that they came from, so that undo lines and sync
// still fit them.
func (in *importer) export(path string, data []byte) error {
	project, logs := memory.Global(), map[string]store.Logs{} // by the folder of their store
	var archived []*memory.Entry
	for number, text := range textfile.Lines(data) {
		line, note, err := parseExportLine(text)
		switch {
		case err != nil:
			in.bad(path, number, err.Error())
			continue
		case line.Project != nil:
			project = in.projectHere(*line.Project)
			archived = in.sources.Archive.Read(project).Entries
			in.action.Alias(project, line.Project.Key)
		case line.Note != nil:
			err = in.note(note)
		case line.Label != nil:
			err = in.archived(project, line, archived)
		default:
			dir := in.sources.StoreOf(project).Dir
			if logs[dir] == nil {
				logs[dir] = store.Logs{}
			}
			logs[dir][line.Log] = append(append(logs[dir][line.Log], line.Line...), '\n')
			in.Known++
		}
		if err != nil {
			return err
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(logs)) {
		_, gained, err := in.mergeLogs(dir, logs[dir])
		if err != nil {
			return err
		}
		in.Added, in.Known = in.Added+gained, in.Known-gained
	}
	return nil
}

// parseExportLine refuses a line that would write anywhere but to a note or a log.
func parseExportLine(text []byte) (line exportLine, note replica.Note, err error) {
	switch err = json.Unmarshal(text, &line); {
	case line.Format > exportFormat:
		err = errors.New("the line is from a newer memtend; upgrade to read it")
	case err != nil || line.Format == 0:
		err = errors.New("the line is not part of an export; export again")
	case line.Project != nil:
	case line.Note != nil:
		note, err = replica.ParseNote(line.Note)
	case line.Label != nil:
		notMarkdown := func(path string) bool { return !strings.EqualFold(filepath.Ext(path), ".md") }
		if notMarkdown(line.Label.Path) ||
			slices.ContainsFunc(line.Label.Cuts, func(cut source.Cut) bool { return notMarkdown(cut.Path) }) {
			err = errors.New("the archived entry is not from a Markdown file; export again")
		}
	case !gitsync.Portable(line.Log) || !strings.HasSuffix(line.Log, ".jsonl") || strings.Contains(line.Line, "\n"):
		err = errors.New("the line names no log inside the store; export again")
	default:
		err = store.CheckLine(line.Log, []byte(line.Line))
	}
	return line, note, err
}

// note offers a note even if it was deleted here, since importing is how to get one back.
func (in *importer) note(note replica.Note) error {
	own, err := in.of(in.projectHere(note.Project))
	if err != nil {
		return err
	}
	own.ForgetDeletion(note.File)
	news, err := own.Receive(note)
	if news {
		in.Offered++
	}
	return err
}

// archived adds an item to the archive. Its label came from outside, so restoring it always needs its diff confirmed.
func (in *importer) archived(project memory.Project, line exportLine, known []*memory.Entry) error {
	label := line.Label.WithPaths(in.sources.Env.Abs)
	if slices.ContainsFunc(known, func(item *memory.Entry) bool {
		return item.Locator == label.Locator && strings.Contains(line.Text, item.Text)
	}) {
		in.Known++
		return nil
	}
	label.Imported = true
	in.Added++
	text := change.Content{Data: []byte(line.Text), Mode: 0o600, Modified: label.Updated}
	return in.sources.Archive.Put(in.draft, project, label, text)
}
