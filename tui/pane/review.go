package pane

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/widget"
)

// A review stays short: each section shows only so many rows, with the rest a key away.
const (
	mostUrgent    = 7
	mostInSection = 4
	mostInBundle  = 3 // when there is no task
	mostPreviewed = 60
)

// reviewPane is the first pane: what has changed, what needs the person, and the bundle.
type reviewPane struct{}

func (reviewPane) Title(s State) (string, int) { return s.T("Review"), 0 }

func (reviewPane) Update(s State, msg tea.Msg) tea.Msg { return retask(s, msg) }

func (reviewPane) Rows(s State) Listing {
	var rows []Row
	switch {
	case s.Typing: // the bundle is what typing changes
		rows = bundleSection(s)
	case !isEmpty(s):
		changes := shortSection(s, s.T("Changed since %s", s.date(s.Survey.Changes.Since)), changeRows)
		rows = slices.Concat(changes, urgentSection(s), deepRow(s), inboxSections(s), shortBundleSection(s))
	}
	list := listOf(s.T("Review"), "", rows)
	if len(rows) == 0 {
		list.Title, list.Empty = s.T("No memory here yet"), whereLooked(s)
	}
	list.Input, list.Awaits = taskInput(s), BundleJob
	list.Input.Transient = true
	if !s.Survey.Ready { // so that the cursor starts on what changed, whichever is found first
		list.Query = "unsurveyed"
	}
	return list
}

func (reviewPane) Actions(s State) []Action {
	if isEmpty(s) {
		return append([]Action{Send(keys.Open, s.T("demo"), FinishedMsg{Demo: true})}, takingBundle(s)...)
	}
	return takingBundle(s)
}

func isEmpty(s State) bool {
	waiting := len(s.Findings.all) + len(s.Survey.Incoming) + len(s.Survey.Changes.List)
	return s.Findings.ready && len(s.Loaded.Entries)+waiting == 0
}

func whereLooked(s State) string {
	lines := []string{s.T("memtend looked in:"), ""}
	for _, looked := range s.Survey.Looked {
		lines = append(lines, "• "+s.env.Short(looked.Path))
	}
	next := s.T("Press %s to try the demo, %s for another project, or %s to write a first entry.",
		s.Keys.Key(keys.Open), s.Keys.Key(keys.Project), s.Keys.Key(keys.New))
	return strings.Join(append(lines, "", next), "\n")
}

// urgentSection is the first of the likely findings, and a row that leads to all the others.
func urgentSection(s State) []Row {
	all, likely := s.Findings.all, countLikely(s.Findings.all)
	if likely == 0 && !s.Findings.ready {
		return []Row{heading{name: s.T("Needs you")}, remark(s, "", s.T("Checking…"), "")}
	}
	urgent := s.Findings.urgent()
	if s.Filtering {
		urgent = all[:likely]
	}
	shown := len(urgent)
	rows := append([]Row{heading{s.T("Needs you"), draw.Number(likely)}}, findingRows(urgent)...)
	if likely == 0 {
		rows = []Row{remark(s, "✓", s.T("Nothing needs you"), s.T(
			"No likely conflict, duplicate, stale entry or secret. Read the bundle below, and copy it with %s.",
			s.Keys.Key(keys.Copy)))}
	}
	if shown == len(all) {
		return rows
	}
	title := s.T("and %s more", draw.Number(len(all)-shown))
	if shown == likely {
		title = s.T("%s worth a look", draw.Number(len(all)-shown))
	}
	return append(rows, moreRow(s, "findings", title, func(s State) Listing {
		return listFindings(s, s.T("All findings"), s.T("None of these is left."), s.Findings.all)
	}))
}

// shortSection is a section that ends, if it is long, in a row that leads to all of it.
func shortSection(s State, name string, all func(State) []Row) []Row {
	rows := all(s)
	hidden := len(rows) - mostInSection
	if hidden <= 1 || s.Filtering {
		return section(name, rows)
	}
	more := moreRow(s, name, s.T("and %s more", draw.Number(hidden)), func(s State) Listing {
		return listOf(name, s.T("None of these is left."), all(s))
	})
	return append(section(name, rows)[:1+mostInSection], more)
}

// shortBundleSection leaves the pane to the review until there is a task.
func shortBundleSection(s State) []Row {
	rows := bundleSection(s)
	hidden := len(rows) - 1 - mostInBundle
	if hidden <= 1 || s.Filtering || strings.TrimSpace(s.Choices.task) != "" {
		return rows
	}
	all := func(State) Listing { return listOf("", "", rows) }
	more := moreRow(s, "bundle", s.T("and %s more", draw.Number(hidden)), all)
	more.actions = []Action{Send(keys.Open, s.T("list them"), TabChosenMsg{Key: keys.Bundle})}
	return append(rows[:1+mostInBundle:1+mostInBundle], more)
}

// moreRow is a row that opens a page.
func moreRow(s State, name, title string, rows func(State) Listing) simpleRow {
	row := remark(s, "", title, "")
	row.id, row.actions = RowID{"more", name}, []Action{Send(keys.Open, s.T("list them"), openPage(rows))}
	row.write = func(p *widget.Page) {
		p.Words(s.Theme.Muted, s.T("%s lists them all.", s.Keys.Key(keys.Open)))
		p.Gap()
		all := rows(s)
		for i := range min(all.Count, mostPreviewed) {
			p.Add(all.At(i).Line(s).Draw(s.Theme, p.Width, 1, false, false)...)
		}
	}
	return row
}
