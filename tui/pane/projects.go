package pane

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core"
	"memtend/core/check"
	"memtend/core/memory"
	"memtend/core/review"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// projectsPane is the page on which to choose another project.
type projectsPane struct {
	plain
	all     []memory.Project
	waiting []waiting // of the first projects: they are counted one after the other
	typed   string
}

// waiting is what a project's Review would show.
type waiting struct {
	changes []review.Change
	likely  []*memory.Finding
	others  int // proposed, expiring, or from another machine
	err     error
}

type projectCountedMsg struct {
	page *projectsPane
	waiting
}

// OpenProjects opens the page of projects.
func OpenProjects(s State) tea.Msg {
	return foreground(func(ctx context.Context) tea.Msg {
		page := &projectsPane{all: s.Curator.Projects(ctx)}
		return Batch{PageOpenedMsg{Pane: page}, page.countNext(s)}
	})
}

func (p *projectsPane) countNext(s State) tea.Msg {
	if len(p.waiting) == len(p.all) {
		return nil
	}
	curator := s.Curator.In(p.all[len(p.waiting)])
	work := func(ctx context.Context, _ Progress) tea.Msg { return projectCountedMsg{p, waitingIn(ctx, curator)} }
	return JobRequestedMsg{Name: "count projects", Label: s.T("checking"), Work: work}
}

func waitingIn(ctx context.Context, curator *core.Curator) waiting {
	loaded, err := curator.Load(ctx)
	if err != nil {
		return waiting{err: err}
	}
	changes, changesErr := loaded.Review.Changes()
	incoming, incomingErr := loaded.Exchange.Offers()
	found, err := loaded.Check.Findings(ctx, check.Request{})
	findings := newFindings(found).all
	return waiting{
		changes: changes.List, likely: findings[:countLikely(findings)], err: cmp.Or(changesErr, incomingErr, err),
		others: len(incoming) + len(loaded.Review.Expiring()) + len(proposedRows(State{Loaded: loaded})),
	}
}

func (p *projectsPane) Update(s State, msg tea.Msg) tea.Msg {
	switch msg := msg.(type) {
	case TypedMsg:
		p.typed = msg.Value
	case projectCountedMsg:
		if msg.page == p {
			p.waiting = append(p.waiting, msg.waiting)
			return p.countNext(s)
		}
	}
	return nil
}

func (p *projectsPane) Rows(s State) Listing {
	var rows []Row
	add := func(name, where string, curator *core.Curator, counted *waiting) {
		if !strings.Contains(strings.ToLower(name), strings.ToLower(strings.TrimSpace(p.typed))) {
			return
		}
		rows = append(rows, simpleRow{
			id: RowID{"project", name + where + curator.Project().Key}, title: name,
			line: widget.Row{Title: text.Plain(name), Note: counted.note(s)},
			write: func(p *widget.Page) {
				p.Words(s.Theme.Muted, where)
				counted.write(s, p)
			},
			actions: []Action{Send(keys.Open, s.T("switch"), ProjectChosenMsg{curator})},
		})
	}
	add(s.T("all projects"), s.Count(len(p.all), "1 project", "%s projects"), s.Curator.Everywhere(), p.total())
	for i, project := range p.all {
		var counted *waiting
		if i < len(p.waiting) {
			counted = &p.waiting[i]
		}
		add(project.Name, cmp.Or(s.env.Short(project.Root), s.T("not on this machine")), s.Curator.In(project), counted)
	}
	list := listOf(s.T("Projects"), s.T("No project has that in its name."), rows)
	list.Query = p.typed
	list.Input = &Input{Value: p.typed, Key: keys.Find, Label: s.T("filter"), Hint: s.T("a project's name"),
		Picker: true}
	return list
}

// total is nil until every project is counted. A finding about global entries counts once.
func (p *projectsPane) total() *waiting {
	if len(p.waiting) < len(p.all) {
		return nil
	}
	sum, counted := &waiting{}, map[string]bool{}
	for _, one := range p.waiting {
		sum.changes, sum.others = append(sum.changes, one.changes...), sum.others+one.others
		for _, finding := range one.likely {
			if !counted[finding.ID] {
				sum.likely, counted[finding.ID] = append(sum.likely, finding), true
			}
		}
	}
	return sum
}

// note counts what waits, for the end of a row. A nil waiting is yet to be counted.
func (w *waiting) note(s State) text.Spans {
	switch {
	case w == nil:
		return text.In(s.Theme.Muted, "…")
	case w.err != nil:
		return text.In(s.Theme.Bad, "?")
	}
	var note text.Spans
	if news := len(w.changes) + w.others; news > 0 {
		note = note.Add(s.Theme.Special, s.T("%s new", draw.Number(news)))
	}
	if len(w.likely) > 0 {
		note = note.Add(s.Theme.Warn, " !"+draw.Number(len(w.likely)))
	}
	if note == nil {
		return text.In(s.Theme.Good, "✓")
	}
	return note
}

func (w *waiting) write(s State, p *widget.Page) {
	p.Gap()
	switch {
	case w == nil:
		p.Words(s.Theme.Muted, s.T("Checking…"))
		return
	case w.err != nil:
		p.Words(s.Theme.Bad, s.Problem(w.err))
	case len(w.changes)+len(w.likely)+w.others == 0:
		p.Words(s.Theme.Good, s.T("Nothing needs you"))
	}
	var changes, findings []widget.Row
	for _, found := range w.changes[:min(len(w.changes), mostUrgent)] {
		symbol, _ := changeRow{Change: found}.label(s)
		changes = append(changes, widget.Row{Symbol: symbol, Title: text.Plain(text.Line(s.Masked(found.Title)))})
	}
	for _, found := range w.likely[:min(len(w.likely), mostUrgent)] {
		symbol, _ := findingRow{Finding: found}.label(s)
		findings = append(findings, widget.Row{Symbol: symbol, Title: text.Plain(text.Line(s.say(found.Headline)))})
	}
	writeSection := func(name string, count int, lines []widget.Row) {
		if count == 0 {
			return
		}
		for _, line := range slices.Insert(lines, 0, heading{name, draw.Number(count)}.Line(s)) {
			p.Add(line.Draw(s.Theme, p.Width, 1, false, false)...)
		}
	}
	writeSection(s.T("Changed"), len(w.changes), changes)
	writeSection(s.T("Needs you"), len(w.likely), findings)
	writeSection(s.T("Proposed, expiring or from another machine"), w.others, nil)
}
