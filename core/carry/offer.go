package carry

import (
	"slices"

	"memtend/core/change"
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
func (d *Desk) Offers() ([]Offer, error) {
	waiting, err := d.Waiting()
	var offers []Offer
	for _, theirs := range waiting {
		root, _ := d.Place.root(theirs.File)
		ours, known := d.local[theirs.File]
		offer := Offer{Note: theirs, Kind: BothChanged, Path: d.Place.path(theirs.File), Instructions: root.Instructions, Ours: ours.Text}
		switch {
		case offer.Path == "", !known && exists(offer.Path): // no place, or a file there that could not be read
			continue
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
		theirs = mergeIndex(o.Path, o.Ours, theirs, exists)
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
func (d *Desk) Take(offers []Offer) error {
	coming := map[string]bool{}
	for _, offer := range offers {
		coming[offer.Path] = !offer.Note.Archived
	}
	// An index goes first, so that the notes find their lines in it.
	indexes := slices.DeleteFunc(slices.Clone(offers), func(offer Offer) bool { return !isIndex(offer.Note.File) })
	notes := slices.DeleteFunc(slices.Clone(offers), func(offer Offer) bool { return isIndex(offer.Note.File) })
	for _, offer := range slices.Concat(indexes, notes) {
		theirs := offer.Note
		if !theirs.Archived {
			if err := d.place(offer, func(path string) bool { return coming[path] || exists(path) }); err != nil {
				return err
			}
		}
		theirs.Version = theirs.Version.with(d.ledger.Seen[theirs.File].Version)
		d.local[theirs.File], d.ledger.Seen[theirs.File] = theirs, seen{Gist: theirs.gist(), Version: theirs.Version}
	}
	return nil
}

func (d *Desk) place(offer Offer, present func(path string) bool) error {
	root, _ := d.Place.root(offer.Note.File)
	d.draft.Confine(root.Path)
	ours, err := d.draft.Read(offer.Path)
	if err != nil {
		return err
	}
	text := offer.Note.Text
	if isIndex(offer.Note.File) {
		text = mergeIndex(offer.Path, ours, text, present)
	} else if ours != offer.Ours {
		return &change.ChangedError{Path: offer.Path}
	}
	if err := d.draft.Write(offer.Path, text); err != nil {
		return err
	}
	written, err := d.draft.Content(offer.Path)
	if err != nil {
		return err
	}
	dated := *written
	dated.Modified = offer.Note.Modified // Claude Code tells the model a note's age from it
	if err := d.draft.Put(offer.Path, dated); err != nil || isIndex(offer.Note.File) || offer.Instructions {
		return err
	}
	return list(d.draft, d.Place, offer.Note)
}

// Decline keeps this machine's side. A file is offered again once it changes elsewhere.
func (d *Desk) Decline(offers []Offer) {
	for _, offer := range offers {
		last := d.ledger.Seen[offer.Note.File]
		last.Declined = last.Declined.with(offer.Note.Version)
		d.ledger.Seen[offer.Note.File] = last
	}
}
