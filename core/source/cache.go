package source

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"

	"memtend/core/memory"
)

// cacheFormat changes with the codec, and whenever a source reads the same bytes differently.
const cacheFormat = "2"

// Cache keeps parsed readings, so that unchanged files are only statted.
type Cache struct{ Dir string }

// Load returns the reading kept under key if it was made from files with this
// stamp. Otherwise it calls read, and keeps the result for next time.
func (c Cache) Load(key string, project memory.Project, stamp Stamp, read func() Reading) Reading {
	path := filepath.Join(c.Dir, memory.Hash(key, project.Key))
	label := []byte(memory.Hash(cacheFormat, project.Name, stamp.String()))
	data, _ := os.ReadFile(path)
	if body, current := bytes.CutPrefix(Unseal(data), label); current {
		return decodeReading(body, project)
	}
	reading := read()
	if stamp.Settled() {
		WriteCache(path, Seal(encodeReading(label, reading)))
	}
	return reading
}

// Seal appends a checksum to a cache's bytes.
func Seal(data []byte) []byte { return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data)) }

// Unseal returns the bytes that were sealed, or nil when they are damaged.
func Unseal(data []byte) []byte {
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil
	}
	return data[:end]
}

// WriteCache replaces a disposable file. A failure costs only time, so it is not reported.
func WriteCache(path string, data []byte) {
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".tmp-")
	if err != nil {
		return
	}
	_, err = file.Write(data)
	if file.Close() != nil || err != nil || os.Rename(file.Name(), path) != nil {
		os.Remove(file.Name())
	}
}
