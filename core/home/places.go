// Package home owns memtend's own files: where each kind lives, whether a purge
// may simply delete it, and how it is written.
package home

import (
	"errors"
	"os"
	"path/filepath"

	"memtend/config"
)

// Place is a file or folder of memtend's own.
type Place struct {
	base func(config.Environment) string
	name string
}

func data(env config.Environment) string  { return env.DataDir }
func cache(env config.Environment) string { return env.CacheDir }
func state(env config.Environment) string { return env.StateDir }

// The user's data, which nothing else can rebuild. The store is not here, because a setting moves it.
var (
	Journal      = Place{data, "journal"}    // a purge rewrites its steps
	Archive      = Place{data, "archive"}    // a purge's plan edits it
	Reviews      = Place{data, "reviews"}    // a purge rewrites its snapshots
	Excerpts     = Place{data, "raw"}        // see Derived
	Replicas     = Place{data, "desks"}      // notes from other machines; a purge's plan edits them
	DeepChecks   = Place{data, "deep"}       // a purge drops the findings and cues that hold its text
	SyncState    = Place{data, "sync"}       // holds no memory
	TeamConsents = Place{data, "teams"}      // holds no memory
	Models       = Place{data, "models"}     // holds no memory
	SetupReceipt = Place{data, "setup.json"} // holds no memory
)

// Caches that hold memory's text, or something made from it. A purge deletes them whole.
var (
	Entries      = Place{cache, "entries"}
	SearchIndex  = Place{cache, "index"}
	Findings     = Place{cache, "findings"}
	Vectors      = Place{cache, "vectors"}
	Verdicts     = Place{cache, "verdicts"}
	SyncMirrors  = Place{cache, "sync"}
	CopiedBundle = Place{cache, "copied.md"}

	textCaches = []Place{Entries, SearchIndex, Findings, Vectors, Verdicts, SyncMirrors, CopiedBundle}
)

// Caches that hold no memory.
var (
	ModelTables        = Place{cache, "models"}
	ProjectRoots       = Place{cache, "roots"}
	ClaudeDirectories  = Place{cache, "directories"}
	NestedInstructions = Place{cache, "nested"}
	Repositories       = Place{cache, "repositories"}
)

// State, whose loss costs some work but no memory.
var (
	Conversations    = Place{state, "conversations"} // a purge drops the summaries that hold its text
	Drafts           = Place{state, "drafts"}        // a purge's plan edits them
	Usage            = Place{state, "usage"}
	HookLog          = Place{state, "hook.log"}
	LastPurge        = Place{state, "last-purge"} // a token, by which a deep check under way notices a purge
	ProjectKeys      = Place{state, "projects"}
	MentionedMeaning = Place{state, "mentioned-meaning"}
)

// Derived are the places whose files quote memory or conversations, and can be spared.
// A purge deletes each file there that quotes what it destroys.
var Derived = []Place{Excerpts, HookLog}

// Path is where the place is, or with names, a file under it.
func (p Place) Path(env config.Environment, names ...string) string {
	return filepath.Join(p.base(env), p.name, filepath.Join(names...))
}

// ClearTextCaches deletes every cache that may hold memory's text.
func ClearTextCaches(env config.Environment) error {
	var failures []error
	for _, place := range textCaches {
		failures = append(failures, os.RemoveAll(place.Path(env)))
	}
	return errors.Join(failures...)
}
