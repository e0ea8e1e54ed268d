package pane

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

// tracing opens a page of what every project says on an entry's topic.
func tracing(s State, label string, entry *memory.Entry) Action {
	job := foreground(func(ctx context.Context) tea.Msg {
		everywhere, err := s.Curator.Everywhere().Load(ctx)
		if err != nil {
			return Fail(err)
		}
		events, err := everywhere.Recall.TimelineOf(ctx, entry)
		if err != nil {
			return Fail(err)
		}
		opened := openPage(func(s State) Listing {
			return Listing{
				Title: s.T("Timeline") + " · " + s.entryTitle(entry), Empty: s.T("Nothing else touches this topic."),
				Tall: true, Count: len(events), At: func(i int) Row { return eventRow{events[i]} },
			}
		})
		opened.At = RowID{"event", entry.ID}
		return opened
	})
	job.Label = s.T("Looking through every project…")
	return Send(keys.Timeline, label, job)
}

// eventRow is an entry in a timeline. It may be another project's.
type eventRow struct{ timeline.Event }

func (e eventRow) ID() RowID { return RowID{"event", e.Entry.ID} }

func (e eventRow) Line(s State) widget.Row {
	line := widget.Row{
		Symbol: entrySymbol(s, e.Entry), Title: text.Plain(s.entryTitle(e.Entry)),
		Under: text.In(s.Theme.Muted, s.date(e.Entry.Updated)+" · "+e.Entry.ProjectName),
	}
	if e.SupersededBy != nil {
		line.Under = line.Under.Add(s.Theme.Warn, " → "+s.entryTitle(e.SupersededBy))
	}
	return line
}

func (e eventRow) Preview(s State, p *widget.Page) text.Spans {
	related := func(label string, entries ...*memory.Entry) {
		var titles []string
		for _, entry := range entries[:min(len(entries), mostQuotes)] {
			titles = append(titles, s.entryTitle(entry)+" ("+entry.ProjectName+")")
		}
		if len(titles) > 0 {
			p.Bullet(text.In(s.Theme.Accent, label), text.Plain(strings.Join(titles, ", ")))
		}
	}
	if e.SupersededBy != nil {
		related(s.T("Superseded by"), e.SupersededBy)
	}
	related(s.T("Supersedes"), e.Supersedes...)
	related(s.T("Links to"), e.Links...)
	related(s.T("Linked from"), e.Backlinks...)
	related(s.T("Repeated in"), e.Repeats...)
	p.Gap()
	return entryRow{entry: e.Entry}.Preview(s, p)
}

func (e eventRow) Actions(s State) []Action {
	if entry := s.entry(e.Entry.ID); entry != nil {
		return entryRow{entry: entry}.Actions(s)
	}
	return []Action{tracing(s, s.T("timeline"), e.Entry), copying(s, s.T("copy"), e.Entry)}
}
