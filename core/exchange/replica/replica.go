package replica

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/textfile"
)

// stateFile is hidden, so that a replica reads as a memory folder of the notes that wait in it.
const stateFile = ".ledger.json"

// state is what a machine remembers about one project's travelling files.
type state struct {
	Project Project         `json:"project"`
	Seen    map[string]seen `json:"seen"`
	// Waiting are files from elsewhere. Their texts are files beside the state.
	Waiting map[string]Note `json:"waiting"`
}

// seen is a local file when it was last compared.
type seen struct {
	Gist     string  `json:"gist"`
	Version  Version `json:"version"`
	Declined Version `json:"declined,omitempty"`
}

// Replica compares one project's files with those of other machines. Its changes go into a draft.
type Replica struct {
	Layout   Layout
	Dir      string
	Warnings []memory.Warning

	draft   *change.Draft
	machine string
	state   state
	local   map[string]Note
}

// Stored describes a replica as it is on disk.
type Stored struct {
	Dir     string
	Project Project
	Waiting int
}

// List lists the replicas under root.
func List(root string) []Stored {
	var replicas []Stored
	folders, _ := os.ReadDir(root)
	for _, folder := range folders {
		var found state
		dir := filepath.Join(root, folder.Name())
		text, _, err := textfile.Read(filepath.Join(dir, stateFile), textfile.MaxLog)
		if err == nil && json.Unmarshal([]byte(text), &found) == nil {
			replicas = append(replicas, Stored{dir, found.Project, len(found.Waiting)})
		}
	}
	return replicas
}

// Open reads the replica in dir and the files in its layout. Those that changed since
// they were last seen count as changed by machine.
func Open(draft *change.Draft, dir, machine string, layout Layout) (*Replica, error) {
	r := &Replica{Layout: layout, Dir: dir, draft: draft, machine: machine}
	r.state = state{Seen: map[string]seen{}, Waiting: map[string]Note{}}
	text, err := draft.Read(filepath.Join(dir, stateFile))
	if err != nil {
		return nil, err
	}
	if text != "" && (json.Unmarshal([]byte(text), &r.state) != nil || r.state.Seen == nil || r.state.Waiting == nil) {
		return nil, fmt.Errorf("%s is damaged; delete it, and the notes will be compared afresh",
			filepath.Join(dir, stateFile))
	}
	r.state.Project = Describe(layout.Project)
	r.local, r.Warnings = layout.read()
	for file := range r.state.Seen {
		if _, here := r.local[file]; !here && layout.Archived[layout.path(file)] {
			r.local[file] = Note{Format: format, Project: r.state.Project, File: file, Archived: true}
		}
	}
	for file, note := range r.local {
		last := r.state.Seen[file]
		if gist := note.gist(); gist != last.Gist {
			last.Gist, last.Version = gist, last.Version.changed(machine, note.Modified)
		}
		note.Version = last.Version
		r.local[file], r.state.Seen[file] = note, last
	}
	return r, nil
}

// Outgoing returns the files that this machine has, and word of those that it archived.
func (r *Replica) Outgoing() []Note {
	return slices.SortedFunc(maps.Values(r.local), func(a, b Note) int { return cmp.Compare(a.File, b.File) })
}

// Waiting returns the files from elsewhere that the person has yet to decide on.
func (r *Replica) Waiting() ([]Note, error) {
	var notes []Note
	for _, file := range slices.Sorted(maps.Keys(r.state.Waiting)) {
		note := r.state.Waiting[file]
		text, err := r.draft.Read(filepath.Join(r.Dir, file))
		if err != nil {
			return nil, err
		}
		note.Text = text
		if isNote(file) && (text != "" || note.Archived) && r.isNews(note) {
			notes = append(notes, note)
		}
	}
	return notes, nil
}

// isNews reports whether a file from elsewhere has anything that this machine has not seen.
func (r *Replica) isNews(theirs Note) bool {
	ours, known := r.local[theirs.File]
	declined := r.state.Seen[theirs.File].Declined
	switch {
	case declined != nil && declined.covers(theirs.Version):
		return false
	case !known:
		retired := r.Layout.Archived[r.Layout.path(theirs.File)] || r.wasDeleted(theirs)
		return !theirs.Archived && theirs.Text != "" && !retired
	}
	return ours.gist() != theirs.gist() && !ours.Version.newerThan(theirs.Version)
}

// wasDeleted reports whether this machine had all that a file says, before it went. A folder that is gone
// whole was lost, not tidied.
func (r *Replica) wasDeleted(theirs Note) bool {
	last, had := r.state.Seen[theirs.File]
	root, _ := r.Layout.root(theirs.File)
	sawAll := last.Version.covers(theirs.Version) || last.Gist != "" && last.Gist == theirs.gist()
	return had && sawAll && (root.isFile() || textfile.IsDir(root.Path))
}

// ForgetDeletion lets a file that was deleted here be offered again.
func (r *Replica) ForgetDeletion(file string) {
	if _, here := r.local[file]; !here && r.state.Seen[file].Declined == nil {
		delete(r.state.Seen, file)
	}
}

// Receive sets a file from elsewhere aside if it is news, and reports whether the replica changed.
func (r *Replica) Receive(theirs Note) (bool, error) {
	if ours, known := r.local[theirs.File]; known && ours.gist() == theirs.gist() {
		last := r.state.Seen[theirs.File]
		ours.Version = ours.Version.with(theirs.Version)
		last.Version = ours.Version
		r.local[theirs.File], r.state.Seen[theirs.File] = ours, last
	}
	waiting, held := r.state.Waiting[theirs.File]
	if held && theirs.Version.newerThan(waiting.Version) {
		if err := r.drop(theirs.File); err != nil {
			return false, err
		}
		held = false
	}
	// Of two rivals from elsewhere the later waits, and the other comes with the next sync.
	outranked := held && (waiting.Version.newerThan(theirs.Version) || !theirs.Modified.After(waiting.Modified))
	if !r.isNews(theirs) || outranked {
		return false, nil
	}
	text := theirs.Text
	theirs.Text, theirs.Project = "", Project{}
	r.state.Waiting[theirs.File] = theirs
	if theirs.Archived {
		return true, r.draft.Remove(filepath.Join(r.Dir, theirs.File))
	}
	content := change.Content{Data: []byte(text), Mode: 0o600, Modified: theirs.Modified}
	return true, r.draft.Put(filepath.Join(r.Dir, theirs.File), content)
}

func (r *Replica) drop(file string) error {
	delete(r.state.Waiting, file)
	if !isNote(file) {
		return nil
	}
	return r.draft.Remove(filepath.Join(r.Dir, file))
}

// Save clears away what no longer waits, and writes the state.
func (r *Replica) Save() error {
	waiting, err := r.Waiting()
	if err != nil {
		return err
	}
	still := map[string]bool{}
	for _, note := range waiting {
		still[note.File] = true
	}
	for file := range r.state.Waiting {
		if !still[file] {
			if err := r.drop(file); err != nil {
				return err
			}
		}
	}
	if len(r.state.Seen)+len(r.state.Waiting) == 0 {
		return r.draft.Remove(filepath.Join(r.Dir, stateFile))
	}
	data, err := json.MarshalIndent(r.state, "", " ")
	if err != nil {
		return err
	}
	content := change.Content{Data: append(data, '\n'), Mode: 0o600, Modified: r.draft.Now}
	return r.draft.Put(filepath.Join(r.Dir, stateFile), content)
}
