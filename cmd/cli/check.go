package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memtend/cmd/report"
	"memtend/core"
	"memtend/core/catalog"
	"memtend/core/check"
	"memtend/core/memory"
	"memtend/tui/lang"
	"memtend/tui/text"
)

func checkCommand(c *call) *cobra.Command {
	var strict, judge, deep, again, forget bool
	command := c.writing("check", "Find conflicts, duplicates, stale entries, secrets and index faults",
		"memtend check\nmemtend check --deep\nmemtend check --all --strict --json", noArgs, func([]string) error {
			var err error
			switch {
			case again && !deep:
				return usage("--again goes with --deep")
			case forget:
				err = forgetDeep(c)
			case deep:
				err = deepCheck(c, again)
			}
			if err != nil || deep && c.dryRun && !c.json {
				return err
			}
			_ = c.curator.CountReads(c.ctx) // without the counts, more notes only look unused
			loaded, findings, err := loadFindings(c)
			if err == nil && judge {
				findings, err = askJudge(c, loaded, findings)
			}
			if err != nil {
				return err
			}
			if c.json {
				err = report.JSON(c.Out, report.Each(findings, c.Finding))
			} else {
				printFindings(c, findings)
			}
			if err == nil && strict && len(findings) > 0 {
				return errFindings
			}
			return err
		})
	command.Flags().BoolVar(&strict, "strict", false, "exit with 3 when there are findings")
	command.Flags().BoolVar(&deep, "deep", false,
		"first have Claude read what has changed; --dry-run prints the request")
	command.Flags().BoolVar(&again, "again", false, "with --deep, send all notes, changed or not")
	command.Flags().BoolVar(&forget, "forget-deep", false,
		"delete the deep check's findings and cues, and ask again before sending")
	command.MarkFlagsMutuallyExclusive("deep", "forget-deep")
	command.Flags().BoolVar(&judge, "judge", false, "ask Claude, or llm_command, about the possible pairs")
	return command
}

func loadFindings(c *call) (*core.Loaded, []memory.Finding, error) {
	loaded, err := c.load()
	if err != nil {
		return nil, nil, err
	}
	advance, end := c.meter("Checking")
	var trouble []memory.Message
	findings, err := loaded.Check.Findings(c.ctx, check.Request{
		Progress: advance, Trouble: func(message memory.Message) { trouble = append(trouble, message) },
	})
	end()
	for _, message := range trouble {
		c.warn("%s", message)
	}
	return loaded, findings, err
}

// findingsByID looks in every project when an id is not in scope.
func findingsByID(c *call, ids []string) (*core.Loaded, []memory.Finding, error) {
	loaded, all, err := loadFindings(c)
	var chosen []memory.Finding
	for _, id := range ids {
		finding, unknown := check.ByID(all, id)
		if errors.Is(unknown, catalog.ErrUnknownID) && err == nil && !loaded.All {
			c.curator = c.curator.Everywhere()
			return findingsByID(c, ids)
		}
		chosen, err = append(chosen, finding), cmp.Or(err, unknown)
	}
	return loaded, chosen, err
}

func printFindings(c *call, findings []memory.Finding) {
	const mostQuoted = 6
	var out strings.Builder
	likely := 0
	for _, found := range findings {
		f, rest := found, len(found.Evidence)-mostQuoted
		f.Evidence = f.Evidence[:min(len(f.Evidence), mostQuoted)]
		heading := c.sprintf("%s %s: %s", lang.Term(f.Confidence), lang.Term(f.Kind), text.Line(c.say(f.Headline)))
		fmt.Fprintf(&out, "%s  %s\n  %s\n", f.ID, heading, text.Line(c.say(f.Reason)))
		for _, e := range f.Evidence {
			place := strings.TrimSpace(e.Entry + "  " + c.place(e.Path, e.Line))
			fmt.Fprintf(&out, "  %s\n    > %s\n", place, text.Line(c.Text(e.Quote)))
		}
		if rest > 0 {
			out.WriteString(c.sprintf("  and %d more\n", rest))
		}
		if f.Rule == memory.Deep {
			out.WriteString(c.word("  Found by Claude; memtend checked the quotes.\n"))
		}
		for i, fix := range f.Fixes {
			fmt.Fprintf(&out, "  fix %s --choice %d: %s\n", f.ID, i+1, text.Line(fix.Label))
		}
		if f.Verdict != nil {
			out.WriteString(c.sprintf("  Second opinion: %s. %s\n", lang.Term(f.Verdict.Answer), f.Verdict.Reason))
		}
		if out.WriteString("\n"); f.Confidence == memory.Likely {
			likely++
		}
	}
	if len(findings) == 0 {
		c.printf("Nothing needs you.")
		return
	}
	c.printf(
		"%sLikely: %d, possible: %d. Settle them in `memtend`, or with keep, merge, fix, archive, purge and dismiss.",
		out.String(), likely, len(findings)-likely)
}

func askJudge(c *call, loaded *core.Loaded, findings []memory.Finding) ([]memory.Finding, error) {
	likely := func(f memory.Finding) bool { return f.Confidence == memory.Likely }
	question, err := loaded.Check.AskJudge(slices.DeleteFunc(slices.Clone(findings), likely))
	if err != nil || question.Pairs == 0 {
		return findings, err
	}
	c.warn("a second opinion sends %d characters (pairs: %d), redacted, to: %s",
		question.Chars, question.Pairs, question.Command)
	if c.dryRun {
		return findings, nil
	}
	// Setting llm_command was a yes already, which a script cannot repeat.
	if (isTerminal(c.In) || c.curator.Settings.LLMCommand == "") && !c.yes {
		if err := c.confirm(c.word("Send?")); err != nil {
			return nil, err
		}
	}
	advance, end := c.meter("Asking")
	err = question.Send(c.ctx, advance)
	if end(); err != nil {
		c.warn("%s", c.problem(err.Error()))
	}
	return loaded.Check.Findings(c.ctx, check.Request{})
}
