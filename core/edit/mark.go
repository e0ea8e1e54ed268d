package edit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"memtend/config"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/setup"
	"memtend/core/source/store"
)

// Pin makes entries sticky, in their own project or in every one.
func (e *Editor) Pin(entries []*memory.Entry, everywhere bool) (*change.Plan, error) {
	a := e.Begin()
	for _, entry := range entries {
		if entry.Retired() {
			return nil, retiredError(entry)
		}
		a.sayHowItReachesClaude(entry, true)
		if entry.StickyGlobal && !everywhere && !entry.Global() {
			a.Mark(store.Mark{Op: store.Unpin}, entry)
		}
		if err := a.marks.pin(entry, everywhere); err != nil {
			return nil, err
		}
	}
	if everywhere {
		return a.Plan(titled(entries, memory.Say("Made “%s” sticky everywhere"),
			memory.Say("Made %s entries sticky everywhere")))
	}
	return a.Plan(titled(entries, memory.Say("Made “%s” sticky"), memory.Say("Made %s entries sticky")))
}

// sayHowItReachesClaude tells the person whether Claude will see an entry that they pin or write.
func (a *Action) sayHowItReachesClaude(entry *memory.Entry, sticky bool) {
	connected := setup.Connected(a.sources.Env, a.catalog.Project.Root)
	a.needsSetup = a.needsSetup || !connected && !entry.Preloaded
	switch {
	case entry.Preloaded:
		a.Draft.Note(memory.Say("It goes into every bundle, and Claude Code loads it at each start of its project"))
	case !connected && sticky:
		a.Draft.Note(memory.Say("It goes into every bundle, and to Claude by itself after `memtend setup`"))
	case !connected:
		a.Draft.Note(memory.Say("Claude sees it only in a bundle that you paste, until you run `memtend setup`"))
	case entry.InRepo && !a.catalog.PartOf(entry).Settings.TrustRepo:
		a.Draft.Note(
			memory.Say(
				"It goes into every bundle, but came with the repository, so hooks send it only with trust_repo"))
	case sticky:
		a.Draft.Note(memory.Say("It goes into every bundle and every new conversation"))
	default:
		a.Draft.Note(memory.Say("Claude gets it when a prompt matches it"))
	}
}

// Unpin makes entries ordinary again.
func (e *Editor) Unpin(entries []*memory.Entry) (*change.Plan, error) {
	a := e.Begin()
	sticky := slices.DeleteFunc(slices.Clone(entries), func(entry *memory.Entry) bool { return !entry.Sticky })
	a.Mark(store.Mark{Op: store.Unpin}, sticky...)
	return a.Plan(titled(entries, memory.Say("Unpinned “%s”"), memory.Say("Unpinned %s entries")))
}

// Tag adds some tags to entries and removes others.
func (e *Editor) Tag(entries []*memory.Entry, add, remove []string) (*change.Plan, error) {
	a := e.Begin()
	tags := plainTags(add)
	for _, entry := range entries {
		settings := e.Catalog.Settings
		if !entry.Global() {
			settings = e.Catalog.PartOf(entry).Settings
		}
		if err := refuseTags(tags, settings, e.Sources.Env); err != nil {
			return nil, err
		}
	}
	if len(tags) > 0 {
		a.Mark(store.Mark{Op: store.Tag, Tags: tags}, entries...)
	}
	if tags := plainTags(remove); len(tags) > 0 {
		a.Mark(store.Mark{Op: store.Untag, Tags: tags}, entries...)
	}
	return a.Plan(titled(entries, memory.Say("Changed the tags of “%s”"), memory.Say("Changed the tags of %s entries")))
}

// CommonTags are the tags that all the entries have.
func CommonTags(entries []*memory.Entry) []string {
	common := slices.Clone(entries[0].Tags)
	for _, entry := range entries {
		common = slices.DeleteFunc(common, func(tag string) bool { return !slices.Contains(entry.Tags, tag) })
	}
	return common
}

// Retag replaces the entries' CommonTags. A tag that only some of them have stays.
func (e *Editor) Retag(entries []*memory.Entry, wanted []string) (*change.Plan, error) {
	common := CommonTags(entries)
	add := slices.DeleteFunc(slices.Clone(wanted), func(tag string) bool { return slices.Contains(common, tag) })
	remove := slices.DeleteFunc(common, func(tag string) bool { return slices.Contains(wanted, tag) })
	return e.Tag(entries, add, remove)
}

// plainTags splits words at commas and spaces, and spells each as it is stored: redacted, since marks are synced.
func plainTags(words []string) []string {
	words = slices.Clone(words)
	for i := range words {
		words[i] = secret.Redact(words[i])
	}
	tags := strings.FieldsFunc(strings.ToLower(strings.Join(words, ",")), func(r rune) bool {
		return strings.ContainsRune(",，、", r) || unicode.IsSpace(r) || unicode.IsControl(r)
	})
	for i := range tags {
		tags[i] = strings.TrimLeft(tags[i], "#")
	}
	slices.Sort(tags)
	return slices.DeleteFunc(slices.Compact(tags), func(tag string) bool { return tag == "" })
}

func refuseTags(tags []string, settings config.Settings, env config.Environment) error {
	allowed := plainTags(settings.TagWhitelist)
	for _, tag := range tags {
		if len(allowed) > 0 && tag != memory.StickyTag && !slices.Contains(allowed, tag) {
			return fmt.Errorf("the tag %q is not in tag_whitelist; use one of %s, or add it in %s",
				tag, strings.Join(allowed, ", "), env.SettingsFile())
		}
	}
	return nil
}

// Keep says that entries still hold: their age counts from now, and proposed ones are accepted.
func (e *Editor) Keep(entries []*memory.Entry) (*change.Plan, error) {
	a := e.Begin()
	a.Mark(store.Mark{Op: store.Keep}, entries...)
	return a.Plan(titled(entries, memory.Say("Kept “%s”"), memory.Say("Kept %s entries")))
}

// SnoozeDays is how long a snooze lasts unless the person says otherwise.
const SnoozeDays = 14

// Snooze keeps entries out of the stale findings for some days.
func (e *Editor) Snooze(entries []*memory.Entry, days int) (*change.Plan, error) {
	a := e.Begin()
	until := a.Draft.Now.AddDate(0, 0, days)
	a.Mark(store.Mark{Op: store.Snooze, Until: store.Time{Time: until.UTC()}}, entries...)
	a.Draft.Note(memory.Say("Back on %s", until.Format(time.DateOnly)))
	return a.Plan(titled(entries, memory.Say("Snoozed “%s”"), memory.Say("Snoozed %s entries")))
}

// Dismiss hides findings until one of their sentences changes.
func (e *Editor) Dismiss(findings []memory.Finding) (*change.Plan, error) {
	a := e.Begin()
	a.marks.dismiss(findings)
	if len(findings) == 1 {
		return a.Plan(memory.Say("Dismissed “%s”", Brief(findings[0].Headline.String())))
	}
	return a.Plan(memory.Say("Dismissed %s findings", strconv.Itoa(len(findings))))
}

// Rate records a spot check: one rating for each entry.
func (e *Editor) Rate(entries []*memory.Entry, ratings []store.Rating) (*change.Plan, error) {
	a := e.Begin()
	for i, entry := range entries {
		a.Mark(store.Mark{Op: store.Rate, Rating: &ratings[i]}, entry)
	}
	return a.Plan(titled(entries, memory.Say("Rated “%s”"), memory.Say("Rated %s entries")))
}
