package memory

// Traits are what sets one source's entries apart. Code outside the sources asks for a trait, not for a name.
type Traits struct {
	// Instructs says that people wrote its text for Claude to follow. It is not Claude's own work.
	Instructs bool
	// Indexed says that it is folders of notes, each with a MEMORY.md through which Claude finds them.
	Indexed bool
	// Own says that it is memtend's store, whose logs also hold the marks.
	Own bool
	// Foreign says that another program owns it. memtend never writes there, and retires an entry by a mark alone.
	Foreign bool
	// StableIDs says that each entry has an id of its own, which no edit changes.
	StableIDs bool
	// Logs says that it repeats each fact in a daily note, of the kind KindLog.
	Logs bool
}

// SourceNames lists the sources.
var SourceNames = []SourceName{AutoMemory, Instructions, Store, ClaudeMem, ThreeLayer}

// Traits are those of the entry's source.
func (e *Entry) Traits() Traits { return e.Source.Traits() }

// Traits says what sets the source apart.
func (s SourceName) Traits() Traits {
	switch s {
	case AutoMemory:
		return Traits{Indexed: true}
	case Instructions:
		return Traits{Instructs: true}
	case Store:
		return Traits{Own: true, StableIDs: true}
	case ClaudeMem:
		return Traits{Foreign: true, StableIDs: true}
	case ThreeLayer:
		return Traits{Logs: true}
	}
	return Traits{}
}

// The kinds that memtend treats apart. A source may have others.
const (
	KindFact       = "fact"
	KindPreference = "preference"
	KindSummary    = "summary"
	KindFeedback   = "feedback"
	KindUser       = "user"
	KindLog        = "log"
	KindProject    = "project"
)

// IsPreference reports whether the entry says how the user wants things done.
func (e *Entry) IsPreference() bool {
	return e.Kind == KindFeedback || e.Kind == KindUser || e.Kind == KindPreference
}

// IsOwnSummary reports whether the entry is memtend's own account of a conversation.
func (e *Entry) IsOwnSummary() bool { return e.Kind == KindSummary && e.Actor == Hook }

// IsLog reports whether the entry only notes that a fact was stored.
func (e *Entry) IsLog() bool { return e.Kind == KindLog && e.Traits().Logs }
