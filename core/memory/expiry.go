package memory

import "time"

// Outlived reports whether more than ttl_days have passed since a time. A ttlDays of 0 never passes.
func Outlived(since, now time.Time, ttlDays int) bool {
	return ttlDays > 0 && now.Sub(since) > time.Duration(ttlDays)*Day
}
