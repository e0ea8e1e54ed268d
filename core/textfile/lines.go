package textfile

import (
	"bytes"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Lines yields the lines of a log that are not blank, trimmed and numbered from
// 1. Unlike Decode it lets bad bytes through, so that a torn line spoils only itself.
func Lines(data []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		number := 0
		for line := range bytes.Lines(text) {
			number++
			if line = bytes.TrimSpace(line); len(line) > 0 && !yield(number, line) {
				return
			}
		}
	}
}
