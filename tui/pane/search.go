package pane

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/memory"
	"memtend/core/recall"
	"memtend/tui/keys"
	"memtend/tui/text"
)

const (
	searchJob JobName = "search"
	// snippetRunes is enough of a match to fill the widest list.
	snippetRunes = 70
)

// searchPane lists the files or, once something is typed, the entries that match. Old rows stay until new ones arrive.
type searchPane struct {
	wide
	typed string
	found searchFinishedMsg // empty while the files are listed

	files        *fileList // nil until they are first read
	order        column
	bytesAtFirst int
}

type (
	searchFinishedMsg struct {
		query   string
		matches matches
	}
	orderChosenMsg struct{ order column }
)

func (*searchPane) Title(s State) (string, int) { return s.T("Search"), 0 }

func (p *searchPane) asks() bool { return strings.TrimSpace(p.typed) != "" }

func (p *searchPane) Update(s State, msg tea.Msg) tea.Msg {
	switch msg := msg.(type) {
	case TypedMsg:
		p.typed = msg.Value
		return p.refresh(s)
	case LoadedMsg:
		return p.refresh(s)
	case TabChosenMsg:
		if !p.asks() {
			return p.refresh(s)
		}
	case orderChosenMsg:
		p.order = msg.order
		return p.refresh(s)
	case searchFinishedMsg:
		if p.asks() {
			p.found = msg
		}
	case *fileList:
		if p.files == nil {
			p.bytesAtFirst = msg.bytes
		}
		p.files = msg
	case ProjectChosenMsg:
		p.found, p.files = searchFinishedMsg{}, nil
	}
	return nil
}

// refresh starts the work that the rows lack.
func (p *searchPane) refresh(s State) tea.Msg {
	if p.asks() {
		return runSearch(s, p.typed)
	}
	p.found = searchFinishedMsg{}
	if s.Tab != keys.Search || p.files != nil && p.files.loaded == s.Loaded && p.files.order == p.order {
		return nil
	}
	return listFiles(s, p.files, p.order)
}

func (p *searchPane) Actions(s State) []Action {
	if p.asks() {
		return nil
	}
	return []Action{Send(keys.Sort, s.T("sort"), orderChosenMsg{(p.order + 1) % columnCount})}
}

func runSearch(s State, query string) tea.Msg {
	return JobRequestedMsg{Name: searchJob, Work: func(ctx context.Context, _ Progress) tea.Msg {
		results, err := s.Loaded.Recall.Search(ctx, recall.Query{Text: query, GroupRepeats: true, Early: true})
		if err != nil {
			return Warn(s.Problem(err))
		}
		return searchFinishedMsg{query, matches{results, map[*memory.Entry]match{}}}
	}}
}

func (p *searchPane) Rows(s State) Listing {
	list := Listing{Title: s.ScopeName(), Empty: s.T("Reading…")}
	switch {
	case p.found.query != "":
		list = listHits(s, p.found.matches)
		list.Query = "/" + p.found.query
	case p.files != nil:
		list = p.files.listing(s, p.bytesAtFirst)
	}
	list.Awaits = filesJob
	if p.asks() {
		list.Awaits = searchJob
	}
	list.Input = &Input{
		Value: p.typed, Key: keys.Find, Label: s.T("search"), Hint: s.T("words or filters"),
		Help: `"a phrase"  -word  path:  kind:  tag:  project:  is:sticky  is:archived  older:30d  source:`,
	}
	return list
}

func noEntries(s State) string {
	return s.T("There are no entries here yet. Press %s to write one, or %s for another project.",
		s.Keys.Key(keys.New), s.Keys.Key(keys.Project))
}

func listHits(s State, found matches) Listing {
	results := found.results
	highlight := func(words string) (ranges []text.Range) {
		for _, match := range results.Highlight(words) {
			ranges = append(ranges, text.Range(match))
		}
		return ranges
	}
	list := Listing{
		Title: s.Count(results.Total, "1 match", "%s matches"), Count: len(results.Hits), Tall: true,
		Empty: s.T("Nothing matches. Try fewer words, add is:archived, or press %s and choose all projects.",
			s.Keys.Key(keys.Project)),
		At: func(i int) Row {
			return matchRow{entryRow{results.Hits[i].Entry, results.Hits[i].Repeats, highlight}, found}
		},
	}
	list.Title += " · " + s.ScopeName()
	if results.Partial {
		list.Title += " · " + s.T("still indexing")
	}
	return list
}
