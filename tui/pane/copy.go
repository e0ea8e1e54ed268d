package pane

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/change"
	"memtend/core/clipboard"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/widget"
)

// takingBundle are the actions of a pane that shows the bundle.
func takingBundle(s State) []Action {
	label := s.T("copy bundle")
	if s.Piped {
		label = s.T("send bundle")
	}
	if s.Bundle == nil || s.Bundle.Text == "" {
		return []Action{Send(keys.Copy, label, Warn(emptyBundle(s))), Send(keys.Write, "", Warn(emptyBundle(s)))}
	}
	return []Action{
		{keys.Copy, label, func() tea.Msg { return copyBundle(s) }},
		{keys.Write, "", func() tea.Msg { return writeBundle(s) }},
	}
}

// showingBundleFirst stands in for takingBundle in other panes: nobody takes a bundle that they have not seen.
func showingBundleFirst(s State) (actions []Action) {
	for _, taking := range takingBundle(s) {
		again := Warn(s.T("This is the bundle. Press %s again to take it.", s.Keys.Key(taking.Key)))
		actions = append(actions, Send(taking.Key, taking.Label, Batch{TabChosenMsg{Key: keys.Bundle}, again}))
	}
	return actions
}

func copyBundle(s State) tea.Msg {
	if s.Piped {
		return FinishedMsg{Bundle: s.Bundle.Text}
	}
	entries := s.Count(len(s.Bundle.Included), "1 entry", "%s entries")
	return copyText(s, s.Bundle.Text, entries+", "+s.T("%s chars", draw.Number(s.Bundle.Chars)))
}

func copying(s State, label string, entries ...*memory.Entry) Action {
	return Action{keys.CopyEntry, label, func() tea.Msg {
		var texts []string
		for _, entry := range entries {
			texts = append(texts, secret.Redact(strings.TrimSpace(entry.Text)))
		}
		return copyText(s, strings.Join(texts, "\n\n"), s.Count(len(entries), "1 entry", "%s entries"))
	}}
}

func copyText(s State, text, size string) tea.Msg {
	return foreground(func(ctx context.Context) tea.Msg {
		receipt, err := clipboard.Copy(ctx, s.env, text, true)
		if err != nil {
			return Fail(err)
		}
		told := Tell(s.say(receipt.Message) + " (" + size + ")")
		if receipt.Sequence == "" {
			return told
		}
		return Batch{told, tea.Raw(receipt.Sequence)}
	})
}

func writeBundle(s State) tea.Msg {
	seen := s.Bundle.Text
	return DialogOpenedMsg{prompt{
		title: s.T("Write the bundle to"), verb: s.T("write"), field: widget.NewField("~/bundle.md"),
		help: s.T("A relative path starts at %s.", s.env.Short(s.env.WorkDir)),
		answered: func(s State, path string) tea.Msg {
			path = s.env.Abs(strings.TrimSpace(path))
			return perform(s, func(e *edit.Editor) (*change.Plan, error) { return e.WriteFile(path, seen) })
		},
	}}
}
