package carry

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

// ledgerName is hidden, so that a desk reads as a memory folder of the notes that wait in it.
const ledgerName = ".ledger.json"

// ledger is what a machine remembers about one project's travelling files.
type ledger struct {
	Project Project         `json:"project"`
	Seen    map[string]seen `json:"seen"`
	// Waiting are files from elsewhere. Their texts are files beside the ledger.
	Waiting map[string]Note `json:"waiting"`
}

// seen is a local file when it was last compared.
type seen struct {
	Gist     string  `json:"gist"`
	Version  Version `json:"version"`
	Declined Version `json:"declined,omitempty"`
}

// Desk compares one project's files with those of other machines. Its changes go into a draft.
type Desk struct {
	Place    Place
	Dir      string
	Warnings []memory.Warning

	draft  *change.Draft
	ledger ledger
	local  map[string]Note
}

// Stored describes a desk as it is on disk.
type Stored struct {
	Dir     string
	Project Project
	Waiting int
}

// Desks lists the desks under root.
func Desks(root string) []Stored {
	var desks []Stored
	folders, _ := os.ReadDir(root)
	for _, folder := range folders {
		var found ledger
		dir := filepath.Join(root, folder.Name())
		if text, _, err := textfile.Read(filepath.Join(dir, ledgerName), textfile.MaxLog); err == nil && json.Unmarshal([]byte(text), &found) == nil {
			desks = append(desks, Stored{dir, found.Project, len(found.Waiting)})
		}
	}
	return desks
}

// Open reads the desk in dir and the files in its place. Those that changed since
// they were last seen count as changed by machine.
func Open(draft *change.Draft, dir, machine string, place Place) (*Desk, error) {
	d := &Desk{Place: place, Dir: dir, draft: draft, ledger: ledger{Seen: map[string]seen{}, Waiting: map[string]Note{}}}
	text, err := draft.Read(filepath.Join(dir, ledgerName))
	if err != nil {
		return nil, err
	}
	if text != "" && (json.Unmarshal([]byte(text), &d.ledger) != nil || d.ledger.Seen == nil || d.ledger.Waiting == nil) {
		return nil, fmt.Errorf("%s is damaged; delete it, and the notes will be compared afresh", filepath.Join(dir, ledgerName))
	}
	d.ledger.Project = Describe(place.Project)
	d.local, d.Warnings = place.read()
	for file := range d.ledger.Seen {
		if _, here := d.local[file]; !here && place.Archived[place.path(file)] {
			d.local[file] = Note{Format: format, Project: d.ledger.Project, File: file, Archived: true}
		}
	}
	for file, note := range d.local {
		last := d.ledger.Seen[file]
		if gist := note.gist(); gist != last.Gist {
			last.Gist, last.Version = gist, last.Version.changed(machine, note.Modified)
		}
		note.Version = last.Version
		d.local[file], d.ledger.Seen[file] = note, last
	}
	return d, nil
}

// Outgoing returns the files that this machine has, and word of those that it archived.
func (d *Desk) Outgoing() []Note {
	return slices.SortedFunc(maps.Values(d.local), func(a, b Note) int { return cmp.Compare(a.File, b.File) })
}

// Waiting returns the files from elsewhere that the person has yet to decide on.
func (d *Desk) Waiting() ([]Note, error) {
	var notes []Note
	for _, file := range slices.Sorted(maps.Keys(d.ledger.Waiting)) {
		note := d.ledger.Waiting[file]
		text, err := d.draft.Read(filepath.Join(d.Dir, file))
		if err != nil {
			return nil, err
		}
		if note.Text = text; isNote(file) && (text != "" || note.Archived) && d.isNews(note) {
			notes = append(notes, note)
		}
	}
	return notes, nil
}

// isNews reports whether a file from elsewhere has anything that this machine has not seen.
func (d *Desk) isNews(theirs Note) bool {
	ours, known := d.local[theirs.File]
	declined := d.ledger.Seen[theirs.File].Declined
	switch {
	case declined != nil && declined.covers(theirs.Version):
		return false
	case !known: // a note that something else deleted here is offered again
		return !theirs.Archived && theirs.Text != "" && !d.Place.Archived[d.Place.path(theirs.File)]
	}
	return ours.gist() != theirs.gist() && !ours.Version.newerThan(theirs.Version)
}

// Receive sets a file from elsewhere aside if it is news, and reports whether the desk changed.
func (d *Desk) Receive(theirs Note) (bool, error) {
	if ours, known := d.local[theirs.File]; known && ours.gist() == theirs.gist() {
		last := d.ledger.Seen[theirs.File]
		ours.Version = ours.Version.with(theirs.Version)
		last.Version = ours.Version
		d.local[theirs.File], d.ledger.Seen[theirs.File] = ours, last
	}
	waiting, held := d.ledger.Waiting[theirs.File]
	if held && theirs.Version.newerThan(waiting.Version) {
		if err := d.drop(theirs.File); err != nil {
			return false, err
		}
		held = false
	}
	// Of two rivals from elsewhere the later waits, and the other comes with the next sync.
	if !d.isNews(theirs) || held && (waiting.Version.newerThan(theirs.Version) || !theirs.Modified.After(waiting.Modified)) {
		return false, nil
	}
	text := theirs.Text
	theirs.Text, theirs.Project = "", Project{}
	d.ledger.Waiting[theirs.File] = theirs
	if theirs.Archived {
		return true, d.draft.Remove(filepath.Join(d.Dir, theirs.File))
	}
	return true, d.draft.Put(filepath.Join(d.Dir, theirs.File), change.Content{Data: []byte(text), Mode: 0o600, Modified: theirs.Modified})
}

func (d *Desk) drop(file string) error {
	delete(d.ledger.Waiting, file)
	if !isNote(file) {
		return nil
	}
	return d.draft.Remove(filepath.Join(d.Dir, file))
}

// Save clears away what no longer waits, and writes the ledger.
func (d *Desk) Save() error {
	waiting, err := d.Waiting()
	if err != nil {
		return err
	}
	still := map[string]bool{}
	for _, note := range waiting {
		still[note.File] = true
	}
	for file := range d.ledger.Waiting {
		if !still[file] {
			if err := d.drop(file); err != nil {
				return err
			}
		}
	}
	if len(d.ledger.Seen)+len(d.ledger.Waiting) == 0 {
		return d.draft.Remove(filepath.Join(d.Dir, ledgerName))
	}
	// One value a line lets undo take back its own lines after a later sync.
	data, err := json.MarshalIndent(d.ledger, "", " ")
	if err != nil {
		return err
	}
	return d.draft.Put(filepath.Join(d.Dir, ledgerName), change.Content{Data: append(data, '\n'), Mode: 0o600, Modified: d.draft.Now})
}
