//go:build unix

package search

import (
	"os"
	"syscall"
)

func mapFile(file *os.File, size int) ([]byte, error) {
	// A mapping would keep bluge's shared lock alive, and no writer could remove the file.
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_UN); err != nil {
		return nil, err
	}
	return syscall.Mmap(int(file.Fd()), 0, size, syscall.PROT_READ, syscall.MAP_SHARED)
}

func unmap(content []byte) { _ = syscall.Munmap(content) }
