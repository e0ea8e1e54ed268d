package gitfacts

import (
	"bytes"
	"encoding/gob"
	"maps"

	"memtend/core/home"
)

// knowledgeFormat changes with these types, and whenever the same file would give other terms.
const knowledgeFormat = "3"

// knowledge is what was read so far. Its keys are git's hashes, so nothing in it goes out of date.
type knowledge struct {
	Commits map[string]*changes
	Terms   map[file]termSet

	grown bool
}

// changes is what a commit did to its first parent.
type changes struct {
	Deleted []string
	// Edits lists every changed file, once Listed. Only recent commits are.
	Edits  []edit
	Listed bool
	// Renames maps old paths to new ones, once Matched. That is slow, so it waits until a deleted file is cited.
	Renames map[string]string
	Matched bool
}

// edit is a change to one file. Before is empty when it was added, and After when it was deleted.
type edit struct {
	Path          string
	Before, After string  // blobs
	Lost          termSet // once Read
	Read          bool
}

// file is a file of the newest commit. A link or a submodule has no Blob.
type file struct{ Path, Blob string }

func loadKnowledge(cache home.Sealed) *knowledge {
	empty := func() *knowledge { return &knowledge{Commits: map[string]*changes{}, Terms: map[file]termSet{}} }
	known := empty()
	body, current := cache.Read()
	if !current || gob.NewDecoder(bytes.NewReader(body)).Decode(known) != nil {
		return empty()
	}
	return known
}

func (k *knowledge) save(cache home.Sealed) {
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(k) == nil {
		cache.Cache(data.Bytes())
	}
}

// keepOnly keeps the cache from growing with every commit and branch.
func (k *knowledge) keepOnly(commits []commit, files []file) {
	depths, present := map[string]int{}, map[file]bool{}
	for depth, c := range commits {
		depths[c.id] = depth
	}
	for _, f := range files {
		present[f] = true
	}
	maps.DeleteFunc(k.Terms, func(f file, _ termSet) bool { return !present[f] })
	for id, changed := range k.Commits {
		switch depth, reachable := depths[id]; {
		case !reachable:
			delete(k.Commits, id)
		case depth >= recentCommits:
			changed.Edits, changed.Listed = nil, false
		}
	}
}
