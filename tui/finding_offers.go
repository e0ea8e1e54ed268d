package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"memtend/core"
	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
)

func (f findingItem) offers(s *screen) []offer {
	found := []memory.Finding{*f.Finding}
	if f.IsPair() {
		return f.pairOffers(s)
	}
	entries := f.entries(s)
	if len(entries) == 0 {
		return s.findingsOffers(found)
	}
	return slices.Concat(s.findingsOffers(found), []offer{s.editing(s.t("edit"), entries[0])}, unlabelled(append(s.entriesOffers(entries), s.entryOffers(entries[0])...)))
}

func (f findingItem) pairOffers(s *screen) []offer {
	found := []memory.Finding{*f.Finding}
	oldest, newest := s.entry(f.Evidence[0].Entry), s.entry(f.Evidence[len(f.Evidence)-1].Entry)
	if oldest == nil || newest == nil {
		return s.findingsOffers(found)
	}
	everywhere := s.planning(keys.StickyEverywhere, "", func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Pin([]*memory.Entry{newest}, true) })
	more := []offer{
		{keys.Edit, s.t("edit"), func() tea.Cmd { return f.chooseSide(s) }},
		{keys.Timeline, "", func() tea.Cmd { return s.openTimeline(newest) }},
	}
	if f.Finding.Rule == memory.AcrossProjects {
		everywhere.label = s.t("sticky everywhere")
		return append([]offer{everywhere, s.dismissing(found)}, more...)
	}
	left, right := s.t("keep left"), s.t("keep right")
	if _, sideBySide := draw.ColumnWidth(s.layout.Detail.Inside().Width); !sideBySide || len(f.Evidence) > 2 {
		left, right = s.t("keep older"), s.t("keep newer")
	}
	return slices.Concat([]offer{
		s.planning(keys.Keep, left, func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Settle(found, 0) }),
		s.planning(keys.KeepRight, right, func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Settle(found, edit.Newest) }),
		s.merging(s.t("merge"), func(c *core.Loaded) []*memory.Entry { return c.Edit.MergeOrder(*f.Finding) }),
	}, s.findingsOffers(found), more)
}

func (f findingItem) chooseSide(s *screen) tea.Cmd {
	var choices []choice
	for _, evidence := range f.Evidence[:min(len(f.Evidence), shownOfGroup)] {
		if entry := s.entry(evidence.Entry); entry != nil {
			choices = append(choices, choice{s.entryTitle(entry), place(evidence.Path, evidence.Line), s.editing("", entry).run})
		}
	}
	return s.choose(s.t("Edit which?"), choices)
}

func (s *screen) dismissing(findings []memory.Finding) offer {
	return s.planning(keys.Dismiss, s.t("dismiss"), func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Dismiss(findings) })
}

// findingsOffers are the actions that take one finding or many. Each takes those that it fits.
func (s *screen) findingsOffers(findings []memory.Finding) (offers []offer) {
	if len(findings) == 0 {
		return nil
	}
	var pairs, fixable []memory.Finding
	atFault := map[memory.FindingKind][]*memory.Entry{}
	seen := map[*memory.Entry]bool{}
	for _, finding := range findings {
		if finding.IsPair() && finding.Rule != memory.AcrossProjects {
			pairs = append(pairs, finding)
		}
		if edit.Fixable(&finding) {
			fixable = append(fixable, finding)
		}
		for _, entry := range (findingItem{&finding}).entries(s) {
			if !seen[entry] {
				atFault[finding.Kind], seen[entry] = append(atFault[finding.Kind], entry), true
			}
		}
	}
	if len(fixable) > 0 {
		label := s.t("fix")
		if fixable[0].Rename != nil {
			label = s.t("apply the rename")
		}
		offers = append(offers, s.planning(keys.Fix, label, func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Fix(context.Background(), fixable) }))
	}
	if stale := atFault[memory.Stale]; len(stale) > 0 {
		offers = append(offers,
			s.planning(keys.Archive, s.t("archive"), func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Archive(stale, memory.Person) }),
			s.planning(keys.Keep, s.t("keep"), func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Keep(stale) }),
			s.planning(keys.Snooze, s.t("snooze"), func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Snooze(stale, edit.SnoozeDays) }))
	}
	if leaking := atFault[memory.Secret]; len(leaking) > 0 {
		offers = append(offers, s.planning(keys.Purge, s.t("purge the secret"), func(c *core.Loaded) (*change.Plan, error) { return c.Edit.PurgeSecrets(leaking) }), s.revealing(s.t("reveal")))
	}
	if len(pairs) > 0 {
		offers = append(offers, s.planning(keys.KeepRight, s.t("keep the newer of each"), func(c *core.Loaded) (*change.Plan, error) { return c.Edit.Settle(pairs, edit.Newest) }))
	}
	if offers = append(offers, s.dismissing(findings)); len(pairs) > 0 {
		offers = append(offers, s.judging(s.t("second opinion"), pairs))
	}
	return offers
}
