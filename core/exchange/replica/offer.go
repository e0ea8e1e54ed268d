package replica

import (
	"slices"

	"memtend/core/change"
	"memtend/core/textfile"
)

// Kind says what taking an offer would do.
type Kind string

// Only BothChanged replaces text that the other machine never saw.
const (
	New         Kind = "new"
	Newer       Kind = "newer"
	BothChanged Kind = "both-changed"
	Archived    Kind = "archived"
)

// Offer is a waiting file that has a place on this machine.
type Offer struct {
	Note         Note
	Kind         Kind
	Path         string
	Instructions bool
	Ours         string // the text that it would replace
}

// Offers lists the waiting files that can be put in place.
func (r *Replica) Offers() ([]Offer, error) {
	waiting, err := r.Waiting()
	var offers []Offer
	for _, theirs := range waiting {
		root, _ := r.Layout.root(theirs.File)
		ours, known := r.local[theirs.File]
		offer := Offer{
			Note: theirs, Kind: BothChanged, Path: r.Layout.path(theirs.File),
			Instructions: root.Instructions, Ours: ours.Text,
		}
		switch {
		case offer.Path == "", !known && textfile.Exists(offer.Path):
			continue // it has no place here, or a file there could not be read
		case !known:
			offer.Kind = New
		case theirs.Version.newerThan(ours.Version) && theirs.Archived:
			offer.Kind = Archived
		case theirs.Version.newerThan(ours.Version):
			offer.Kind = Newer
		}
		offers = append(offers, offer)
	}
	return offers, err
}

// Edit is what taking the offer would do to its file.
func (o Offer) Edit() change.Edit {
	theirs := o.Note.Text
	if isIndex(o.Note.File) && o.Ours != "" {
		theirs = mergeIndex(o.Path, o.Ours, theirs, textfile.Exists)
	}
	side := func(text string) *change.Content {
		if text == "" {
			return nil
		}
		return &change.Content{Data: []byte(text)}
	}
	return change.Edit{Path: o.Path, Before: side(o.Ours), After: side(theirs)}
}

// Take puts the offered files in place, with their dates and index lines. For
// one that was archived elsewhere, the caller archives this machine's.
func (r *Replica) Take(offers []Offer) error {
	coming := map[string]bool{}
	for _, offer := range offers {
		coming[offer.Path] = !offer.Note.Archived
	}
	present := func(path string) bool { return coming[path] || textfile.Exists(path) }
	// An index goes first, so that the notes find their lines in it.
	indexes := slices.DeleteFunc(slices.Clone(offers), func(offer Offer) bool { return !isIndex(offer.Note.File) })
	notes := slices.DeleteFunc(slices.Clone(offers), func(offer Offer) bool { return isIndex(offer.Note.File) })
	for _, offer := range slices.Concat(indexes, notes) {
		theirs := offer.Note
		if !theirs.Archived {
			if err := r.put(offer, present); err != nil {
				return err
			}
		}
		theirs.Version = theirs.Version.with(r.state.Seen[theirs.File].Version)
		r.local[theirs.File], r.state.Seen[theirs.File] = theirs, seen{Gist: theirs.gist(), Version: theirs.Version}
	}
	return nil
}

func (r *Replica) put(offer Offer, present func(path string) bool) error {
	root, _ := r.Layout.root(offer.Note.File)
	r.draft.Confine(root.Path)
	ours, err := r.draft.Read(offer.Path)
	if err != nil {
		return err
	}
	text := offer.Note.Text
	if isIndex(offer.Note.File) {
		text = mergeIndex(offer.Path, ours, text, present)
	} else if ours != offer.Ours {
		return &change.ChangedError{Path: offer.Path}
	}
	if err := r.draft.Write(offer.Path, text); err != nil {
		return err
	}
	written, err := r.draft.Content(offer.Path)
	if err != nil {
		return err
	}
	dated := *written
	dated.Modified = offer.Note.Modified // Claude Code tells the model a note's age from it
	if err := r.draft.Put(offer.Path, dated); err != nil || isIndex(offer.Note.File) || offer.Instructions {
		return err
	}
	return list(r.draft, r.Layout, offer.Note)
}

// Decline keeps this machine's side. A file is offered again once it changes elsewhere.
func (r *Replica) Decline(offers []Offer) {
	for _, offer := range offers {
		last := r.state.Seen[offer.Note.File]
		last.Declined = last.Declined.with(offer.Note.Version)
		r.state.Seen[offer.Note.File] = last
	}
}
