package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// NewEntry is a record for our own store.
type NewEntry struct {
	Text    string
	Kind    string // one of store.Kinds; empty is "fact", or "preference" when sticky
	Tags    []string
	Key     string // makes it the value of a keyed fact
	Session string
	Sticky  bool
	Global  bool
	Shared  bool         // for the team store
	Actor   memory.Actor // empty for the person
}

// Record plans a new entry, and returns it as it will be read.
func (e *Editor) Record(wanted NewEntry) (*change.Plan, *memory.Entry, error) {
	a := e.Begin()
	tags := plainTags(wanted.Tags)
	wanted.Sticky = wanted.Sticky || wanted.Actor == "" && slices.Contains(tags, memory.StickyTag)
	record := wanted.record(a.Draft, tags)
	if err := cmp.Or(checkRecord(record), refuseTags(tags, e.Catalog.Settings, e.Sources.Env)); err != nil {
		return nil, nil, err
	}
	to, project, err := e.storeFor(wanted, record)
	if err != nil {
		return nil, nil, err
	}
	entry := to.Entry(record, project)
	if err := a.compareWithKnown(entry, &record); err != nil {
		return nil, nil, err
	}
	if entry.Path, err = to.LogFor(project, record); err == nil {
		err = to.Add(a.Draft, project, record)
	}
	if err == nil && wanted.Sticky {
		err, entry.Sticky = a.marks.pin(entry, wanted.Global), true
	}
	if err != nil {
		return nil, nil, err
	}
	if len(secret.Find(record.Content)) > 0 {
		a.Draft.Note(memory.Say("It seems to hold a secret, which bundles will redact"))
	}
	a.Concern(entry)
	a.Actor = entry.Actor
	if a.Actor == memory.Person {
		a.sayHowItReachesClaude(entry, wanted.Sticky)
	}
	plan, err := a.Plan(memory.Say("Recorded “%s”", Brief(entry.Title)))
	return plan, entry, err
}

func (n NewEntry) record(draft *change.Draft, tags []string) store.Record {
	usualKind := memory.KindFact
	if n.Sticky {
		usualKind = memory.KindPreference
	}
	record := store.Record{
		ID: memory.Hash(draft.ID), Session: n.Session, Timestamp: store.Time{Time: draft.Now}, Actor: n.Actor,
		Kind: cmp.Or(strings.ToLower(n.Kind), usualKind), Tags: tags, Key: strings.TrimSpace(n.Key),
		Content: strings.TrimSpace(secret.StripPrivate(textfile.LF(n.Text))),
	}
	if n.Actor != "" {
		record.Content, record.Key = secret.RedactKeepingAddresses(record.Content), secret.Redact(record.Key)
	}
	return record
}

func (e *Editor) storeFor(wanted NewEntry, record store.Record) (*store.Store, memory.Project, error) {
	project := e.Catalog.Project
	switch {
	case wanted.Shared && wanted.Global:
		return nil, project, errors.New("the team store belongs to one repository; leave out --global or --shared")
	case wanted.Shared && !e.Sources.InTeam(project):
		return nil, project, errors.New("you have not opted in to a team store here; run `memtend init --shared` first")
	case wanted.Shared:
		return e.Sources.TeamStore(project), project, cmp.Or(
			secret.Refuse(record.Content, "the text", "the team store"),
			secret.Refuse(record.Key, "the key", "the team store"),
			secret.Refuse(record.Session, "the session id", "the team store"))
	case wanted.Global:
		project = memory.Global()
	}
	return e.Sources.Store, project, nil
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
func (a *Action) compareWithKnown(entry *memory.Entry, record *store.Record) error {
	p := a.catalog.PartOf(entry)
	for _, other := range catalog.Live(p.Entries) {
		switch {
		case entry.Key != "" && strings.EqualFold(other.Key, entry.Key) && other.File() == entry.File():
			if other.Sticky && entry.Actor != memory.Person {
				return fmt.Errorf("%q is sticky, so only the person can replace it; ask them to", entry.Key)
			}
			if since := p.Marks.Since(other); !record.Timestamp.After(since) {
				record.Timestamp.Time = since.Add(time.Millisecond)
			}
			a.Draft.Note(memory.Say("It supersedes “%s”", Brief(other.Title)))
		case other.Text == entry.Text:
			a.Draft.Note(memory.Say("%s says the same; `memtend clean` keeps only the newest", other.ID))
			return nil
		}
	}
	return nil
}
