package tui

import (
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/tui/keys"
	"memtend/tui/pane"
	"memtend/tui/text"
)

// tabs are the panes' lists, and the pages opened over them.
type tabs struct {
	keys    []keys.Name
	lists   []*list
	active  int
	pages   []*list // topmost last
	loading *list   // shown in place of the others until there is a catalog
}

func newTabs() tabs {
	t := tabs{loading: newList(pane.Loading())}
	for _, tab := range pane.Tabs() {
		t.keys, t.lists = append(t.keys, tab.Key), append(t.lists, newList(tab.Pane))
	}
	return t
}

func (t *tabs) top() *list {
	if len(t.pages) > 0 {
		return t.pages[len(t.pages)-1]
	}
	return t.lists[t.active]
}

func (t *tabs) choose(chosen pane.TabChosenMsg) {
	t.lists[t.active].typing = false
	t.active, t.pages = slices.Index(t.keys, chosen.Key), nil
	if chosen.Typing {
		t.top().setFilter(filter{})
	}
	t.top().typing = chosen.Typing
}

func (t *tabs) openPage(opened pane.PageOpenedMsg) {
	t.pages = append(t.pages, newList(opened.Pane))
	t.top().wanted = opened.At
}

func (t *tabs) closePage() { t.pages = t.pages[:max(len(t.pages)-1, 0)] }

// rewind forgets the pages, and each list's rows, cursor and selection.
func (t *tabs) rewind() {
	t.pages = nil
	for i, old := range t.lists {
		t.lists[i] = newList(old.pane)
	}
}

func (t *tabs) broadcast(s pane.State, msg tea.Msg) (replies pane.Batch) {
	for _, list := range slices.Concat(t.lists, t.pages) {
		replies = append(replies, list.update(s, msg))
	}
	return replies
}

// actions lead to another tab, or back from a page.
func (t *tabs) actions(s pane.State) (actions []pane.Action) {
	if len(t.pages) > 0 {
		actions = append(actions, pane.Send(keys.Back, s.T("back"), pane.PageClosedMsg{}))
	}
	choosing := func(key keys.Name, tab int) {
		actions = append(actions, pane.Send(key, "", pane.TabChosenMsg{Key: t.keys[tab%len(t.keys)]}))
	}
	choosing(keys.NextPane, t.active+1)
	choosing(keys.PreviousPane, t.active+len(t.keys)-1)
	for tab, key := range t.keys {
		choosing(key, tab)
	}
	return actions
}

// header is the screen's first line.
type header struct {
	name   text.Spans
	labels []text.Spans
	keys   []keys.Name // of each label's tab
}

// header has the project's name and the tabs, as full as the width allows.
func (t *tabs) header(s pane.State, width int) header {
	const shortestName = 10
	name, labels := text.In(s.Theme.Strong, " "+s.ScopeName()+" "), t.labels(s, true)
	if slices.Concat(labels...).Width()+min(name.Width(), shortestName) > width {
		labels = t.labels(s, false)
	}
	room := width - slices.Concat(labels...).Width()
	branded := slices.Concat(text.In(s.Theme.Heading, " memtend").Add(s.Theme.Muted, " ·"), name, text.Plain("  "))
	if branded.Width() <= room {
		return header{branded, labels, t.keys}
	}
	return header{name.Cut(room), labels, t.keys}
}

func (t *tabs) labels(s pane.State, named bool) (labels []text.Spans) {
	for tab, list := range t.lists {
		name, waiting := list.pane.Title(s)
		label := text.In(s.Theme.Key, " "+s.Keys.Key(t.keys[tab]))
		if named || tab == t.active {
			label = label.Add(nil, " "+name)
		}
		if named && waiting > 0 {
			label = label.Add(s.Theme.Muted, "·"+strconv.Itoa(waiting))
		}
		label = label.Add(nil, " ")
		switch {
		case tab == t.active && s.Theme.Mono:
			label = text.In(s.Theme.Tab, "["+strings.TrimSpace(label.String())+"]")
		case tab == t.active:
			label = text.In(s.Theme.Tab, label.String())
		}
		labels = append(labels, label)
	}
	return labels
}

func (h header) view() string { return slices.Concat(h.name, slices.Concat(h.labels...)).Render() }

func (h header) click(s pane.State, x int) tea.Msg {
	edge := h.name.Width()
	if x < edge && s.Loaded != nil {
		return pane.OpenProjects(s)
	}
	for tab, label := range h.labels {
		edge += label.Width()
		if x < edge {
			return pane.TabChosenMsg{Key: h.keys[tab]}
		}
	}
	return nil
}
