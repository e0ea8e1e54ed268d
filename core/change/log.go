package change

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"memtend/core/textfile"
)

// longestByteOrderMark is UTF-8's.
const longestByteOrderMark = 3

// logWrite is an Append fitted to its log as that stands under the lock.
type logWrite struct {
	Append
	Existed bool   `json:"existed"`
	Size    int64  `json:"size"`
	Bytes   []byte `json:"bytes"`
	// Resolved is where Path led. Steps of earlier releases lack it.
	Resolved string `json:"resolved,omitempty"`
}

// inPlace fails if a link has since made the log's path lead elsewhere.
func (w logWrite) inPlace() error {
	if now := Resolve(w.Path); w.Resolved != "" && now != w.Resolved {
		return &ChangedError{Path: w.Path, LeadsTo: now}
	}
	return nil
}

// fitToLog encodes the lines like the log, after ending a torn last line.
func fitToLog(addition Append) (logWrite, error) {
	log := logWrite{Append: addition, Bytes: []byte(addition.Lines), Resolved: Resolve(addition.Path)}
	log.Lines = ""
	info, err := os.Stat(addition.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return log, nil
	}
	if err != nil {
		return log, err
	}
	if !info.Mode().IsRegular() {
		return log, errors.New(addition.Path + ": not a plain file; move it away")
	}
	log.Existed, log.Size = true, info.Size()
	head, err := readAt(addition.Path, 0, longestByteOrderMark)
	if err != nil || len(head) == 0 {
		return log, err
	}
	mark, _ := textfile.EncodeLike(head, "")
	encode := func(text string) []byte {
		data, _ := textfile.EncodeLike(head, text)
		return bytes.TrimPrefix(data, mark)
	}
	newline := encode("\n")
	tail, err := readAt(addition.Path, max(0, log.Size-int64(len(newline))), len(newline))
	if bytes.Equal(tail, newline) {
		newline = nil
	}
	log.Bytes = slices.Concat(newline, encode(addition.Lines))
	return log, err
}

func (w logWrite) write() error {
	if err := os.MkdirAll(filepath.Dir(w.Path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(w.Path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(w.Bytes)
	return errors.Join(err, file.Sync(), file.Close())
}

// takeBack removes whatever part of the lines reached the log.
func (w logWrite) takeBack() error {
	tail, err := readAt(w.Path, w.Size, len(w.Bytes)+1)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !bytes.HasPrefix(w.Bytes, tail):
		return w.void()
	case !w.Existed:
		return os.Remove(w.Path)
	case len(tail) == 0:
		return nil
	}
	return os.Truncate(w.Path, w.Size)
}

// void appends the undo line to a log that cannot be cut, because something else has written to it.
func (w logWrite) void() error {
	data, err := os.ReadFile(w.Path)
	if err != nil {
		return err
	}
	// Bytes may start with the end of a torn line, in UTF-16 too.
	firstLine, _, _ := bytes.Cut(bytes.TrimLeft(w.Bytes, "\n\x00"), []byte("\n"))
	if !bytes.Contains(data, firstLine) {
		return nil
	}
	undo, err := fitToLog(Append{Path: w.Path, Lines: w.Undo})
	if err != nil {
		return err
	}
	return undo.write()
}

func readAt(path string, offset int64, length int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.NewSectionReader(file, offset, int64(length)))
}
