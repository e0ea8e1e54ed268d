// Package claudemem reads the observations and session summaries of claude-mem,
// from its database or an export. It never writes to either.
package claudemem

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"memtend/config"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/textfile"
)

const (
	databaseName = "claude-mem.db"
	dataDirKey   = "CLAUDE_MEM_DATA_DIR"
)

// Locate says where claude-mem keeps its database, whether or not it is there.
func Locate(env config.Environment) string {
	usual := filepath.Join(env.Home, ".claude-mem")
	dir := env.Get(dataDirKey)
	if dir == "" {
		dir = configuredDir(filepath.Join(usual, "settings.json"))
	}
	return filepath.Join(env.Abs(cmp.Or(dir, usual)), databaseName)
}

// configuredDir decodes one key only, because the file can hold tokens. Like
// claude-mem, it ignores a broken file.
func configuredDir(path string) string {
	type keys struct {
		DataDir string `json:"CLAUDE_MEM_DATA_DIR"`
	}
	var settings struct {
		keys
		Env *keys `json:"env"`
	}
	text, _, err := textfile.Read(path, textfile.MaxNote)
	if err != nil || json.Unmarshal([]byte(text), &settings) != nil {
		return ""
	}
	if settings.Env != nil {
		return settings.Env.DataDir
	}
	return settings.DataDir
}

// readOnly is the part of a source that a database and an export share.
type readOnly struct{}

// Name is claude-mem.
func (readOnly) Name() memory.SourceName { return memory.ClaudeMem }

// Rewrite is never possible: claude-mem's vector index and its cloud copy would keep the old text.
func (readOnly) Rewrite(*change.Draft, *memory.Entry, source.Revision) (string, error) {
	return "", fmt.Errorf("%w: memtend never writes to claude-mem; archive the entry and record a new one",
		source.ErrUnsupported)
}

// Remove leaves the row where it is, and says so.
func (readOnly) Remove(draft *change.Draft, _ *memory.Entry) (source.Removal, error) {
	draft.Note(memory.Say("claude-mem itself still has the row, and may still send it to Claude"))
	return source.Removal{}, source.ErrUnsupported
}

// Answers reports whether claude-mem means project by name. It knows a project
// only by the name of its folder.
func Answers(project memory.Project, name string) bool {
	is := func(other string) bool { return strings.EqualFold(other, name) }
	return !project.IsGlobal() && name != ownTraffic &&
		(is(project.Name) || project.Root != "" && is(filepath.Base(project.Root)) ||
			slices.ContainsFunc(project.OtherNames, is))
}

// strangers makes a project for each name that none of the known ones answers to.
func strangers(names []string, known []memory.Project) []memory.Project {
	var found []memory.Project
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		answers := func(project memory.Project) bool { return Answers(project, name) }
		if name != ownTraffic && !slices.ContainsFunc(known, answers) && !slices.ContainsFunc(found, answers) {
			found = append(found, memory.Project{Key: "name:" + strings.ToLower(name), Name: name})
		}
	}
	return found
}
