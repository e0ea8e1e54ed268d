package textfile

import (
	"testing"
	"time"
)

func TestParseTime(t *testing.T) {
	beijing := time.FixedZone("", 8*60*60)
	for want, spellings := range map[string][]string{
		"2026-03-04T16:00:00Z": {"2026-03-05", " 2026/3/5 ", "2026.03.05", "2026年3月5日", "20260305", "5 Mar 2026",
			"March 5, 2026"},
		"2026-03-05T06:30:00Z": {
			"2026-03-05T06:30:00Z", "2026-03-05T14:30:00.000", "2026-03-05 14:30", "2026-03-05 08:30:00+0200",
			"2026-03-05 06:30:00 UTC", "20260305143000", "1772692200", "1772692200000",
		},
	} {
		for _, text := range spellings {
			if at, err := ParseTime(text, beijing); err != nil || at.UTC().Format(time.RFC3339) != want {
				t.Errorf("%q: got %v, %v; want %s", text, at.UTC(), err, want)
			}
		}
	}
	for _, text := range []string{"", "01/02/2026", "1.2.3", "46086", "2026-02-30", "yesterday"} {
		if at, err := ParseTime(text, beijing); err == nil {
			t.Errorf("%q was read as %v", text, at)
		}
	}
}

func FuzzParseTime(f *testing.F) {
	f.Add("2026-03-05 14:30")
	f.Add("1e9")
	f.Fuzz(func(t *testing.T, text string) {
		if at, err := ParseTime(text, time.UTC); err == nil && (at.Year() < 0 || at.Year() > 9999) {
			t.Fatalf("%q gave a year that JSON cannot hold: %v", text, at)
		}
	})
}
