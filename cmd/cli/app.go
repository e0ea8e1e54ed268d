// Package cli is the command line: it parses, calls core, and prints. Data goes
// to standard output; warnings, questions and errors go to standard error.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memtend/cmd/report"
	"memtend/config"
	"memtend/core"
	"memtend/core/change"
	"memtend/tui/lang"
	"memtend/tui/text"
)

// App is everything that the commands take from their process.
type App struct {
	Env      config.Environment
	In       io.Reader
	Out, Err io.Writer
	Program  string // this binary's absolute path
	Version  string
}

// Exit statuses.
const (
	exitDone = iota
	exitFailed
	exitUsage
	exitFindings
)

// usageError is a mistake in the command line.
type usageError struct {
	error
	format string
	args   []any
}

func usage(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...), format, args}
}

var errFindings = errors.New("there are findings")

// call is one run of a command, with the flags that all commands share.
type call struct {
	App
	report.Writer
	ctx     context.Context
	options core.Options
	curator *core.Curator
	answers *bufio.Reader
	spoken  *lang.Language // nil until language has read it

	json, dryRun, yes bool
	parsed            bool // so an error is no longer one of usage
}

// Run runs a command line and returns its exit status.
func (app App) Run(ctx context.Context, args []string) int {
	c := &call{App: app, ctx: ctx, answers: bufio.NewReader(app.In)}
	root := rootCommand(c)
	root.SetArgs(append([]string{}, args...))
	root.SetOut(app.Out)
	root.SetErr(app.Err)
	command, err := root.ExecuteC()
	if c.curator != nil && command.Name() != "doctor" && command.Name() != "model" &&
		c.curator.Meaning.Status().Problem != nil {
		c.warn("using words only: %s", c.problem(c.curator.Meaning.Status().Problem.Error()))
	}
	mistake, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errFindings):
		return exitFindings
	case misused || !c.parsed:
		cause := c.problem(err.Error())
		if misused {
			cause = c.sprintf(mistake.format, mistake.args...)
		}
		c.warn("%s; see `%s --help`", text.Line(cause), command.CommandPath())
		return exitUsage
	}
	c.warn("%s", strings.ReplaceAll(c.problem(err.Error()), "\n", "; "))
	return exitFailed
}

func rootCommand(c *call) *cobra.Command {
	root := &cobra.Command{
		Use:   "memtend",
		Short: "Review, prune and recall Claude Code's memory",
		Long: "Review, prune and recall Claude Code's memory.\n" +
			"With no command, memtend opens the curator for the project of the working directory.",
		Example: "  memtend\n  memtend | claude\n  memtend help review",
		Version: c.Version, SilenceErrors: true, SilenceUsage: true,
		PersistentPreRun: func(*cobra.Command, []string) { c.parsed = true },
		RunE:             c.opened(func([]string) error { return openScreen(c, c.curator) }),
	}
	flags := root.PersistentFlags()
	flags.StringVar(&c.options.Project, "project", "", "work on another project, by `NAME` or path")
	flags.BoolVar(&c.options.All, "all", false, "work on every project")
	flags.StringArrayVar(&c.options.Sources, "source", nil, "also read the memory folder or file at `PATH`")
	flags.StringVar(&c.options.MemoryDir, "memory-dir", "", "use the store in `DIR`")
	flags.BoolVar(&c.json, "json", false, "print JSON")
	flags.BoolVar(&c.Reveal, "reveal", false, "show secrets instead of redacting them")
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Look:", []*cobra.Command{
			listCommand(c), filesCommand(c), searchCommand(c), showCommand(c), timelineCommand(c), recallCommand(c),
			checkCommand(c), statsCommand(c), doctorCommand(c), demoCommand(c),
		}},
		{"Change:", slices.Concat([]*cobra.Command{recordCommand(c), editCommand(c)}, markCommands(c),
			findingCommands(c), []*cobra.Command{purgeCommand(c), cleanCommand(c)})},
		{"Reorganise:", []*cobra.Command{slimCommand(c), renameCommand(c), moveCommand(c), splitCommand(c)}},
		{"Take back:", []*cobra.Command{
			reverseCommand(c, change.Undone), reverseCommand(c, change.Redone), historyCommand(c),
		}},
		{"Set up and move:", []*cobra.Command{
			initCommand(c), importCommand(c), exportCommand(c), syncCommand(c), adoptCommand(c), modelCommand(c),
		}},
		{"Claude Code:", []*cobra.Command{
			setupCommand(c), listenCommand(c), hookCommand(c), serveCommand(c),
		}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.AddCommand(manCommand(c))
	root.SetHelpCommand(helpCommand(c))
	translateHelp(c, root)
	return root
}

// command makes a command that runs with the curator open.
func (c *call) command(
	use, short, example string, args cobra.PositionalArgs, run func(args []string) error,
) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Example: "  " + strings.ReplaceAll(example, "\n", "\n  "), Args: args,
		RunE: c.opened(run),
	}
}

// writing is command for one that changes something.
func (c *call) writing(
	use, short, example string, args cobra.PositionalArgs, run func(args []string) error,
) *cobra.Command {
	command := c.command(use, short, example, args, run)
	command.Flags().BoolVarP(&c.dryRun, "dry-run", "n", false, "show what would change, and change nothing")
	command.Flags().BoolVarP(&c.yes, "yes", "y", false, "go ahead without asking")
	return command
}

func (c *call) opened(run func(args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) (err error) {
		if c.curator, err = core.Open(c.ctx, c.Env, c.options); err != nil {
			return err
		}
		return run(args)
	}
}

// load reads the memory in scope, and warns of what could not be read.
func (c *call) load() (*core.Loaded, error) {
	loaded, err := c.curator.Load(c.ctx)
	if err == nil {
		c.warnAll(loaded.Warnings)
	}
	return loaded, err
}

// withMemory adapts a command's work that needs the catalog.
func (c *call) withMemory(run func(loaded *core.Loaded, args []string) error) func([]string) error {
	return func(args []string) error {
		loaded, err := c.load()
		if err != nil {
			return err
		}
		return run(loaded, args)
	}
}

// wants checks the number of arguments, and names what is missing. most is -1 for no limit.
func wants(what lang.Term, least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usage("%s needs %s", command.Name(), what)
		case most >= 0 && len(args) > most:
			return usage("%s takes %s, so %q is one too many", command.Name(), what, args[most])
		}
		return nil
	}
}

func noArgs(command *cobra.Command, args []string) error {
	return wants("no arguments", 0, 0)(command, args)
}
