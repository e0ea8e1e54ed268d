package edit

import (
	"slices"
	"strconv"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/store"
)

// Action composes one plan.
type Action struct {
	Draft *change.Draft
	Actor memory.Actor
	// Confirm asks the front end to show the diff and get a yes first.
	Confirm bool

	catalog    *catalog.Catalog
	sources    *catalog.Sources
	marks      *markWriter
	entries    []string
	projects   []string
	needsSetup bool
}

// Begin starts an action of the person's. It cannot write through a link that leads out of an untrusted repository.
func (e *Editor) Begin() *Action {
	draft := change.NewDraft(e.Sources.Env.Now())
	for _, p := range slices.Concat(e.Catalog.Parts, e.Catalog.Elsewhere) {
		root := p.Project.Root
		if root != "" && !p.Settings.TrustRepo && !change.Within(root, e.Sources.Env.ClaudeDir()) {
			draft.Confine(root)
			draft.Confine(p.Project.Checkout())
		}
	}
	return &Action{
		Draft: draft, Actor: memory.Person, catalog: e.Catalog, sources: e.Sources,
		marks: newMarkWriter(e.Catalog), projects: []string{e.Catalog.Project.Key},
	}
}

// Plan finishes the action.
func (a *Action) Plan(title memory.Message) (*change.Plan, error) {
	if err := a.marks.flush(a.Draft, a.sources); err != nil {
		return nil, err
	}
	for _, entry := range a.marks.marked {
		a.Concern(entry)
	}
	plan := a.Draft.Plan(title)
	slices.Sort(a.entries)
	plan.Actor, plan.Entries, plan.Projects = a.Actor, slices.Compact(a.entries), a.projects
	plan.Confirm, plan.NeedsSetup = a.Confirm && !plan.Empty(), a.needsSetup
	noteEffects(plan, a.catalog, a.sources)
	return plan, nil
}

// Concern names an entry in the plan, so that undo finds the action in that entry's project.
func (a *Action) Concern(entry *memory.Entry) {
	a.entries = append(a.entries, entry.ID)
	if !slices.Contains(a.projects, entry.Project) {
		a.projects = append(a.projects, entry.Project)
	}
}

// Mark says one thing about some entries.
func (a *Action) Mark(mark store.Mark, entries ...*memory.Entry) { a.marks.mark(mark, entries...) }

// Alias records that a project once had another key.
func (a *Action) Alias(project memory.Project, formerKey string) {
	if !project.Has(formerKey) {
		a.marks.add(memory.Global(), store.Mark{Op: store.Alias, Project: project.Key, To: formerKey})
	}
}

// PutPrivate writes a file that only the user can read.
func (a *Action) PutPrivate(path, text string) error {
	return a.Draft.Put(path, change.Content{Data: []byte(text), Mode: 0o600, Modified: a.Draft.Now})
}

func (a *Action) sourceOf(entry *memory.Entry) source.Source {
	return a.sources.Of(entry, a.catalog.PartOf(entry).Project)
}

// changeable leaves the team's files out of a bulk action.
func (a *Action) changeable(entries []*memory.Entry) []*memory.Entry {
	if len(entries) < 2 {
		return entries
	}
	kept := slices.DeleteFunc(slices.Clone(entries), func(entry *memory.Entry) bool {
		return entry.Shared && entry.Shape != memory.Record
	})
	if skipped := len(entries) - len(kept); skipped > 0 {
		count := strconv.Itoa(skipped)
		a.Draft.Note(memory.Say("Skipped %s from instruction files or the team's; change those one at a time", count))
	}
	return kept
}
