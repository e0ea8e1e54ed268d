package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"memtend/cmd/hook"
	"memtend/cmd/mcp"
	"memtend/core/setup"
)

func setupCommand(c *call) *cobra.Command {
	var remove, local, desktop bool
	command := c.writing("setup", "Install the hooks and the MCP server in Claude Code, after showing the diff",
		"memtend setup\nmemtend setup --local --yes\nmemtend setup --remove", noArgs, func([]string) error {
			target := setup.Target{Program: c.Program, Desktop: desktop}
			if local || c.options.Project != "" {
				if target.Root = c.curator.Project().Root; target.Root == "" {
					return fmt.Errorf("%s has no directory on this machine; run setup in it", c.curator.Project().Name)
				}
			}
			planner := setup.Install
			if remove {
				planner = setup.Remove
			}
			plan, err := planner(c.Env, target)
			if err == nil {
				plan.Confirm, plan.Projects = !plan.Empty(), []string{c.curator.Project().Key}
			}
			return c.commit(plan, err)
		})
	command.Flags().BoolVar(&remove, "remove", false, "take them out again")
	command.Flags().BoolVar(&local, "local", false, "for this project only")
	command.Flags().BoolVar(&desktop, "desktop", false, "for Claude Desktop too")
	return command
}

// hookCommand is here for its help, and for a flag before it. main runs it before any parsing.
func hookCommand(c *call) *cobra.Command {
	return &cobra.Command{
		Use: "hook", Short: "Answer one Claude Code hook event from standard input; always exits 0",
		Example:            `  echo '{"hook_event_name":"SessionStart","session_id":"s","cwd":"."}' | memtend hook`,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		Run:                func(_ *cobra.Command, args []string) { hook.Run(c.Env, args, c.In, c.Out) },
	}
}

func serveCommand(c *call) *cobra.Command {
	return c.command("serve", "Serve memory over MCP on standard input and output",
		"claude mcp add memtend -- memtend serve", noArgs, func([]string) error {
			return mcp.Serve(c.ctx, c.curator, c.Version, c.In, c.Out)
		})
}
