package source

import (
	"os"
	"testing"

	"memtend/core/testhome"
)

// An edit may keep both the size and the date, as moving a line does.
func TestAStampKnowsWhenABackdatedFileWasWritten(t *testing.T) {
	note := testhome.New(t).Project("shop").Note("a.md", "Ship weekly.\n", 30)
	var stamp Stamp
	stamp.Add(note)
	if info, err := os.Stat(note); err != nil || stamp.newest <= info.ModTime().UnixNano() {
		t.Errorf("the stamp knows only the file's date; %v", err)
	}
}
