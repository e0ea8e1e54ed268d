package config

import (
	"cmp"

	"github.com/pelletier/go-toml/v2"
)

// Language is the `language` setting alone, as far as it can be read: an error in the settings is told in it too.
func Language(env Environment) string {
	var file struct {
		Language string `toml:"language"`
	}
	data, _ := readSettings(env.SettingsFile())
	_ = toml.Unmarshal(data, &file) // which keeps what came before a fault
	return cmp.Or(env.Get("MEMTEND_LANGUAGE"), file.Language, "auto")
}
