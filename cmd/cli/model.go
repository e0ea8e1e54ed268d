package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"memtend/cmd/report"
	"memtend/core/meaning"
)

func modelCommand(c *call) *cobra.Command {
	command := c.command("model", "Say whether entries are compared by meaning, and with which model",
		"memtend model\nmemtend model pull", noArgs, func([]string) error {
			status := c.curator.Meaning.Try(c.ctx)
			switch {
			case status.Problem != nil:
				return status.Problem
			case c.json:
				return report.JSON(c.Out, report.Meaning{On: status.On, Model: status.Name})
			case status.On:
				c.printf("Meaning is on, with %s.", status.Name)
			default:
				c.printf(
					"Meaning is off. `memtend model pull` fetches a model and switches it on; see `memtend help meaning`.")
			}
			return nil
		})
	command.AddCommand(
		c.writing("pull [NAME]", "Fetch a model from Hugging Face, or from HF_ENDPOINT, and switch it on",
			"memtend model pull", wants("one name", 0, 1), func(args []string) error {
				name := cmp.Or(strings.Join(args, ""), meaning.DefaultModel)
				if !c.dryRun {
					c.warn("fetching %s into %s", name, c.Env.Short(meaning.Dir(c.Env, name)))
					advance, end := c.meter("Downloading")
					err := meaning.Pull(c.ctx, c.Env, name, func(done, total int64) {
						advance(int(done>>10), int(total>>10))
					})
					if end(); err != nil {
						return err
					}
				}
				return c.commit(meaning.Use(c.Env, c.curator.Project(), name))
			}),
		c.writing("off", "Stop using the local model; its files stay", "memtend model off", noArgs,
			func([]string) error { return c.commit(meaning.Use(c.Env, c.curator.Project(), "")) }),
	)
	return command
}
