package home

import (
	"errors"
	"os"
	"path/filepath"
)

// Write replaces a file atomically, and has it on the disk before it returns.
func Write(path string, data []byte) error {
	if err := replace(path, data, (*os.File).Sync, Rename); err != nil {
		return err
	}
	SyncDir(filepath.Dir(path))
	return nil
}

// WriteDisposable replaces a file whose loss costs only time, so a failure is neither retried nor reported.
func WriteDisposable(path string, data []byte) {
	_ = replace(path, data, func(*os.File) error { return nil }, os.Rename)
}

func replace(path string, data []byte, flush func(*os.File) error, rename func(from, to string) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".tmp-")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	err = errors.Join(err, flush(file), file.Close())
	if err == nil {
		err = rename(file.Name(), path)
	}
	if err != nil {
		os.Remove(file.Name())
	}
	return err
}

// SyncDir makes renames durable. Windows and some network file systems cannot, which is no failure.
func SyncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
}

// Append adds to a log in one write, so that processes do not interleave, and returns the log's size.
func Append(path, text string) (int64, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	_, writeErr := file.WriteString(text)
	info, err := file.Stat()
	if err := errors.Join(writeErr, err, file.Close()); err != nil {
		return 0, err
	}
	return info.Size(), nil
}
