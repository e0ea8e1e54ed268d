package core

import (
	"path/filepath"

	"memtend/assets"
	"memtend/core/change"
	"memtend/core/memory"
)

// Init plans a commented settings file and the store, and with shared a team store. What exists stays.
func (c *Catalog) Init(shared bool) (*change.Plan, error) {
	a := c.begin()
	settings, err := assets.FS.ReadFile("config.toml")
	a.try(err)
	a.create(c.curator.Env.SettingsFile(), string(settings))
	if readme := filepath.Join(c.store.Dir, "README.md"); !exists(readme) {
		const text = "memtend's store: append-only logs of records and marks. `memtend help privacy` has the format.\n"
		a.try(a.draft.Put(readme, change.Content{Data: []byte(text), Mode: 0o600, Modified: a.draft.Now}))
	}
	if shared {
		a.joinTeam()
	}
	return a.plan(memory.Say("Set up %s and %s", c.curator.Env.Short(c.curator.Env.SettingsFile()), c.curator.Env.Short(c.store.Dir)))
}
