package marks

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"
)

// Stored marks hold sketches, so these never change.
const (
	sketchSize = 24
	headBytes  = 600
)

// sketch is the smallest hashes of a text's first words, in order. By it a mark finds its entry
// again after something else has edited or renamed that.
type sketch []uint16

// sketchOf sketches a text by its words and, in Chinese, Japanese and Korean, its pairs of characters.
func sketchOf(text string) sketch {
	var hashes sketch
	add := func(word string) { hashes = append(hashes, uint16(crc32.ChecksumIEEE([]byte(word)))) }
	apart := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(text[:min(len(text), headBytes)]), apart) {
		runes := []rune(word)
		if len(runes) < 2 || slices.Max(runes) < '⺀' {
			add(word)
			continue
		}
		for i := range len(runes) - 1 {
			add(string(runes[i : i+2]))
		}
	}
	slices.Sort(hashes)
	hashes = slices.Compact(hashes)
	return hashes[:min(len(hashes), sketchSize)]
}

// parseSketch reads what String wrote. Anything else is like no text at all.
func parseSketch(text string) sketch {
	data, _ := base64.RawStdEncoding.DecodeString(text)
	hashes := make(sketch, len(data)/2)
	for i := range hashes {
		hashes[i] = binary.BigEndian.Uint16(data[2*i:])
	}
	return hashes
}

func (s sketch) String() string {
	var data []byte
	for _, hash := range s {
		data = binary.BigEndian.AppendUint16(data, hash)
	}
	return base64.RawStdEncoding.EncodeToString(data)
}

// likeness estimates the percentage of two texts' words that both have.
func (s sketch) likeness(other sketch) int {
	both, either := 0, 0
	for ; either < sketchSize && len(s)+len(other) > 0; either++ {
		switch {
		case len(other) == 0 || len(s) > 0 && s[0] < other[0]:
			s = s[1:]
		case len(s) == 0 || other[0] < s[0]:
			other = other[1:]
		default:
			s, other, both = s[1:], other[1:], both+1
		}
	}
	return 100 * both / max(either, 1)
}
