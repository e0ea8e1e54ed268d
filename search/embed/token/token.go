// Package token turns text into a model's token ids, as the model's
// tokenizer.json describes. Parsing that file takes most of a second, so
// Prepare does it once and Load uses the result in place.
package token

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"iter"

	"github.com/blevesearch/vellum"
)

// ErrDamaged is the cause when prepared bytes are not what Prepare wrote.
var ErrDamaged = errors.New("the prepared vocabulary is damaged")

// settings is the small part of a tokenizer.
type settings struct {
	WordPiece           bool // else Unigram
	Start, End, Unknown int32
	Size                int // one more than the largest id

	Lowercase, StripAccents, SplitHan bool // WordPiece
	Continuation                      string
	LongestWord                       int

	UnknownScore float32 // Unigram
}

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	settings settings
	pieces   *vellum.FST // from a piece to its id
	scores   []byte      // a float32 for each id
	charMap  charMap
}

// The prepared form is these sections, each after its length, then a checksum.
const (
	settingsSection = iota
	piecesSection
	scoresSection
	charMapSection
	sectionCount
)

func seal(sections [sectionCount][]byte) []byte {
	var out []byte
	for _, section := range sections {
		out = append(binary.LittleEndian.AppendUint32(out, uint32(len(section))), section...)
	}
	return binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out))
}

// Load uses what Prepare returned, without copying it.
func Load(prepared []byte) (*Tokenizer, error) {
	end := len(prepared) - 4
	if end < 0 || crc32.ChecksumIEEE(prepared[:end]) != binary.LittleEndian.Uint32(prepared[end:]) {
		return nil, ErrDamaged
	}
	var sections [sectionCount][]byte
	rest := prepared[:end]
	for i := range sections {
		var ok bool
		if sections[i], rest, ok = cutSized(rest); !ok {
			return nil, ErrDamaged
		}
	}
	t := &Tokenizer{scores: sections[scoresSection]}
	t.charMap.trie, t.charMap.replacements, _ = cutSized(sections[charMapSection])
	var err error
	t.pieces, err = vellum.Load(sections[piecesSection])
	if err = errors.Join(err, json.Unmarshal(sections[settingsSection], &t.settings)); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return t, nil
}

// cutSized splits off a run of bytes that starts with its own length.
func cutSized(data []byte) (run, rest []byte, ok bool) {
	if len(data) < 4 || uint64(binary.LittleEndian.Uint32(data)) > uint64(len(data)-4) {
		return nil, nil, false
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], true
}

// Size is one more than the largest id.
func (t *Tokenizer) Size() int { return t.settings.Size }

// Encode returns at most limit ids, the start and end markers among them.
// A marker's spelling in the text, such as "<s>", is ordinary text.
func (t *Tokenizer) Encode(text string, limit int) []int32 {
	words, split := t.unigramWords, t.appendLikeliest
	if t.settings.WordPiece {
		words, split = t.bertWords, t.appendLongest
	}
	ids := []int32{t.settings.Start}
	for word := range words(text) {
		if ids = split(ids, word); len(ids) >= limit {
			break
		}
	}
	return append(ids[:min(len(ids), limit-1)], t.settings.End)
}

// prefixes yields the length and id of each piece that text starts with, shortest first.
func (t *Tokenizer) prefixes(text string) iter.Seq2[int, int32] {
	return func(yield func(int, int32) bool) {
		state, id := t.pieces.Start(), uint64(0)
		for i := range len(text) {
			next, part := t.pieces.AcceptWithVal(state, text[i])
			if !t.pieces.CanMatch(next) {
				return
			}
			state, id = next, id+part
			if whole, last := t.pieces.IsMatchWithVal(state); whole && !yield(i+1, int32(id+last)) {
				return
			}
		}
	}
}
