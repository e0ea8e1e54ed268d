package search

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"memtend/search/words"
)

// phrase is words in a fixed order, whatever stands between them, or else
// signs such as "->" that hold no word at all.
type phrase struct {
	flat  []byte
	open  bool // its last word is a prefix
	signs string
}

func newPhrase(c clause) phrase {
	flat := bytes.TrimSpace(flatten(nil, c.text))
	if len(flat) == 0 {
		return phrase{signs: c.text}
	}
	return phrase{flat: flat, open: c.open && !c.negated}
}

// flatASCII gives each ASCII letter and digit in lower case, and a space for the rest.
var flatASCII = sync.OnceValue(func() *[utf8.RuneSelf]byte {
	var table [utf8.RuneSelf]byte
	for b := range table {
		if table[b] = ' '; isWordRune(rune(b)) {
			table[b] = byte(unicode.ToLower(rune(b)))
		}
	}
	return &table
})

// flatten folds a text into buffer, with one space between words and none beside unspaced characters.
func flatten(buffer []byte, text string) []byte {
	table := flatASCII()
	flat, inWord := buffer[:0], 0
	for at := 0; at < len(text); {
		// This loop reads every candidate on a keystroke, so it does not branch on the letters.
		n := len(flat)
		flat = slices.Grow(flat, len(text)-at)[:n+len(text)-at]
		for ; at < len(text) && text[at] < utf8.RuneSelf; at++ {
			flat[n] = table[text[at]]
			letter := (int(flat[n]) + 255 - ' ') >> 8 // 1 unless it is a space
			n, inWord = n+(letter|inWord), letter
		}
		flat = flat[:n]
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case words.IsCJK(r):
			flat, inWord = append(bytes.TrimSuffix(flat, []byte{' '}), words.Fold(text[at:at+size])...), 0
		case isWordRune(r):
			flat, inWord = append(flat, words.Fold(text[at:at+size])...), 1
		case inWord == 1:
			flat, inWord = append(flat, ' '), 0
		}
		at += size
	}
	return flat
}

// in reports whether a flattened text has the phrase, and not just the ends of longer words.
func (p phrase) in(flat []byte) bool {
	joined := func(at int) bool {
		before, _ := utf8.DecodeLastRune(flat[:at])
		after, _ := utf8.DecodeRune(flat[at:])
		return isWordRune(before) && isWordRune(after)
	}
	for start := 0; ; start++ {
		found := bytes.Index(flat[start:], p.flat)
		if found < 0 {
			return false
		}
		if start += found; !joined(start) && (p.open || !joined(start+len(p.flat))) {
			return true
		}
	}
}

// verify zeroes the strength of each document that does not have the phrase.
func (p phrase) verify(ctx context.Context, strength []float64, document func(int) Document) error {
	const chunk = 512
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for start := 0; start < len(strength); start += chunk {
		readers.Go(func() error {
			var flat []byte
			has := func(text string) bool {
				if p.flat == nil {
					return strings.Contains(text, p.signs)
				}
				flat = flatten(flat, text)
				return p.in(flat)
			}
			for i := start; i < min(start+chunk, len(strength)) && ctx.Err() == nil; i++ {
				if strength[i] == 0 {
					continue
				}
				if d := document(i); !has(d.Heading) && !has(d.Body) {
					strength[i] = 0
				}
			}
			return ctx.Err()
		})
	}
	return readers.Wait()
}
