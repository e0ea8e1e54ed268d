package source

import (
	"os"
	"path/filepath"

	"memtend/core/memory"
)

// AddText includes something other than a file on which a reading depends.
func (s *Stamp) AddText(text string) { s.add(text, facts{}) }

// Forget drops a kept reading whose failure may pass with no change to its stamp.
func (c Cache) Forget(key string, project memory.Project) {
	os.Remove(filepath.Join(c.Dir, memory.Hash(key, project.Key)))
}
