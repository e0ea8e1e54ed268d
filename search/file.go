package search

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"

	blugeindex "github.com/blugelabs/bluge/index"
	"github.com/blugelabs/bluge/index/lock"
	api "github.com/blugelabs/bluge_segment_api"
)

var errDamaged = errors.New("the search index is damaged")

// readChecked loads a file of the index into memory, where nothing needs closing and no later change can reach it.
func readChecked(file lock.LockedFile) (*api.Data, io.Closer, error) {
	defer file.Close()
	info, err := file.File().Stat()
	if err != nil {
		return nil, nil, err
	}
	content := make([]byte, info.Size())
	if _, err := io.ReadFull(file.File(), content); err != nil {
		return nil, nil, err
	}
	return checked(content)
}

// checked verifies the checksum that ends each file, since bluge crashes on a damaged one.
func checked(content []byte) (*api.Data, io.Closer, error) {
	end := len(content) - crc32.Size
	if end <= 0 || crc32.ChecksumIEEE(content[:end]) != binary.BigEndian.Uint32(content[end:]) {
		return nil, nil, errDamaged
	}
	return api.NewDataBytes(content), nil, nil
}

// mappings are the segments under one reader's snapshot. Copying them makes `search --all` a third slower.
type mappings []mapping

type mapping struct {
	path    string
	content []byte
}

func (m *mappings) load(locked lock.LockedFile) (*api.Data, io.Closer, error) {
	file := locked.File()
	info, err := file.Stat()
	if err != nil || filepath.Ext(file.Name()) != blugeindex.ItemKindSegment {
		return readChecked(locked)
	}
	content, err := mapFile(file, int(info.Size()))
	if err != nil {
		return readChecked(locked)
	}
	defer locked.Close()
	*m = append(*m, mapping{file.Name(), content})
	return checked(content)
}

// cutShort reports whether reading would crash. memtend only ever removes a segment, which leaves its mapping whole.
func (m mappings) cutShort() bool {
	return slices.ContainsFunc(m, func(mapped mapping) bool {
		info, err := os.Stat(mapped.path)
		return err == nil && info.Size() < int64(len(mapped.content))
	})
}

func (m mappings) release() {
	for _, mapped := range m {
		unmap(mapped.content)
	}
}
