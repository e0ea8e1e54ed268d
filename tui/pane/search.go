package pane

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/recall"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

const (
	searchJob JobName = "search"
	// snippetRunes is enough of a match to fill the widest list.
	snippetRunes = 70
)

// searchPane is the pane of every entry. Old rows stay until new ones arrive.
type searchPane struct {
	plain
	typed string
	found searchFinishedMsg
}

type searchFinishedMsg struct {
	query   string
	results *recall.Results
}

func (*searchPane) Title(s State) (string, int) { return s.T("Search"), 0 }

func (p *searchPane) Update(s State, msg tea.Msg) tea.Msg {
	switch msg := msg.(type) {
	case TypedMsg:
		p.typed = msg.Value
		return runSearch(s, p.typed)
	case LoadedMsg:
		return runSearch(s, p.typed)
	case searchFinishedMsg:
		p.found = msg
	case ProjectChosenMsg:
		p.found = searchFinishedMsg{}
	}
	return nil
}

func runSearch(s State, query string) tea.Msg {
	return JobRequestedMsg{Name: searchJob, Work: func(ctx context.Context, _ Progress) tea.Msg {
		results, err := s.Loaded.Recall.Search(ctx, recall.Query{Text: query, GroupRepeats: true, Early: true})
		if err != nil {
			return Warn(s.Masked(err.Error()))
		}
		return searchFinishedMsg{query, results}
	}}
}

func (p *searchPane) Rows(s State) Listing {
	list := Listing{Title: s.ScopeName()}
	if p.found.results != nil {
		list = listHits(s, p.found.results, strings.TrimSpace(p.found.query) != "")
	}
	list.Query, list.Awaits = p.found.query, searchJob
	list.Input = &Input{
		Value: p.typed, Key: keys.Find, Label: s.T("search"), Hint: s.T("words or filters"),
		Help: `"a phrase"  -word  kind:  tag:  project:  source:  is:sticky  is:archived  older:30d`,
	}
	return list
}

func listHits(s State, results *recall.Results, asked bool) Listing {
	highlight := func(words string) (ranges []text.Range) {
		for _, match := range results.Highlight(words) {
			ranges = append(ranges, text.Range(match))
		}
		return ranges
	}
	list := Listing{
		Title: s.Count(results.Total, "1 entry", "%s entries"), Count: len(results.Hits), Tall: asked,
		Empty: s.T("There are no entries here yet. Press %s to write one, or %s for another project.",
			s.Keys.Key(keys.New), s.Keys.Key(keys.Project)),
		At: func(i int) Row {
			row := entryRow{results.Hits[i].Entry, results.Hits[i].Repeats, highlight}
			if asked {
				return matchRow{row, results}
			}
			return row
		},
	}
	if asked {
		list.Title = s.Count(results.Total, "1 match", "%s matches")
		list.Empty = s.T("Nothing matches. Try fewer words, add is:archived, or press %s and choose all projects.",
			s.Keys.Key(keys.Project))
	}
	list.Title += " · " + s.ScopeName()
	if results.Partial {
		list.Title += " · " + s.T("still indexing")
	}
	return list
}

// matchRow is an entry with the passage that matched.
type matchRow struct {
	entryRow
	results *recall.Results
}

func (m matchRow) Line(s State) widget.Row {
	line := m.entryRow.Line(s)
	snippet := m.results.Excerpt(m.entry, min(snippetRunes, s.ListWidth))
	line.Under = text.In(s.Theme.Muted, snippet.Text)
	for _, mark := range snippet.Marks {
		line.Under = line.Under.Mark([]text.Range{text.Range(mark)}, s.Theme.Match)
	}
	return line
}
