package tui

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/recall"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// snippetRunes is enough of a match to fill the widest list.
const snippetRunes = 70

// searchState is the newest query's answer. Old rows stay until new ones arrive.
type searchState struct {
	query   string // that the results answer
	results *recall.Results
}

func (s *screen) newSearchPane() *pane {
	return &pane{list: s.listHits, input: &input{
		Field: widget.NewField(""), action: keys.Find, label: s.t("search"), changed: s.runSearch,
		hint: s.t("words or filters"),
		help: `"a phrase"  -word  kind:  tag:  project:  source:  is:sticky  is:archived  older:30d`,
	}}
}

func (s *screen) runSearch() tea.Cmd {
	pane, loaded := s.panes[searchPane], s.loaded
	if loaded == nil {
		return nil
	}
	request := recall.Query{Text: pane.input.Value(), GroupRepeats: true, Early: true}
	return start(&s.jobs.search, func(ctx context.Context) (*recall.Results, error) {
		return loaded.Recall.Search(ctx, request)
	}, func(results *recall.Results, err error) tea.Cmd {
		s.revision++
		if err != nil {
			return s.warn(s.masked(err.Error()))
		}
		if request.Text != s.search.query {
			pane.rewind()
		}
		s.search = searchState{query: request.Text, results: results}
		return nil
	})
}

func (s *screen) listHits() listing {
	results := s.search.results
	if results == nil {
		return listing{title: s.scopeName()}
	}
	list := listing{
		title: s.count(results.Total, "1 entry", "%s entries"), count: len(results.Hits),
		empty: s.t("There are no entries here yet. Press %s to write one, or %s for another project.", s.keys.Key(keys.New), s.keys.Key(keys.Project)),
		at: func(i int) item {
			return hitItem{entryItem{results.Hits[i].Entry, results.Hits[i].Repeats, highlighter(results)}, results}
		},
	}
	if strings.TrimSpace(s.search.query) != "" {
		list.title, list.tall = s.count(results.Total, "1 match", "%s matches"), true
		list.empty = s.t("Nothing matches. Try fewer words, add is:archived, or press %s and choose all projects.", s.keys.Key(keys.Project))
	}
	list.title += " · " + s.scopeName()
	if results.Partial {
		list.title += " · " + s.t("still indexing")
	}
	return list
}

func highlighter(results *recall.Results) draw.Highlighter {
	return func(words string) []text.Range {
		var ranges []text.Range
		for _, match := range results.Highlight(words) {
			ranges = append(ranges, text.Range(match))
		}
		return ranges
	}
}

// hitItem is an entry with the passage that matched.
type hitItem struct {
	entryItem
	results *recall.Results
}

func (h hitItem) row(s *screen) widget.Row {
	row := h.entryItem.row(s)
	if s.front().listing.tall {
		snippet := h.results.Excerpt(h.Entry, min(snippetRunes, s.layout.List.Inside().Width))
		row.Under = text.In(s.theme.Muted, snippet.Text)
		for _, mark := range snippet.Marks {
			row.Under = row.Under.Mark([]text.Range{text.Range(mark)}, s.theme.Match)
		}
	}
	return row
}
