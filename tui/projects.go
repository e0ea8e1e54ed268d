package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core"
	"memtend/core/memory"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// openProjects opens the project switcher.
func (s *screen) openProjects() tea.Cmd {
	curator := s.curator
	return start(&s.jobs.change, func(ctx context.Context) ([]memory.Project, error) {
		return curator.Projects(ctx), nil
	}, func(projects []memory.Project, _ error) tea.Cmd {
		page := &pane{typing: true}
		page.input = &input{Field: widget.NewField(""), action: keys.Find, label: s.t("filter"), hint: s.t("a project's name"), opens: true}
		page.input.changed = does(func() {
			page.rewind()
			s.revision++
		})
		page.list = func() listing {
			rows := []item{s.projectRow(s.t("all projects"), s.count(len(projects), "1 project", "%s projects"), curator.Everywhere())}
			for _, project := range projects {
				where := cmp.Or(s.env.Short(project.Root), s.t("not on this machine"))
				rows = append(rows, s.projectRow(project.Name, where, curator.In(project)))
			}
			typed := strings.ToLower(strings.TrimSpace(page.input.Value()))
			rows = slices.DeleteFunc(rows, func(row item) bool { return !strings.Contains(strings.ToLower(row.(topic).title), typed) })
			return listOf(s.t("Projects"), s.t("No project has that in its name."), rows)
		}
		return s.push(page)
	})
}

func (s *screen) projectRow(name, where string, curator *core.Curator) topic {
	return topic{
		id: name + where + curator.Project().Key, title: name, line: widget.Row{Title: text.Plain(name)},
		write: func(p *page) { p.words(s.theme.Muted, where) },
		actions: []offer{{keys.Open, s.t("switch"), func() tea.Cmd {
			for _, job := range []*job{&s.jobs.survey, &s.jobs.check, &s.jobs.prepare, &s.jobs.search, &s.jobs.bundle} {
				job.stop()
			}
			s.scope, s.search, s.bundle, s.pages = scope{curator: curator, settling: true}, searchState{}, bundleState{}, nil
			for _, pane := range s.panes {
				pane.selection = selection{}
				pane.rewind()
			}
			s.revision++
			return s.load()
		}}},
	}
}
