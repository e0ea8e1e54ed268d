package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"

	"memtend/cmd/report"
	"memtend/core"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/shell"
	"memtend/core/textfile"
	"memtend/tui/text"
)

// printf writes a line. Whatever it is given cannot reach the terminal as a control sequence.
func (c *call) printf(format string, args ...any) {
	fmt.Fprintln(c.Out, safe(c.sprintf(format, args...)))
}

func (c *call) warn(format string, args ...any) {
	fmt.Fprintln(c.Err, "memtend:", safe(c.Text(c.sprintf(format, args...))))
}

func (c *call) warnAll(warnings []memory.Warning) {
	for _, warning := range warnings {
		warning.Problem = c.problem(warning.Problem)
		c.warn("%s", warning)
	}
}

// safe keeps tabs, which a diff or a pipe may need.
func safe(words string) string {
	return strings.Join(report.Each(strings.Split(words, "\t"), text.Safe), "\t")
}

// table prints rows in columns that line up, in any script.
func (c *call) table(rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if row[i] = text.Line(cell); i == len(widths) {
				widths = append(widths, 0)
			}
			if i < len(row)-1 {
				widths[i] = max(widths[i], text.Width(row[i]))
			}
		}
	}
	out := bufio.NewWriter(c.Out)
	for _, row := range rows {
		for i := range len(row) - 1 {
			row[i] = text.Fit(row[i], widths[i])
		}
		fmt.Fprintln(out, strings.TrimRight(strings.Join(row, "  "), " "))
	}
	out.Flush()
}

func isTerminal[Stream any](stream Stream) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(file.Fd())
}

// commit shows a plan or applies it, and says what happened.
func (c *call) commit(plan *change.Plan, err error) error {
	if err == nil {
		err = c.apply(plan)
	}
	if err != nil {
		return err
	}
	return c.tell(plan)
}

// apply makes a plan's changes, unless this is a dry run, asking first where it must.
func (c *call) apply(plan *change.Plan) error {
	if c.dryRun {
		return nil
	}
	if plan.Confirm && !c.yes {
		fmt.Fprint(c.Err, safe(c.diff(plan)))
		question := "Go ahead?"
		if plan.Purge != nil {
			for _, note := range plan.Notes {
				fmt.Fprintln(c.Err, safe(c.sprintf("%s.", c.say(note))))
			}
			question = "A purge cannot be undone. Go ahead?"
		}
		if err := c.confirm(c.word(question)); err != nil {
			return err
		}
	}
	return c.curator.Apply(c.ctx, plan)
}

// ask returns the person's answer, in lower case.
func (c *call) ask(question string) string {
	fmt.Fprint(c.Err, question)
	answer, err := c.answers.ReadString('\n')
	if err != nil || !isTerminal(c.In) {
		fmt.Fprintln(c.Err)
	}
	return strings.ToLower(strings.TrimSpace(answer))
}

func (c *call) confirm(question string) error {
	if answer := c.ask(question + " [y/N] "); answer == "y" || answer == "yes" {
		return nil
	}
	return errors.New("nothing was changed; answer y, or add --yes")
}

func (c *call) diff(plan *change.Plan) string { return change.Diff(c.curator.Shown(plan), c.Text) }

func (c *call) tell(plan *change.Plan) error {
	switch title := c.say(plan.Title); {
	case c.json:
		return report.JSON(c.Out, c.Plan(plan, !c.dryRun && !plan.Empty(), c.diff(plan)))
	case plan.Empty():
		c.printf("Nothing to change.")
	case c.dryRun:
		c.printf("%sDry run, so nothing was changed: %s", c.diff(plan), title)
	case plan.Purge != nil || plan.Actor != memory.Person:
		c.printf("%s.", title)
	default:
		c.printf("%s. `memtend undo` takes it back.", title)
	}
	for _, note := range plan.Notes {
		c.printf("%s.", strings.TrimSuffix(c.say(note), "."))
	}
	return nil
}

// meter draws a progress bar on a terminal's standard error, and returns how to advance it and how to clear it.
func (c *call) meter(label string) (advance func(done, total int), end func()) {
	const cells = 30
	began, shown := time.Now(), -1
	advance = func(done, total int) {
		percent := 100 * done / max(total, 1)
		if percent != shown && isTerminal(c.Err) && time.Since(began) > 300*time.Millisecond {
			shown = percent
			fmt.Fprintf(c.Err, "\r%s [%-*s] %d%%",
				c.word(label), cells, strings.Repeat("#", percent*cells/100), percent)
		}
	}
	return advance, func() {
		if shown >= 0 {
			fmt.Fprint(c.Err, "\r\x1b[K")
		}
	}
}

// prepare builds the index, and any vectors, behind a progress bar.
func (c *call) prepare(loaded *core.Loaded) error {
	advance, end := c.meter("Indexing")
	defer end()
	return loaded.Recall.Prepare(c.ctx, advance)
}

// inEditor lets the person edit a text, and commits the plan that comes of it.
func inEditor(c *call, before string, line int, plan func(after shell.Edited) (*change.Plan, error)) error {
	draft, err := shell.NewDraft(c.Env, c.curator.Settings.Editor, before, line)
	if err != nil {
		return err
	}
	draft.Editor.Stdin, draft.Editor.Stdout, draft.Editor.Stderr = c.In, c.Out, c.Err
	after, err := draft.Read(draft.Editor.Run())
	if err == nil {
		err = c.commit(plan(after))
	}
	return draft.Close(err)
}

// words joins arguments into a text; a lone "-" reads standard input.
func (c *call) words(args []string) (string, error) {
	if !slices.Equal(args, []string{"-"}) {
		return strings.Join(args, " "), nil
	}
	data, err := io.ReadAll(io.LimitReader(c.answers, 2*textfile.MaxNote))
	if err != nil {
		return "", err
	}
	words, err := textfile.Decode(data)
	if err != nil {
		return "", fmt.Errorf("standard input is %w", err)
	}
	return words, nil
}
