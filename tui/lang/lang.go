// Package lang translates what the screen and the commands say to the person. A sentence
// is looked up by its English form in assets/lang, and stays English when it is not there.
package lang

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"memtend/assets"
	"memtend/config"
	"memtend/core/memory"
)

// Language holds the translations of one language. The zero Language is English.
type Language struct {
	sentences map[string]string // by their English format
	problems  []pattern
}

// Load returns the language of the `language` setting, or of the locale or system for "auto".
func Load(env config.Environment, setting string) (Language, error) {
	if setting == "auto" {
		setting = strings.ToLower(
			cmp.Or(env.Get("LC_ALL"), env.Get("LC_MESSAGES"), env.Get("LANG"), env.SystemLanguage))
	}
	if !strings.HasPrefix(setting, "zh") {
		return Language{}, nil
	}
	var sentences, problems map[string]string
	err := errors.Join(
		read("lang/zh-commands.toml", &sentences), read("lang/zh.toml", &sentences),
		read("lang/zh-problems.toml", &problems))
	return Language{sentences, patterns(problems)}, err
}

// read adds a file's translations to a table.
func read(path string, table *map[string]string) error {
	data, err := assets.FS.ReadFile(path)
	if err == nil {
		err = toml.Unmarshal(data, table)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// IsEnglish reports whether everything stays as the code words it.
func (l Language) IsEnglish() bool { return l.sentences == nil }

// Word translates a text of memtend's that has no values to fill in.
func (l Language) Word(english string) string { return cmp.Or(l.sentences[english], english) }

// Say translates a message.
func (l Language) Say(message memory.Message) string { return message.In(l.Word(message.Format)) }

// Term marks a value for Sprintf as a word of memtend's, such as a status, and not of the user's.
type Term string

// Sprintf translates a format, and those of its values that are a Term or a memory.Message.
func (l Language) Sprintf(format string, args ...any) string {
	if l.IsEnglish() {
		return fmt.Sprintf(format, args...)
	}
	values := slices.Clone(args)
	for i, value := range values {
		switch value := value.(type) {
		case Term:
			values[i] = l.Word(string(value))
		case memory.Message:
			values[i] = l.Say(value)
		}
	}
	return fmt.Sprintf(l.Word(format), values...)
}

var namedKinds = strings.Fields("feedback user project reference note fact decision code preference question " +
	"summary instruction instructions index rule store memory managed local")

// Kind translates a kind that memtend or Claude Code gives. One that the user made up stays.
func (l Language) Kind(kind string) string {
	if !slices.Contains(namedKinds, kind) {
		return kind
	}
	return l.Word(kind)
}

// summaryLabels start the lines of a conversation's summary, which is stored in English.
var summaryLabels = []string{
	"Request: ", "Latest request: ", "Looked at: ", "Changed: ", "Failed: ", "Cause: ", "Fix: ",
	"Completed: ", "Next: ",
}

// mended follows a failed command in a summary.
const mended = "` (passed later)"

// Labelled translates the labels in the text of an entry that is one of memtend's own summaries.
func (l Language) Labelled(entry *memory.Entry, text string) string {
	if l.IsEnglish() || !entry.IsOwnSummary() {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		for _, label := range summaryLabels {
			if rest, found := strings.CutPrefix(line, label); found {
				lines[i] = l.Word(label) + strings.ReplaceAll(rest, mended, l.Word(mended))
			}
		}
	}
	return strings.Join(lines, "\n")
}
