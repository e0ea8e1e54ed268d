package store

import (
	"slices"
	"strings"
	"time"

	"memtend/core/memory"
)

// Purges knows which lines of the logs some purges have destroyed, on this machine or another.
type Purges struct {
	known []memory.Project
	// until holds, for each purged entry and each locator that it had before, when it lost that locator.
	until map[purgedEntry]time.Time
	// projects holds the keys of the projects in which a record's id was purged.
	projects map[string][]string
}

type purgedEntry struct {
	source           memory.SourceName
	project, locator string
}

// NewPurges reads the purges among some marks. The known projects give the former keys of each.
func NewPurges(marks []Mark, known []memory.Project) Purges {
	p := Purges{known, map[purgedEntry]time.Time{}, map[string][]string{}}
	marks = slices.DeleteFunc(slices.Clone(marks), func(mark Mark) bool { return mark.Op != Purge && mark.Op != Move })
	slices.SortStableFunc(marks, func(a, b Mark) int { return b.Timestamp.Compare(a.Timestamp.Time) })
	for _, mark := range marks {
		if mark.Op == Move && !p.covers(mark, mark.To) {
			continue
		}
		for _, target := range mark.Targets {
			if !p.covers(mark, target.Locator) {
				p.until[p.entry(mark, target.Locator)] = mark.Timestamp.Time
			}
			if mark.Source == memory.Store {
				p.projects[target.Locator] = append(p.projects[target.Locator], p.project(mark.Project).Keys()...)
			}
		}
	}
	return p
}

func (p Purges) project(key string) memory.Project {
	if at := slices.IndexFunc(p.known, func(project memory.Project) bool { return project.Has(key) }); at >= 0 {
		return p.known[at]
	}
	return memory.Project{Key: key}
}

func (p Purges) entry(mark Mark, locator string) purgedEntry {
	return purgedEntry{mark.Source, p.project(mark.Project).Key, locator}
}

// covers reports whether the entry that had a locator at the time of a mark was purged afterwards.
func (p Purges) covers(mark Mark, locator string) bool {
	return mark.Timestamp.Before(p.until[p.entry(mark, locator)])
}

// TakeMark reports whether a mark holds the sticky copy of a purged entry.
func (p Purges) TakeMark(mark Mark) bool {
	return mark.Copy != nil && len(mark.Targets) > 0 && p.covers(mark, mark.Targets[0].Locator)
}

// TakeRecord reports whether a line in a folder of a store is a version of a purged record.
// The prefix is the store's.
func (p Purges) TakeRecord(prefix, folder string, record Record) bool {
	if len(p.projects) == 0 {
		return false
	}
	keys := slices.Concat(p.projects[prefix+"#"+record.ID], p.projects[prefix+"#"+lostEditID(record)])
	return slices.ContainsFunc(keys, func(key string) bool {
		return folder == key || strings.HasSuffix(folder, "-"+memory.Hash(key)) || memory.NameKey(folder) == key
	})
}
