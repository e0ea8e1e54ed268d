package embed

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
)

// A group's file is a run of records, only ever appended to or replaced whole:
//
//	key (12 bytes) | vectors (uint16) | dimensions (uint16) | values | CRC-32 of the rest
//
// Processes share it without a lock. The worst that a race can do is lose
// records, which are then computed again.
const (
	keyBytes      = 12
	headerBytes   = keyBytes + 4
	maxDimensions = math.MaxUint16
)

// spareRecords is how many unused records a group may hold besides one for each in use.
const spareRecords = 4096

type key [keyBytes]byte

func keyOf(content string) key {
	sum := sha256.Sum256([]byte(content))
	return key(sum[:keyBytes])
}

type group struct {
	path    string
	vectors map[key][]Vector
	used    map[key]bool // asked for by this process
	records int          // in the file, repeats included
	damaged bool
}

// readGroup keeps the records before the first damaged one. A missing file is an empty group.
func readGroup(path string) *group {
	s := &group{path: path, vectors: map[key][]Vector{}, used: map[key]bool{}}
	data, _ := os.ReadFile(path)
	s.parse(data)
	return s
}

func (s *group) parse(data []byte) {
	for len(data) >= headerBytes {
		count, size := int(binary.LittleEndian.Uint16(data[keyBytes:])),
			int(binary.LittleEndian.Uint16(data[keyBytes+2:]))
		end := headerBytes + count*size
		if end+4 > len(data) || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
			break
		}
		vectors := make([]Vector, 0, count)
		for values := range slices.Chunk(data[headerBytes:end], max(size, 1)) {
			vectors = append(vectors, vectorOf(values))
		}
		s.vectors[key(data[:keyBytes])] = vectors
		s.records++
		data = data[end+4:]
	}
	s.damaged = len(data) > 0
}

func appendRecord(data []byte, k key, vectors []Vector) []byte {
	start, size := len(data), 0
	if len(vectors) > 0 {
		size = len(vectors[0].values)
	}
	data = append(data, k[:]...)
	data = binary.LittleEndian.AppendUint16(data, uint16(len(vectors)))
	data = binary.LittleEndian.AppendUint16(data, uint16(size))
	for _, vector := range vectors {
		data = append(data, vector.values...)
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data[start:]))
}

// add appends a record, or rewrites a file that is damaged or mostly unused.
func (s *group) add(k key, vectors []Vector) error {
	s.vectors[k] = vectors
	s.records++
	crowded := s.records > 2*len(s.used)+spareRecords
	if !crowded && !s.damaged {
		return appendFile(s.path, appendRecord(nil, k, vectors))
	}
	var data []byte
	for k, vectors := range s.vectors {
		if crowded && !s.used[k] {
			delete(s.vectors, k)
		} else {
			data = appendRecord(data, k, vectors)
		}
	}
	s.records, s.damaged = len(s.vectors), false
	return replaceFile(s.path, data)
}

func appendFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func replaceFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "new-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
