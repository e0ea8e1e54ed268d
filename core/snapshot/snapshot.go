// Package snapshot stores a project's notes as they were at its last review. Until the next one, that is the only
// copy of a note that something else deletes.
package snapshot

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"

	"memtend/core/archive"
	"memtend/core/change"
	"memtend/core/home"
)

// Snapshot is one project's files, by path.
type Snapshot struct {
	Format int             `json:"v"`
	Time   time.Time       `json:"time"`
	Step   int             `json:"step"` // the journal's latest
	Files  map[string]File `json:"files"`
}

// File is a note or an index.
type File struct {
	Content change.Content `json:"content"`
	// Label is what the archive needs, should the note be removed. An index has none.
	Label *archive.Label `json:"label,omitempty"`
}

// Read reports whether there is a sound snapshot at path.
func Read(path string) (taken Snapshot, ok bool) {
	ok = home.ReadJSON(home.Sealed{Path: path}, &taken)
	return taken, ok && taken.Files != nil
}

// Save has the snapshot on the disk before it returns.
func (s Snapshot) Save(path string) error {
	data, err := json.Marshal(s)
	if err == nil {
		err = home.Sealed{Path: path}.Save(data)
	}
	if err != nil {
		return fmt.Errorf("the review could not be saved (%w); make room in %s, or make it writable",
			err, filepath.Dir(path))
	}
	return nil
}
