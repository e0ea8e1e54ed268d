package claudecode

import (
	"testing"
	"time"

	"memtend/core/memory"
)

func TestAStampDatesANoteOnlyAfterACopy(t *testing.T) {
	copied := time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)
	spring, edited := copied.AddDate(0, -3, 0), copied.AddDate(0, 0, 2)
	tests := []struct {
		name, stamp string
		mtime, want time.Time
	}{
		{"copied", spring.Format(time.RFC3339), copied, spring},
		{"copied, with no stamp", "", copied.Add(time.Second), copied.Add(time.Second)},
		{"copied, with a stamp from the future", edited.Format(time.RFC3339), copied, copied},
		{"edited by hand since", spring.Format(time.RFC3339), edited, edited},
	}
	var notes []*memory.Entry
	stamps := map[*memory.Entry]string{}
	for i, test := range tests {
		notes = append(notes, &memory.Entry{Updated: test.mtime})
		stamps[notes[i]] = test.stamp
	}
	dateCopies(notes, stamps)
	for i, test := range tests {
		if !notes[i].Updated.Equal(test.want) {
			t.Errorf("%s: dated %v, want %v", test.name, notes[i].Updated, test.want)
		}
	}
}
