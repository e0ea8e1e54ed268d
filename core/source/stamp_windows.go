package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

func openFolder(path string) (*os.File, error) { return os.Open(path) }

func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) }

func stat(path string) (facts, error) {
	info, err := os.Stat(path)
	if err != nil {
		return facts{}, err
	}
	modified := info.ModTime().UnixNano()
	changed, err := changeTime(path)
	if err != nil {
		changed = modified
	}
	return facts{kind: info.Mode().Type(), size: info.Size(), modified: modified, changed: changed}, nil
}

// basicInfo is Windows's FILE_BASIC_INFO.
type basicInfo struct {
	_       [3]int64 // when it was made, read and written
	changed windows.Filetime
	_       uint32
}

// changeTime is not in os.Stat's answer. The file is opened for its attributes alone, which blocks no other program.
func changeTime(path string) (int64, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return 0, err
	}
	const shared = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	file, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, shared, nil, windows.OPEN_EXISTING,
		windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return 0, err
	}
	var info basicInfo
	err = windows.GetFileInformationByHandleEx(file, windows.FileBasicInfo,
		(*byte)(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	if err == nil && info.changed == (windows.Filetime{}) { // as on FAT
		err = errors.ErrUnsupported
	}
	return info.changed.Nanoseconds(), errors.Join(err, windows.CloseHandle(file))
}

func statIn(folder *os.File, name string) (facts, error) {
	return stat(filepath.Join(folder.Name(), name))
}
