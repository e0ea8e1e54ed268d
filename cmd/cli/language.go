package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"memtend/config"
	"memtend/core/memory"
	"memtend/tui/lang"
)

// language is read when something is first said. The locale counts only on a terminal,
// so that a script which reads English from a pipe keeps getting it.
func (c *call) language() lang.Language {
	if c.spoken != nil {
		return *c.spoken
	}
	var setting string
	if c.curator != nil {
		setting = c.curator.Settings.Language
	} else {
		setting = config.Language(c.Env)
	}
	c.spoken = &lang.Language{}
	if setting != "auto" || isTerminal(c.Out) && isTerminal(c.Err) {
		*c.spoken, _ = lang.Load(c.Env, setting) // a test reads the embedded files
	}
	return *c.spoken
}

func (c *call) word(english string) string { return c.language().Word(english) }

func (c *call) sprintf(format string, args ...any) string {
	return c.language().Sprintf(format, args...)
}

// say translates a sentence from core, which may quote stored text.
func (c *call) say(message memory.Message) string { return c.Text(c.language().Say(message)) }

// problem redacts before it translates, because some secrets are known by the English around them.
func (c *call) problem(english string) string { return c.language().Problem(c.Text(english)) }

// cobraPhrases are what cobra and pflag write around our own words in a command's help.
var cobraPhrases = []string{
	"Usage:", "Examples:", "Available Commands:", "Additional Commands:", "Global Flags:", "Flags:", "(default ",
	"help for ", "version for ", `Use "`, `" for more information about a command.`,
}

// translateHelp makes help come in the person's language. It has no text of the user's, so phrases can be replaced.
func translateHelp(c *call, root *cobra.Command) {
	inEnglish := root.HelpFunc()
	root.SetHelpFunc(func(command *cobra.Command, args []string) {
		if c.language().IsEnglish() {
			inEnglish(command, args)
			return
		}
		for _, shown := range append(command.Commands(), command) {
			shown.Short, shown.Long = c.word(shown.Short), c.word(shown.Long)
		}
		for _, group := range command.Groups() {
			group.Title = c.word(group.Title)
		}
		for _, flags := range []*pflag.FlagSet{command.LocalFlags(), command.InheritedFlags()} {
			flags.VisitAll(func(flag *pflag.Flag) { flag.Usage = c.word(flag.Usage) })
		}
		var page strings.Builder
		command.SetOut(&page)
		inEnglish(command, args)
		var pairs []string
		for _, phrase := range cobraPhrases {
			pairs = append(pairs, phrase, c.word(phrase))
		}
		_, _ = io.WriteString(c.Out, strings.NewReplacer(pairs...).Replace(page.String()))
	})
}
