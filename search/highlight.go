package search

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	blugesearch "github.com/blugelabs/bluge/search"
	"github.com/blugelabs/bluge/search/highlight"
)

// maxSpotsWeighed bounds the places of one word that a snippet is chosen from: bluge compares each with every other.
const maxSpotsWeighed = 64

// Range is a span of bytes in a text.
type Range struct{ Start, End int }

// Snippet is one line of a text, with the matching words marked.
type Snippet struct {
	Text  string
	Marks []Range
}

// Highlighter finds the words of a query in any text. The zero value finds none.
type Highlighter struct {
	words []word
	signs []string
}

// spot is a place where one of the query's words stands.
type spot struct {
	Range
	word int
}

func (h Highlighter) spots(text string) (spots []spot) {
	if len(h.words) > 0 {
		for t := range tokens(text) {
			if n := slices.IndexFunc(h.words, func(w word) bool { return w.closeness(t.term) != unrelated }); n >= 0 {
				spots = append(spots, spot{t.Range, n})
			}
		}
	}
	for n, sign := range h.signs {
		for at := 0; ; {
			found := strings.Index(text[at:], sign)
			if found < 0 {
				break
			}
			at += found + len(sign)
			spots = append(spots, spot{Range{at - len(sign), at}, len(h.words) + n})
		}
	}
	slices.SortStableFunc(spots, func(a, b spot) int { return a.Start - b.Start })
	return spots
}

// Highlight returns where the query's words stand in text, in order and without overlaps.
func (h Highlighter) Highlight(text string) (marks []Range) {
	for _, s := range h.spots(text) {
		if last := len(marks) - 1; last >= 0 && s.Start <= marks[last].End {
			marks[last].End = max(marks[last].End, s.End)
		} else {
			marks = append(marks, s.Range)
		}
	}
	return marks
}

// Snippet returns at most maxRunes of text, on one line, from where the most of the query's words meet.
func (h Highlighter) Snippet(text string, maxRunes int) Snippet {
	text, maxRunes = strings.Join(strings.Fields(text), " "), max(maxRunes, 2)
	if utf8.RuneCountInString(text) > maxRunes {
		best := densest(text, h.spots(text), maxRunes*3/4)
		start := best
		for lead := maxRunes / 5; lead > 0 && start > 0; lead-- {
			_, size := utf8.DecodeLastRuneInString(text[:start])
			start -= size
		}
		if start > 0 {
			start += strings.IndexByte(text[start:best], ' ') + 1
			text = "…" + text[start:]
		}
		text = clip(text, maxRunes)
	}
	return Snippet{text, h.Highlight(text)}
}

// densest returns where the first word stands of the stretch of text that has the most different words.
func densest(text string, spots []spot, runes int) int {
	byWord := blugesearch.TermLocationMap{}
	for _, s := range spots {
		if word := strconv.Itoa(s.word); len(byWord[word]) < maxSpotsWeighed {
			byWord.AddLocation(word, &blugesearch.Location{Start: s.Start, End: s.End})
		}
	}
	if len(byWord) == 0 {
		return 0
	}
	best, scorer := &highlight.Fragment{}, highlight.NewFragmentScorer(byWord)
	// The fragmenter gives up near a replacement character, which leaves the first word as the answer.
	fragmenter := highlight.NewSimpleFragmenterSized(runes)
	for _, fragment := range fragmenter.Fragment([]byte(text), highlight.OrderTermLocations(byWord)) {
		scorer.Score(fragment)
		if fragment.Score > best.Score {
			best = fragment
		}
	}
	return spots[slices.IndexFunc(spots, func(s spot) bool { return s.Start >= best.Start })].Start
}

func clip(text string, maxRunes int) string {
	runes, cut := 0, 0
	for at := range text {
		if runes++; runes == maxRunes {
			cut = at
		} else if runes > maxRunes {
			return text[:cut] + "…"
		}
	}
	return text
}
