package secret

import (
	"cmp"
	"slices"
	"strings"
)

// Indivisible returns the private spans and keys that run over several lines, in order of their start.
// Half of one is not recognised, so whatever divides a text keeps each of them in one piece.
func Indivisible(text string) []Span {
	spans := Private(text)
	if strings.Contains(text, "PRIVATE KEY") { // spares most texts the search
		spans = append(spans, Find(text)...)
	}
	spans = slices.DeleteFunc(spans, func(span Span) bool { return !strings.Contains(text[span.Start:span.End], "\n") })
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	return spans
}
