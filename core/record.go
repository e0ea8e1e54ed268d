package core

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"memtend/core/audit"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/source/store"
	"memtend/core/textfile"
	"memtend/search"
)

// NewEntry is a record for our own store.
type NewEntry struct {
	Text    string
	Kind    string // one of Kinds; empty is "fact", or "preference" when sticky
	Tags    []string
	Key     string // makes it the value of a keyed fact
	Session string
	Sticky  bool
	Global  bool
	Shared  bool         // for the team store
	Actor   memory.Actor // empty for the person
}

// Kinds are the kinds of record in our own store.
func Kinds() []string { return slices.Clone(store.Kinds) }

// Record plans a new entry, and returns it as it will be read.
func (c *Catalog) Record(wanted NewEntry) (*change.Plan, *memory.Entry, error) {
	a := c.begin()
	record := store.Record{
		ID: memory.Hash(a.draft.ID), Session: wanted.Session, Timestamp: store.Time{Time: a.draft.Now}, Actor: wanted.Actor,
		Kind: strings.ToLower(wanted.Kind), Tags: a.allowedTags(wanted.Tags), Key: strings.TrimSpace(wanted.Key),
		Content: strings.TrimSpace(secret.StripPrivate(textfile.LF(wanted.Text))),
	}
	if record.Kind == "" {
		if record.Kind = "fact"; wanted.Sticky {
			record.Kind = "preference"
		}
	}
	if wanted.Actor != "" {
		record.Content, record.Key = secret.Redact(record.Content), secret.Redact(record.Key)
	}
	if err := checkRecord(record); err != nil {
		return nil, nil, err
	}
	to, project := c.store, c.Project
	switch {
	case wanted.Shared && wanted.Global:
		a.try(errors.New("the team store belongs to one repository; leave out --global or --shared"))
	case wanted.Shared && !c.inTeam(project):
		a.try(errors.New("you have not opted in to a team store here; run `memtend init --shared` first"))
	case wanted.Shared:
		to = c.teamStore(project)
		a.try(refuseSecrets(record.Content, "the text", "the team store"))
	case wanted.Global:
		project = memory.Global()
	}
	entry := to.Entry(record, project)
	a.compareWithKnown(entry, &record)
	a.try(to.Add(a.draft, project, record))
	if a.concern(entry); wanted.Sticky {
		a.pin(entry, wanted.Global)
		entry.Sticky = true
		a.sayHowStickyReachesClaude()
	}
	if len(secret.Find(record.Content)) > 0 {
		a.draft.Note(memory.Say("It seems to hold a secret, which bundles will redact"))
	}
	plan, err := a.plan(memory.Say("Recorded “%s”", brief(entry.Title)))
	if err == nil {
		plan.Actor = entry.Actor
	}
	return plan, entry, err
}

func checkRecord(record store.Record) error {
	switch {
	case record.Content == "":
		return errors.New("the text is empty, or all private; say what to remember")
	case len(record.Content) > textfile.MaxNote:
		return errors.New("the text is longer than the limit of 4 MiB; split it")
	case !utf8.ValidString(record.Content):
		return fmt.Errorf("the text is %w", textfile.ErrEncoding)
	case !slices.Contains(store.Kinds, record.Kind):
		return fmt.Errorf("%q is not a kind; use one of %s", record.Kind, strings.Join(store.Kinds, ", "))
	}
	return nil
}

// compareWithKnown notes an exact repeat, and dates a key's new value after the one that it replaces.
func (a *action) compareWithKnown(entry *memory.Entry, record *store.Record) {
	p := a.partOf(entry)
	for _, other := range live(p.Entries) {
		switch {
		case entry.Key != "" && strings.EqualFold(other.Key, entry.Key) && other.File() == entry.File():
			if other.Sticky && entry.Actor != memory.Person {
				a.try(fmt.Errorf("%q is sticky, so only the person can replace it; ask them to", entry.Key))
			}
			if since := p.said.since(other); !record.Timestamp.After(since) {
				record.Timestamp.Time = since.Add(time.Millisecond)
			}
			a.draft.Note(memory.Say("It supersedes “%s”", brief(other.Title)))
		case other.Text == entry.Text:
			a.draft.Note(memory.Say("%s says the same; `memtend clean` keeps only the newest", other.ID))
			return
		}
	}
}

// Clashes returns what an entry repeats or contradicts among those in scope that are most like it.
func (c *Catalog) Clashes(ctx context.Context, entry *memory.Entry) ([]memory.Finding, error) {
	const neighbours = 30
	ranking, err := c.index().Rank(ctx, search.NewTask(entry.Text), search.Complete)
	if err != nil {
		return nil, err
	}
	var near []*memory.Entry
	for _, hit := range c.hits(ranking.Scores, func(other *memory.Entry) bool { return !other.Retired() }) {
		if replaced := entry.Key != "" && strings.EqualFold(hit.Entry.Key, entry.Key); !replaced && len(near) < neighbours {
			near = append(near, hit.Entry)
		}
	}
	return audit.Against(entry, near), nil
}
