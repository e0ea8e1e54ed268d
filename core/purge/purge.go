// Package purge finds the copies that memtend keeps of an entry or a secret, and plans their destruction.
//
// It takes only what was named. Another entry keeps its text even where that has the same words, so a copy is found
// by whose it is: by its file, its record's id or the step that made it. Words decide only in what belongs to no
// entry: exports in the journal, drafts, and excerpts of conversations.
package purge

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"memtend/core/archive"
	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/textfile"
)

// mostListed is how many ids or steps a note names before it counts the rest.
const mostListed = 20

// Purge is one purge. Its caller changes the entries' own sources, in the same draft.
type Purge struct {
	Secrets Secrets

	catalog   *catalog.Catalog
	sources   *catalog.Sources
	draft     *change.Draft
	journal   *change.Journal
	named     []*memory.Entry
	whole     bool // the entries go, and not only their secrets
	destroyed *destroyed
	// losesSecrets holds the ids of the entries from which the secrets are cleared.
	losesSecrets map[string]bool
	logs         logCleaner

	archiveDir, replicasDir string // with links resolved
}

// OfEntries starts a purge of whole entries. The entries that they superseded lose the secrets that they passed on.
func OfEntries(c *catalog.Catalog, s *catalog.Sources, draft *change.Draft, entries []*memory.Entry) (*Purge, error) {
	p, err := start(c, s, draft, entries)
	if err != nil {
		return nil, err
	}
	p.whole = true
	for grown := true; grown; {
		grown = false
		for _, entry := range c.Entries {
			if p.losesSecrets[entry.SupersededBy] && !p.losesSecrets[entry.ID] {
				p.losesSecrets[entry.ID], grown = true, true
			}
		}
	}
	for _, entry := range entries {
		if err := p.destroy(entry); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// OfSecrets starts a purge of the secrets in some entries. Every retired entry loses them too.
func OfSecrets(c *catalog.Catalog, s *catalog.Sources, draft *change.Draft, entries []*memory.Entry) (*Purge, error) {
	p, err := start(c, s, draft, entries)
	if err != nil {
		return nil, err
	}
	if len(p.Secrets) == 0 {
		return nil, errors.New("memtend finds no secret there; purge the whole entry, or edit it")
	}
	for _, entry := range c.Entries {
		if entry.Retired() && !entry.Traits().Foreign && (entry.Traits().Own || s.Archive.Holds(entry)) {
			p.losesSecrets[entry.ID] = true
		}
	}
	return p, nil
}

func start(c *catalog.Catalog, s *catalog.Sources, draft *change.Draft, entries []*memory.Entry) (*Purge, error) {
	p := &Purge{
		catalog: c, sources: s, draft: draft, named: entries,
		journal:   &change.Journal{Dir: home.Journal.Path(s.Env)},
		destroyed: newDestroyed(), losesSecrets: map[string]bool{},
	}
	p.archiveDir, p.replicasDir = p.dirOf(home.Archive), p.dirOf(home.Replicas)
	var texts []string
	for _, entry := range entries {
		p.losesSecrets[entry.ID], texts = true, append(texts, fieldsOf(entry)...)
		if entry.Shape == memory.Note { // its front matter may have more
			file, _, err := textfile.Read(entry.Path, textfile.MaxNote)
			if err != nil {
				return nil, err
			}
			texts = append(texts, file)
		}
	}
	p.Secrets = secretsIn(texts)
	return p, nil
}

func (p *Purge) destroy(entry *memory.Entry) error {
	p.destroyed.addQuotes(entry.Text)
	p.destroyed.addQuotes(entry.Description)
	if !p.sources.Archive.Holds(entry) {
		p.destroyed.add(entry)
		return nil
	}
	label, err := archive.ReadLabel(entry.Path)
	if err != nil {
		return err
	}
	for _, label := range []archive.Label{label, p.sources.Relocate(p.catalog.PartOf(entry).Project, label)} {
		taken := textfile.Exists(label.Path) && !slices.ContainsFunc(p.named, func(other *memory.Entry) bool {
			return other.Path == label.Path
		})
		p.destroyed.addArchived(entry, label, taken)
	}
	_, err = archive.Take(p.draft, entry.Path)
	return err
}

// Finish adds memtend's own files to the draft, with a note of every other place, and returns what the plan needs.
func (p *Purge) Finish() (*change.Purge, error) {
	p.logs = p.newLogCleaner()
	if err := p.followHistory(); err != nil {
		return nil, err
	}
	for _, next := range []func() error{p.clearLogs, p.clearArchive, p.clearReplicas, p.clearDrafts, p.noteHistory} {
		if err := next(); err != nil {
			return nil, err
		}
	}
	p.noteOtherFiles()
	p.noteOtherEntries()
	holds := func(text string) bool { return p.traceIn("", text) }
	return &change.Purge{Clear: p.clearStep, Forget: p.forget, Holds: holds}, nil
}

// traceIn reports whether a file that belongs to no entry has any of what is purged.
func (p *Purge) traceIn(path, text string) bool {
	return p.destroyed.quotedIn(text) || p.Secrets.clearFile(path, text) != text
}

// noteOtherEntries names the entries that keep the same text or secret.
func (p *Purge) noteOtherEntries() {
	named := map[*memory.Entry]bool{}
	var texts []string
	for _, entry := range p.named {
		named[entry] = true
		if text := bare(entry.Text); p.whole && len(text) >= shortestText {
			texts = append(texts, text)
		}
	}
	var ids []string
	for _, entry := range p.catalog.Entries {
		if named[entry] {
			continue
		}
		repeats := slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(entry.Text, text) })
		keepsSecret := !p.losesSecrets[entry.ID] && p.Secrets.Clear(entry.Text) != entry.Text
		if repeats || keepsSecret {
			ids = append(ids, entry.ID)
		}
	}
	if len(ids) > 0 {
		p.draft.Note(memory.Say("Other entries hold it too, and stay as they are: %s", listed(ids)))
	}
}

func listed(items []string) string {
	if len(items) <= mostListed {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s (+%d)", strings.Join(items[:mostListed], ", "), len(items)-mostListed)
}
