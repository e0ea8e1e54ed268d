package change

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/textfile"
)

// readContent reads a file or the link itself; nil means that nothing is there.
func readContent(path string) (*Content, error) {
	if target, err := os.Readlink(path); err == nil {
		return &Content{Link: target}, nil
	}
	data, info, err := textfile.ReadBytes(path, textfile.MaxLog)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, errors.New(textfile.Warn(path, err).String())
	}
	return &Content{Data: data, Mode: info.Mode().Perm(), Modified: info.ModTime()}, nil
}

// inheritedMode makes a new file or folder as private as the nearest folder above it.
func inheritedMode(path string) fs.FileMode {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil {
			return info.Mode().Perm()&0o755 | 0o700
		}
	}
	return 0o700
}

// stagingPath is where a file's next content waits. Claude Code ignores dot
// files, and a fixed name lets recovery find it.
func stagingPath(path string) string {
	return filepath.Join(filepath.Dir(path), ".memtend-"+memory.Hash(filepath.Base(path))+".tmp")
}

// replacementPath is stagingPath for a file that is replaced by itself. The names
// differ because a staged file tells recovery that its step never published it.
func replacementPath(path string) string {
	return filepath.Join(filepath.Dir(path), ".memtend-"+memory.Hash(filepath.Base(path))+".new.tmp")
}

// stage writes content to a file that will be renamed over its neighbour.
func stage(staged string, content *Content) error {
	mode := inheritedMode(staged)
	if content.Mode == 0o600 { // a private file gets private folders
		mode = 0o700
	}
	if err := os.MkdirAll(filepath.Dir(staged), mode); err != nil {
		return err
	}
	if err := removeIfPresent(staged); err != nil {
		return err
	}
	if content.Link != "" {
		return os.Symlink(content.Link, staged)
	}
	file, err := os.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content.Data)
	err = errors.Join(err, file.Chmod(content.Mode), file.Sync(), file.Close())
	return errors.Join(err, os.Chtimes(staged, time.Time{}, content.Modified))
}

// replace sets one file atomically and durably, or removes it when content is nil.
func replace(path string, content *Content) error {
	defer home.SyncDir(filepath.Dir(path))
	if content == nil {
		return removeIfPresent(path)
	}
	if err := stage(replacementPath(path), content); err != nil {
		return errors.Join(err, removeIfPresent(replacementPath(path)))
	}
	return home.Rename(replacementPath(path), path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func removeIfPresent(path string) error {
	if !exists(path) {
		return nil
	}
	return home.Retry(func() error { return os.Remove(path) })
}
