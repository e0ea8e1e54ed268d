package change

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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
	return errors.Join(err, file.Chmod(content.Mode), file.Sync(), file.Close(), os.Chtimes(staged, time.Time{}, content.Modified))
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

// growth is an Append fitted to its log as that stands under the lock.
type growth struct {
	Append
	Existed bool   `json:"existed"`
	Size    int64  `json:"size"`
	Bytes   []byte `json:"bytes"`
}

// measure encodes the lines like the log, after ending a torn last line.
func measure(addition Append) (growth, error) {
	grown := growth{Append: addition, Bytes: []byte(addition.Lines)}
	grown.Lines = ""
	info, err := os.Stat(addition.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return grown, nil
	}
	if err != nil {
		return grown, err
	}
	if !info.Mode().IsRegular() {
		return grown, errors.New(addition.Path + ": not a plain file; move it away")
	}
	grown.Existed, grown.Size = true, info.Size()
	head, err := readAt(addition.Path, 0, 3)
	if err != nil || len(head) == 0 {
		return grown, err
	}
	mark, _ := textfile.EncodeLike(head, "")
	encode := func(text string) []byte {
		data, _ := textfile.EncodeLike(head, text)
		return bytes.TrimPrefix(data, mark)
	}
	newline := encode("\n")
	tail, err := readAt(addition.Path, max(0, grown.Size-int64(len(newline))), len(newline))
	if bytes.Equal(tail, newline) {
		newline = nil
	}
	grown.Bytes = slices.Concat(newline, encode(addition.Lines))
	return grown, err
}

func (g growth) write() error {
	if err := os.MkdirAll(filepath.Dir(g.Path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(g.Path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(g.Bytes)
	return errors.Join(err, file.Sync(), file.Close())
}

// takeBack removes whatever part of the lines reached the log.
func (g growth) takeBack() error {
	tail, err := readAt(g.Path, g.Size, len(g.Bytes)+1)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !bytes.HasPrefix(g.Bytes, tail):
		// Something else has written since, so the log cannot be cut.
		undo, err := measure(Append{Path: g.Path, Lines: g.Undo})
		if err != nil {
			return err
		}
		return undo.write()
	case !g.Existed:
		return os.Remove(g.Path)
	case len(tail) == 0:
		return nil
	}
	return os.Truncate(g.Path, g.Size)
}

func readAt(path string, offset int64, length int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.NewSectionReader(file, offset, int64(length)))
}
