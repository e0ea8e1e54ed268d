package textfile

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Unix times in these ranges fall between 1973 and 2286, in seconds and in milliseconds.
const (
	firstSecond, lastSecond = 1e8, 1e10
	firstMilli, lastMilli   = 1e11, 1e13
)

// UnixTime reads a count of seconds or of milliseconds, which its size tells apart.
func UnixTime(count int64) time.Time {
	if count >= firstSecond && count < lastSecond {
		return time.Unix(count, 0)
	}
	return time.UnixMilli(count)
}

// ParseTime reads a date, with or without a time, as people and programs write
// it. One with no zone is in local. It refuses to guess the order of 01/02/2026.
func ParseTime(text string, local *time.Location) (time.Time, error) {
	text = strings.TrimSpace(text)
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return at, nil
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		switch {
		case number >= firstSecond && number < lastSecond:
			return time.UnixMilli(int64(number * 1000)), nil
		case number >= firstMilli && number < lastMilli:
			return time.UnixMilli(int64(number)), nil
		}
	}
	for _, date := range []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日", "20060102", "2 Jan 2006", "2-Jan-2006", "2 January 2006",
		"Jan 2, 2006", "January 2, 2006",
	} {
		for _, clock := range []string{
			"", "T15:04:05", " 15:04:05", "T15:04", " 15:04", " 3:04:05 PM", " 3:04 PM", "150405",
		} {
			for _, zone := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC"} {
				in := local
				if zone == " UTC" {
					in = time.UTC
				}
				if at, err := time.ParseInLocation(date+clock+zone, text, in); err == nil {
					return at, nil
				}
			}
		}
	}
	return time.Time{},
		fmt.Errorf("%q is not a date that can be read one way only; write it as 2026-03-05 or 2026-03-05T14:30:00Z",
			text)
}
