package pane

import (
	"memtend/core"
	"memtend/core/bundle"
	"memtend/core/catalog"
	"memtend/core/deep"
	"memtend/core/exchange"
	"memtend/core/memory"
	"memtend/core/review"
	"memtend/core/setup"
	"memtend/tui/keys"
)

// State is all that a pane may read. Nothing that it points to ever changes, so a job may keep one, and the
// screen draws again exactly when a State differs from the last. Keep it comparable.
type State struct {
	*Look
	Curator  *core.Curator
	Loaded   *core.Loaded   // never nil in a pane
	Findings *Findings      // empty until the first check ends
	Survey   *Survey        // empty until the first survey ends
	Seen     *Seen          // nil until a change is
	Choices  *Choices       // the person's say in the bundle
	Bundle   *bundle.Bundle // nil until it is first made

	Tab     keys.Name // of the tab that is shown; work that only one needs waits until it is
	Program string    // this binary's absolute path

	MeaningOn, MeaningFailed bool // of search by meaning

	DeepChecking bool // a model's answer is awaited

	Piped                                  bool // copying the bundle hands it to standard output
	Typing                                 bool // in the pane that is in front
	Filtering                              bool // its rows, so that none is to be folded away
	ListWidth, PreviewWidth, PreviewHeight int  // in cells; the preview has none in a small window
}

// Survey is what Review and Health show besides findings.
type Survey struct {
	Ready    bool
	Changes  review.Changes
	Expiring []review.Expiring
	Incoming []exchange.Offer // notes from another machine
	Health   catalog.Health
	Stats    catalog.Stats
	Looked   []setup.Check
	Deep     deep.Status
}

// In returns the State with nothing yet read of a curator's memory. The task stays.
func (s State) In(curator *core.Curator) State {
	choices := &Choices{}
	if s.Choices != nil {
		choices.task = s.Choices.task
	}
	return State{Look: s.Look, Piped: s.Piped, Program: s.Program, Tab: s.Tab, Curator: curator,
		Findings: &Findings{}, Survey: &Survey{}, Choices: choices, Seen: s.Seen}
}

// ScopeName says whose memory this is.
func (s State) ScopeName() string {
	if s.Loaded != nil && s.Loaded.All {
		return s.T("all projects")
	}
	return s.Curator.Project().Name
}

// entry is the entry with an id, or nil.
func (s State) entry(id string) *memory.Entry { return s.Loaded.ByID(id) }
