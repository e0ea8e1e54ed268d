package core

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memtend/core/carry"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/shelf"
	"memtend/core/source/store"
)

// Offer is a note from another machine that waits for the person's decision.
type Offer struct {
	carry.Offer
	Project memory.Project
}

// ID names the offer on the command line.
func (o Offer) ID() string { return memory.Hash(o.Project.Key, o.Note.File) }

// OfferByID finds an offer by its id, or by a prefix that only one has.
func OfferByID(offers []Offer, prefix string) (Offer, error) {
	return byPrefix(offers, prefix, Offer.ID, "adopt")
}

// placeOfFiles says where a project's travelling files are on this machine.
func (c *Catalog) placeOfFiles(project memory.Project) carry.Place {
	place := carry.Place{Project: project, Archived: map[string]bool{}}
	if main, global, _ := c.claude.Main(project); main.Dir != "" && global == project.IsGlobal() && !main.InRepo {
		place.Roots = append(place.Roots, carry.Root{Prefix: "memory/", Path: main.Dir})
	}
	switch dir := c.curator.Env.ClaudeDir(); {
	case project.IsGlobal():
		place.Roots = append(place.Roots,
			carry.Root{Prefix: "CLAUDE.md", Path: filepath.Join(dir, "CLAUDE.md"), Instructions: true},
			carry.Root{Prefix: "rules/", Path: filepath.Join(dir, "rules"), Instructions: true},
			carry.Root{Prefix: "agent-memory/", Path: filepath.Join(dir, "agent-memory")})
	case project.Root != "":
		if local := filepath.Join(project.Root, "CLAUDE.local.md"); change.Resolve(local) == local {
			place.Roots = append(place.Roots, carry.Root{Prefix: "CLAUDE.local.md", Path: local, Instructions: true})
		}
	}
	for _, item := range c.shelf.Read(project).Entries {
		if item.Shape != memory.Note || strings.Contains(item.Locator, "#") {
			continue
		}
		if label, err := shelf.ReadLabel(item.Path); err == nil {
			place.Archived[c.relocation(project, label)(label.Path)] = true
		}
	}
	return place
}

// desks opens each project's desk once for an action.
type desks struct {
	*action
	stored []carry.Stored
	open   []*carry.Desk
}

func (a *action) desks() *desks {
	return &desks{action: a, stored: carry.Desks(filepath.Join(a.curator.Env.DataDir, "desks"))}
}

// find returns the desk that a project has on disk, which may date from before it was on this machine.
func (d *desks) find(project memory.Project) carry.Stored {
	for _, stored := range d.stored {
		if stored.Project.Among([]memory.Project{project}).Key == project.Key {
			return stored
		}
	}
	return carry.Stored{Dir: filepath.Join(d.curator.Env.DataDir, "desks", store.FolderName(project))}
}

// of returns nil once the action has failed.
func (d *desks) of(project memory.Project) *carry.Desk {
	if at := slices.IndexFunc(d.open, func(desk *carry.Desk) bool { return desk.Place.Project.Key == project.Key }); at >= 0 {
		return d.open[at]
	}
	machine, _ := d.curator.machine()
	desk, err := carry.Open(d.draft, d.find(project).Dir, machine, d.placeOfFiles(project))
	if !d.try(err) {
		return nil
	}
	d.open = append(d.open, desk)
	return desk
}

// receive sets a note aside for the person, and reports whether it was news.
func (d *desks) receive(note carry.Note) bool {
	desk := d.of(d.projectHere(note.Project))
	if desk == nil {
		return false
	}
	news, err := desk.Receive(note)
	return d.try(err) && news
}

func (d *desks) save() {
	for _, desk := range d.open {
		d.try(desk.Save())
	}
}

// projectHere finds another machine's project on this one, also where Claude Code has not run in it yet.
func (c *Catalog) projectHere(theirs carry.Project) memory.Project {
	known := c.Projects()
	if found := theirs.Among(known); found.Root != "" || found.IsGlobal() {
		return found
	}
	for _, key := range append([]string{theirs.Key}, theirs.Aliases...) {
		if path, ok := strings.CutPrefix(key, "path:"); ok && isDir(c.curator.Env.Abs(path)) {
			known = slices.Insert(known, 0, c.curator.identify(context.Background(), c.curator.Env.Abs(path)))
		}
	}
	return theirs.Among(known)
}

// Offers lists the notes from other machines that wait to be put in place, for the projects in scope.
func (c *Catalog) Offers() ([]Offer, error) {
	d := c.begin().desks()
	var offers []Offer
	for _, stored := range d.stored {
		project := c.projectHere(stored.Project)
		if stored.Waiting == 0 || !c.All && !project.IsGlobal() && project.Key != c.Project.Key {
			continue
		}
		if desk := d.of(project); desk != nil {
			waiting, err := desk.Offers()
			d.try(err)
			for _, offer := range waiting {
				offers = append(offers, Offer{offer, project})
			}
		}
	}
	return offers, d.err
}

// Adopt puts offered notes in place or, unless take, keeps this machine's side.
func (c *Catalog) Adopt(offers []Offer, take bool) (*change.Plan, error) {
	a := c.begin()
	d := a.desks()
	byDesk := map[*carry.Desk][]carry.Offer{}
	for _, offer := range offers {
		desk := d.of(offer.Project)
		byDesk[desk] = append(byDesk[desk], offer.Offer)
		a.confirm = a.confirm || take && (offer.Instructions || offer.Kind == carry.BothChanged)
		if at := slices.IndexFunc(c.Entries, func(entry *memory.Entry) bool { return entry.Path == offer.Path }); take && offer.Note.Archived && at >= 0 && c.Entries[at].Shape == memory.Note {
			a.retire(nil, c.Entries[at])
		}
	}
	for _, desk := range d.open {
		if take {
			a.try(desk.Take(byDesk[desk]))
		} else {
			desk.Decline(byDesk[desk])
		}
	}
	d.save()
	if take {
		return a.plan(memory.Say("Took notes from another machine: %s", strconv.Itoa(len(offers))))
	}
	return a.plan(memory.Say("Declined notes from another machine: %s", strconv.Itoa(len(offers))))
}
