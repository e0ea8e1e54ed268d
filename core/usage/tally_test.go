package usage

import (
	"testing"

	"memtend/core/memory"
	"memtend/core/testhome"
)

func TestATallyIsSummedUpWithoutLosingACount(t *testing.T) {
	h := testhome.New(t)
	entry := &memory.Entry{ID: "0123456789ab", Project: "shop"}
	for range 8000 {
		if err := Count(h.Env, []*memory.Entry{entry}); err != nil {
			t.Fatal(err)
		}
	}
	tally := Open(h.Env, "shop")
	if got, size := tally.Read()[entry.ID], len(h.Read(tally.Path)); got.Count != 8000 || size > longestTally {
		t.Errorf("%d uses in %d bytes", got.Count, size)
	}
}
