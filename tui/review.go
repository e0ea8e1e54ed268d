package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// A review stays short: each section shows only so many rows, with the rest a key away.
const (
	mostNeeds = 7
	mostOther = 4
)

func (s *screen) isEmpty() bool {
	return s.loaded != nil && len(s.loaded.Entries) == 0 && s.findings.ready && len(s.findings.all)+len(s.survey.offers)+len(s.survey.changes.List) == 0
}

func (s *screen) listReview() listing {
	switch {
	case s.loaded == nil:
		return listing{title: s.t("Review"), empty: s.t("Reading…")}
	case s.isEmpty():
		return listing{title: s.t("No memory here yet"), empty: s.whereLooked()}
	}
	proposed := func() (rows []item) {
		for _, entry := range s.loaded.Entries {
			if entry.Status == memory.Proposed {
				rows = append(rows, entryItem{Entry: entry})
			}
		}
		return rows
	}
	bundle := heading{s.t("Bundle"), s.task()}
	if bundle.note == "" {
		bundle.note = s.t("%s sets a task", s.keys.Key(keys.Task))
	}
	rows := slices.Concat(
		s.needs(),
		s.shortSection(s.t("Proposed"), proposed),
		s.shortSection(s.t("From another machine"), s.offerRows),
		s.shortSection(s.t("Changed since %s", s.date(s.survey.changes.Since)), s.changeRows),
		[]item{bundle}, s.bundleRows())
	if s.panes[reviewPane].typing { // the bundle is what typing changes
		rows = append([]item{bundle}, s.bundleRows()...)
	}
	if len(s.bundleRows()) == 0 && s.bundle.made != nil {
		rows = append(rows, s.remark("empty bundle", "", s.t("Nothing in it"), s.emptyBundle()))
	}
	return listOf(s.t("Review"), "", rows)
}

// remark is a quiet row that only explains something.
func (s *screen) remark(id, symbol, title, explanation string) topic {
	return topic{
		id: id, title: title, write: func(p *page) { p.words(nil, explanation) },
		line: widget.Row{Symbol: text.Span{Text: symbol, Style: s.theme.Good}, Title: text.In(s.theme.Muted, title)},
	}
}

func (s *screen) needs() []item {
	if !s.findings.ready {
		return []item{heading{name: s.t("Needs you")}, s.remark("checking", "", s.t("Checking…"), "")}
	}
	likely := slices.IndexFunc(append(slices.Clip(s.findings.all), memory.Finding{}), func(f memory.Finding) bool { return f.Confidence != memory.Likely })
	rows := []item{heading{s.t("Needs you"), draw.Number(likely)}}
	for i := range min(likely, mostNeeds) {
		rows = append(rows, findingItem{&s.findings.all[i]})
	}
	if likely == 0 {
		rows = []item{s.remark("calm", "✓", s.t("Nothing needs you"), s.t("No likely conflict, duplicate, stale entry or secret. Read the bundle below, and copy it with %s.", s.keys.Key(keys.Copy)))}
	}
	rest := len(s.findings.all) - min(likely, mostNeeds)
	if rest == 0 {
		return rows
	}
	title := s.t("and %s more", draw.Number(rest))
	if likely <= mostNeeds {
		title = s.t("%s worth a look", draw.Number(rest))
	}
	return append(rows, s.more("findings", title, func() listing {
		all := make([]*memory.Finding, len(s.findings.all))
		for i := range all {
			all[i] = &s.findings.all[i]
		}
		return s.listFindings(s.t("All findings"), all, s.t("None of these is left."))
	}))
}

// more is a row that opens a page.
func (s *screen) more(id, title string, list func() listing) topic {
	row := s.remark("more "+id, "", title, "")
	row.write = func(p *page) {
		p.words(s.theme.Muted, s.t("%s lists them all.", s.keys.Key(keys.Open)))
		p.gap()
		for i, all := 0, list(); i < min(all.count, 60); i++ {
			p.add(all.at(i).row(s).Draw(s.theme, p.width, 1, false, false)...)
		}
	}
	row.actions = []offer{{keys.Open, s.t("list them"), func() tea.Cmd { return s.push(&pane{list: list}) }}}
	return row
}

func (s *screen) shortSection(name string, list func() []item) []item {
	rows := section(name, list())
	if len(rows) <= mostOther+2 {
		return rows
	}
	return append(rows[:mostOther+1], s.more(name, s.t("and %s more", draw.Number(len(rows)-mostOther-1)), func() listing {
		return listOf(name, s.t("None of these is left."), list())
	}))
}

func (s *screen) whereLooked() string {
	lines := []string{s.t("memtend looked in:"), ""}
	for _, place := range s.survey.looked {
		lines = append(lines, "• "+s.env.Short(place.Path))
	}
	return strings.Join(append(lines, "", s.t("Press %s to try the demo, %s for another project, or %s to write a first entry.",
		s.keys.Key(keys.Open), s.keys.Key(keys.Project), s.keys.Key(keys.New))), "\n")
}

func (s *screen) reviewOffers() []offer {
	if !s.isEmpty() {
		return nil
	}
	return []offer{{keys.Open, s.t("demo"), func() tea.Cmd {
		s.outcome.Demo = true
		return tea.Quit
	}}}
}
