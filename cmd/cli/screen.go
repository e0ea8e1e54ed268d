package cli

import (
	"errors"
	"io"
	"os"

	tea "charm.land/bubbletea/v2"
	"github.com/spf13/cobra"

	"memtend/core"
	"memtend/core/demo"
	"memtend/tui"
)

// openScreen opens the curator. When standard output is not the terminal, the bundle goes there.
func openScreen(c *call, curator *core.Curator) error {
	in, out := c.In, c.Out
	piped := !isTerminal(out)
	if piped || !isTerminal(in) {
		ttyIn, ttyOut, err := tea.OpenTTY()
		if err != nil {
			return errors.New("the curator needs a terminal; in a script, use `memtend recall` or `memtend check`")
		}
		defer ttyIn.Close()
		defer ttyOut.Close()
		in, out = ttyIn, ttyOut
	}
	outcome, err := tui.Run(c.ctx, curator, tui.Options{In: in, Out: out, Program: c.Program, Piped: piped})
	switch {
	case err != nil:
		return err
	case outcome.Demo:
		return runDemo(c)
	}
	_, err = io.WriteString(c.Out, outcome.Bundle)
	return err
}

func demoCommand(c *call) *cobra.Command {
	return &cobra.Command{
		Use: "demo", Short: "Open the curator on throw-away sample data", Example: "  memtend demo", Args: noArgs,
		RunE: func(*cobra.Command, []string) error { return runDemo(c) },
	}
}

func runDemo(c *call) error {
	dir, err := os.MkdirTemp("", "memtend-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	curator, err := demo.Open(c.ctx, c.Env, dir)
	if err != nil {
		return err
	}
	return openScreen(c, curator)
}
