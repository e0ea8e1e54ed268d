// Package history asks a repository what became of the paths, scripts and
// identifiers that memory mentions.
package history

import "time"

// Kind says where to look for a name.
type Kind uint8

// A Script is run by a package manager, make or just.
const (
	Path Kind = iota
	Script
	Identifier
)

// Name is something that memory mentions. A path may be only the end of one.
type Name struct {
	Kind Kind
	Text string
}

// Removal is the commit that deleted or renamed a name.
type Removal struct {
	Commit    string // abbreviated
	When      time.Time
	Successor string // empty when it was deleted
	// Exact is false when the name is only the end of the removed path, so that it may mean another file.
	Exact bool
}

// Facts is what a repository knows of some names. Of one that it never held, it says nothing.
type Facts struct {
	Present map[string]bool // paths that exist just as written
	Removed map[Name]Removal
}
