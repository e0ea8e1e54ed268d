package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"memtend/cmd/report"
	"memtend/core"
	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/core/source/claudecode"
)

func filesCommand(c *call) *cobra.Command {
	return c.command("files", "List every file in scope, with its size and when Claude loads it",
		"memtend files\nmemtend files --all --json",
		noArgs, c.withMemory(func(loaded *core.Loaded, _ []string) error {
			files := loaded.Sources.Files(c.ctx, loaded.Catalog)
			if c.json {
				return report.JSON(c.Out, report.Each(files, c.File))
			}
			rows := [][]string{report.Each([]string{"loads", "tokens", "updated", "kind", "id", "file"}, c.word)}
			tokens := map[catalog.Loads]int{}
			for _, file := range files {
				tokens[file.Loads] += file.Tokens
				id := ""
				if len(file.Entries) > 0 {
					id = file.Entries[0].ID
				}
				updated := file.Updated.In(loaded.Now.Location()).Format(time.DateOnly)
				rows = append(rows, []string{
					c.word(string(file.Loads)), fmt.Sprintf("%6d", file.Tokens), updated,
					c.language().Kind(c.Text(file.Kind)), id, c.Text(c.Env.Short(file.Path)),
				})
			}
			c.table(rows)
			c.printf("Tokens, about: %d at the start, %d on demand, %d never loaded.",
				tokens[catalog.AtStart], tokens[catalog.OnDemand], tokens[catalog.Never])
			return nil
		}))
}

func slimCommand(c *call) *cobra.Command {
	var request edit.SlimRequest
	command := c.writing("slim",
		"Shorten MEMORY.md by moving whole sections, word for word, into files that it links to",
		"memtend slim --dry-run\nmemtend slim --lines 100 --keep 'Build commands'", noArgs,
		c.withMemory(func(loaded *core.Loaded, _ []string) error {
			const fewest = 5 // a title, a heading and a link
			if request.Lines < fewest || request.Lines > claudecode.MaxIndexLines {
				return usage("--lines is %d; use %d to %d", request.Lines, fewest, claudecode.MaxIndexLines)
			}
			plan, _, err := loaded.Organize.Slim(request)
			return c.commit(plan, err)
		}))
	command.Flags().IntVar(&request.Lines, "lines", edit.SlimLines,
		"bring it to `N` lines, and as large a share of its size limit")
	command.Flags().StringArrayVar(&request.Keep, "keep", nil, "leave the section with this `HEADING` in place")
	return command
}

func renameCommand(c *call) *cobra.Command {
	return c.writing("rename ID NAME", "Give a note another file name; index lines, links and marks follow",
		"memtend rename 3fa9 tax-rounding", wants("an id and a name", 2, 2), func(args []string) error {
			loaded, entries, err := c.curator.LoadEntries(c.ctx, args[:1])
			if err != nil {
				return err
			}
			return c.commit(loaded.Organize.Rename(entries[0], args[1]))
		})
}

func moveCommand(c *call) *cobra.Command {
	var to string
	command := c.writing("move ID… --to PROJECT", "Take notes to another project; index lines, links and marks follow",
		"memtend move 3fa9 --to tea-shop", wants("an id", 1, -1), func(ids []string) error {
			if to == "" {
				return usage("move needs --to, with a project's name or path")
			}
			loaded, entries, err := c.curator.LoadEntries(c.ctx, ids)
			if err != nil {
				return err
			}
			project, err := loaded.Sources.Projects().Named(c.ctx, to, loaded.Project)
			if err != nil {
				return err
			}
			return c.commit(c.curator.PlanMove(c.ctx, entries, project))
		})
	command.Flags().StringVar(&to, "to", "", "the `PROJECT`, by name or path")
	return command
}

func splitCommand(c *call) *cobra.Command {
	var headings []string
	var title string
	command := c.onEntries("split ID --section HEADING", "Make a section of an entry's file a note of its own",
		"memtend split 3fa9 --section Pager", func(loaded *core.Loaded, entries []*memory.Entry) (*change.Plan, error) {
			if len(headings) == 0 {
				return nil, usage("split needs --section, with a heading of the file")
			}
			selection, err := edit.Select(entries[0], headings...)
			if err != nil {
				return nil, err
			}
			return loaded.Organize.Split(selection, title, false)
		})
	command.Args = wants("one id", 1, 1)
	command.Flags().StringArrayVar(&headings, "section", nil,
		"the section's `HEADING`; give several for one note of them all")
	command.Flags().StringVar(&title, "title", "", "the new note's `TITLE`, in place of the heading")
	return command
}

func archiveCommand(c *call) *cobra.Command {
	var headings []string
	command := c.onEntries("archive ID…", "Retire entries, or sections of a file, so that they stop reaching Claude",
		"memtend archive 3fa9 77c0\nmemtend archive 3fa9 --section 'Session 12'",
		func(loaded *core.Loaded, entries []*memory.Entry) (*change.Plan, error) {
			if len(headings) == 0 {
				return loaded.Edit.Archive(entries, memory.Person)
			}
			if len(entries) > 1 {
				return nil, usage("--section takes one id")
			}
			selection, err := edit.Select(entries[0], headings...)
			if err != nil {
				return nil, err
			}
			return loaded.Organize.ArchiveBlocks(selection)
		})
	command.Flags().StringArrayVar(&headings, "section", nil, "only the section of its file that has this `HEADING`")
	return command
}
