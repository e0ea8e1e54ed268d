package catalog

import (
	"path/filepath"
	"strings"

	"memtend/core/change"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

const (
	// TeamFolder is the team store's folder in a repository.
	TeamFolder = ".memtend"
	// TeamPrefix starts the locator of its records.
	TeamPrefix = "team:"
)

// IsTeam reports whether an entry is a record of a team store.
func IsTeam(entry *memory.Entry) bool {
	return entry.Traits().Own && strings.HasPrefix(entry.Locator, TeamPrefix)
}

// TeamStore is the store that is committed with a project's code.
func (s *Sources) TeamStore(project memory.Project) *store.Store {
	dir := filepath.Join(project.Checkout(), TeamFolder)
	return &store.Store{Dir: dir, Cache: s.cache, Machine: s.Machine, Prefix: TeamPrefix}
}

// TeamConsent is a file outside the repository, so that a clone cannot opt itself in.
func (s *Sources) TeamConsent(project memory.Project) string {
	return home.TeamConsents.Path(s.Env, memory.Hash(project.Root))
}

// InTeam reports whether the user has opted in to a project's team store.
func (s *Sources) InTeam(project memory.Project) bool {
	return project.Root != "" && textfile.Exists(s.TeamConsent(project))
}

func (s *Sources) readTeam(project memory.Project) (reading source.Reading) {
	if !s.InTeam(project) {
		return reading
	}
	// Every folder counts, because a fork has another key.
	team := s.TeamStore(project)
	listing := source.List(team.Dir, ".jsonl")
	var logs []string
	for _, name := range listing.Files {
		if log := filepath.Join(team.Dir, name); change.Within(project.Checkout(), change.Resolve(log)) {
			logs = append(logs, log)
		} else {
			const problem = "a link that leads outside the repository, so it is not read; remove it"
			reading.Warnings = append(reading.Warnings, memory.Warning{Path: log, Problem: problem})
		}
	}
	reading.Add(team.ReadFiles(logs, project))
	for _, entry := range reading.Entries {
		entry.Shared = true
	}
	reading.Places = listing.Folders
	return reading
}
