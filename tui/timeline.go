package tui

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/memory"
	"memtend/core/timeline"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

func (s *screen) openTimeline(entry *memory.Entry) tea.Cmd {
	everywhere := s.curator.Everywhere()
	s.tell(s.t("Looking through every project…"))
	return start(&s.jobs.page, func(ctx context.Context) ([]timeline.Event, error) {
		loaded, err := everywhere.Load(ctx)
		if err != nil {
			return nil, err
		}
		return loaded.Recall.TimelineOf(ctx, entry)
	}, func(events []timeline.Event, err error) tea.Cmd {
		if s.notice = (notice{}); err != nil {
			return s.fail(err)
		}
		var items []item
		for _, event := range events {
			items = append(items, eventItem{event})
		}
		return s.push(&pane{wanted: entry.ID, list: func() listing {
			list := listOf(s.t("Timeline")+" · "+s.entryTitle(entry), s.t("Nothing else touches this topic."), items)
			list.tall = true
			return list
		}})
	})
}

// eventItem is an entry in a timeline. It may be another project's.
type eventItem struct{ timeline.Event }

func (e eventItem) key() string { return e.Entry.ID }

func (e eventItem) row(s *screen) widget.Row {
	row := widget.Row{
		Symbol: s.entrySymbol(e.Entry), Title: text.Plain(s.entryTitle(e.Entry)),
		Under: text.In(s.theme.Muted, s.date(e.Entry.Updated)+" · "+e.Entry.ProjectName),
	}
	if e.SupersededBy != nil {
		row.Under = row.Under.Add(s.theme.Warn, " → "+s.entryTitle(e.SupersededBy))
	}
	return row
}

func (e eventItem) preview(s *screen, p *page) text.Spans {
	related := func(label string, entries ...*memory.Entry) {
		var titles []string
		for _, entry := range entries[:min(len(entries), shownOfGroup)] {
			titles = append(titles, s.entryTitle(entry)+" ("+entry.ProjectName+")")
		}
		if len(titles) > 0 {
			p.bullet(text.In(s.theme.Accent, label), text.Plain(strings.Join(titles, ", ")))
		}
	}
	if e.SupersededBy != nil {
		related(s.t("Superseded by"), e.SupersededBy)
	}
	related(s.t("Supersedes"), e.Supersedes...)
	related(s.t("Links to"), e.Links...)
	related(s.t("Linked from"), e.Backlinks...)
	related(s.t("Repeated in"), e.Repeats...)
	p.gap()
	s.writeEntry(p, e.Entry, nil)
	return text.In(s.theme.Strong, s.entryTitle(e.Entry))
}

func (e eventItem) offers(s *screen) []offer {
	if entry := s.entry(e.Entry.ID); entry != nil {
		return entryItem{Entry: entry}.offers(s)
	}
	return []offer{
		{keys.Timeline, s.t("timeline"), func() tea.Cmd { return s.openTimeline(e.Entry) }},
		{keys.CopyEntry, s.t("copy"), func() tea.Cmd { return s.copyEntries([]*memory.Entry{e.Entry}) }},
	}
}
