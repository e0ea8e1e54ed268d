//go:build unix

package source

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// openFolder refuses a pipe, on which a plain open would wait for ever.
func openFolder(path string) (*os.File, error) {
	descriptor, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(descriptor), path), nil
}

func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) }

func stat(path string) (facts, error) { return statAt(unix.AT_FDCWD, path) }

// statIn spares the kernel the walk down to the folder, which is most of a stat's cost.
func statIn(folder *os.File, name string) (facts, error) { return statAt(int(folder.Fd()), name) }

func statAt(descriptor int, name string) (facts, error) {
	var raw unix.Stat_t
	if err := unix.Fstatat(descriptor, name, &raw, 0); err != nil {
		return facts{}, err
	}
	found := facts{size: raw.Size, modified: raw.Mtim.Nano(), changed: raw.Ctim.Nano()}
	if raw.Mode&unix.S_IFMT == unix.S_IFDIR {
		found.kind = fs.ModeDir
	}
	return found, nil
}
