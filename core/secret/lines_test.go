package secret

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestLinesKeepASpanInOnePiece(t *testing.T) {
	for _, want := range [][]string{
		{"a\n", "b <private>c</private>\n", "d"},
		{"a\n", "b <private>\n\nc</private> d\n", "e\n"},
		{"<private>a\nb</private> <private>c\nd</private>\n", "e\n"},
		{"a\n", "<private>never closed\nb\n"},
	} {
		if got := slices.Collect(Lines(strings.Join(want, ""))); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	bound := BoundLines([]string{"a", "<private>", "b", "</private>", "<private>c</private>"})
	if got := slices.Sorted(maps.Keys(bound)); !slices.Equal(got, []int{1, 2, 3}) {
		t.Error(got)
	}
}
