package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"memtend/cmd/report"
	"memtend/core"
	"memtend/core/change"
	"memtend/core/exchange"
	"memtend/core/exchange/replica"
	"memtend/core/memory"
	"memtend/core/shell"
	"memtend/tui/lang"
)

func initCommand(c *call) *cobra.Command {
	var shared bool
	command := c.writing("init", "Write a commented settings file and the store; nothing requires it",
		"memtend init\nmemtend init --shared", noArgs,
		c.withMemory(func(loaded *core.Loaded, _ []string) error {
			return c.commit(loaded.Edit.Init(shared, c.options.MemoryDir != ""))
		}))
	command.Flags().BoolVar(&shared, "shared", false, "opt this repository in to a team store, committed with the code")
	return command
}

func importCommand(c *call) *cobra.Command {
	return c.writing("import FILE", "Add an export of memtend or claude-mem, JSONL, or a list with one fact a line",
		"memtend import facts.txt\nmemtend import memory.jsonl --dry-run", wants("one file or folder", 1, 1),
		func(args []string) error {
			loaded, err := c.curator.Everywhere().Load(c.ctx)
			if err != nil {
				return err
			}
			plan, imported, err := loaded.Exchange.Import(c.Env.Abs(args[0]))
			if err == nil {
				err = c.apply(plan)
			}
			if err != nil {
				return err
			}
			c.warnAll(imported.BadRows)
			if imported.Added+imported.Known+imported.Offered == 0 && len(imported.BadRows) > 0 {
				err = fmt.Errorf("%s has no row that could be imported; correct the lines above", args[0])
			}
			if c.json {
				return cmp.Or(report.JSON(c.Out, imported), err)
			}
			c.printf("Added: %d, already known: %d, bad rows: %d.",
				imported.Added, imported.Known, len(imported.BadRows))
			if imported.Expired > 0 {
				c.printf("Older than ttl_days, so left out of recall until you keep them: %d.", imported.Expired)
			}
			mentionOffers(c, imported.Offered)
			return cmp.Or(err, c.tell(plan))
		})
}

func mentionOffers(c *call, count int) {
	if count > 0 {
		c.printf("Claude Code's own notes that wait to be put in place: %d. See them with `memtend adopt --all`.",
			count)
	}
}

func exportCommand(c *call) *cobra.Command {
	var out, format string
	command := c.writing("export", "Write everything, unredacted, as JSONL for `import` or as notes for Obsidian",
		"memtend export --all > memory.jsonl\nmemtend export --format markdown --out vault", wants("one path", 0, 1),
		c.withMemory(func(loaded *core.Loaded, args []string) error {
			if len(args) == 1 {
				out = args[0]
			}
			if format != "jsonl" && (format != "markdown" || out == "") {
				return usage("use --format jsonl, or --format markdown with --out FOLDER")
			}
			if holders := loaded.Exchange.WithSecrets(); len(holders) > 0 {
				ids := report.Each(holders[:min(len(holders), 10)],
					func(entry *memory.Entry) string { return entry.ID })
				c.warn(
					"the export is not redacted, and entries in scope hold secrets (%d: %s); keep it private, or purge them first",
					len(holders), strings.Join(ids, " "))
			}
			if format == "markdown" {
				return c.commit(loaded.Exchange.ExportVault(c.Env.Abs(out)))
			}
			text, warnings, err := loaded.Exchange.Export()
			if c.warnAll(warnings); err != nil {
				return err
			}
			if !loaded.All {
				c.warn("this is %s and the global entries; --all exports every project", loaded.Project.Name)
			}
			if out != "" {
				return c.writeFile(loaded, out, text)
			}
			if isTerminal(c.Out) {
				text = safe(text)
			}
			_, err = io.WriteString(c.Out, text)
			return err
		}))
	command.Flags().StringVar(&out, "out", "", "write to the file or folder at `PATH`")
	command.Flags().StringVar(&format, "format", "jsonl", "jsonl or markdown")
	return command
}

func syncCommand(c *call) *cobra.Command {
	return c.writing("sync [REMOTE]", "Merge the store with a git remote, which is remembered",
		"memtend sync git@example.com:me/memory.git\nmemtend sync", wants("one remote", 0, 1),
		func(args []string) error {
			synced, err := c.curator.Syncer().Sync(c.ctx, strings.Join(args, ""), c.dryRun)
			if c.warnAll(synced.Warnings); err != nil {
				return err
			}
			if synced.Remote = c.Text(synced.Remote); c.json {
				return report.JSON(c.Out, synced)
			}
			if c.dryRun {
				c.printf("Dry run, so nothing was changed.")
			}
			c.printf("%s: lines sent: %d, received: %d.", synced.Remote, synced.Sent, synced.Received)
			for _, note := range synced.Notes {
				c.printf("%s.", c.language().Problem(note))
			}
			mentionOffers(c, synced.Offered)
			return nil
		})
}

func adoptCommand(c *call) *cobra.Command {
	var take, decline, merge bool
	command := c.writing("adopt [ID…]", "Show, take, merge or decline Claude Code notes that came from another machine",
		"memtend adopt\nmemtend adopt --all --take", cobra.ArbitraryArgs,
		c.withMemory(func(loaded *core.Loaded, ids []string) error {
			offers, err := loaded.Exchange.Offers()
			if len(ids) > 0 {
				all := offers
				offers = report.Each(ids, func(id string) exchange.Offer {
					offer, unknown := exchange.OfferByID(all, id)
					err = cmp.Or(err, unknown)
					return offer
				})
			}
			switch {
			case err != nil:
				return err
			case take && decline, merge && (take || decline):
				return usage("give only one of --take, --decline and --merge")
			case merge:
				return mergeOffer(c, loaded, offers)
			case take || decline:
				return c.commit(loaded.Exchange.Adopt(offers, take))
			}
			return printOffers(c, offers)
		}))
	command.Flags().BoolVar(&take, "take", false, "put them in place")
	command.Flags().BoolVar(&decline, "decline", false, "keep this machine's side")
	command.Flags().BoolVar(&merge, "merge", false, "merge a note that both machines changed, in your editor")
	return command
}

func mergeOffer(c *call, loaded *core.Loaded, offers []exchange.Offer) error {
	if len(offers) != 1 || !offers[0].Mergeable() {
		return usage("--merge wants the id of one note that both machines changed")
	}
	return inEditor(c, offers[0].MergeDraft(), 1, func(after shell.Edited) (*change.Plan, error) {
		if after.Abandoned {
			return &change.Plan{}, nil
		}
		return loaded.Exchange.MergeOffer(offers[0], after.Text)
	})
}

func printOffers(c *call, offers []exchange.Offer) error {
	reported := report.Each(offers, c.Offer)
	if c.json {
		return report.JSON(c.Out, reported)
	}
	for _, offer := range reported {
		c.printf("%s  %s  %s  %s", offer.ID, lang.Term(offer.Kind), offer.Project, c.Env.Short(offer.Path))
		if offer.Kind != replica.New {
			c.printf("%s", offer.Diff)
		}
	}
	if len(offers) == 0 {
		c.printf("No notes are waiting.")
	} else {
		c.printf("Add --take or --decline, with ids for only some. --merge ID joins one that both machines changed.")
	}
	return nil
}
