// Package snapshot stores a project's notes as they were at its last review. Until the next one, that is the only
// copy of a note that something else deletes.
package snapshot

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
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
	Unseen Unseen          `json:"unseen,omitzero"`
}

// Unseen is what had changed by the time of a snapshot, and is still to be shown. A note that was removed and is
// still to be shown simply stays among the files.
type Unseen struct {
	Since     time.Time       `json:"since,omitzero"`
	Added     []string        `json:"added,omitempty"`     // paths
	Rewritten map[string]File `json:"rewritten,omitempty"` // as the person last saw them
	Kept      []string        `json:"kept,omitempty"`      // paths of removed notes that are in the archive already
	Stored    []string        `json:"stored,omitempty"`    // ids of records
	Archived  []string        `json:"archived,omitempty"`  // ids of entries that a model archived
}

// File is a note or an index.
type File struct {
	Content change.Content `json:"content"`
	// Label is what the archive needs, should the note be removed. An index has none.
	Label *archive.Label `json:"label,omitempty"`
}

// Format is that of the snapshots which this memtend writes and reads.
const Format = 1

// ErrDamaged is the cause when a snapshot's file fails its checksum.
var ErrDamaged = errors.New("damaged")

// Read returns the snapshot at path. With none there, its error is fs.ErrNotExist.
func Read(path string) (taken Snapshot, err error) {
	sound := home.ReadJSON(home.Sealed{Path: path}, &taken)
	switch {
	case taken.Format > Format:
		return taken, fmt.Errorf("%s was written by a newer memtend; upgrade to review with it", path)
	case sound && taken.Files != nil:
		return taken, nil
	}
	if _, err := os.ReadFile(path); err != nil {
		return taken, fmt.Errorf("the last review cannot be read (%w); make it readable", err)
	}
	return taken, ErrDamaged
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
