package edit

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"memtend/assets"
	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/textfile"
)

const (
	storeReadme = "memtend's store: append-only logs of records and marks. `memtend help privacy` has the format.\n"
	teamReadme  = "# Team memory\n\n" +
		"Facts that everyone who works here shares, one JSON record a line. Review them like code.\n" +
		"memtend reads them once you have run `memtend init --shared`; add one with `memtend record --shared`.\n"
)

// Init plans a commented settings file and the store, and with shared a team store. What exists stays,
// except that with keepStore the settings come to name the store that is in use.
func (e *Editor) Init(shared, keepStore bool) (*change.Plan, error) {
	a, env := e.Begin(), e.Sources.Env
	settings, _ := assets.FS.ReadFile("config.toml") // embedded at build time
	err := create(a.Draft, env.SettingsFile(), string(settings))
	if err == nil && keepStore {
		err = nameStore(a.Draft, env.SettingsFile(), e.Sources.Store.Dir)
	}
	if readme := filepath.Join(e.Sources.Store.Dir, "README.md"); err == nil && !textfile.Exists(readme) {
		err = a.PutPrivate(readme, storeReadme)
	}
	if err == nil && shared {
		err = joinTeam(a.Draft, e.Sources, e.Catalog.Project)
	}
	if err != nil {
		return nil, err
	}
	return a.Plan(memory.Say("Set up %s and %s", env.Short(env.SettingsFile()), env.Short(e.Sources.Store.Dir)))
}

// nameStore sets memory_dir for all projects, which TOML allows only above the first table.
func nameStore(draft *change.Draft, path, dir string) error {
	text, err := draft.Read(path)
	if err != nil {
		return err
	}
	setting, err := toml.Marshal(map[string]string{"memory_dir": dir})
	if err != nil {
		return err
	}
	lines := slices.Collect(strings.Lines(text))
	for i, line := range lines {
		key, _, _ := strings.Cut(strings.TrimSpace(line), "=")
		if strings.HasPrefix(key, "[") {
			break
		}
		if strings.EqualFold(strings.Trim(key, "\t \"'"), "memory_dir") {
			lines[i] = string(setting)
			return draft.Write(path, strings.Join(lines, ""))
		}
	}
	draft.Note(memory.Say("Entries in the former store stay there; `memtend import` brings them in"))
	return draft.Write(path, string(setting)+"\n"+text)
}

func joinTeam(draft *change.Draft, sources *catalog.Sources, project memory.Project) error {
	if project.GitDir == "" {
		return fmt.Errorf("%s is not in a git repository, which a team store is committed to; run `git init` first",
			project.Dir)
	}
	dir := sources.TeamStore(project).Dir
	draft.Note(memory.Say("Commit %s with your code. `memtend record --shared` adds to it.", catalog.TeamFolder))
	return cmp.Or(
		create(draft, filepath.Join(dir, "README.md"), teamReadme),
		create(draft, filepath.Join(dir, ".gitattributes"), "*.jsonl merge=union\n"),
		create(draft, sources.TeamConsent(project), project.Root+"\n"),
	)
}

// create writes a file unless it is there already.
func create(draft *change.Draft, path, text string) error {
	if textfile.Exists(path) {
		return nil
	}
	return draft.Write(path, text)
}
