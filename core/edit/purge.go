package edit

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/purge"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// Purge destroys entries: in their source, and in memtend's store, archive, journal and caches. It cannot be undone.
func (e *Editor) Purge(entries []*memory.Entry) (*change.Plan, error) {
	a := e.Begin()
	entries = a.changeable(entries)
	copies, err := purge.OfEntries(e.Catalog, e.Sources, a.Draft, entries)
	if err != nil {
		return nil, err
	}
	if err := each(entries, a.destroy); err != nil {
		return nil, err
	}
	return a.finishPurge(copies, entries, memory.Say("Purged entries: %s", strconv.Itoa(len(entries))))
}

// PurgeSecrets destroys the secrets in entries and leaves the rest of their text. It cannot be undone.
func (e *Editor) PurgeSecrets(entries []*memory.Entry) (*change.Plan, error) {
	a := e.Begin()
	copies, err := purge.OfSecrets(e.Catalog, e.Sources, a.Draft, entries)
	if err != nil {
		return nil, err
	}
	if err := each(entries, func(entry *memory.Entry) error { return a.blank(entry, copies.Secrets) }); err != nil {
		return nil, err
	}
	a.Draft.Note(memory.Say(
		"Change the secret as well: a model may have read it, and Claude Code's transcripts may hold it"))
	return a.finishPurge(copies, entries, memory.Say("Purged the secrets of entries: %s", strconv.Itoa(len(entries))))
}

// destroy takes an entry out of its source, and marks it so that no surviving copy is shown or synced.
func (a *Action) destroy(entry *memory.Entry) error {
	a.marks.markIn(a.marks.logOf(entry), store.Mark{Op: store.Purge}, []*memory.Entry{entry}, false)
	if entry.Copy || a.sources.Archive.Holds(entry) {
		return nil
	}
	if target, err := os.Readlink(entry.Path); err == nil && entry.Shape == memory.Note {
		a.Draft.Note(memory.Say("Only a link goes; delete the file that it leads to by hand: %s", target))
	}
	if _, err := a.sourceOf(entry).Remove(a.Draft, entry); !errors.Is(err, source.ErrUnsupported) {
		return err
	}
	return nil
}

// blank takes secrets out of an entry in its source.
func (a *Action) blank(entry *memory.Entry, secrets purge.Secrets) error {
	a.Concern(entry)
	switch {
	case entry.Traits().Foreign:
		return fmt.Errorf("memtend never writes to claude-mem; "+
			"delete the row there, or purge the whole entry %s to hide it here", entry.ID)
	case entry.Traits().Own, entry.Copy, a.sources.Archive.Holds(entry): // these are among memtend's own copies
		return nil
	case entry.Shape == memory.Note:
		text, err := a.Draft.Read(entry.Path)
		if err != nil {
			return err
		}
		cleared := func(line memory.Pointer) string { return secrets.Clear(line.Text) }
		return cmp.Or(a.Draft.Write(entry.Path, secrets.Clear(text)), claudecode.MendPointers(a.Draft, entry, cleared))
	}
	_, err := a.rewrite(entry, source.Revision{Text: secrets.Clear(entry.Text), SameMeaning: true})
	return err
}

func (a *Action) finishPurge(copies *purge.Purge, entries []*memory.Entry, title memory.Message) (*change.Plan, error) {
	rest, err := copies.Finish()
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(entries, catalog.IsTeam) {
		a.Draft.Note(memory.Say("What was committed stays in the repository's history"))
	}
	if textfile.Exists(a.sources.SyncState()) {
		a.Draft.Note(memory.Say(
			"What was already pushed stays in the remote's git history, which memtend cannot clear"))
	}
	plan, err := a.Plan(title)
	if err == nil {
		plan.Purge, plan.Confirm = rest, true
	}
	return plan, err
}
