package pane

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

func (e entryRow) Actions(s State) []Action { return e.actionsAt(s, 0) }

// actionsAt are the row's actions, with the editor and the file's page opening at a line of the entry's file.
func (e entryRow) actionsAt(s State, line int) (actions []Action) {
	all := e.entries(s)
	if len(e.repeats) > 0 {
		actions = []Action{
			Send(keys.Open, s.T("list them"), openEntries(s.entryTitle(e.entry), all)),
			changing(s, keys.KeepRight, s.T("keep only the newest"), on((*edit.Editor).KeepNewest, all)),
			editing(s, "", e.entry), pinning(s, e.entry), ticking(s, "", e.entry),
		}
	}
	actions = slices.Concat(actions, entriesActions(s, all), entryActions(s, e.entry))
	for i, action := range actions {
		if action.Key == keys.Edit {
			actions[i] = Send(keys.Edit, action.Label, editAt(s, e.entry, e.entry.Path, line))
		}
	}
	if e.entry.Shape == memory.Record || e.entry.Retired() || e.entry.Copy {
		return actions
	}
	if e.entry.Shape == memory.Passage {
		line = max(line, e.entry.Line)
	}
	return append(actions, Send(keys.Unfold, s.T("sections"), openFile(s, e.entry.Path, line)))
}

// openEntries opens a page that lists some entries one by one.
func openEntries(title string, entries []*memory.Entry) tea.Msg {
	return openPage(func(s State) Listing {
		var rows []Row
		for _, listed := range entries {
			if entry := s.entry(listed.ID); entry != nil && !entry.Retired() {
				rows = append(rows, entryRow{entry: entry})
			}
		}
		return listOf(title+" · "+draw.Number(len(rows)), s.T("None of these is left."), rows)
	})
}

// on makes a planner of a method that takes only what it changes.
func on[T any](method func(*edit.Editor, T) (*change.Plan, error), subject T) planner {
	return func(e *edit.Editor) (*change.Plan, error) { return method(e, subject) }
}

func archive(entries []*memory.Entry) planner {
	return func(e *edit.Editor) (*change.Plan, error) { return e.Archive(entries, memory.Person) }
}

func snooze(entries []*memory.Entry) planner {
	return func(e *edit.Editor) (*change.Plan, error) { return e.Snooze(entries, edit.SnoozeDays) }
}

func pinEverywhere(entries ...*memory.Entry) planner {
	return func(e *edit.Editor) (*change.Plan, error) { return e.Pin(entries, true) }
}

// entriesActions are the actions that take one entry or many.
func entriesActions(s State, entries []*memory.Entry) []Action {
	if len(entries) == 0 {
		return nil
	}
	purge := on((*edit.Editor).Purge, entries)
	if entries[0].Retired() {
		return []Action{
			changing(s, keys.Restore, s.T("restore"), on((*edit.Editor).Restore, entries)),
			changing(s, keys.Purge, s.T("purge"), purge), copying(s, "", entries...),
		}
	}
	keep, drop := "", s.T("archive")
	switch entries[0].Status {
	case memory.Proposed:
		keep, drop = s.T("accept"), s.T("drop")
	case memory.Expired:
		keep = s.T("keep")
	}
	rewriting := editing(s, s.T("edit"), entries[0])
	if len(entries) > 1 {
		rewriting = Send(keys.Merge, s.T("merge"), merge(s, entries))
	}
	return append([]Action{
		changing(s, keys.Keep, keep, on((*edit.Editor).Keep, entries)),
		pinning(s, entries...),
		changing(s, keys.Archive, drop, archive(entries)),
		rewriting,
		{keys.Tag, s.T("tag"), func() tea.Msg { return askForTags(s, entries) }},
		ticking(s, s.T("tick"), entries...),
		copying(s, "", entries...),
		changing(s, keys.Purge, "", purge),
		changing(s, keys.StickyEverywhere, "", pinEverywhere(entries...)),
		changing(s, keys.Snooze, "", snooze(entries)),
	}, movingNotes(s, entries)...)
}

// entryActions are the actions that take exactly one.
func entryActions(s State, entry *memory.Entry) []Action {
	passage := Send(keys.Passage, "", showPassage(s, entry))
	if entry.Raw != "" {
		passage.Label = s.T("passage")
	}
	promoting := Action{keys.Promote, "", func() tea.Msg { return askWhereToPromote(s, entry) }}
	return append(noteActions(s, entry), passage, tracing(s, "", entry), promoting)
}

// pinning makes entries sticky or, when all are, ordinary.
func pinning(s State, entries ...*memory.Entry) Action {
	ordinary := slices.DeleteFunc(slices.Clone(entries), func(entry *memory.Entry) bool { return entry.Sticky })
	if len(ordinary) == 0 {
		return changing(s, keys.Sticky, s.T("unpin"), on((*edit.Editor).Unpin, entries))
	}
	pin := func(e *edit.Editor) (*change.Plan, error) { return e.Pin(ordinary, false) }
	return changing(s, keys.Sticky, s.T("sticky"), pin)
}

// askForTags has the person edit the tags that all the entries have.
func askForTags(s State, entries []*memory.Entry) tea.Msg {
	return DialogOpenedMsg{prompt{
		title: s.T("Tags"), help: s.T("Words apart; delete one to remove it."), verb: s.T("save"),
		field: widget.NewField(strings.TrimLeft(strings.Join(edit.CommonTags(entries), " ")+" ", " ")),
		answered: func(s State, typed string) tea.Msg {
			tags := strings.Fields(typed)
			return perform(s, func(e *edit.Editor) (*change.Plan, error) { return e.Retag(entries, tags) })
		},
	}}
}

func askWhereToPromote(s State, entry *memory.Entry) tea.Msg {
	pin := func() tea.Msg { return perform(s, pinEverywhere(entry)) }
	items := []menuItem{{s.T("Sticky in every project"), "", pin}}
	for _, file := range s.Loaded.Sources.InstructionFiles(s.Loaded.Project) {
		promote := func(s State, heading string) tea.Msg {
			return perform(s, func(e *edit.Editor) (*change.Plan, error) { return e.Promote(entry, file, heading) })
		}
		ask := func() tea.Msg { return askForHeading(s, file, promote) }
		items = append(items, menuItem{s.T("Into %s", s.env.Short(file)), s.T("shows the diff"), ask})
	}
	return DialogOpenedMsg{&menu{title: s.T("Promote"), items: items}}
}

func showPassage(s State, entry *memory.Entry) tea.Msg {
	return foreground(func(context.Context) tea.Msg {
		passage := s.Loaded.Capture.Passage(entry)
		if passage == "" {
			return Warn(s.T("No passage of a conversation is kept for this entry"))
		}
		return Show(func(s State, p *widget.Page) text.Spans {
			p.Words(nil, s.Masked(passage))
			return text.In(s.Theme.Heading, s.T("Captured from"))
		})
	})
}
