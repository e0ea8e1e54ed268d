package secret

import (
	"iter"
	"strings"
)

// Lines is strings.Lines, except that the lines of one private span or key come as one.
func Lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		spans, start, end := Indivisible(text), 0, 0
		for line := range strings.Lines(text) {
			end += len(line)
			for len(spans) > 0 && spans[0].End <= end {
				spans = spans[1:]
			}
			if len(spans) > 0 && spans[0].Start < end {
				continue
			}
			if !yield(text[start:end]) {
				return
			}
			start = end
		}
	}
}

// BoundLines marks the lines, from 0, that belong to a private span or key of several lines.
func BoundLines(lines []string) map[int]bool {
	bound, first := map[int]bool{}, 0
	for piece := range Lines(strings.Join(lines, "\n") + "\n") {
		count := strings.Count(piece, "\n")
		for i := first; i < first+count && count > 1; i++ {
			bound[i] = true
		}
		first += count
	}
	return bound
}
