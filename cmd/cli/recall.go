package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"memtend/cmd/report"
	"memtend/core"
	"memtend/core/clipboard"
	"memtend/core/recall"
)

func recallCommand(c *call) *cobra.Command {
	var given recall.Request
	var copying bool
	var out string
	var command *cobra.Command
	command = c.writing("recall", "Print a bundle: sticky entries, then the best matches for a task",
		"memtend recall --task 'add a logout endpoint'\nmemtend recall --max-chars 4000 --copy", cobra.ArbitraryArgs,
		c.withMemory(func(loaded *core.Loaded, args []string) error {
			request, err := withFlags(loaded.Recall.Request(strings.TrimSpace(given.Task+" "+strings.Join(args, " "))),
				given, command.Flags().Changed)
			if err == nil && request.Task != "" {
				err = c.prepare(loaded)
			}
			if err != nil {
				return err
			}
			made, err := loaded.Recall.Bundle(c.ctx, request)
			if err != nil {
				return err
			}
			if made.StickyOver {
				c.warn("the sticky entries alone pass the budget; unpin some, or raise --max-chars")
			} else if made.Text == "" && !c.json {
				c.warn("the bundle is empty: nothing is sticky, and nothing matches well enough; " +
					"try other words, or a lower --min-score")
			}
			if err := deliver(c, loaded, made.Text, out, copying); err != nil {
				return err
			}
			if c.json {
				return report.JSON(c.Out, c.Recall(made))
			}
			if out == "" && !copying || c.dryRun {
				_, err = io.WriteString(c.Out, made.Text)
			}
			return err
		}))
	flags := command.Flags()
	flags.StringVar(&given.Task, "task", "", "what you are about to do, in plain `WORDS`")
	flags.IntVar(&given.TopK, "top-k", 0, "take `N` matches besides the sticky entries (default: top_k)")
	flags.Float64Var(&given.MinScore, "min-score", 0, "leave out matches below `S`, from 0 to 1 (default: min_score)")
	flags.IntVar(&given.MaxChars, "max-chars", 0, "a budget of `N` characters (default: max_recall_chars)")
	flags.StringSliceVar(&given.Kinds, "kind", nil, "only matches of this `KIND`")
	flags.StringSliceVar(&given.Tags, "tag", nil, "only matches with this `TAG`")
	flags.BoolVar(&copying, "copy", false, "copy it to the clipboard")
	flags.StringVar(&out, "out", "", "write it to `FILE`")
	return command
}

// withFlags lays the flags that were given over the settings.
func withFlags(request, given recall.Request, changed func(string) bool) (recall.Request, error) {
	if request.Kinds, request.Tags = given.Kinds, given.Tags; changed("top-k") {
		request.TopK = given.TopK
	}
	if changed("min-score") {
		request.MinScore = given.MinScore
	}
	if changed("max-chars") {
		request.MaxChars = given.MaxChars
	}
	switch {
	case request.TopK < 0:
		return request, usage("--top-k is %d; use 0 or more", request.TopK)
	case !(request.MinScore >= 0 && request.MinScore <= 1):
		return request, usage("--min-score is %g; use a number from 0 to 1", request.MinScore)
	case request.MaxChars < 1:
		return request, usage("--max-chars is %d; use 1 or more", request.MaxChars)
	}
	return request, nil
}

func deliver(c *call, loaded *core.Loaded, bundle, out string, copying bool) error {
	if out != "" {
		if err := c.writeFile(loaded, out, bundle); err != nil {
			return err
		}
	}
	if !copying || c.dryRun || bundle == "" {
		return nil
	}
	receipt, err := clipboard.Copy(c.ctx, c.Env, bundle, isTerminal(c.Err))
	if err == nil {
		fmt.Fprint(c.Err, receipt.Sequence)
		c.warn("%s", receipt.Message)
	}
	return err
}

// writeFile needs no yes, since the person named the file and undo brings back what it held.
func (c *call) writeFile(loaded *core.Loaded, path, text string) error {
	plan, err := loaded.Edit.WriteFile(c.Env.Abs(path), text)
	if err != nil || c.dryRun {
		return err
	}
	if err = c.curator.Apply(c.ctx, plan); err == nil {
		c.warn("%s", plan.Title)
	}
	return err
}
