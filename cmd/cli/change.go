package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memtend/cmd/report"
	"memtend/core"
	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/shell"
	"memtend/core/source/store"
)

// planner plans something for some entries.
type planner func(*core.Loaded, []*memory.Entry) (*change.Plan, error)

func editing(method func(*edit.Editor, []*memory.Entry) (*change.Plan, error)) planner {
	return func(loaded *core.Loaded, entries []*memory.Entry) (*change.Plan, error) {
		return method(loaded.Edit, entries)
	}
}

// onEntries makes a command that plans something for the entries whose ids it is given.
func (c *call) onEntries(use, short, example string, plan planner) *cobra.Command {
	return c.writing(use, short, example, wants("an id", 1, -1), func(ids []string) error {
		loaded, entries, err := c.curator.LoadEntries(c.ctx, ids)
		if err != nil {
			return err
		}
		return c.commit(plan(loaded, entries))
	})
}

func recordCommand(c *call) *cobra.Command {
	var wanted edit.NewEntry
	command := c.writing("record TEXT", "Add an entry to memtend's own store; - reads standard input",
		"memtend record 'Sessions use cookies, not JWT' --kind decision\nmemtend record --sticky --global 'Reply in Chinese'\nmemtend record --key db-port 'The database listens on 5433'",
		wants("the text to remember", 1, -1), c.withMemory(func(loaded *core.Loaded, args []string) (err error) {
			if wanted.Kind != "" && !slices.Contains(store.Kinds, strings.ToLower(wanted.Kind)) {
				return usage("--kind is %q; use one of %s", wanted.Kind, strings.Join(store.Kinds, ", "))
			}
			if wanted.Text, err = c.words(args); err != nil {
				return err
			}
			plan, entry, err := loaded.Edit.Record(wanted)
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
	flags.StringVar(&wanted.Kind, "kind", "", "its `KIND`: "+strings.Join(store.Kinds, ", "))
	flags.StringSliceVar(&wanted.Tags, "tag", nil, "add a `TAG`")
	flags.StringVar(&wanted.Key, "key", "", "make it the value of `KEY`, superseding the old one")
	flags.StringVar(&wanted.Session, "session-id", "", "file it under the conversation `S`")
	flags.BoolVar(&wanted.Sticky, "sticky", false, "put it in every bundle")
	flags.BoolVar(&wanted.Global, "global", false, "let it belong to every project")
	flags.BoolVar(&wanted.Shared, "shared", false, "put it in the repository's team store")
	return command
}

func editCommand(c *call) *cobra.Command {
	return c.writing("edit ID", "Edit an entry in your editor", "memtend edit 3fa9", wants("one id", 1, 1),
		func(ids []string) error {
			loaded, entries, err := c.curator.LoadEntries(c.ctx, ids)
			if err != nil {
				return err
			}
			return editEntry(c, loaded, entries[0], "", 0)
		})
}

// editEntry opens the editor on an entry, at a line of a file if one is given.
func editEntry(c *call, loaded *core.Loaded, entry *memory.Entry, path string, line int) error {
	before, err := edit.Editable(entry)
	if err != nil {
		return err
	}
	return inEditor(c, before, edit.DraftLine(entry, before, path, line),
		func(after shell.Edited) (*change.Plan, error) {
			return loaded.Edit.Rewrite(entry, before, after.Text)
		})
}

func markCommands(c *call) []*cobra.Command {
	var everywhere bool
	pin := c.onEntries("pin ID…", "Make entries sticky: first in every bundle, and never expiring",
		"memtend pin 3fa9\nmemtend pin --global 3fa9",
		func(loaded *core.Loaded, entries []*memory.Entry) (*change.Plan, error) {
			return loaded.Edit.Pin(entries, everywhere)
		})
	pin.Flags().BoolVar(&everywhere, "global", false, "in every project")

	var days uint16
	snooze := c.onEntries("snooze ID…", "Keep entries out of the stale findings for a while",
		"memtend snooze --days 30 3fa9",
		func(loaded *core.Loaded, entries []*memory.Entry) (*change.Plan, error) {
			return loaded.Edit.Snooze(entries, int(days))
		})
	snooze.Flags().Uint16Var(&days, "days", edit.SnoozeDays, "for `N` days")

	return []*cobra.Command{
		pin, c.onEntries("unpin ID…", "Make sticky entries ordinary again", "memtend unpin 3fa9",
			editing((*edit.Editor).Unpin)),
		tagCommand(c), snooze, promoteCommand(c),
		archiveCommand(c),
		c.onEntries("restore ID…", "Bring back archived or superseded entries",
			"memtend list is:retired\nmemtend restore 3fa9", editing((*edit.Editor).Restore)),
	}
}

func tagCommand(c *call) *cobra.Command {
	var add, remove []string
	command := c.writing("tag ID… [TAG…]", "Add or remove tags",
		"memtend tag 3fa9 testing ci\nmemtend tag 3fa9 77c0 --add auth --remove draft",
		wants("an id", 1, -1), func(ids []string) error {
			if len(add)+len(remove) == 0 { // then all but the first argument are tags
				if ids, add = ids[:1], ids[1:]; len(add) == 0 {
					return usage("tag needs a tag after the id, or --add or --remove")
				}
			}
			loaded, entries, err := c.curator.LoadEntries(c.ctx, ids)
			if err != nil {
				return err
			}
			return c.commit(loaded.Edit.Tag(entries, add, remove))
		})
	command.Flags().StringSliceVar(&add, "add", nil, "add a `TAG`; every argument is then an id")
	command.Flags().StringSliceVar(&remove, "remove", nil, "remove a `TAG`; every argument is then an id")
	return command
}

func promoteCommand(c *call) *cobra.Command {
	var to, heading string
	command := c.onEntries("promote ID", "Move an entry into a CLAUDE.md, after showing the diff",
		"memtend promote 3fa9 --to user",
		func(loaded *core.Loaded, entries []*memory.Entry) (*change.Plan, error) {
			files := loaded.Sources.InstructionFiles(loaded.Project)
			back := slices.Index([]string{"user", "local", "project"}, to)
			if back < 0 || back >= len(files) {
				return nil, usage("--to is %q; use project, local or user", to)
			}
			return loaded.Edit.Promote(entries[0], files[len(files)-1-back], heading)
		})
	command.Args = wants("one id", 1, 1)
	command.Flags().StringVar(&heading, "section", "", "put it under this `HEADING`, not at the end")
	command.Flags().StringVar(&to, "to", "project", "`WHOSE` file: project, local (CLAUDE.local.md) or user")
	return command
}

func cleanCommand(c *call) *cobra.Command {
	return c.writing("clean", "Archive the records that are expired, exactly repeated or long unused",
		"memtend clean --dry-run\nmemtend clean --all", noArgs,
		c.withMemory(func(loaded *core.Loaded, _ []string) error {
			plan, sweeps, err := loaded.Edit.Clean()
			if err != nil {
				return err
			}
			if !c.json {
				c.table(report.Each(sweeps, func(sweep edit.Sweep) []string {
					return slices.Insert(c.row(loaded, sweep.Entry), 1, c.language().Say(sweep.Reason))
				}))
			}
			plan.Confirm = plan.Confirm && isTerminal(c.In) // one undo takes it all back, so a script is not asked
			return c.commit(plan, nil)
		}))
}
