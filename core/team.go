package core

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/source"
	"memtend/core/source/store"
)

const (
	teamFolder = ".memtend"
	teamPrefix = "team:"
	teamReadme = "# Team memory\n\nFacts that everyone who works here shares, one JSON record a line. Review them like code.\n" +
		"memtend reads them once you have run `memtend init --shared`; add one with `memtend record --shared`.\n"
)

func isTeam(entry *memory.Entry) bool {
	return entry.Source == memory.Store && strings.HasPrefix(entry.Locator, teamPrefix)
}

func (c *Catalog) teamStore(project memory.Project) *store.Store {
	return &store.Store{Dir: filepath.Join(project.Checkout(), teamFolder), Cache: c.curator.cache, Machine: c.curator.machine, Prefix: teamPrefix}
}

// teamConsent is a file outside the repository, so that a clone cannot opt itself in.
func (c *Catalog) teamConsent(project memory.Project) string {
	return filepath.Join(c.curator.Env.DataDir, "teams", memory.Hash(project.Root))
}

func (c *Catalog) inTeam(project memory.Project) bool {
	return project.Root != "" && exists(c.teamConsent(project))
}

func (c *Catalog) readTeam(_ context.Context, project memory.Project) (reading source.Reading) {
	if !c.inTeam(project) {
		return reading
	}
	// Every folder counts, because a fork has another key.
	team := c.teamStore(project)
	listing := source.List(team.Dir, ".jsonl")
	var logs []string
	for _, name := range listing.Files {
		if log := filepath.Join(team.Dir, name); change.Within(project.Checkout(), change.Resolve(log)) {
			logs = append(logs, log)
		} else {
			reading.Warnings = append(reading.Warnings, memory.Warning{Path: log, Problem: "a link that leads outside the repository, so it is not read; remove it"})
		}
	}
	reading.Add(team.ReadFiles(logs, project))
	for _, entry := range reading.Entries {
		entry.Shared = true
	}
	reading.Places = listing.Folders
	return reading
}

func (a *action) joinTeam() {
	if a.Project.GitDir == "" {
		a.try(fmt.Errorf("%s is not in a git repository, which a team store is committed to; run `git init` first", a.Project.Dir))
		return
	}
	dir := a.teamStore(a.Project).Dir
	a.create(filepath.Join(dir, "README.md"), teamReadme)
	a.create(filepath.Join(dir, ".gitattributes"), "*.jsonl merge=union\n")
	a.create(a.teamConsent(a.Project), a.Project.Root+"\n")
	a.draft.Note(memory.Say("Commit %s with your code. `memtend record --shared` adds to it.", teamFolder))
}

// refuseSecrets keeps what must not leave the machine out of a store that does.
func refuseSecrets(text, name, destination string) error {
	found := slices.DeleteFunc(secret.Find(text), func(span secret.Span) bool { return span.Confidence != memory.Likely })
	if len(secret.Private(text)) > 0 {
		found = append(found, secret.Span{Name: "private span"})
	}
	if len(found) == 0 {
		return nil
	}
	return fmt.Errorf("%s holds a secret (%s), which must not reach %s; take it out, with `memtend purge` if it is stored", name, found[0].Name, destination)
}
