// Package marks folds the log of what the person said onto entries. It does no I/O.
package marks

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source/store"
)

// Key names an entry within a project.
type Key struct {
	Source  memory.SourceName
	Locator string
}

// KeyOf returns an entry's key.
func KeyOf(entry *memory.Entry) Key { return Key{entry.Source, entry.Locator} }

// pinState is where the person made an entry sticky.
type pinState uint8

const (
	neverPinned pinState = iota
	unpinned
	pinnedHere
	pinnedEverywhere
)

// state is the sum of the marks on one entry.
type state struct {
	target  store.Target
	pin     pinState
	lastPin *store.Mark     // which has the copy
	tags    map[string]bool // true when added, false when removed

	kept, snoozed, restored time.Time
	accepted, purged        bool
	status                  memory.Status // archived, superseded or empty
	by                      *store.Successor
}

// Set is the sum of a project's marks.
type Set struct {
	states    map[Key]*state
	dismissed map[string]bool
	// followed holds the locator under which the log still knows an entry that something else has changed.
	followed map[Key]string
}

// Sort puts the marks of all machines in the order in which they apply.
func Sort(log []store.Mark) {
	slices.SortStableFunc(log, func(a, b store.Mark) int { return a.Timestamp.Compare(b.Timestamp.Time) })
}

// Fold sums up sorted marks. A pin in a log under globalDir holds in every project.
func Fold(log []store.Mark, globalDir string) *Set {
	set := &Set{map[Key]*state{}, map[string]bool{}, map[Key]string{}}
	for i := range log {
		mark := &log[i]
		for _, id := range mark.Findings {
			set.dismissed[id] = true
		}
		for _, target := range mark.Targets {
			key := Key{mark.Source, target.Locator}
			sum := cmp.Or(set.states[key], &state{})
			if target.Sketch != "" {
				sum.target = target
			}
			if mark.Op == store.Move {
				delete(set.states, key)
				key.Locator = mark.To
			}
			sum.add(mark, change.Within(globalDir, mark.Path))
			set.states[key] = sum
		}
	}
	return set
}

func (s *state) add(mark *store.Mark, inGlobalLog bool) {
	switch when := mark.Timestamp.Time; mark.Op {
	case store.Pin:
		s.addPin(mark, inGlobalLog)
	case store.Unpin:
		s.pin = unpinned
		s.setTag(memory.StickyTag, false)
	case store.Tag, store.Untag:
		for _, tag := range mark.Tags {
			s.setTag(tag, mark.Op == store.Tag)
		}
		switch {
		case !slices.Contains(mark.Tags, memory.StickyTag):
		case mark.Op == store.Untag:
			s.pin = unpinned
		case s.pin < pinnedHere:
			s.addPin(mark, inGlobalLog)
		}
	case store.Keep:
		s.kept, s.snoozed, s.accepted = when, time.Time{}, true
	case store.Snooze:
		s.snoozed = mark.Until.Time
	case store.Accept:
		s.accepted = true
	case store.Archive:
		s.status, s.by = memory.Archived, nil
	case store.Supersede:
		s.status, s.by = memory.Superseded, mark.By
	case store.Restore:
		s.status, s.by, s.restored = "", nil, when
	case store.Purge:
		*s = state{purged: true}
	}
}

func (s *state) addPin(mark *store.Mark, inGlobalLog bool) {
	s.pin, s.lastPin, s.accepted = pinnedHere, mark, true
	if inGlobalLog {
		s.pin = pinnedEverywhere
	}
}

func (s *state) setTag(tag string, added bool) {
	if s.tags == nil {
		s.tags = map[string]bool{}
	}
	s.tags[tag] = added
}

func (s *Set) of(entry *memory.Entry) *state { return s.states[KeyOf(entry)] }

// Has reports whether any mark names a key.
func (s *Set) Has(key Key) bool { return s.states[key] != nil }

// Pinned reports whether a mark, and not the entry's own file, makes it sticky.
func (s *Set) Pinned(entry *memory.Entry) bool {
	sum := s.of(entry)
	return sum != nil && sum.pin >= pinnedHere
}

// Purged reports whether the person purged an entry.
func (s *Set) Purged(entry *memory.Entry) bool {
	sum := s.of(entry)
	return sum != nil && sum.purged
}

// Dismissed reports whether the person dismissed the finding with this id.
func (s *Set) Dismissed(id string) bool { return s.dismissed[id] }

// FormerLocator returns the locator that the log has for an entry which something else has since changed.
func (s *Set) FormerLocator(entry *memory.Entry) (string, bool) {
	locator, ok := s.followed[KeyOf(entry)]
	return locator, ok
}

// Since is when an entry came, or last came back.
func (s *Set) Since(entry *memory.Entry) time.Time {
	if sum := s.of(entry); sum != nil && sum.restored.After(entry.Updated) {
		return sum.restored
	}
	return entry.Updated
}

// Apply marks the entries, drops the purged ones, and adds a copy of each sticky one that is gone.
func (s *Set) Apply(entries []*memory.Entry, project memory.Project) []*memory.Entry {
	for _, entry := range entries {
		// A model cannot pin by way of a tag.
		entry.Sticky = entry.Sticky || entry.Actor != memory.Model && slices.Contains(entry.Tags, memory.StickyTag)
		if project.IsGlobal() {
			entry.StickyGlobal = entry.Sticky
		}
	}
	if len(s.states) > 0 {
		for _, key := range s.follow(entries) {
			if sum := s.states[key]; sum.pin >= pinnedHere && sum.lastPin.Copy != nil {
				entries = append(entries, copyOf(key, sum.lastPin, project))
			}
		}
		for _, entry := range entries {
			if sum := s.of(entry); sum != nil {
				sum.applyTo(entry, project)
			}
		}
		// A note that is written again under a purged name is a new one.
		entries = slices.DeleteFunc(entries, func(e *memory.Entry) bool {
			return e.Shape == memory.Record && s.Purged(e)
		})
	}
	s.supersedeKeyed(entries)
	return entries
}

func (s *state) applyTo(entry *memory.Entry, project memory.Project) {
	if s.pin != neverPinned {
		entry.Sticky, entry.StickyGlobal = s.pin >= pinnedHere, s.pin == pinnedEverywhere
	}
	entry.KeptOn, entry.SnoozedUntil = s.kept, s.snoozed
	if len(s.tags) > 0 {
		tags := slices.DeleteFunc(slices.Concat(entry.Tags, slices.Collect(maps.Keys(s.tags))), func(tag string) bool {
			added, mentioned := s.tags[tag]
			return mentioned && !added
		})
		slices.Sort(tags)
		entry.Tags = slices.Compact(tags)
	}
	if s.accepted && entry.Status == memory.Proposed {
		entry.Status = memory.Active
	}
	// Text that stands in a file reaches Claude whatever a mark says, so it is shown as live.
	if s.status != "" && entry.Shape == memory.Record {
		entry.Status = s.status
		if s.by != nil {
			entry.SupersededBy = s.by.ID(project)
		}
	}
}

func copyOf(key Key, pin *store.Mark, project memory.Project) *memory.Entry {
	kept := pin.Copy
	entry := &memory.Entry{
		Source: key.Source, Shape: memory.Record, Locator: key.Locator, Path: pin.Path, Line: pin.Line, Copy: true,
		Kind: kept.Kind, Title: kept.Title, Description: kept.Description, Text: kept.Text, Updated: kept.Updated.Time,
	}
	project.Name = cmp.Or(project.Name, kept.Project, project.Key)
	entry.Identify(project)
	return entry
}
