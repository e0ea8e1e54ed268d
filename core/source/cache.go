package source

import (
	"os"
	"path/filepath"

	"memtend/core/home"
	"memtend/core/memory"
)

// cacheFormat changes with the codec, and whenever a source reads the same bytes differently.
const cacheFormat = "4"

// Cache keeps parsed readings, so that unchanged files are only statted.
type Cache struct{ Dir string }

// Load returns the reading kept under key if it was made from files with this
// stamp. Otherwise it calls read, and keeps the result for next time.
func (c Cache) Load(key string, project memory.Project, stamp Stamp, read func() Reading) Reading {
	file := home.Sealed{Path: c.path(key, project), Stamp: memory.Hash(cacheFormat, project.Name, stamp.String())}
	if content, current := file.Read(); current {
		return decodeReading(content, project)
	}
	reading := read()
	if stamp.Settled() {
		file.Cache(encodeReading(reading))
	}
	return reading
}

// Forget drops a kept reading whose failure may pass with no change to its stamp.
func (c Cache) Forget(key string, project memory.Project) { os.Remove(c.path(key, project)) }

func (c Cache) path(key string, project memory.Project) string {
	return filepath.Join(c.Dir, memory.Hash(key, project.Key))
}
