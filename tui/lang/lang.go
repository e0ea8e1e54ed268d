// Package lang translates the screen. A sentence is looked up by its English
// form in assets/lang, and stays English when it is not there.
package lang

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"memtend/assets"
	"memtend/config"
	"memtend/core/memory"
)

// Language maps English formats to translated ones. English is the nil Language.
type Language map[string]string

// Load returns the language of the `language` setting, or of the locale or system for "auto".
func Load(env config.Environment, setting string) (Language, error) {
	if setting == "auto" {
		setting = strings.ToLower(cmp.Or(env.Get("LC_ALL"), env.Get("LC_MESSAGES"), env.Get("LANG"), env.SystemLanguage))
	}
	if !strings.HasPrefix(setting, "zh") {
		return nil, nil
	}
	const path = "lang/zh.toml"
	var language Language
	data, err := assets.FS.ReadFile(path)
	if err == nil {
		err = toml.Unmarshal(data, &language)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return language, nil
}

// Word translates text that has no values to fill in, such as an entry's kind.
func (l Language) Word(english string) string { return cmp.Or(l[english], english) }

// Say translates a message.
func (l Language) Say(message memory.Message) string { return message.In(l.Word(message.Format)) }
