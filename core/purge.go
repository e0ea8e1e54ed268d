package core

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"memtend/core/capture"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/shelf"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// Purge destroys entries: in their source, and in memtend's store, archive, journal and caches. It cannot be undone.
func (c *Catalog) Purge(entries []*memory.Entry) (*change.Plan, error) {
	a, purge := c.begin(), &change.Purge{}
	entries = a.changeable(entries)
	for _, entry := range entries {
		purge.Texts = slices.Concat(purge.Texts, wordsOf(entry), secretsOf(entry))
		switch {
		case a.shelf.Holds(entry):
			a.destroyShelved(entry, purge)
		case !entry.Copy:
			if _, err := a.sourceOf(entry).Remove(a.draft, entry); !errors.Is(err, source.ErrUnsupported) {
				a.try(err)
			}
			if entry.Shape == memory.Note {
				purge.Paths = append(purge.Paths, entry.Path, change.Resolve(entry.Path))
			}
		}
	}
	a.clearCopies(entries, purge, true)
	for _, entry := range entries {
		a.markIn(a.logOf(entry), store.Mark{Op: store.Purge}, []*memory.Entry{entry}, false)
	}
	return a.finishPurge(purge, memory.Say("Purged entries: %s", strconv.Itoa(len(entries))))
}

// PurgeSecrets destroys the secrets in entries and leaves the rest of their text. It cannot be undone.
func (c *Catalog) PurgeSecrets(entries []*memory.Entry) (*change.Plan, error) {
	a, purge := c.begin(), &change.Purge{}
	for _, entry := range entries {
		purge.Texts = append(purge.Texts, secretsOf(entry)...)
	}
	if len(purge.Texts) == 0 {
		return nil, errors.New("memtend finds no secret there; purge the whole entry, or edit it")
	}
	blank := purge.Replacer().Replace
	for _, entry := range entries {
		switch a.concern(entry); {
		case entry.Source == memory.ClaudeMem:
			a.try(fmt.Errorf("memtend never writes to claude-mem; delete the row there, or purge the whole entry %s to hide it here", entry.ID))
		case entry.Source == memory.Store, entry.Copy, a.shelf.Holds(entry): // cleared below
		case entry.Shape == memory.Note:
			a.clearFile(entry.Path, blank)
			a.try(claudecode.MendPointers(a.draft, entry, func(pointer memory.Pointer) string { return blank(pointer.Text) }))
		default:
			a.rewrite(entry, source.Revision{Text: blank(entry.Text), SameMeaning: true})
		}
	}
	a.clearCopies(entries, purge, false)
	a.draft.Note(memory.Say("Change the secret as well: a model may have read it, and Claude Code's transcripts may hold it"))
	return a.finishPurge(purge, memory.Say("Purged the secrets of entries: %s", strconv.Itoa(len(entries))))
}

func (a *action) finishPurge(purge *change.Purge, title memory.Message) (*change.Plan, error) {
	if _, err := a.curator.readSyncState(); err == nil {
		a.draft.Note(memory.Say("What was already pushed stays in the remote's git history, which memtend cannot clear"))
	}
	plan, err := a.plan(title)
	if err == nil {
		plan.Purge, plan.Confirm = purge, true
	}
	return plan, err
}

// wordsOf leaves out scraps, which would be blanked wherever else they stand.
func wordsOf(entry *memory.Entry) []string {
	const shortest = 12 // bytes
	texts := []string{entry.Text, entry.Description}
	for _, pointer := range entry.Pointers {
		texts = append(texts, pointer.Text)
	}
	return slices.DeleteFunc(texts, func(text string) bool { return len(text) < shortest })
}

func secretsOf(entry *memory.Entry) (values []string) {
	texts := []string{entry.Title, entry.Description, entry.Text}
	for _, pointer := range entry.Pointers {
		texts = append(texts, pointer.Text)
	}
	for _, text := range texts {
		for _, span := range secret.Find(text) {
			values = append(values, text[span.Start:span.End])
		}
	}
	return values
}

func (a *action) clearFile(path string, blank func(string) string) {
	if text, err := a.draft.Read(path); a.try(err) && blank(text) != text {
		a.try(a.draft.Write(path, blank(text)))
	}
}

func (a *action) destroyShelved(item *memory.Entry, purge *change.Purge) {
	label, err := shelf.ReadLabel(item.Path)
	if a.try(err) && label.Shape == memory.Note && !exists(label.Path) {
		purge.Paths = append(purge.Paths, label.Path, change.Resolve(label.Path))
	}
	for _, cut := range label.Cuts {
		if cut.Left == "" {
			purge.Texts = append(purge.Texts, strings.TrimSpace(cut.Own()))
		}
	}
	for _, file := range shelf.Files(item.Path) {
		purge.Paths = append(purge.Paths, change.Resolve(file))
		a.try(a.draft.Remove(file))
	}
}

// clearCopies takes a purge's texts out of the logs and the archive.
func (a *action) clearCopies(entries []*memory.Entry, purge *change.Purge, whole bool) {
	targets := map[place]bool{}
	logs := a.store.Logs(memory.Global())
	for _, entry := range entries {
		targets[placeOf(entry)] = true
		if logs = append(logs, a.store.Logs(a.partOf(entry).project)...); isTeam(entry) {
			logs = append(logs, a.teamStore(a.partOf(entry).project).Logs(a.partOf(entry).project)...)
			a.draft.Note(memory.Say("What was committed stays in the repository's history"))
		}
	}
	blank := purge.Replacer().Replace
	for _, log := range slices.Compact(slices.Sorted(slices.Values(logs))) {
		a.clearLog(log, func(line []byte) string { return clearLine(line, targets, blank, whole) })
	}
	for _, item := range a.Entries {
		if a.shelf.Holds(item) && (!whole || !slices.Contains(entries, item)) {
			for _, file := range shelf.Files(item.Path) {
				a.clearFile(file, blank)
			}
		}
	}
}

// clearLog works on bytes, so that a torn line cannot stand in the way of a purge.
func (a *action) clearLog(path string, blank func(line []byte) string) {
	content, err := a.draft.Content(path)
	if !a.try(err) || content == nil {
		return
	}
	var kept []byte
	changed := false
	for _, line := range textfile.Lines(content.Data) {
		cleared := blank(line)
		if changed = changed || cleared != string(line); cleared != "" {
			kept = append(append(kept, cleared...), '\n')
		}
	}
	if changed {
		a.try(a.draft.Put(path, change.Content{Data: kept, Mode: content.Mode, Modified: content.Modified}))
	}
}

// clearLine returns a line of a log without the purged text, or "" to drop it.
func clearLine(line []byte, targets map[place]bool, blank func(string) string, whole bool) string {
	if mark, err := store.ParseMark(line); err == nil {
		if mark.Copy == nil || len(mark.Targets) == 0 || !targets[place{mark.Source, mark.Targets[0].Locator}] {
			return string(line)
		}
		if whole {
			return ""
		}
		return blank(string(line))
	}
	record, err := store.ParseRecord(line, time.Time{})
	switch {
	case err != nil:
		return blank(string(line))
	case !targets[place{memory.Store, "#" + record.ID}] && !targets[place{memory.Store, teamPrefix + "#" + record.ID}]:
		return string(line)
	case whole:
		return ""
	}
	record.Content = blank(record.Content)
	text, _ := store.Encode(record) // it was just decoded
	return strings.TrimSuffix(text, "\n")
}

// forget clears a purge's texts from what memtend keeps outside the journal.
func (c *Curator) forget(purge *change.Purge) error {
	blank := purge.Replacer().Replace
	snapshots, _ := filepath.Glob(filepath.Join(c.Env.DataDir, "reviews", "*"))
	for _, path := range snapshots {
		if taken, ok := readSnapshot(path); ok {
			taken.forget(purge.Paths, blank)
			taken.save(path)
		}
	}
	capture.OpenSessions(c.Env).Forget(purge.Texts)
	err := capture.OpenPassages(c.Env).Forget(nil, purge.Texts)
	for _, cache := range []string{"entries", "index", "findings", "vectors", "verdicts", "sync", "copied.md"} {
		err = errors.Join(err, os.RemoveAll(filepath.Join(c.Env.CacheDir, cache)))
	}
	if err != nil {
		return fmt.Errorf("the text is purged, but a cache may still hold it (%w); delete %s", err, c.Env.CacheDir)
	}
	return nil
}
