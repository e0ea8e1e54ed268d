// Package textfile reads users' files as text, and turns edited text back into
// bytes of the same encoding.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"memtend/core/memory"
)

// Limits on a file's size. Claude Code itself skips instruction files above MaxNote.
const (
	MaxNote = 4 << 20
	MaxLog  = 256 << 20
)

// ErrEncoding is the cause when a file is neither UTF-8 nor UTF-16 with a byte order mark.
var ErrEncoding = errors.New("not UTF-8 text; save it as UTF-8")

// ReadBytes reads a plain file of at most limit bytes. It never opens a pipe or a device.
func ReadBytes(path string, limit int64) ([]byte, fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, nil, err
	case !info.Mode().IsRegular():
		return nil, nil, Refuse(path, errors.New("not a plain file; move it away"))
	case info.Size() > limit:
		return nil, nil, Refuse(path,
			fmt.Errorf("larger than the limit of %d MiB; split it or move it away", limit>>20))
	}
	data, err := os.ReadFile(path)
	return data, info, err
}

// Read returns a file's text without its byte order mark and with LF line ends.
func Read(path string, limit int64) (string, fs.FileInfo, error) {
	data, info, err := ReadBytes(path, limit)
	if err != nil {
		return "", nil, err
	}
	text, err := DecodeFile(data)
	if err != nil {
		return "", nil, Refuse(path, err)
	}
	return LF(text), info, nil
}

// Decode turns bytes into text, keeping the line ends.
func Decode(data []byte) (string, error) {
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return "", ErrEncoding
	}
	return string(text), nil
}

// ErrLineEnds is the cause when a file would read as one long line.
var ErrLineEnds = errors.New("its lines end in CR alone; save it with LF or CRLF line ends")

// DecodeFile is Decode for all of a file.
func DecodeFile(data []byte) (string, error) {
	text, err := Decode(data)
	if !strings.Contains(text, "\n") && strings.Contains(strings.TrimSpace(text), "\r") {
		return "", ErrLineEnds
	}
	return text, err
}

// EncodeLike turns text into bytes with the encoding and byte order mark of original.
func EncodeLike(original []byte, text string) ([]byte, error) {
	var like encoding.Encoding
	switch {
	case bytes.HasPrefix(original, []byte{0xEF, 0xBB, 0xBF}):
		like = unicode.UTF8BOM
	case bytes.HasPrefix(original, []byte{0xFF, 0xFE}):
		like = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(original, []byte{0xFE, 0xFF}):
		like = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	default:
		return []byte(text), nil
	}
	return like.NewEncoder().Bytes([]byte(text))
}

// IsUTF16 reports whether a file starts with a byte order mark of UTF-16, as what Windows PowerShell writes does.
func IsUTF16(path string) bool {
	data, _, _ := ReadBytes(path, MaxNote)
	return bytes.HasPrefix(data, []byte{0xFF, 0xFE}) || bytes.HasPrefix(data, []byte{0xFE, 0xFF})
}

// LF gives text Unix line ends.
func LF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// Refuse makes an error that names a file and a cause.
func Refuse(path string, cause error) error { return &fs.PathError{Op: "read", Path: path, Err: cause} }

// Warn describes why a file could not be read, with a next step.
func Warn(path string, err error) memory.Warning {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	problem := err.Error()
	switch {
	case errors.Is(err, fs.ErrPermission):
		problem += "; make it readable"
	case !strings.Contains(problem, "; "):
		problem += "; repair it or move it away"
	}
	return memory.Warning{Path: path, Problem: problem}
}
