package secret

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// Whole is a text whose secrets and private spans are known, so that any part of it can be masked.
// A part alone may hide nothing: a row needs its table's header, and a line the tag that stands above it.
type Whole struct {
	text   string
	hidden []hiddenSpan // in order, without overlaps
}

type hiddenSpan struct {
	start, end int
	mask       string
}

// Scan finds what is to be hidden in a whole file, or in an entry's text.
func Scan(text string) Whole {
	var all []hiddenSpan
	for _, span := range Private(text) {
		all = append(all, hiddenSpan{span.Start, span.End, PrivateMask})
	}
	for _, span := range Find(text) {
		if span.Name != InvisibleText { // which any part shows by itself
			all = append(all, hiddenSpan{span.Start, span.End, Mask})
		}
	}
	slices.SortStableFunc(all, func(a, b hiddenSpan) int { return cmp.Compare(a.start, b.start) })
	whole := Whole{text: text}
	for _, span := range all {
		if last := len(whole.hidden) - 1; last >= 0 && span.start < whole.hidden[last].end {
			whole.hidden[last].end = max(whole.hidden[last].end, span.end)
		} else {
			whole.hidden = append(whole.hidden, span)
		}
	}
	return whole
}

func (w Whole) touching(start, end int) []hiddenSpan {
	from := sort.Search(len(w.hidden), func(i int) bool { return w.hidden[i].end > start })
	to := sort.Search(len(w.hidden), func(i int) bool { return w.hidden[i].start >= end })
	return w.hidden[from:max(from, to)]
}

// Redact returns the bytes from start to end, with everything masked that the whole text hides in them.
func (w Whole) Redact(start, end int) string {
	var part strings.Builder
	for _, span := range w.touching(start, end) {
		part.WriteString(w.text[start:max(start, span.start)])
		part.WriteString(span.mask)
		start = min(span.end, end)
	}
	part.WriteString(w.text[start:end])
	return Redact(part.String())
}

// StandsAlone reports whether a part, taken out and redacted by itself, hides all that the whole hides in it.
func (w Whole) StandsAlone(start, end int) bool {
	return len(w.touching(start, end)) == 0 || Redact(w.text[start:end]) == w.Redact(start, end)
}

// Quote returns a part that is safe to keep away from its text: as written if it stands alone, and else masked.
func (w Whole) Quote(start, end int) string {
	if w.StandsAlone(start, end) {
		return w.text[start:end]
	}
	return w.Redact(start, end)
}

// RedactWithin masks a quote by the text that it is from. A quote that is hidden in one of the places
// where it stands is masked.
func RedactWithin(text, quote string) string {
	whole := Scan(text)
	for from := 0; quote != "" && len(whole.hidden) > 0; from++ {
		at := strings.Index(text[from:], quote)
		if at < 0 {
			break
		}
		from += at
		if !whole.StandsAlone(from, from+len(quote)) {
			return whole.Redact(from, from+len(quote))
		}
	}
	return Redact(quote)
}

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
