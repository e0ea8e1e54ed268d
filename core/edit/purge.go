package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"memtend/core/archive"
	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/marks"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// purger composes a plan that cannot be undone.
type purger struct {
	*Action
	purge change.Purge
}

// Purge destroys entries: in their source, and in memtend's store, archive, journal and caches. It cannot be undone.
func (e *Editor) Purge(entries []*memory.Entry) (*change.Plan, error) {
	p := &purger{Action: e.Begin()}
	entries = p.changeable(entries)
	if err := each(entries, p.destroy); err != nil {
		return nil, err
	}
	if err := p.clearCopies(entries, true); err != nil {
		return nil, err
	}
	for _, entry := range entries {
		p.marks.markIn(p.marks.logOf(entry), store.Mark{Op: store.Purge}, []*memory.Entry{entry}, false)
	}
	return p.finish(memory.Say("Purged entries: %s", strconv.Itoa(len(entries))))
}

// PurgeSecrets destroys the secrets in entries and leaves the rest of their text. It cannot be undone.
func (e *Editor) PurgeSecrets(entries []*memory.Entry) (*change.Plan, error) {
	p := &purger{Action: e.Begin()}
	for _, entry := range entries {
		p.purge.Texts = append(p.purge.Texts, secretsOf(entry)...)
	}
	if len(p.purge.Texts) == 0 {
		return nil, errors.New("memtend finds no secret there; purge the whole entry, or edit it")
	}
	if err := cmp.Or(each(entries, p.blankSecrets), p.clearCopies(entries, false)); err != nil {
		return nil, err
	}
	p.Draft.Note(memory.Say("Change the secret as well: a model may have read it, and Claude Code's transcripts may hold it"))
	return p.finish(memory.Say("Purged the secrets of entries: %s", strconv.Itoa(len(entries))))
}

func (p *purger) destroy(entry *memory.Entry) error {
	p.purge.Texts = slices.Concat(p.purge.Texts, wordsOf(entry), secretsOf(entry))
	if p.sources.Archive.Holds(entry) {
		return p.destroyArchived(entry)
	}
	if entry.Copy {
		return nil
	}
	if entry.Shape == memory.Note {
		p.purge.Paths = append(p.purge.Paths, entry.Path, change.Resolve(entry.Path))
	}
	if _, err := p.sourceOf(entry).Remove(p.Draft, entry); !errors.Is(err, source.ErrUnsupported) {
		return err
	}
	return nil
}

func (p *purger) blankSecrets(entry *memory.Entry) error {
	p.Concern(entry)
	blank := p.purge.Replacer().Replace
	switch {
	case entry.Traits().Foreign:
		return fmt.Errorf(
			"memtend never writes to claude-mem; delete the row there, or purge the whole entry %s to hide it here", entry.ID)
	case entry.Traits().Own, entry.Copy, p.sources.Archive.Holds(entry): // clearCopies sees to these
		return nil
	case entry.Shape == memory.Note:
		return cmp.Or(p.clearFile(entry.Path, blank),
			claudecode.MendPointers(p.Draft, entry, func(pointer memory.Pointer) string { return blank(pointer.Text) }))
	}
	_, err := p.rewrite(entry, source.Revision{Text: blank(entry.Text), SameMeaning: true})
	return err
}

func (p *purger) finish(title memory.Message) (*change.Plan, error) {
	if textfile.Exists(p.sources.SyncState()) {
		p.Draft.Note(memory.Say("What was already pushed stays in the remote's git history, which memtend cannot clear"))
	}
	plan, err := p.Plan(title)
	if err == nil {
		plan.Purge, plan.Confirm = &p.purge, true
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

func (p *purger) clearFile(path string, blank func(string) string) error {
	text, err := p.Draft.Read(path)
	if err != nil || blank(text) == text {
		return err
	}
	return p.Draft.Write(path, blank(text))
}

func (p *purger) destroyArchived(item *memory.Entry) error {
	label, err := archive.ReadLabel(item.Path)
	if err != nil {
		return err
	}
	if label.Shape == memory.Note && !textfile.Exists(label.Path) {
		p.purge.Paths = append(p.purge.Paths, label.Path, change.Resolve(label.Path))
	}
	for _, cut := range label.Cuts {
		if cut.Left == "" {
			p.purge.Texts = append(p.purge.Texts, strings.TrimSpace(cut.Own()))
		}
	}
	return each(archive.Files(item.Path), func(file string) error {
		p.purge.Paths = append(p.purge.Paths, change.Resolve(file))
		return p.Draft.Remove(file)
	})
}

// clearCopies takes a purge's texts out of the logs and the archive.
func (p *purger) clearCopies(entries []*memory.Entry, whole bool) error {
	targets := map[marks.Key]bool{}
	logs := p.sources.Store.Logs(memory.Global())
	for _, entry := range entries {
		project := p.catalog.PartOf(entry).Project
		targets[marks.KeyOf(entry)], logs = true, append(logs, p.sources.StoreOf(project).Logs(project)...)
		if catalog.IsTeam(entry) {
			logs = append(logs, p.sources.TeamStore(project).Logs(project)...)
			p.Draft.Note(memory.Say("What was committed stays in the repository's history"))
		}
	}
	blank := p.purge.Replacer().Replace
	var archived []string
	for _, item := range p.catalog.Entries {
		if p.sources.Archive.Holds(item) && (!whole || !slices.Contains(entries, item)) {
			archived = append(archived, archive.Files(item.Path)...)
		}
	}
	return cmp.Or(
		each(slices.Compact(slices.Sorted(slices.Values(logs))), func(log string) error {
			return p.clearLog(log, func(line []byte) string { return clearLine(line, targets, blank, whole) })
		}),
		each(archived, func(file string) error { return p.clearFile(file, blank) }),
	)
}

// clearLog works on bytes, so that a torn line cannot stand in the way of a purge.
func (p *purger) clearLog(path string, blank func(line []byte) string) error {
	content, err := p.Draft.Content(path)
	if content == nil {
		return err
	}
	var kept []byte
	changed := false
	for _, line := range textfile.Lines(content.Data) {
		cleared := blank(line)
		changed = changed || cleared != string(line)
		if cleared != "" {
			kept = append(append(kept, cleared...), '\n')
		}
	}
	if !changed {
		return nil
	}
	return p.Draft.Put(path, change.Content{Data: kept, Mode: content.Mode, Modified: content.Modified})
}

// clearLine returns a line of a log without the purged text, or "" to drop it.
func clearLine(line []byte, targets map[marks.Key]bool, blank func(string) string, whole bool) string {
	if mark, err := store.ParseMark(line); err == nil {
		if mark.Copy == nil || len(mark.Targets) == 0 || !targets[marks.Key{Source: mark.Source, Locator: mark.Targets[0].Locator}] {
			return string(line)
		}
		if whole {
			return ""
		}
		return blank(string(line))
	}
	targeted := func(locator string) bool { return targets[marks.Key{Source: memory.Store, Locator: locator}] }
	record, err := store.ParseRecord(line, time.Time{})
	switch {
	case err != nil:
		return blank(string(line))
	case !targeted("#"+record.ID) && !targeted(catalog.TeamPrefix+"#"+record.ID):
		return string(line)
	case whole:
		return ""
	}
	record.Content = blank(record.Content)
	text, _ := store.Encode(record) // it was just decoded
	return strings.TrimSuffix(text, "\n")
}
