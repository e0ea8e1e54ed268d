package core

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/setup"
	"memtend/core/source/store"
)

// Pin makes entries sticky, in their own project or in every one.
func (c *Catalog) Pin(entries []*memory.Entry, everywhere bool) (*change.Plan, error) {
	a := c.begin()
	for _, entry := range entries {
		if entry.Retired() {
			a.try(fmt.Errorf("%s is %s; restore it first", entry.ID, entry.Status))
		}
		if entry.StickyGlobal && !everywhere && !entry.Global() {
			a.mark(store.Mark{Op: store.Unpin}, entry)
		}
		a.pin(entry, everywhere)
	}
	a.sayHowStickyReachesClaude()
	if everywhere {
		return a.plan(titled(entries, memory.Say("Made “%s” sticky everywhere"), memory.Say("Made %s entries sticky everywhere")))
	}
	return a.plan(titled(entries, memory.Say("Made “%s” sticky"), memory.Say("Made %s entries sticky")))
}

func (a *action) pin(entry *memory.Entry, everywhere bool) {
	log := a.partOf(entry).project
	if everywhere {
		log = memory.Global()
	} else if log.Key != entry.Project {
		a.try(fmt.Errorf("%s belongs to %s; unpin it here, or pin it from there", entry.ID, entry.ProjectName))
	}
	kept := &store.Copy{
		Project: entry.ProjectName, Kind: entry.Kind, Title: secret.Redact(entry.Title), Description: secret.Redact(entry.Description),
		Text: secret.Redact(entry.Text), Updated: store.Time{Time: entry.Updated.UTC()},
	}
	a.markIn(log, store.Mark{Op: store.Pin, Copy: kept}, []*memory.Entry{entry}, true)
}

func (a *action) sayHowStickyReachesClaude() {
	if setup.Connected(a.curator.Env, a.Project.Root) {
		a.draft.Note(memory.Say("It goes into every bundle and every new conversation"))
	} else {
		a.draft.Note(memory.Say("It goes into every bundle, and to Claude by itself after `memtend setup`"))
	}
}

// Unpin makes entries ordinary again.
func (c *Catalog) Unpin(entries []*memory.Entry) (*change.Plan, error) {
	a := c.begin()
	a.mark(store.Mark{Op: store.Unpin}, slices.DeleteFunc(slices.Clone(entries), func(entry *memory.Entry) bool { return !entry.Sticky })...)
	return a.plan(titled(entries, memory.Say("Unpinned “%s”"), memory.Say("Unpinned %s entries")))
}

// Tag adds some tags to entries and removes others.
func (c *Catalog) Tag(entries []*memory.Entry, add, remove []string) (*change.Plan, error) {
	a := c.begin()
	if tags := a.allowedTags(add); len(tags) > 0 {
		a.mark(store.Mark{Op: store.Tag, Tags: tags}, entries...)
	}
	if tags := plainTags(remove); len(tags) > 0 {
		a.mark(store.Mark{Op: store.Untag, Tags: tags}, entries...)
	}
	return a.plan(titled(entries, memory.Say("Changed the tags of “%s”"), memory.Say("Changed the tags of %s entries")))
}

// plainTags splits words at commas and spaces, and spells each as it is stored.
func plainTags(words []string) []string {
	tags := strings.FieldsFunc(strings.ToLower(strings.Join(words, ",")), func(r rune) bool {
		return strings.ContainsRune(",，、", r) || unicode.IsSpace(r) || unicode.IsControl(r)
	})
	for i := range tags {
		tags[i] = strings.TrimLeft(tags[i], "#")
	}
	slices.Sort(tags)
	return slices.DeleteFunc(slices.Compact(tags), func(tag string) bool { return tag == "" })
}

func (a *action) allowedTags(words []string) []string {
	tags, allowed := plainTags(words), plainTags(a.Settings.TagWhitelist)
	for _, tag := range tags {
		if len(allowed) > 0 && !slices.Contains(allowed, tag) {
			a.try(fmt.Errorf("the tag %q is not in tag_whitelist; use one of %s, or add it in %s", tag, strings.Join(allowed, ", "), a.curator.Env.SettingsFile()))
		}
	}
	return tags
}

// Keep says that entries still hold: their age counts from now, and proposed ones are accepted.
func (c *Catalog) Keep(entries []*memory.Entry) (*change.Plan, error) {
	a := c.begin()
	a.mark(store.Mark{Op: store.Keep}, entries...)
	return a.plan(titled(entries, memory.Say("Kept “%s”"), memory.Say("Kept %s entries")))
}

// SnoozeDays is how long a snooze lasts unless the person says otherwise.
const SnoozeDays = 14

// Snooze keeps entries out of the stale findings for some days.
func (c *Catalog) Snooze(entries []*memory.Entry, days int) (*change.Plan, error) {
	a := c.begin()
	until := a.draft.Now.AddDate(0, 0, days)
	a.mark(store.Mark{Op: store.Snooze, Until: store.Time{Time: until.UTC()}}, entries...)
	a.draft.Note(memory.Say("Back on %s", until.Format(time.DateOnly)))
	return a.plan(titled(entries, memory.Say("Snoozed “%s”"), memory.Say("Snoozed %s entries")))
}

// Dismiss hides findings until one of their sentences changes.
func (c *Catalog) Dismiss(findings []memory.Finding) (*change.Plan, error) {
	a := c.begin()
	a.dismiss(findings...)
	if len(findings) == 1 {
		return a.plan(memory.Say("Dismissed “%s”", brief(findings[0].Headline.String())))
	}
	return a.plan(memory.Say("Dismissed %s findings", strconv.Itoa(len(findings))))
}

func (a *action) dismiss(findings ...memory.Finding) {
	ids := map[*part][]string{}
	for _, finding := range findings {
		owner := a.current()
		for i, entry := range a.entriesOf(finding) {
			if i == 0 || !entry.Global() {
				owner = a.partOf(entry)
			}
		}
		ids[owner] = append(ids[owner], finding.ID)
	}
	for _, p := range a.parts {
		for some := range slices.Chunk(ids[p], targetsPerMark) {
			a.write(p.project, store.Mark{Op: store.Dismiss, Project: p.project.Key, Findings: some})
		}
	}
}
