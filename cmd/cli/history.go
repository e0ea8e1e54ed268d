package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"memtend/cmd/report"
	"memtend/core/change"
	"memtend/tui/lang"
)

func number(args []string) (int, error) {
	if len(args) == 0 {
		return 0, nil
	}
	n, err := strconv.Atoi(args[0])
	if err != nil || n < 1 {
		return 0, usage("%q is not a number from `memtend history`", args[0])
	}
	return n, nil
}

func reverseCommand(c *call, verb change.Verb) *cobra.Command {
	short, done := "Take back your last change in this project, or change N", "Undid: %s"
	if verb == change.Redone {
		short, done = "Make an undone change again", "Redid: %s"
	}
	return c.writing(string(verb)+" [N]", short, "memtend "+string(verb), wants("one number", 0, 1),
		func(args []string) error {
			action, err := number(args)
			if err != nil {
				return err
			}
			plan, err := c.curator.Reverse(c.ctx, verb, action, c.dryRun)
			switch {
			case err != nil:
				return err
			case c.json:
				return report.JSON(c.Out, c.Plan(plan, !c.dryRun, c.diff(plan)))
			case c.dryRun:
				c.printf("%sWould %s: %s", c.diff(plan), lang.Term(verb), c.say(plan.Title))
			default:
				c.printf(done, c.say(plan.Title))
			}
			return nil
		})
}

func historyCommand(c *call) *cobra.Command {
	return c.command("history [N]", "List the changes that memtend made, or show what step N did",
		"memtend history\nmemtend history 12", wants("one number", 0, 1), func(args []string) error {
			if len(args) == 1 {
				return showStep(c, args)
			}
			steps, err := c.curator.History()
			if err != nil {
				return err
			}
			if c.json {
				return report.JSON(c.Out, report.Each(steps, c.Step))
			}
			c.table(report.Each(steps, func(step change.Step) []string {
				title := c.say(step.Title)
				if step.Verb != change.Done {
					title = c.sprintf("%s of %d: %s", lang.Term(step.Verb), step.Action, title)
				}
				return []string{
					strconv.Itoa(step.Number), step.Time.In(c.Env.Now().Location()).Format("2006-01-02 15:04"),
					c.word(string(step.Actor)), title,
				}
			}))
			return nil
		})
}

func showStep(c *call, args []string) error {
	step, err := number(args)
	if err != nil {
		return err
	}
	plan, err := c.curator.Recorded(step)
	switch {
	case err != nil:
		return err
	case c.json:
		return report.JSON(c.Out, c.Plan(plan, true, c.diff(plan)))
	}
	c.printf("%s%s", c.diff(plan), c.say(plan.Title))
	return nil
}
