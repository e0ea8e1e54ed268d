// Package claudecode reads and edits Claude Code's own files: auto memory,
// subagent memory and instruction files.
package claudecode

import (
	"sync"

	"memtend/config"
	"memtend/core/change"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/source"
)

// Installation is Claude Code's files on this machine. It remembers what
// projects share, so make a new one to see later changes.
type Installation struct {
	// Early accepts a list of nested instruction files that is out of date, rather than wait for git.
	Early bool

	env       config.Environment
	config    config.Config
	dir       string
	cache     source.Cache
	state     func() state
	settings  memo[settingsFile]
	levels    memo[level]
	collected memo[*collector]
}

// New describes the installation that env points at.
func New(env config.Environment, config config.Config) *Installation {
	return &Installation{
		env: env, config: config, dir: env.ClaudeDir(),
		cache: source.Cache{Dir: home.Entries.Path(env)},
		state: sync.OnceValue(func() state { return readState(env.ClaudeState()) }),
	}
}

// trusts reports whether the user has told memtend to trust a repository.
func (in *Installation) trusts(project memory.Project) bool {
	return in.config.For(project.Name, project.Key).TrustRepo
}

// inRepo reports whether path may have come with a clone. A home directory that is itself the project is no clone.
func (in *Installation) inRepo(project memory.Project, path string) bool {
	return !change.Within(project.Root, in.dir) &&
		(change.Within(project.Root, path) || change.Within(project.Checkout(), path))
}

// staysInRepo reports whether path, with its links followed, is still inside the repository.
func staysInRepo(project memory.Project, path string) bool {
	path = change.Resolve(path)
	return change.Within(project.Root, path) || change.Within(project.Checkout(), path)
}

// memo computes a value once for each key, for any number of goroutines.
type memo[Value any] struct{ values sync.Map }

func (m *memo[Value]) get(key string, compute func() Value) Value {
	once, ok := m.values.Load(key)
	if !ok {
		once, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return once.(func() Value)()
}
