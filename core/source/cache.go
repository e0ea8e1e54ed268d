package source

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"

	"memtend/core/memory"
)

// cacheFormat changes with the codec, and whenever a source reads the same bytes differently.
const cacheFormat = "1"

// Cache keeps parsed readings, so that unchanged files are only statted.
type Cache struct{ Dir string }

// Load returns the reading kept under key if it was made from files with this
// stamp. Otherwise it calls read, and keeps the result for next time.
func (c Cache) Load(key string, project memory.Project, stamp Stamp, read func() Reading) Reading {
	path := filepath.Join(c.Dir, memory.Hash(key, project.Key))
	seal := memory.Hash(cacheFormat, project.Name, stamp.String())
	if data, err := os.ReadFile(path); err == nil && len(data) >= len(seal)+crc32.Size && string(data[:len(seal)]) == seal {
		body, sum := data[:len(data)-crc32.Size], data[len(data)-crc32.Size:]
		if crc32.ChecksumIEEE(body) == binary.BigEndian.Uint32(sum) {
			return decodeReading(body[len(seal):], project)
		}
	}
	reading := read()
	if stamp.Settled() {
		data := encodeReading([]byte(seal), reading)
		WriteCache(path, binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data)))
	}
	return reading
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
