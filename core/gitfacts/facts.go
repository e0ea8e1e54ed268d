// Package gitfacts asks a git repository what became of the files, names,
// values and branches that memory cites.
//
// It reads the first-parent history through git's plumbing alone, which no
// setting changes and which runs no filter. What it learns of a commit or a
// blob never changes, so its cache saves time and cannot alter an answer.
package gitfacts

import "time"

// Kind says what a question is about.
type Kind uint8

// The kinds of question.
const (
	Path        Kind = iota // a file or folder; perhaps only the end of its path
	Script                  // what a package manager, make or just runs
	Identifier              // a name of several parts: loadUser, MAX_SIZE
	Definition              // an identifier, as defined in the file that Detail names
	Setting                 // a constant or a dependency, with the number or version in Detail
	PullRequest             // its number
	Branch
)

// Question is something that memory takes to be so.
type Question struct {
	Kind         Kind
	Name, Detail string
}

// State is what the repository shows.
type State uint8

// Of most names a repository knows nothing: they belong to libraries, other repositories or the future.
const (
	Unknown State = iota
	Present
	Gone    // a commit deleted, renamed, moved, changed or merged it
	Missing // a path that was never committed, in a folder that holds others like it
)

// Answer is the state of one thing, with its proof.
type Answer struct {
	State State
	// Commit is the one after which it was Gone.
	Commit Commit
	// Successor is its new name, the file that a definition moved to, or a setting's new value.
	Successor string
	// File is the whole path that it has or had, or the file from which a name was taken.
	File string
	// Defined says that the repository defined a gone identifier, and did not only use it.
	Defined bool
	// Line shows the successor, or a sibling of what is Missing.
	Line Line
}

// Facts holds the answers that are not Unknown.
type Facts map[Question]Answer

// Commit is a commit as a person would cite it.
type Commit struct {
	Hash    string // abbreviated
	When    time.Time
	Subject string
}

// Line is a line of a committed file, with its secrets redacted.
type Line struct {
	Path   string // from the top of the repository, with slashes
	Number int    // from 1; 0 for the file as a whole
	Text   string
}
