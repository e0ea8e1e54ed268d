//go:build !unix

package search

import (
	"errors"
	"os"
)

// mapFile maps nothing, because Windows cannot remove a mapped file.
func mapFile(*os.File, int) ([]byte, error) { return nil, errors.ErrUnsupported }

func unmap([]byte) {}
