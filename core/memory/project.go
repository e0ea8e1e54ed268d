package memory

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// GlobalKey is the project key of entries that belong to every project.
const GlobalKey = "global"

// Project is a repository with its worktrees and subdirectories.
type Project struct {
	Key     string   // the normalised remote, else the root commit, else the path
	Aliases []string // other keys it has had
	Name    string   // for display; not unique
	// OtherNames are what other stores call it, from settings.
	OtherNames []string
	Root       string // the main checkout; empty when it is not on this machine
	FormerRoot string // where it was, when that directory is gone
	GitDir     string // git's common directory; empty outside git
	// Dir is where Claude Code would start: the working directory for the
	// current project, else Root.
	Dir string
	// Worktree is the linked worktree that Dir is in, if it is in one.
	Worktree string
	// Folder is its directory under Claude Code's projects, when found there.
	Folder string
}

// Global is the project of entries that belong to all of them.
func Global() Project { return Project{Key: GlobalKey, Name: GlobalKey} }

// IsGlobal reports whether p is Global.
func (p Project) IsGlobal() bool { return p.Key == GlobalKey }

// Has reports whether key is, or once was, this project's key.
func (p Project) Has(key string) bool { return key == p.Key || slices.Contains(p.Aliases, key) }

// Resembles reports whether one project's name is the other's with a word before or after it.
func (p Project) Resembles(other Project) bool {
	short, long := strings.ToLower(p.Name), strings.ToLower(other.Name)
	if len(short) > len(long) {
		short, long = long, short
	}
	for _, mark := range "-_. " {
		if strings.HasPrefix(long, short+string(mark)) || strings.HasSuffix(long, string(mark)+short) {
			return true
		}
	}
	return false
}

// NameKey is the key of a project that is known only by its name, as in another
// tool's rows. Every project of that name has it as an alias.
func NameKey(name string) string { return "name:" + strings.ToLower(name) }

// Keys returns the key and then the aliases.
func (p Project) Keys() []string { return append([]string{p.Key}, p.Aliases...) }

// Checkout is the top of the work tree in which the project is open.
func (p Project) Checkout() string { return cmp.Or(p.Worktree, p.Root) }

// WorktreeName tells a project's work trees apart: it is the way there from the main checkout, for which it is "".
func (p Project) WorktreeName() string {
	if p.Worktree == "" {
		return ""
	}
	way, _ := filepath.Rel(p.Root, p.Worktree)
	return filepath.ToSlash(cmp.Or(way, filepath.Base(p.Worktree)))
}
