package capture

import (
	"os"
	"path/filepath"

	"memtend/config"
	"memtend/core/home"
	"memtend/core/memory"
)

// mostPassages of at most about 8 KiB each are kept; the oldest go first.
const mostPassages = 2000

// Passages keeps the redacted exchanges that captured entries came from. They
// live beside the store and not in it, so that they never leave the machine.
type Passages struct{ dir string }

// OpenPassages touches no file.
func OpenPassages(env config.Environment) Passages {
	return Passages{home.Excerpts.Path(env)}
}

// PassageName is what an entry calls its passage. It is also the passage's checksum.
func PassageName(passage string) string { return memory.Hash(passage) }

// Keep saves passages under their names.
func (p Passages) Keep(passages []string) {
	for _, passage := range passages {
		home.WriteDisposable(filepath.Join(p.dir, PassageName(passage)), []byte(passage))
	}
	if len(passages) > 0 {
		keepNewest(p.dir, mostPassages)
	}
}

// Read returns the passage of that name, or "" when it is no longer kept.
func (p Passages) Read(name string) string {
	// The name may come from a synced store, so it is not trusted as a path.
	data, err := os.ReadFile(filepath.Join(p.dir, filepath.Base(name)))
	if err != nil || PassageName(string(data)) != name {
		return ""
	}
	return string(data)
}
