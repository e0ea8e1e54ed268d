package textfile

import (
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// PathKey is the same for all spellings of a path that this system usually takes as one file.
// Windows ignores case, and macOS also how an accent is encoded. Compare with it, and never open it.
func PathKey(path string) string { return pathKey(runtime.GOOS, path) }

// SamePath reports whether two paths have one PathKey.
func SamePath(a, b string) bool { return a == b || PathKey(a) == PathKey(b) }

// HasPath reports whether one of paths is the same as path.
func HasPath(paths []string, path string) bool {
	return slices.ContainsFunc(paths, func(other string) bool { return SamePath(other, path) })
}

func pathKey(system, path string) string {
	switch system {
	case "darwin":
		return strings.ToLower(norm.NFC.String(path))
	case "windows":
		return strings.ToLower(path)
	}
	return path
}
