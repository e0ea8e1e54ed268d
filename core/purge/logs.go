package purge

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// logCleaner takes what is purged out of the logs of a store, as they are now or as the journal has them.
type logCleaner struct {
	stores  map[string]*store.Store // by their folders, with links resolved
	purges  store.Purges
	secrets Secrets
	// keepsSecrets says of each record in the catalog, by its locator, whether it is left alone.
	keepsSecrets map[string]bool
	// ids and texts are those of the records that go.
	ids, texts []string
}

func (p *Purge) newLogCleaner() logCleaner {
	l := logCleaner{stores: map[string]*store.Store{}, secrets: p.Secrets, keepsSecrets: map[string]bool{}}
	var marks []store.Mark
	for _, part := range p.catalog.Parts {
		marks = append(marks, part.Log...)
		for _, from := range p.storesOf(part) {
			l.stores[change.Resolve(from.Dir)] = from
		}
	}
	for _, entry := range p.catalog.Entries {
		if entry.Traits().Own {
			l.keepsSecrets[entry.Locator] = l.keepsSecrets[entry.Locator] || !p.losesSecrets[entry.ID]
		}
	}
	if p.whole {
		for _, entry := range p.named {
			marks = append(marks, markOf(p.catalog.PartOf(entry), entry))
		}
	}
	l.purges = store.NewPurges(marks, p.catalog.Projects())
	return l
}

// markOf stands for the mark that the purge will write, after every other.
func markOf(part *catalog.Part, entry *memory.Entry) store.Mark {
	mark := store.Mark{
		Op: store.Purge, Project: entry.Project, Source: entry.Source,
		Targets:   []store.Target{{Locator: entry.Locator}},
		Timestamp: store.Time{Time: time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)},
	}
	if former, moved := part.Marks.FormerLocator(entry); moved {
		mark.Targets = append(mark.Targets, store.Target{Locator: former})
	}
	return mark
}

// storesOf returns the user's store, and the team's if one of its records is named.
func (p *Purge) storesOf(part *catalog.Part) []*store.Store {
	stores := []*store.Store{p.sources.StoreOf(part.Project)}
	isTeams := func(entry *memory.Entry) bool { return catalog.IsTeam(entry) && entry.Project == part.Project.Key }
	if slices.ContainsFunc(p.named, isTeams) {
		stores = append(stores, p.sources.TeamStore(part.Project))
	}
	return stores
}

// eachLog calls do with every log in scope, until it fails.
func (p *Purge) eachLog(do func(from *store.Store, path string, content *change.Content) error) error {
	for _, part := range p.catalog.Parts {
		for _, from := range p.storesOf(part) {
			for _, path := range from.Logs(part.Project) {
				content, err := p.draft.Content(path)
				if content != nil {
					err = do(from, path, content)
				}
				if err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// followRecords learns the words that the records have had.
func (p *Purge) followRecords() error {
	return p.eachLog(func(from *store.Store, path string, content *change.Content) error {
		for _, line := range textfile.Lines(content.Data) {
			record, err := store.ParseRecord(line, time.Time{})
			if err == nil && p.logs.purges.TakeRecord(from.Prefix, folderOf(from.Dir, path), record) {
				p.logs.ids, p.logs.texts = append(p.logs.ids, record.ID), append(p.logs.texts, record.Content)
				p.destroyed.addQuotes(record.Content)
			}
		}
		return nil
	})
}

func (p *Purge) clearLogs() error {
	return p.eachLog(func(from *store.Store, path string, content *change.Content) error {
		return p.draft.Put(path, *p.logs.clear(from.Prefix, folderOf(from.Dir, path), content))
	})
}

// folderOf is the folder of a store that a log is in.
func folderOf(dir, log string) string {
	name, _ := filepath.Rel(dir, log)
	folder, _, _ := strings.Cut(filepath.ToSlash(name), "/")
	return folder
}

// storeOf finds the store that a log of the journal belongs to.
func (l logCleaner) storeOf(path string) (from *store.Store, dir string) {
	for dir, from := range l.stores {
		if change.Within(dir, path) && filepath.Ext(path) == ".jsonl" {
			return from, dir
		}
	}
	return nil, ""
}

// clear returns the content itself if nothing changes. It works on bytes, so a torn line cannot stand in its way.
func (l logCleaner) clear(prefix, folder string, content *change.Content) *change.Content {
	if content == nil {
		return nil
	}
	cleared, changed := *content, false
	cleared.Data = nil
	for _, line := range textfile.Lines(content.Data) {
		left := l.clearLine(prefix, folder, line)
		changed = changed || left != string(line)
		if left != "" {
			cleared.Data = append(append(cleared.Data, left...), '\n')
		}
	}
	if !changed {
		return content
	}
	return &cleared
}

// clearLine returns what may stay of a line.
func (l logCleaner) clearLine(prefix, folder string, line []byte) string {
	if mark, err := store.ParseMark(line); err == nil {
		if l.purges.TakeMark(mark) {
			return ""
		}
		return l.secrets.clearJSON(string(line))
	}
	record, err := store.ParseRecord(line, time.Time{})
	if err != nil {
		if slices.ContainsFunc(l.ids, func(id string) bool { return bytes.Contains(line, []byte(`"id":"`+id+`"`)) }) {
			return ""
		}
		return l.secrets.clearJSON(string(line))
	}
	keeps, isEntry := l.keepsSecrets[prefix+"#"+record.ID]
	switch {
	case l.purges.TakeRecord(prefix, folder, record), !isEntry && slices.Contains(l.texts, record.Content):
		return "" // the second is a copy that was undone
	case keeps:
		return string(line)
	}
	cleared := l.secrets.clearJSON(string(line))
	if after, _ := store.ParseRecord([]byte(cleared), time.Time{}); after.ID == record.ID {
		return cleared
	}
	text, _ := store.Encode(record) // a line written by hand is to keep the id that its old text gave it
	return l.secrets.clearJSON(strings.TrimSuffix(text, "\n"))
}
