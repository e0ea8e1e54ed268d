//go:build !unix

package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

func openFolder(path string) (*os.File, error) { return os.Open(path) }

func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) }

func stat(path string) (facts, error) {
	info, err := os.Stat(path)
	if err != nil {
		return facts{}, err
	}
	modified := info.ModTime().UnixNano()
	return facts{kind: info.Mode().Type(), size: info.Size(), modified: modified, changed: modified}, nil
}

func statIn(folder *os.File, name string) (facts, error) {
	return stat(filepath.Join(folder.Name(), name))
}
