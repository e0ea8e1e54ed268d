package token

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// wordStart is SentencePiece's sign for the space before a word.
const wordStart = "▁"

func (t *Tokenizer) unigramWords(text string) iter.Seq[string] {
	return strings.FieldsSeq(strings.ReplaceAll(t.charMap.normalize(text), wordStart, " "))
}

// appendLikeliest splits a word into the pieces with the highest total score.
func (t *Tokenizer) appendLikeliest(ids []int32, word string) []int32 {
	word = wordStart + word
	type step struct {
		score float64
		from  int
		id    int32
		found bool
	}
	best := make([]step, len(word)+1) // the best way to reach each byte
	offer := func(from, length int, id int32, score float32) {
		total := best[from].score + float64(score)
		if to := &best[from+length]; !to.found || total > to.score {
			*to = step{total, from, id, true}
		}
	}
	for from := range word {
		_, size := utf8.DecodeRuneInString(word[from:])
		for length, id := range t.prefixes(word[from:]) {
			offer(from, length, id, math.Float32frombits(binary.LittleEndian.Uint32(t.scores[4*id:])))
		}
		offer(from, size, t.settings.Unknown, t.settings.UnknownScore)
	}
	first := len(ids)
	for end := len(word); end > 0; end = best[end].from {
		// A run of unknown characters is one token.
		if id := best[end].id; id != t.settings.Unknown || len(ids) == first || ids[len(ids)-1] != id {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids[first:])
	return ids
}

// charMap is SentencePiece's normalisation table: a double-array trie whose
// leaves are offsets of NUL-terminated replacements.
type charMap struct{ trie, replacements []byte }

// normalize follows Hugging Face's tokenizers, which looks up a short
// grapheme whole and anything else by character.
func (m charMap) normalize(text string) string {
	const longestGrapheme = 5
	var out strings.Builder
	for each := graphemes.FromString(strings.ToValidUTF8(text, " ")); each.Next(); {
		grapheme := each.Value()
		if replacement, ok := m.replace(grapheme); ok && len(grapheme) <= longestGrapheme {
			out.Write(replacement)
			continue
		}
		for _, char := range grapheme {
			if replacement, ok := m.replace(string(char)); ok {
				out.Write(replacement)
			} else {
				out.WriteRune(char)
			}
		}
	}
	return out.String()
}

// replace finds the replacement of text's shortest prefix that has one.
func (m charMap) replace(text string) ([]byte, bool) {
	const hasLeaf, isLeaf = 1 << 8, 1 << 31
	children := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }
	at := children(m.unit(0))
	for _, b := range []byte(text) {
		at ^= uint32(b)
		unit := m.unit(at)
		if b == 0 || unit&(isLeaf|0xFF) != uint32(b) {
			break
		}
		at ^= children(unit)
		if unit&hasLeaf != 0 {
			offset := min(int(m.unit(at)&^isLeaf), len(m.replacements))
			replacement, _, _ := bytes.Cut(m.replacements[offset:], []byte{0})
			return replacement, true
		}
	}
	return nil, false
}

func (m charMap) unit(at uint32) uint32 {
	if uint64(at) >= uint64(len(m.trie)/4) {
		return 0
	}
	return binary.LittleEndian.Uint32(m.trie[4*at:])
}
