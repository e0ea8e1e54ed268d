package cli

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"memtend/cmd/report"
	"memtend/core"
	"memtend/core/capture"
	"memtend/core/catalog"
	"memtend/core/memory"
	"memtend/core/recall"
	"memtend/core/setup"
	"memtend/search"
	"memtend/tui/lang"
)

func listCommand(c *call) *cobra.Command {
	var kind, tag string
	command := c.command("list [FILTER…]", "List the entries that are not archived or superseded",
		"memtend list\nmemtend list is:archived\nmemtend list --all --json kind:feedback older:90d",
		cobra.ArbitraryArgs,
		c.withMemory(func(loaded *core.Loaded, args []string) error {
			results, err := loaded.Recall.Search(c.ctx, recall.Query{
				Text: query(args), Filters: []search.Filter{{Name: "kind", Value: kind}, {Name: "tag", Value: tag}},
			})
			if err != nil {
				return err
			}
			if c.json {
				return report.JSON(c.Out,
					report.Each(results.Hits, func(hit recall.Hit) report.Entry { return c.Entry(hit.Entry) }))
			}
			c.table(report.Each(results.Hits, func(hit recall.Hit) []string { return c.row(loaded, hit.Entry) }))
			return nil
		}))
	command.Flags().StringVar(&kind, "kind", "", "only entries of this `KIND`")
	command.Flags().StringVar(&tag, "tag", "", "only entries with this `TAG`")
	return command
}

// query ends in a space, which says that its last word is finished.
func query(args []string) string { return strings.Join(args, " ") + " " }

func (c *call) row(loaded *core.Loaded, entry *memory.Entry) []string {
	row := []string{
		entry.ID, entry.Updated.In(loaded.Now.Location()).Format(time.DateOnly), c.language().Kind(entry.Kind),
	}
	if loaded.All {
		row = append(row, entry.ProjectName)
	}
	title := c.language().Labelled(entry, c.Text(entry.Title))
	if entry.Sticky {
		title = "* " + title
	}
	if entry.Status != memory.Active {
		title += " (" + c.word(string(entry.Status)) + ")"
	}
	for _, tag := range entry.Tags {
		title += " #" + c.Text(tag)
	}
	return append(row, title)
}

func searchCommand(c *call) *cobra.Command {
	var limit int
	command := c.command("search QUERY", "Search by words, \"phrases\", -exclusions and filters",
		"memtend search pnpm\nmemtend search --all 'redis -cache kind:project older:30d'", wants("a query", 1, -1),
		c.withMemory(func(loaded *core.Loaded, args []string) error {
			if err := c.prepare(loaded); err != nil {
				return err
			}
			results, err := loaded.Recall.Search(c.ctx, recall.Query{Text: strings.Join(args, " "), Limit: limit})
			switch {
			case err != nil:
				return err
			case c.json:
				return report.JSON(c.Out,
					report.Each(results.Hits, func(hit recall.Hit) report.Entry {
						return c.Scored(hit.Entry, hit.Score)
					}))
			case results.Total == 0 && !loaded.All:
				return mentionOtherProjects(c, query(args))
			}
			c.table(report.Each(results.Hits, func(hit recall.Hit) []string { return c.row(loaded, hit.Entry) }))
			if results.Total > len(results.Hits) {
				c.warn("%d of %d matches; --limit 0 shows them all", len(results.Hits), results.Total)
			}
			return mentionNamesakes(c, loaded, query(args))
		}))
	command.Flags().IntVar(&limit, "limit", 50, "show at most `N` matches; 0 is all")
	return command
}

// mentionNamesakes tells of matches that another tool may have filed under a longer or shorter name of this project.
func mentionNamesakes(c *call, loaded *core.Loaded, query string) error {
	if loaded.All {
		return nil
	}
	for _, namesake := range loaded.Sources.Projects().Namesakes(c.ctx, loaded.Project) {
		other, err := c.curator.In(namesake).Load(c.ctx)
		if err != nil {
			return err
		}
		results, err := other.Recall.Search(c.ctx, recall.Query{Text: query, Early: true})
		if err != nil {
			return err
		}
		if slices.ContainsFunc(results.Hits, func(hit recall.Hit) bool { return loaded.ByID(hit.Entry.ID) == nil }) {
			c.warn("there are matches in %s too; add --all, or list it under aliases if it is this project",
				namesake.Name)
			break
		}
	}
	return nil
}

func mentionOtherProjects(c *call, query string) error {
	loaded, err := c.curator.Everywhere().Load(c.ctx)
	if err != nil {
		return err
	}
	results, err := loaded.Recall.Search(c.ctx, recall.Query{Text: query, Early: true})
	if err == nil && results.Total > 0 {
		c.warn("nothing matches in %s, but something does in %s; add --all",
			loaded.Project.Name, results.Hits[0].Entry.ProjectName)
	}
	return err
}

func showCommand(c *call) *cobra.Command {
	return c.command("show ID", "Print one entry; the start of its id is enough", "memtend show 3fa9",
		wants("one id", 1, 1), func(ids []string) error {
			loaded, entries, err := c.curator.LoadEntries(c.ctx, ids)
			if err != nil {
				return err
			}
			entry := c.Entry(entries[0])
			if c.json {
				return report.JSON(c.Out, c.Shown(entries[0], loaded.Check.Nearest(entries[0], report.NearestShown)))
			}
			status := c.word(string(entry.Status))
			if entry.Sticky {
				status = c.sprintf("%s, sticky", status)
			}
			fields := slices.DeleteFunc([][]string{
				{"title", c.language().Labelled(entries[0], entry.Title)}, {"description", entry.Description},
				{"id", entry.ID}, {"project", entry.Project}, {"source", string(entry.Source)},
				{"path", c.place(entry.Path, entry.Line)}, {"kind", c.language().Kind(entry.Kind)}, {"key", entry.Key},
				{"tags", strings.Join(entry.Tags, ", ")}, {"status", status}, {"superseded by", entry.SupersededBy},
				{"updated", entry.Updated},
			}, func(row []string) bool { return row[1] == "" })
			c.table(report.Each(fields, func(field []string) []string { return []string{c.word(field[0]), field[1]} }))
			c.printf("\n%s", c.language().Labelled(entries[0], entry.Text))
			if passage := loaded.Capture.Passage(entries[0]); passage != "" {
				c.printf("\nCaptured from:\n%s", passage)
			}
			return nil
		})
}

func (c *call) place(path string, line int) string {
	if line == 0 {
		return c.Env.Short(path)
	}
	return c.Env.Short(path) + ":" + strconv.Itoa(line)
}

func timelineCommand(c *call) *cobra.Command {
	return c.command("timeline [QUERY]", "Show a topic across projects in time order, with what replaced what",
		"memtend timeline redis\nmemtend timeline --project harbor-api", cobra.ArbitraryArgs,
		func(args []string) error {
			if c.options.Project == "" && len(args) > 0 {
				c.curator = c.curator.Everywhere()
			}
			loaded, err := c.load()
			if err != nil {
				return err
			}
			events, err := loaded.Recall.Timeline(c.ctx, query(args))
			if err != nil {
				return err
			}
			if c.json {
				return report.JSON(c.Out, report.Each(events, c.Event))
			}
			var rows [][]string
			for _, event := range events {
				row := c.row(loaded, event.Entry)
				rows = append(rows, row)
				tie := func(label lang.Term, others ...*memory.Entry) {
					for _, other := range others {
						if other != nil {
							rows = append(rows,
								append(make([]string, len(row)-1),
									c.sprintf("→ %s %s (%s)", label, c.Text(other.Title), other.ID)))
						}
					}
				}
				tie("superseded by", event.SupersededBy)
				tie("links to", event.Links...)
				tie("linked from", event.Backlinks...)
			}
			c.table(rows)
			return nil
		})
}

func statsCommand(c *call) *cobra.Command {
	return c.command("stats", "Count entries by project, source, kind and age, and show spot checks over time",
		"memtend stats --all", noArgs,
		c.withMemory(func(loaded *core.Loaded, _ []string) error {
			stats := struct {
				catalog.Stats
				Hooks capture.Spending `json:"hooks"`
			}{loaded.Stats(), capture.OpenSessions(c.Env).Spending(loaded.Projects(), loaded.Now)}
			if c.json {
				return report.JSON(c.Out, stats)
			}
			c.printf("Entries: %d, sticky: %d, archived or superseded: %d", stats.Entries, stats.Sticky, stats.Retired)
			printCounts(c, "project", stats.Projects, strings.Clone)
			printCounts(c, "source", stats.Sources, strings.Clone)
			printCounts(c, "kind", stats.Kinds, c.language().Kind)
			printCounts(c, "age", stats.Ages, c.word)
			if spent := stats.Hooks; spent.Conversations > 0 {
				c.printf("\n%s",
					memory.Say("In %s days the hooks added %s characters to %s conversations, at most %s to one",
						strconv.Itoa(capture.SpendingDays), strconv.Itoa(spent.Chars),
						strconv.Itoa(spent.Conversations), strconv.Itoa(spent.Most)))
			}
			if len(stats.SpotChecks) > 0 {
				c.printf("\nSpot checks")
			}
			for _, r := range stats.SpotChecks {
				c.printf("  %s  rated %d: accurate %d%%, current %d%%, useful %d%%",
					r.Month, r.Rated, 100*r.Accurate/r.Rated, 100*r.Current/r.Rated, 100*r.Useful/r.Rated)
			}
			return nil
		}))
}

func printCounts(c *call, by lang.Term, counts []catalog.Count, label func(name string) string) {
	c.printf("\nBy %s", by)
	c.table(report.Each(counts, func(count catalog.Count) []string {
		return []string{"", label(count.Name), strconv.Itoa(count.Count)}
	}))
}

func doctorCommand(c *call) *cobra.Command {
	return c.command("doctor", "Say what was found where, and what is wrong", "memtend doctor", noArgs,
		func([]string) error {
			loaded, err := c.curator.Load(c.ctx)
			if err != nil {
				return err
			}
			checks := loaded.Doctor(c.ctx, c.Program)
			for i := range checks {
				checks[i].Detail = c.Text(checks[i].Detail)
			}
			if c.json {
				return report.JSON(c.Out, checks)
			}
			c.printf("memtend %s", c.Version)
			c.table(report.Each(checks, func(check setup.Check) []string {
				detail := strings.TrimPrefix(c.Env.Short(check.Path)+": "+c.language().Problem(check.Detail), ": ")
				return []string{c.word(string(check.State)), c.word(check.Name), detail}
			}))
			return nil
		})
}
