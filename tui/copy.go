package tui

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/change"
	"memtend/core/clipboard"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/tui/draw"
	"memtend/tui/keys"
)

func (s *screen) copyLabel() string {
	switch {
	case s.options.Piped:
		return s.t("send bundle")
	default:
		return s.t("copy bundle")
	}
}

// withBundle hands over the bundle, but only from a pane that shows it.
func (s *screen) withBundle(action keys.Action, use func(text string) tea.Cmd) tea.Cmd {
	if len(s.pages) > 0 || s.active != reviewPane && s.active != bundlePane {
		s.goTo(bundlePane)
		return s.warn(s.t("This is the bundle. Press %s again to take it.", s.keys.Key(action)))
	}
	if s.bundle.made == nil || s.bundle.made.Text == "" {
		return s.warn(s.emptyBundle())
	}
	return use(s.bundle.made.Text)
}

func (s *screen) copyBundle() tea.Cmd {
	return s.withBundle(keys.Copy, func(text string) tea.Cmd {
		if s.options.Piped {
			s.outcome.Bundle = text
			return tea.Quit
		}
		return s.copyText(text, s.count(len(s.bundle.made.Included), "1 entry", "%s entries")+", "+s.t("%s chars", draw.Number(s.bundle.made.Chars)))
	})
}

func (s *screen) copyEntries(entries []*memory.Entry) tea.Cmd {
	var texts []string
	for _, entry := range entries {
		texts = append(texts, secret.Redact(strings.TrimSpace(entry.Text)))
	}
	return s.copyText(strings.Join(texts, "\n\n"), s.count(len(entries), "1 entry", "%s entries"))
}

func (s *screen) copyText(text, size string) tea.Cmd {
	env := s.env
	return start(&s.jobs.change, func(ctx context.Context) (clipboard.Receipt, error) {
		return clipboard.Copy(ctx, env, text, true)
	}, func(receipt clipboard.Receipt, err error) tea.Cmd {
		if err != nil {
			return s.fail(err)
		}
		s.tell(s.say(receipt.Message) + " (" + size + ")")
		if receipt.Sequence == "" {
			return nil
		}
		return tea.Raw(receipt.Sequence)
	})
}

func (s *screen) writeBundle() tea.Cmd {
	return s.withBundle(keys.Write, func(text string) tea.Cmd {
		help := s.t("A relative path starts at %s.", s.env.Short(s.env.WorkDir))
		return s.prompt(s.t("Write the bundle to"), help, "~/bundle.md", s.t("write"), func(path string) tea.Cmd {
			loaded, path := s.loaded, s.env.Abs(strings.TrimSpace(path))
			return s.perform(func() (*change.Plan, error) { return loaded.Edit.WriteFile(path, text) })
		})
	})
}
