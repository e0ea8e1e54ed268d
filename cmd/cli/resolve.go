package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memtend/core"
	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/shell"
)

// chosen is what some ids name: entries, or else findings.
type chosen struct {
	*core.Loaded
	entries  []*memory.Entry
	findings []memory.Finding
}

// onEither makes a command that takes the ids of entries or those of findings.
func (c *call) onEither(use, short, example string, run func(chosen) error) *cobra.Command {
	return c.writing(use, short, example, wants("the id of an entry or a finding", 1, -1), func(ids []string) error {
		loaded, entries, err := c.curator.LoadEntries(c.ctx, ids)
		var findings []memory.Finding
		if noEntry := err; errors.Is(err, catalog.ErrUnknownID) {
			if loaded, findings, err = findingsByID(c, ids); errors.Is(err, catalog.ErrUnknownID) {
				return fmt.Errorf("%w of entries, and `memtend check` those of findings", noEntry)
			}
		}
		if err != nil {
			return err
		}
		return run(chosen{loaded, entries, findings})
	})
}

// atFault adds the entries that each finding blames.
func (ch chosen) atFault() (entries []*memory.Entry, err error) {
	for _, finding := range ch.findings {
		blamed := ch.Quoted(finding.StaleText())
		if len(blamed) == 0 || finding.IsPair() || finding.Kind == memory.IndexFault {
			return nil, fmt.Errorf("%s is not about one entry; give the id of an entry instead", finding.ID)
		}
		entries = append(entries, blamed...)
	}
	return append(entries, ch.entries...), nil
}

func findingCommands(c *call) []*cobra.Command {
	return []*cobra.Command{
		keepCommand(c), mergeCommand(c), fixCommand(c),
		c.writing("dismiss ID…", "Hide findings until one of their sentences changes", "memtend dismiss c41e",
			wants("the id of a finding", 1, -1), func(ids []string) error {
				loaded, findings, err := findingsByID(c, ids)
				if err != nil {
					return err
				}
				return c.commit(loaded.Edit.Dismiss(findings))
			}),
	}
}

func fixCommand(c *call) *cobra.Command {
	var choice uint
	command := c.onEither("fix ID…",
		"Apply a finding's first fix, or another; for an entry, move its index line to the top",
		"memtend fix c41e --dry-run\nmemtend fix c41e --choice 2", func(ch chosen) error {
			switch {
			case len(ch.findings) == 1:
				return fixOne(c, ch.Loaded, ch.findings[0], int(choice))
			case choice != 1:
				return usage("--choice takes one finding")
			case len(ch.entries) == 0:
				return c.commit(ch.Edit.Fix(c.ctx, ch.findings))
			case len(ch.entries) == 1:
				return c.commit(ch.Edit.Raise(ch.entries[0]))
			}
			return usage("fix moves one entry's line at a time")
		})
	command.Flags().UintVar(&choice, "choice", 1, "apply the finding's fix number `N`; --dry-run lists them")
	return command
}

func fixOne(c *call, loaded *core.Loaded, finding memory.Finding, choice int) error {
	resolutions := loaded.Edit.Resolutions(c.ctx, finding)
	var labels []string
	for i, resolution := range resolutions {
		labels = append(labels, c.sprintf("%d: %s", i+1, resolution.Label))
	}
	switch {
	case len(resolutions) == 0:
		return fmt.Errorf("%s has no fix that is safe to apply; edit, archive or dismiss instead", finding.ID)
	case choice < 1 || choice > len(resolutions):
		return usage("--choice is %d; the choices are %s", choice, strings.Join(labels, "; "))
	case c.dryRun && len(resolutions) > 1:
		c.warn("this is choice %d of %s", choice, strings.Join(labels, "; "))
	}
	return resolve(c, loaded, resolutions[choice-1])
}

// resolve applies a resolution. Where that takes the person's wording and there is a terminal, it opens the editor.
func resolve(c *call, loaded *core.Loaded, resolution edit.Resolution) error {
	wording, needed := errors.AsType[*edit.WordingError](resolution.Err)
	if !needed || !isTerminal(c.In) || c.yes || c.dryRun {
		return c.commit(resolution.Plan, resolution.Err)
	}
	c.warn("%s:%d: %s; reword it", c.Env.Short(wording.Path), wording.Line, wording.Why)
	return editEntry(c, loaded, wording.Entry, wording.Path, wording.Line)
}

func keepCommand(c *call) *cobra.Command {
	var side string
	command := c.onEither("keep ID…", "Say that entries still hold, accept proposed ones, or keep one side of a pair",
		"memtend keep 3fa9\nmemtend keep c41e --side right", func(ch chosen) error {
			if len(ch.findings) == 0 || !ch.findings[0].IsPair() {
				entries, err := ch.atFault()
				if err != nil {
					return err
				}
				return c.commit(ch.Edit.Keep(entries))
			}
			at := slices.IndexFunc(ch.findings[0].Sides(), func(quotes []memory.Evidence) bool {
				return side != "" && slices.ContainsFunc(quotes, func(e memory.Evidence) bool {
					return strings.HasPrefix(e.Entry, side)
				})
			})
			switch {
			case side == "left":
				at = 0
			case side == "right":
				at = edit.Newest
			case at < 0 || len(ch.findings) > 1:
				return usage(
					"a pair needs --side left (the oldest), right (the newest) or the id of one of its entries")
			}
			plan, err := ch.Edit.Settle(ch.findings, at)
			return resolve(c, ch.Loaded, edit.Resolution{Plan: plan, Err: err})
		})
	command.Flags().StringVar(&side, "side", "", "the `SIDE` of a pair to keep: left, right or an entry's id")
	return command
}

func mergeCommand(c *call) *cobra.Command {
	var given string
	command := c.onEither("merge ID…",
		"Merge entries into the first, or those of a finding; on a terminal you edit the draft",
		"memtend merge 3fa9 77c0\nmemtend merge c41e --text 'Never mock the database.'", func(ch chosen) (err error) {
			entries := ch.entries
			if len(ch.findings) > 1 {
				return usage("merge takes one finding at a time")
			} else if len(ch.findings) == 1 {
				entries = ch.Edit.MergeOrder(ch.findings[0])
			}
			draft, err := edit.MergeDraft(entries)
			if err == nil && given != "" {
				draft, err = c.words([]string{given})
			}
			switch {
			case err != nil:
				return err
			case given == "" && isTerminal(c.In) && !c.yes && !c.dryRun:
				return inEditor(c, draft, 1, func(after shell.Edited) (*change.Plan, error) {
					if after.Abandoned {
						return &change.Plan{}, nil
					}
					return ch.Edit.Merge(entries, after.Text)
				})
			}
			return c.commit(ch.Edit.Merge(entries, draft))
		})
	command.Flags().StringVar(&given, "text", "", "the merged `TEXT`, in place of the draft; - reads standard input")
	return command
}

func purgeCommand(c *call) *cobra.Command {
	var secretsOnly bool
	command := c.onEither("purge ID…",
		"Destroy entries, or the secrets of a secret finding, here and in memtend's history",
		"memtend purge 3fa9\nmemtend purge --secrets 3fa9 --yes", func(ch chosen) error {
			entries, err := ch.atFault()
			switch {
			case err != nil:
				return err
			case len(entries) > len(ch.findings)+len(ch.entries):
				return usage("that finding is about several entries; a purge cannot be undone, so give the id of each")
			case secretsOnly ||
				slices.ContainsFunc(ch.findings, func(f memory.Finding) bool { return f.Kind == memory.Secret }):
				return c.commit(ch.Edit.PurgeSecrets(entries))
			}
			return c.commit(ch.Edit.Purge(entries))
		})
	command.Flags().BoolVar(&secretsOnly, "secrets", false, "destroy only the secrets, and keep the rest of the text")
	return command
}
