package core

import (
	"slices"
	"strconv"
	"strings"

	"memtend/core/bundle"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source/threelayer"
)

// Sweep is an entry that Clean would archive, and why.
type Sweep struct {
	Entry  *memory.Entry
	Reason memory.Message
}

// Clean archives the records that are expired, exactly repeated or long unused. It leaves Claude Code's files alone.
func (c *Catalog) Clean() (*change.Plan, []Sweep, error) {
	type repeat struct {
		project string
		bundle.Wording
	}
	records := slices.DeleteFunc(c.Live(), func(entry *memory.Entry) bool {
		return entry.Shape != memory.Record || entry.Copy || entry.Shared || entry.Kind == threelayer.LogKind
	})
	slices.SortFunc(records, bundle.NewestFirst)
	var sweeps []Sweep
	var swept []*memory.Entry
	newest := map[repeat]*memory.Entry{}
	for _, entry := range records {
		wording := repeat{entry.Project, bundle.WordingOf(entry)}
		reason := c.whySweep(entry, newest[wording])
		if reason.Format != "" {
			sweeps, swept = append(sweeps, Sweep{entry, reason}), append(swept, entry)
		} else if newest[wording] == nil && entry.Status != memory.Proposed {
			newest[wording] = entry
		}
	}
	a := c.begin()
	a.retire(nil, swept...)
	a.confirm = true
	plan, err := a.plan(titled(swept, memory.Say("Archived “%s”"), memory.Say("Archived %s entries")))
	return plan, sweeps, err
}

// unusedDays is how long a record goes without an edit, a keep or a recall before it counts as long unused.
const unusedDays = 180

func (c *Catalog) whySweep(entry, newer *memory.Entry) memory.Message {
	switch {
	case entry.Sticky, entry.SnoozedUntil.After(c.Now):
	case newer != nil && strings.EqualFold(newer.Key, entry.Key):
		return memory.Say("repeats the newer %s", newer.ID)
	case entry.Status == memory.Expired:
		return memory.Say("expired")
	case min(memory.DaysBetween(entry.Confirmed(), c.Now), memory.DaysBetween(entry.LastUsed, c.Now)) > unusedDays:
		return memory.Say("unused for over %s days", strconv.Itoa(unusedDays))
	}
	return memory.Message{}
}
