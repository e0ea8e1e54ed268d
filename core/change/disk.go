package change

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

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

// stage writes content beside path, ready to be renamed over it.
func stage(path string, content *Content) error {
	mode := inheritedMode(path)
	if content.Mode == 0o600 { // a private file gets private folders
		mode = 0o700
	}
	if err := os.MkdirAll(filepath.Dir(path), mode); err != nil {
		return err
	}
	staged := stagingPath(path)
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

// publish makes path the staged content, or removes it when content is nil.
func publish(path string, content *Content) error {
	if content == nil {
		return removeIfPresent(path)
	}
	return os.Rename(stagingPath(path), path)
}

// replace sets one file atomically and durably.
func replace(path string, content *Content) error {
	if content != nil {
		if err := stage(path, content); err != nil {
			return errors.Join(err, removeIfPresent(stagingPath(path)))
		}
	}
	if err := publish(path, content); err != nil {
		return err
	}
	syncDir(filepath.Dir(path))
	return nil
}

func removeIfPresent(path string) error {
	if _, err := os.Lstat(path); err != nil {
		return nil //nolint:nilerr // what cannot be seen cannot be removed
	}
	return os.Remove(path)
}

// syncDir makes renames durable. Windows and some network file systems cannot, which is no failure.
func syncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
}
