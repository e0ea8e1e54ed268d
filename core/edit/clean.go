package edit

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"memtend/core/bundle"
	"memtend/core/change"
	"memtend/core/memory"
)

// Sweep is an entry that Clean would archive, and why.
type Sweep struct {
	Entry  *memory.Entry
	Reason memory.Message
}

// Clean archives the records that are expired, exactly repeated or long unused. It leaves Claude Code's files alone.
func (e *Editor) Clean() (*change.Plan, []Sweep, error) {
	type repeat struct {
		project string
		bundle.Wording
	}
	records := slices.DeleteFunc(e.Catalog.Live(), func(entry *memory.Entry) bool {
		return entry.Shape != memory.Record || entry.Copy || entry.Shared || entry.IsLog()
	})
	slices.SortFunc(records, bundle.NewestFirst)
	var sweeps []Sweep
	var swept []*memory.Entry
	newest := map[repeat]*memory.Entry{}
	for _, entry := range records {
		wording := repeat{entry.Project, bundle.WordingOf(entry)}
		reason := whySweep(entry, newest[wording], e.Catalog.Now)
		if reason.Format != "" {
			sweeps, swept = append(sweeps, Sweep{entry, reason}), append(swept, entry)
		} else if newest[wording] == nil && entry.Status != memory.Proposed {
			newest[wording] = entry
		}
	}
	a := e.Begin()
	if err := a.Retire(nil, swept...); err != nil {
		return nil, nil, err
	}
	a.Confirm = true
	plan, err := a.Plan(titled(swept, memory.Say("Archived “%s”"), memory.Say("Archived %s entries")))
	return plan, sweeps, err
}

// unusedDays is how long a record goes without an edit, a keep or a recall before it counts as long unused.
const unusedDays = 180

func whySweep(entry, newer *memory.Entry, now time.Time) memory.Message {
	switch {
	case entry.Sticky, entry.SnoozedUntil.After(now):
	case newer != nil && strings.EqualFold(newer.Key, entry.Key):
		return memory.Say("repeats the newer %s", newer.ID)
	case entry.Status == memory.Expired:
		return memory.Say("expired")
	case min(memory.DaysBetween(entry.Confirmed(), now), memory.DaysBetween(entry.LastUsed, now)) > unusedDays:
		return memory.Say("unused for over %s days", strconv.Itoa(unusedDays))
	}
	return memory.Message{}
}

// KeepNewest archives all but the newest of some entries that say the same.
func (e *Editor) KeepNewest(repeats []*memory.Entry) (*change.Plan, error) {
	return e.Archive(slices.SortedFunc(slices.Values(repeats), bundle.NewestFirst)[1:], memory.Person)
}
