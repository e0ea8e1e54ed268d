package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memtend/cmd/report"
	"memtend/core"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/shell"
)

// onEntries makes a command that plans something for the entries whose ids it is given.
func (c *call) onEntries(use, short, example string, plan func(*core.Catalog, []*memory.Entry) (*change.Plan, error)) *cobra.Command {
	return c.writing(use, short, example, wants("an id", 1, -1), func(ids []string) error {
		catalog, entries, err := c.curator.LoadEntries(c.ctx, ids)
		if err != nil {
			return err
		}
		return c.commit(plan(catalog, entries))
	})
}

func (c *call) record() *cobra.Command {
	var wanted core.NewEntry
	command := c.writing("record TEXT", "Add an entry to memtend's own store; - reads standard input",
		"memtend record 'Sessions use cookies, not JWT' --kind decision\nmemtend record --sticky --global 'Reply in Chinese'\nmemtend record --key db-port 'The database listens on 5433'",
		wants("the text to remember", 1, -1), c.loaded(func(catalog *core.Catalog, args []string) (err error) {
			if wanted.Kind != "" && !slices.Contains(core.Kinds(), strings.ToLower(wanted.Kind)) {
				return usage("--kind is %q; use one of %s", wanted.Kind, strings.Join(core.Kinds(), ", "))
			}
			if wanted.Text, err = c.words(args); err != nil {
				return err
			}
			plan, entry, err := catalog.Record(wanted)
			if err != nil || !c.json {
				if err == nil {
					plan.Notes = append(plan.Notes, memory.Say("Its id is %s", entry.ID))
				}
				return c.commit(plan, err)
			}
			if err := c.apply(plan); err != nil {
				return err
			}
			return report.JSON(c.Out, c.Entry(entry))
		}))
	flags := command.Flags()
	flags.StringVar(&wanted.Kind, "kind", "", "its `KIND`: "+strings.Join(core.Kinds(), ", "))
	flags.StringSliceVar(&wanted.Tags, "tag", nil, "add a `TAG`")
	flags.StringVar(&wanted.Key, "key", "", "make it the value of `KEY`, superseding the old one")
	flags.StringVar(&wanted.Session, "session-id", "", "file it under the conversation `S`")
	flags.BoolVar(&wanted.Sticky, "sticky", false, "put it in every bundle")
	flags.BoolVar(&wanted.Global, "global", false, "let it belong to every project")
	flags.BoolVar(&wanted.Shared, "shared", false, "put it in the repository's team store")
	return command
}

func (c *call) edit() *cobra.Command {
	return c.writing("edit ID", "Edit an entry in your editor", "memtend edit 3fa9", wants("one id", 1, 1), func(ids []string) error {
		catalog, entries, err := c.curator.LoadEntries(c.ctx, ids)
		if err != nil {
			return err
		}
		before, err := catalog.Editable(entries[0])
		if err != nil {
			return err
		}
		return c.inEditor(before, func(after shell.Edited) (*change.Plan, error) {
			return catalog.Edit(entries[0], before, after.Text)
		})
	})
}

func (c *call) marks() []*cobra.Command {
	var everywhere bool
	pin := c.onEntries("pin ID…", "Make entries sticky: first in every bundle, and never expiring", "memtend pin 3fa9\nmemtend pin --global 3fa9",
		func(catalog *core.Catalog, entries []*memory.Entry) (*change.Plan, error) {
			return catalog.Pin(entries, everywhere)
		})
	pin.Flags().BoolVar(&everywhere, "global", false, "in every project")

	var days uint16
	snooze := c.onEntries("snooze ID…", "Keep entries out of the stale findings for a while", "memtend snooze --days 30 3fa9",
		func(catalog *core.Catalog, entries []*memory.Entry) (*change.Plan, error) {
			return catalog.Snooze(entries, int(days))
		})
	snooze.Flags().Uint16Var(&days, "days", core.SnoozeDays, "for `N` days")

	return []*cobra.Command{
		pin, c.onEntries("unpin ID…", "Make sticky entries ordinary again", "memtend unpin 3fa9", (*core.Catalog).Unpin),
		c.tag(), snooze, c.promote(),
		c.onEntries("archive ID…", "Retire entries, so that they stop reaching Claude", "memtend archive 3fa9 77c0",
			func(catalog *core.Catalog, entries []*memory.Entry) (*change.Plan, error) {
				return catalog.Archive(entries, memory.Person)
			}),
		c.onEntries("restore ID…", "Bring back archived or superseded entries", "memtend list is:retired\nmemtend restore 3fa9", (*core.Catalog).Restore),
	}
}

func (c *call) tag() *cobra.Command {
	var add, remove []string
	command := c.writing("tag ID… [TAG…]", "Add or remove tags", "memtend tag 3fa9 testing ci\nmemtend tag 3fa9 77c0 --add auth --remove draft",
		wants("an id", 1, -1), func(ids []string) error {
			if len(add)+len(remove) == 0 { // then all but the first argument are tags
				if ids, add = ids[:1], ids[1:]; len(add) == 0 {
					return usage("tag needs a tag after the id, or --add or --remove")
				}
			}
			catalog, entries, err := c.curator.LoadEntries(c.ctx, ids)
			if err != nil {
				return err
			}
			return c.commit(catalog.Tag(entries, add, remove))
		})
	command.Flags().StringSliceVar(&add, "add", nil, "add a `TAG`; every argument is then an id")
	command.Flags().StringSliceVar(&remove, "remove", nil, "remove a `TAG`; every argument is then an id")
	return command
}

func (c *call) promote() *cobra.Command {
	var to string
	command := c.onEntries("promote ID", "Move an entry into a CLAUDE.md, after showing the diff", "memtend promote 3fa9 --to user",
		func(catalog *core.Catalog, entries []*memory.Entry) (*change.Plan, error) {
			files := catalog.InstructionFiles()
			back := slices.Index([]string{"user", "local", "project"}, to)
			if back < 0 || back >= len(files) {
				return nil, usage("--to is %q; use project, local or user", to)
			}
			return catalog.Promote(entries[0], files[len(files)-1-back])
		})
	command.Args = wants("one id", 1, 1)
	command.Flags().StringVar(&to, "to", "project", "`WHOSE` file: project, local (CLAUDE.local.md) or user")
	return command
}

func (c *call) clean() *cobra.Command {
	return c.writing("clean", "Archive the records that are expired, exactly repeated or long unused", "memtend clean --dry-run\nmemtend clean --all", noArgs,
		c.loaded(func(catalog *core.Catalog, _ []string) error {
			plan, sweeps, err := catalog.Clean()
			if err != nil {
				return err
			}
			if !c.json {
				c.table(report.Each(sweeps, func(sweep core.Sweep) []string {
					return slices.Insert(c.row(catalog, sweep.Entry), 1, sweep.Reason.String())
				}))
			}
			plan.Confirm = plan.Confirm && isTerminal(c.In) // one undo takes it all back, so a script is not asked
			return c.commit(plan, nil)
		}))
}
