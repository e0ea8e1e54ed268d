package pane

import (
	"cmp"
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core"
	"memtend/core/memory"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// projectsPane is the page on which to choose another project.
type projectsPane struct {
	plain
	all   []memory.Project
	typed string
}

// OpenProjects opens the page of projects.
func OpenProjects(s State) tea.Msg {
	return foreground(func(ctx context.Context) tea.Msg {
		return PageOpenedMsg{Pane: &projectsPane{all: s.Curator.Projects(ctx)}}
	})
}

func (p *projectsPane) Update(_ State, msg tea.Msg) tea.Msg {
	if typed, ok := msg.(TypedMsg); ok {
		p.typed = typed.Value
	}
	return nil
}

func (p *projectsPane) Rows(s State) Listing {
	var rows []Row
	add := func(name, where string, curator *core.Curator) {
		if !strings.Contains(strings.ToLower(name), strings.ToLower(strings.TrimSpace(p.typed))) {
			return
		}
		rows = append(rows, simpleRow{
			id: RowID{"project", name + where + curator.Project().Key}, title: name,
			line:    widget.Row{Title: text.Plain(name)},
			write:   func(p *widget.Page) { p.Words(s.Theme.Muted, where) },
			actions: []Action{Send(keys.Open, s.T("switch"), ProjectChosenMsg{curator})},
		})
	}
	add(s.T("all projects"), s.Count(len(p.all), "1 project", "%s projects"), s.Curator.Everywhere())
	for _, project := range p.all {
		add(project.Name, cmp.Or(s.env.Short(project.Root), s.T("not on this machine")), s.Curator.In(project))
	}
	list := listOf(s.T("Projects"), s.T("No project has that in its name."), rows)
	list.Query = p.typed
	list.Input = &Input{Value: p.typed, Key: keys.Find, Label: s.T("filter"), Hint: s.T("a project's name"),
		Picker: true}
	return list
}
