package exchange

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/exchange/replica"
	"memtend/core/memory"
)

// Offer is a note from another machine that waits for the person's decision.
type Offer struct {
	replica.Offer
	Project memory.Project
}

// ID names the offer on the command line.
func (o Offer) ID() string { return memory.Hash(o.Project.Key, o.Note.File) }

// OfferByID finds an offer by its id, or by a prefix that only one has.
func OfferByID(offers []Offer, prefix string) (Offer, error) {
	return catalog.ByPrefix(offers, prefix, Offer.ID, "adopt")
}

// Offers lists the notes from other machines that wait to be put in place, for the projects in scope.
func (x *Exchanger) Offers() ([]Offer, error) {
	replicas := x.replicas(x.Begin().Draft)
	var offers []Offer
	for _, stored := range replicas.stored {
		project := replicas.projectHere(stored.Project)
		if stored.Waiting == 0 || !x.Catalog.All && !project.IsGlobal() && project.Key != x.Catalog.Project.Key {
			continue
		}
		own, err := replicas.of(project)
		if err != nil {
			return nil, err
		}
		waiting, err := own.Offers()
		if err != nil {
			return nil, err
		}
		for _, offer := range waiting {
			offers = append(offers, Offer{offer, project})
		}
	}
	return offers, nil
}

// Adopt puts offered notes in place or, unless take, keeps this machine's side.
func (x *Exchanger) Adopt(offers []Offer, take bool) (*change.Plan, error) {
	a := x.Begin()
	replicas := x.replicas(a.Draft)
	byReplica := map[*replica.Replica][]replica.Offer{}
	for _, offer := range offers {
		own, err := replicas.of(offer.Project)
		if err == nil && take && offer.Note.Archived {
			err = a.Retire(nil, x.notesAt(offer.Path)...)
		}
		if err != nil {
			return nil, err
		}
		byReplica[own] = append(byReplica[own], offer.Offer)
		a.Confirm = a.Confirm || take && (offer.Instructions || offer.Kind == replica.BothChanged)
	}
	for _, own := range replicas.open {
		if !take {
			own.Decline(byReplica[own])
		} else if err := own.Take(byReplica[own]); err != nil {
			return nil, err
		}
	}
	if err := replicas.save(); err != nil {
		return nil, err
	}
	if take {
		return a.Plan(memory.Say("Took notes from another machine: %s", strconv.Itoa(len(offers))))
	}
	return a.Plan(memory.Say("Declined notes from another machine: %s", strconv.Itoa(len(offers))))
}

// MergeOffer puts the person's merge of a note that both machines changed in place.
func (x *Exchanger) MergeOffer(offer Offer, text string) (*change.Plan, error) {
	a := x.Begin()
	replicas := x.replicas(a.Draft)
	own, err := replicas.of(offer.Project)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(own.Merge(offer.Offer, text), replicas.save()); err != nil {
		return nil, err
	}
	a.Confirm = offer.Instructions
	return a.Plan(memory.Say("Merged %s with another machine's", filepath.Base(offer.Path)))
}

func (x *Exchanger) notesAt(path string) []*memory.Entry {
	return slices.DeleteFunc(x.Catalog.Live(), func(entry *memory.Entry) bool {
		return entry.Path != path || entry.Shape != memory.Note
	})
}
