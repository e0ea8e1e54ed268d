package cli

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"memtend/assets"
	"memtend/cmd/report"
	"memtend/tui/draw"
	"memtend/tui/theme"
)

// topics are the pages of the manual.
func topics() []string {
	pages, _ := fs.Glob(assets.FS, "docs/*.md")
	return report.Each(pages, func(page string) string { return strings.TrimSuffix(path.Base(page), ".md") })
}

func helpCommand(c *call) *cobra.Command {
	return &cobra.Command{
		Use: "help [COMMAND|TOPIC]", Short: "Explain a command, or print a page of the manual", ValidArgs: topics(),
		Example: "  memtend help recall\n  memtend help settings",
		RunE: func(help *cobra.Command, args []string) error {
			name := strings.Join(args, " ")
			command, rest, err := help.Root().Find(args)
			isCommand := err == nil && len(rest) == 0
			if page, err := assets.FS.ReadFile("docs/" + name + ".md"); err == nil {
				if isCommand { // only a command's own help has its flags, and is translated
					if err := command.Help(); err != nil {
						return err
					}
					c.printf("")
				}
				return printPage(c, string(page))
			}
			if !isCommand {
				return usage("%q is no command and no topic; the topics are %s", name, strings.Join(topics(), ", "))
			}
			if err = command.Help(); len(args) == 0 {
				c.printf("\nTopics for `memtend help`: %s.", strings.Join(topics(), ", "))
			}
			return err
		},
	}
}

// printPage draws a page of the manual on a terminal, and gives anything else its Markdown.
func printPage(c *call, page string) error {
	const widest = 100
	terminal, ok := c.Out.(*os.File)
	if !ok || !isTerminal(terminal) {
		_, err := io.WriteString(c.Out, page)
		return err
	}
	width, _, _ := term.GetSize(terminal.Fd())
	page = regexp.MustCompile(`(?m)^(!\[|<!--).*\n+`).ReplaceAllString(page, "") // pictures, and notes to editors
	lines := draw.Markdown(theme.Mono(), page, min(cmp.Or(width, widest), widest), nil)
	_, err := fmt.Fprintln(c.Out, strings.Join(lines, "\n"))
	return err
}

// manCommand is for packaging. It is written from the commands, so the two cannot disagree.
func manCommand(c *call) *cobra.Command {
	escape := strings.NewReplacer(`\`, `\e`, "-", `\-`, "\n", "\n\\&", "…", "...").Replace
	var describe func(command *cobra.Command)
	describe = func(command *cobra.Command) {
		c.printf(".SS %s\n%s.\n.PP\n.nf\n\\&%s\n%s\n.fi", escape(command.UseLine()), escape(command.Short),
			escape(command.LocalFlags().FlagUsages()), escape(command.Example))
		for _, child := range command.Commands() {
			if child.IsAvailableCommand() && child.Example != "" {
				describe(child)
			}
		}
	}
	return &cobra.Command{Use: "man", Hidden: true, Args: noArgs, Run: func(man *cobra.Command, _ []string) {
		c.printf(".TH MEMTEND 1 \"\" \"memtend %s\"\n.SH NAME\nmemtend \\- %s\n.SH COMMANDS",
			c.Version, man.Root().Short)
		describe(man.Root())
		c.printf(".SH EXIT STATUS\n0 done, 1 failed, 2 wrong usage, 3 findings under check \\-\\-strict.")
		c.printf(".SH SEE ALSO\nmemtend help TOPIC, where TOPIC is one of: %s.", escape(strings.Join(topics(), ", ")))
	}}
}
