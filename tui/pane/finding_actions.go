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
	found := []memory.Finding{*f.Finding}
	actions := f.choosing(s)
	if f.IsPair() {
		return append(actions, f.pairActions(s)...)
	}
	entries := f.entries(s)
	actions = append(actions, findingsActions(s, found)...)
	switch len(entries) {
	case 0:
		return actions
	case 1:
		return slices.Concat(actions, []Action{f.editingQuoted(s)}, unlabelled(entryRow{entry: entries[0]}.Actions(s)))
	}
	return append(actions, f.editingQuoted(s))
}

// choosing has an action for each of the choices that the preview shows.
func (f findingRow) choosing(s State) (actions []Action) {
	for _, choice := range f.choices {
		take := func() tea.Msg { return choice.take(s, f.showsAll(s, choice)) }
		verb := f.verb(s, choice.key)
		if choice.NeedsWording() && !f.IsPair() {
			verb = s.T("reword")
		}
		actions = append(actions, Action{choice.key, verb, take})
	}
	if len(actions) > 0 && len(f.Fixes) > 0 {
		actions = append(actions, Action{keys.Fix, "", actions[0].Run})
	}
	if parts := edit.FixParts(f.Finding); parts != nil {
		actions = append(actions, Action{keys.Tick, s.T("untick some"), func() tea.Msg {
			return openParts(s, *f.Finding, parts)
		}})
	}
	return actions
}

// verb is the footer's word for a choice.
func (f findingRow) verb(s State, key keys.Name) string {
	verbs := [2]string{s.T("keep"), s.T("take it out")}
	_, sideBySide := draw.ColumnWidth(s.PreviewWidth)
	switch {
	case key == keys.StickyEverywhere:
		return s.T("sticky everywhere")
	case key == keys.Archive:
		return s.T("archive")
	case key == keys.Fix && f.Rename != nil && f.Rule != memory.ValueChanged:
		return s.T("apply the rename")
	case key == keys.Fix:
		return s.T("fix")
	case len(f.Fixes) > 0:
		verbs = [2]string{s.T("first fix"), s.T("second fix")}
	case f.IsPair() && sideBySide:
		verbs = [2]string{s.T("keep left"), s.T("keep right")}
	case f.IsPair():
		verbs = [2]string{s.T("keep older"), s.T("keep newer")}
	}
	return verbs[slices.Index(choiceKeys, key)]
}

func (f findingRow) pairActions(s State) (actions []Action) {
	found := []memory.Finding{*f.Finding}
	if edit.Settleable(f.Finding) {
		merging := func() tea.Msg { return merge(s, s.Loaded.Edit.MergeOrder(*f.Finding)) }
		actions = append(actions, Action{keys.Merge, s.T("merge"), merging})
	}
	actions = append(actions, dismissing(s, found), f.editingQuoted(s))
	if edit.Settleable(f.Finding) {
		actions = append(actions, judging(s, found))
	}
	if newest := s.entry(f.Evidence[len(f.Evidence)-1].Entry); newest != nil {
		actions = append(actions, tracing(s, "", newest))
	}
	return actions
}

// editingQuoted opens the editor at a quote, after asking which if several entries are quoted.
func (f findingRow) editingQuoted(s State) Action {
	return Action{keys.Edit, s.T("edit"), func() tea.Msg {
		var items []menuItem
		listed := map[*memory.Entry]bool{}
		for _, quote := range f.Evidence {
			entry := s.entry(quote.Entry)
			if entry == nil || quote.Proof || listed[entry] || len(items) == mostQuotes {
				continue
			}
			listed[entry] = true
			open := func() tea.Msg { return editAt(s, entry, quote.Path, quote.Line) }
			items = append(items, menuItem{s.entryTitle(entry), fileAndLine(quote.Path, quote.Line), open})
		}
		switch len(items) {
		case 0:
			return nil
		case 1:
			return items[0].run()
		}
		return DialogOpenedMsg{&menu{title: s.T("Edit which?"), items: items}}
	}}
}

func dismissing(s State, findings []memory.Finding) Action {
	return changing(s, keys.Dismiss, s.T("dismiss"), on((*edit.Editor).Dismiss, findings))
}

func only(findings []memory.Finding, wanted func(*memory.Finding) bool) []memory.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f memory.Finding) bool { return !wanted(&f) })
}

func isStale(f *memory.Finding) bool  { return f.Kind == memory.Stale }
func isSecret(f *memory.Finding) bool { return f.Kind == memory.Secret }

func isPartlyStale(f *memory.Finding) bool {
	return isStale(f) && slices.ContainsFunc(f.StaleText(), func(quote memory.Evidence) bool { return !quote.Whole })
}

// findingsActions are what can be done to one finding or many, besides a choice. Each takes those that it fits.
func findingsActions(s State, findings []memory.Finding) (actions []Action) {
	if stale := s.Loaded.Edit.AtFault(only(findings, isStale)...); len(stale) > 0 {
		archiving := archive(stale)
		if len(only(findings, isPartlyStale)) > 0 { // more goes than the preview has shown
			archiving = shownFirst(s, archiving)
		}
		actions = append(actions, changing(s, keys.Archive, s.T("archive"), archiving),
			changing(s, keys.Snooze, s.T("snooze"), snooze(stale)))
	}
	if leaking := s.Loaded.Edit.AtFault(only(findings, isSecret)...); len(leaking) > 0 {
		purge := on((*edit.Editor).PurgeSecrets, leaking)
		actions = append(actions, changing(s, keys.Purge, s.T("purge the secret"), purge), revealing(s, s.T("reveal")))
	}
	return append(actions, dismissing(s, findings))
}

// selectedFindingsActions take a selection. No preview has shown its plan, so a dialog does.
func selectedFindingsActions(s State, findings []memory.Finding) (actions []Action) {
	if len(findings) == 0 {
		return nil
	}
	add := func(key keys.Name, label string, compose planner) {
		actions = append(actions, changing(s, key, label, shownFirst(s, compose)))
	}
	if fixable := only(findings, edit.Fixable); len(fixable) > 0 {
		add(keys.Fix, s.T("fix"), func(e *edit.Editor) (*change.Plan, error) {
			return e.Fix(context.Background(), fixable)
		})
	}
	pairs, stale := only(findings, edit.Settleable), only(findings, isStale)
	if len(pairs) > 0 {
		add(keys.KeepRight, s.T("keep the newer of each"), func(e *edit.Editor) (*change.Plan, error) {
			return e.Settle(pairs, edit.Newest)
		})
		actions = append(actions, judging(s, pairs))
	}
	if len(stale) > 0 {
		add(keys.Keep, s.T("keep"), on((*edit.Editor).Keep, s.Loaded.Edit.AtFault(stale...)))
		add(keys.KeepRight, s.T("take it out"), on((*edit.Editor).RemoveStale, stale))
	}
	return append(actions, findingsActions(s, findings)...)
}

// shownFirst has a plan confirmed if it changes any of the person's files.
func shownFirst(s State, compose planner) planner {
	return func(e *edit.Editor) (*change.Plan, error) {
		plan, err := compose(e)
		if err == nil && len(s.Curator.Shown(plan)) > 0 {
			plan.Confirm = true
		}
		return plan, err
	}
}
