package audit

import (
	"path/filepath"
	"strings"
	"testing"

	"memtend/core/memory"
)

func TestNearestRanksWholeEntries(t *testing.T) {
	entries := folder{}.note("kiln.md", "The kiln cools overnight. Open the kiln lid slowly; the shelves crack.").
		note("yard.md", "Sweep the yard overnight.").note("rent.md", "Rent is due monthly.").
		note("firing.md", "Load the kiln shelves, then close the lid.").
		file("CLAUDE.md", "- The kiln lid is heavy.\n- The kiln is hot.").note("gone.md", "The kiln cools overnight.")
	entries[len(entries)-1].Status = memory.Archived
	similarity := NewSimilarity(entries)
	for count, want := range map[int]string{1: "firing.md", 5: "firing.md CLAUDE.md yard.md"} {
		var names []string
		for _, entry := range similarity.Nearest(entries[0], count) {
			names = append(names, filepath.Base(entry.Path))
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("nearest %d: %q, want %q", count, got, want)
		}
	}
	if near := similarity.Nearest(&memory.Entry{ID: "unknown"}, 3); len(near) > 0 {
		t.Errorf("an entry that was not read has neighbours: %v", near)
	}
}
