package tui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core"
	"memtend/core/bundle"
	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/tui/keys"
	"memtend/tui/text"
)

// planning offers the change that compose makes of the catalog on screen.
func (s *screen) planning(action keys.Action, label string, compose func(*core.Loaded) (*change.Plan, error)) offer {
	return offer{action, label, func() tea.Cmd {
		loaded := s.loaded
		return s.perform(func() (*change.Plan, error) { return compose(loaded) })
	}}
}

// entriesOffers are the actions that take one entry or many.
func (s *screen) entriesOffers(entries []*memory.Entry) []offer {
	if len(entries) == 0 {
		return nil
	}
	purging := s.planning(keys.Purge, "", func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Purge(entries) })
	copying := offer{keys.CopyEntry, "", func() tea.Cmd { return s.copyEntries(entries) }}
	if entries[0].Retired() {
		purging.label = s.t("purge")
		return []offer{s.planning(keys.Restore, s.t("restore"), func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Restore(entries) }), purging, copying}
	}
	keeping := s.planning(keys.Keep, "", func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Keep(entries) })
	archiving := s.planning(keys.Archive, s.t("archive"), func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Archive(entries, memory.Person) })
	switch entries[0].Status {
	case memory.Proposed:
		keeping.label, archiving.label = s.t("accept"), s.t("drop")
	case memory.Expired:
		keeping.label = s.t("keep")
	}
	offers := []offer{keeping, s.pinning(s.t("sticky"), entries...), archiving}
	if len(entries) == 1 {
		offers = append(offers, s.editing(s.t("edit"), entries[0]))
	} else {
		offers = append(offers, s.merging(s.t("merge"), func(*core.Loaded) []*memory.Entry { return entries }))
	}
	return append(offers,
		s.tagging(entries), s.ticking(s.t("tick"), entries...), purging, copying,
		s.planning(keys.StickyEverywhere, "", func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Pin(entries, true) }),
		s.planning(keys.Snooze, "", func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Snooze(entries, edit.SnoozeDays) }),
	)
}

// entryOffers are the actions that take exactly one.
func (s *screen) entryOffers(entry *memory.Entry) []offer {
	passage := s.refusal(keys.Passage, s.t("No passage of a conversation is kept for this entry"))
	if entry.Raw != "" {
		passage = offer{keys.Passage, s.t("passage"), func() tea.Cmd { return s.showPassage(entry) }}
	}
	return []offer{passage, {keys.Timeline, s.t("timeline"), func() tea.Cmd { return s.openTimeline(entry) }}, {keys.Promote, "", func() tea.Cmd { return s.promote(entry) }}}
}

// pinning makes entries sticky or, when all are, ordinary.
func (s *screen) pinning(label string, entries ...*memory.Entry) offer {
	if slices.ContainsFunc(entries, func(entry *memory.Entry) bool { return !entry.Sticky }) {
		return s.planning(keys.Sticky, label, func(c *core.Loaded) (*change.Plan, error) {
			return c.Edit.Pin(slices.DeleteFunc(slices.Clone(entries), func(entry *memory.Entry) bool { return entry.Sticky }), false)
		})
	}
	return s.planning(keys.Sticky, s.t("unpin"), func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Unpin(entries) })
}

// tagging edits the tags that all the entries have.
func (s *screen) tagging(entries []*memory.Entry) offer {
	return offer{keys.Tag, s.t("tag"), func() tea.Cmd {
		common := slices.Clone(entries[0].Tags)
		for _, entry := range entries {
			common = slices.DeleteFunc(common, func(tag string) bool { return !slices.Contains(entry.Tags, tag) })
		}
		typed := strings.TrimLeft(strings.Join(common, " ")+" ", " ")
		return s.prompt(s.t("Tags"), s.t("Words apart; delete one to remove it."), typed, s.t("save"), func(typed string) tea.Cmd {
			wanted := strings.Fields(typed)
			add := slices.DeleteFunc(slices.Clone(wanted), func(tag string) bool { return slices.Contains(common, tag) })
			remove := slices.DeleteFunc(common, func(tag string) bool { return slices.Contains(wanted, tag) })
			return s.planning("", "", func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Tag(entries, add, remove) }).run()
		})
	}}
}

func (s *screen) archiveAllButNewest(entries []*memory.Entry) tea.Cmd {
	older := slices.SortedFunc(slices.Values(entries), bundle.NewestFirst)[1:]
	return s.planning("", "", func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Archive(older, memory.Person) }).run()
}

func (s *screen) promote(entry *memory.Entry) tea.Cmd {
	everywhere := s.planning("", "", func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Pin([]*memory.Entry{entry}, true) })
	choices := []choice{{s.t("Sticky in every project"), "", everywhere.run}}
	for _, file := range s.loaded.Sources.InstructionFiles(s.loaded.Project) {
		into := s.planning("", "", func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Promote(entry, file) })
		choices = append(choices, choice{s.t("Into %s", s.env.Short(file)), s.t("shows the diff"), into.run})
	}
	return s.choose(s.t("Promote"), choices)
}

func (s *screen) showPassage(entry *memory.Entry) tea.Cmd {
	loaded := s.loaded
	return start(&s.jobs.change, func(context.Context) (string, error) { return loaded.Capture.Passage(entry), nil }, func(passage string, _ error) tea.Cmd {
		if passage == "" {
			return s.warn(s.t("No passage of a conversation is kept for this entry"))
		}
		return s.show(func(p *page) text.Spans {
			p.words(nil, s.masked(passage))
			return text.In(s.theme.Heading, s.t("Captured from"))
		})
	})
}
