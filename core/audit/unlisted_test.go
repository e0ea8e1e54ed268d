package audit

import (
	"testing"

	"memtend/core/memory"
)

func TestSaysUnlisted(t *testing.T) {
	for text, want := range map[string]bool{
		"Old glaze recipes. This note is deliberately left out of the index.": true,
		"This file stays for old links, and is not listed in `MEMORY.md`.":    true,
		"本笔记故意不列入索引。":                                                         true,
		"Prices are not listed in MEMORY.md.":                                 false,
		"This note is not about clay. Add new recipes to the index.":          false,
	} {
		if got := SaysUnlisted(&memory.Entry{Text: text}); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
