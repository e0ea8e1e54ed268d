package pane

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
)

func (f findingRow) Actions(s State) []Action {
	if f.IsPair() {
		return f.pairActions(s)
	}
	actions, entries := findingsActions(s, []memory.Finding{*f.Finding}), f.entries(s)
	if len(entries) == 0 {
		return actions
	}
	return slices.Concat(actions, []Action{editing(s, s.T("edit"), entries[0])},
		unlabelled(entryRow{entry: entries[0]}.Actions(s)))
}

func (f findingRow) pairActions(s State) []Action {
	found := []memory.Finding{*f.Finding}
	oldest, newest := s.entry(f.Evidence[0].Entry), s.entry(f.Evidence[len(f.Evidence)-1].Entry)
	if oldest == nil || newest == nil {
		return findingsActions(s, found)
	}
	more := []Action{{keys.Edit, s.T("edit"), func() tea.Msg { return f.askWhichToEdit(s) }}, tracing(s, "", newest)}
	if !edit.Settleable(f.Finding) {
		everywhere := changing(s, keys.StickyEverywhere, s.T("sticky everywhere"), pinEverywhere(newest))
		return append([]Action{everywhere, dismissing(s, found)}, more...)
	}
	left, right := s.T("keep left"), s.T("keep right")
	if _, sideBySide := draw.ColumnWidth(s.PreviewWidth); !sideBySide || len(f.Evidence) > 2 {
		left, right = s.T("keep older"), s.T("keep newer")
	}
	return slices.Concat([]Action{
		changing(s, keys.Keep, left, settle(found, 0)),
		changing(s, keys.KeepRight, right, settle(found, edit.Newest)),
		{keys.Merge, s.T("merge"), func() tea.Msg { return merge(s, s.Loaded.Edit.MergeOrder(*f.Finding)) }},
	}, findingsActions(s, found), more)
}

func settle(findings []memory.Finding, side int) planner {
	return func(e *edit.Editor) (*change.Plan, error) { return e.Settle(findings, side) }
}

func (f findingRow) askWhichToEdit(s State) tea.Msg {
	var items []menuItem
	for _, evidence := range f.Evidence[:min(len(f.Evidence), shownOfGroup)] {
		if entry := s.entry(evidence.Entry); entry != nil {
			where := fileAndLine(evidence.Path, evidence.Line)
			items = append(items, menuItem{s.entryTitle(entry), where, editing(s, "", entry).Run})
		}
	}
	return DialogOpenedMsg{&menu{title: s.T("Edit which?"), items: items}}
}

func dismissing(s State, findings []memory.Finding) Action {
	return changing(s, keys.Dismiss, s.T("dismiss"), on((*edit.Editor).Dismiss, findings))
}

// findingsActions are the actions that take one finding or many. Each takes those that it fits.
func findingsActions(s State, findings []memory.Finding) (actions []Action) {
	if len(findings) == 0 {
		return nil
	}
	targets := s.Loaded.Edit.TargetsOf(findings)
	pairs, fixable, stale := targets.Pairs, targets.Fixable, targets.Stale
	if len(fixable) > 0 {
		label := s.T("fix")
		if fixable[0].Rename != nil {
			label = s.T("apply the rename")
		}
		fix := func(e *edit.Editor) (*change.Plan, error) { return e.Fix(context.Background(), fixable) }
		actions = append(actions, changing(s, keys.Fix, label, fix))
	}
	if len(stale) > 0 {
		actions = append(actions,
			changing(s, keys.Archive, s.T("archive"), archive(stale)),
			changing(s, keys.Keep, s.T("keep"), on((*edit.Editor).Keep, stale)),
			changing(s, keys.Snooze, s.T("snooze"), snooze(stale)))
	}
	if len(targets.Leaking) > 0 {
		purge := on((*edit.Editor).PurgeSecrets, targets.Leaking)
		actions = append(actions, changing(s, keys.Purge, s.T("purge the secret"), purge), revealing(s, s.T("reveal")))
	}
	if len(pairs) == 0 {
		return append(actions, dismissing(s, findings))
	}
	return append(actions, changing(s, keys.KeepRight, s.T("keep the newer of each"), settle(pairs, edit.Newest)),
		dismissing(s, findings), judging(s, pairs))
}
