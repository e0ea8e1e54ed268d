package core

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source/store"
)

// place names an entry within a project.
type place struct {
	source  memory.SourceName
	locator string
}

func placeOf(entry *memory.Entry) place { return place{entry.Source, entry.Locator} }

// reach is where the person made an entry sticky.
type reach uint8

const (
	unsaid reach = iota
	nowhere
	here
	everywhere
)

// said is the sum of the marks on one entry.
type said struct {
	target store.Target
	pin    reach
	pinned *store.Mark     // the latest pin, which has the copy
	tags   map[string]bool // true when added, false when removed

	kept, snoozed, restored time.Time
	accepted, purged        bool
	status                  memory.Status // archived, superseded or empty
	by                      *store.Successor
}

// ledger is the sum of a project's marks.
type ledger struct {
	entries   map[place]*said
	dismissed map[string]bool
	// followed holds the locator under which marks still know an entry that something else has changed.
	followed map[place]string
}

func sortMarks(marks []store.Mark) {
	slices.SortStableFunc(marks, func(a, b store.Mark) int { return a.Timestamp.Compare(b.Timestamp.Time) })
}

func (c *Catalog) fold(marks []store.Mark) *ledger {
	l := &ledger{map[place]*said{}, map[string]bool{}, map[place]string{}}
	globalLogs := filepath.Join(c.store.MarksDir(), memory.GlobalKey)
	for i := range marks {
		mark := &marks[i]
		for _, id := range mark.Findings {
			l.dismissed[id] = true
		}
		for _, target := range mark.Targets {
			at := place{mark.Source, target.Locator}
			s := cmp.Or(l.entries[at], &said{})
			if target.Sketch != "" {
				s.target = target
			}
			if mark.Op == store.Move {
				delete(l.entries, at)
				at.locator = mark.To
			}
			s.add(mark, change.Within(globalLogs, mark.Path))
			l.entries[at] = s
		}
	}
	return l
}

func (s *said) add(mark *store.Mark, inGlobalLog bool) {
	switch when := mark.Timestamp.Time; mark.Op {
	case store.Pin:
		if s.pin, s.pinned, s.accepted = here, mark, true; inGlobalLog {
			s.pin = everywhere
		}
	case store.Unpin:
		s.pin = nowhere
	case store.Tag, store.Untag:
		if s.tags == nil {
			s.tags = map[string]bool{}
		}
		for _, tag := range mark.Tags {
			s.tags[tag] = mark.Op == store.Tag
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
		*s = said{purged: true}
	}
}

func (l *ledger) of(entry *memory.Entry) *said { return l.entries[placeOf(entry)] }

// since is when an entry came, or last came back.
func (l *ledger) since(entry *memory.Entry) time.Time {
	if s := l.of(entry); s != nil && s.restored.After(entry.Updated) {
		return s.restored
	}
	return entry.Updated
}

// applyTo marks the entries, drops the purged ones, and adds a copy of each sticky one that is gone.
func (l *ledger) applyTo(entries []*memory.Entry, project memory.Project) []*memory.Entry {
	if project.IsGlobal() {
		for _, entry := range entries {
			entry.StickyGlobal = entry.Sticky
		}
	}
	if len(l.entries) == 0 {
		return entries
	}
	for _, at := range l.follow(entries) {
		if s := l.entries[at]; s.pin >= here && s.pinned.Copy != nil {
			entries = append(entries, copyOf(at, s.pinned, project))
		}
	}
	return slices.DeleteFunc(entries, func(entry *memory.Entry) bool {
		s := l.of(entry)
		if s != nil {
			s.applyTo(entry, project)
		}
		// A note that is written again under a purged name is a new one.
		return s != nil && s.purged && entry.Shape == memory.Record
	})
}

func (s *said) applyTo(entry *memory.Entry, project memory.Project) {
	if s.pin != unsaid {
		entry.Sticky, entry.StickyGlobal = s.pin >= here, s.pin == everywhere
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
		if entry.Status = s.status; s.by != nil {
			entry.SupersededBy = s.by.ID(project)
		}
	}
}

func copyOf(at place, pin *store.Mark, project memory.Project) *memory.Entry {
	kept := pin.Copy
	entry := &memory.Entry{
		Source: at.source, Shape: memory.Record, Locator: at.locator, Path: pin.Path, Line: pin.Line, Copy: true,
		Kind: kept.Kind, Title: kept.Title, Description: kept.Description, Text: kept.Text, Updated: kept.Updated.Time,
	}
	project.Name = cmp.Or(project.Name, kept.Project, project.Key)
	entry.Identify(project)
	return entry
}
