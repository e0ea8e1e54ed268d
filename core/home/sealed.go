package home

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"os"
	"slices"
)

// Sealed is a file that ends in a checksum, so that a damaged one reads as absent.
type Sealed struct {
	Path string
	// Stamp names what the content was made from. Content under another stamp reads as absent too.
	Stamp string
}

// Read returns the content, if it is sound and current.
func (s Sealed) Read() ([]byte, bool) {
	data, _ := os.ReadFile(s.Path)
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil, false
	}
	return bytes.CutPrefix(data[:end], []byte(s.Stamp))
}

// Cache stores content that can be made again.
func (s Sealed) Cache(content []byte) { WriteDisposable(s.Path, s.seal(content)) }

// Save stores content that cannot.
func (s Sealed) Save(content []byte) error { return Write(s.Path, s.seal(content)) }

func (s Sealed) seal(content []byte) []byte {
	data := slices.Concat([]byte(s.Stamp), content)
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// ReadJSON decodes a sealed file into a value, and reports whether it could.
func ReadJSON[Value any](file Sealed, into *Value) bool {
	content, ok := file.Read()
	return ok && json.Unmarshal(content, into) == nil
}

// CacheJSON is Cache for a value.
func CacheJSON[Value any](file Sealed, value Value) {
	if content, err := json.Marshal(value); err == nil {
		file.Cache(content)
	}
}
