package review

import (
	"slices"
	"time"

	"memtend/core/catalog"
	"memtend/core/memory"
)

// noticeDays is how long before it expires an entry is shown, or half of ttl_days if that is less.
const noticeDays = 7

// Expiring is an entry that will soon be left out of recall.
type Expiring struct {
	Entry *memory.Entry
	On    time.Time
}

// Expiring returns what the person asked to have remembered and is about to expire, the soonest first.
// That is any record of our own store but a conversation's summary, which nobody asks for.
func (r *Reviewer) Expiring() (soon []Expiring) {
	now := r.Catalog.Now
	for _, part := range r.Catalog.Parts {
		ttlDays := part.Settings.TTLDays
		horizon := now.Add(time.Duration(min(noticeDays, ttlDays/2)) * memory.Day)
		for _, entry := range part.Entries {
			asked := entry.Traits().Own && entry.Kind != memory.KindSummary && !entry.SnoozedUntil.After(now)
			if asked && catalog.MayExpire(entry) && memory.Outlived(entry.Confirmed(), horizon, ttlDays) {
				soon = append(soon, Expiring{entry, entry.Confirmed().Add(time.Duration(ttlDays) * memory.Day)})
			}
		}
	}
	slices.SortStableFunc(soon, func(a, b Expiring) int { return a.On.Compare(b.On) })
	return soon
}
