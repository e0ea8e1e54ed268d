package core

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/source/store"
)

const (
	// targetsPerMark keeps a bulk action's lines short enough to read and to merge.
	targetsPerMark = 1000
	// mostSketched is the size of a selection past which its marks do not follow outside edits.
	mostSketched = 2000
)

// action composes one plan. It keeps the first error, so steps need not check each other.
type action struct {
	*Catalog
	draft    *change.Draft
	err      error
	entries  []string
	projects []string
	confirm  bool
	clock    time.Time // of the latest mark
	sketches sketches
	moved    map[*memory.Entry]bool
}

func (c *Catalog) begin() *action {
	a := &action{Catalog: c, draft: change.NewDraft(c.curator.Env.Now()), projects: []string{c.Project.Key}, sketches: sketches{}, moved: map[*memory.Entry]bool{}}
	for _, p := range c.parts {
		if last := len(p.marks) - 1; last >= 0 {
			a.after(p.marks[last].Timestamp.Time)
		}
		if root := p.project.Root; root != "" && !c.curator.settingsOf(p.project).TrustRepo && !change.Within(root, c.curator.Env.ClaudeDir()) {
			a.draft.Confine(root)
			a.draft.Confine(p.project.Checkout())
		}
	}
	return a
}

// after makes the action's marks sort after something that it has seen, even when another machine's clock is ahead.
func (a *action) after(seen time.Time) {
	if seen.After(a.clock) {
		a.clock = seen
	}
}

// try reports whether the action is still sound.
func (a *action) try(err error) bool {
	a.err = cmp.Or(a.err, err)
	return a.err == nil
}

func (a *action) plan(title memory.Message) (*change.Plan, error) {
	if a.err != nil {
		return nil, a.err
	}
	plan := a.draft.Plan(title)
	slices.Sort(a.entries)
	plan.Entries, plan.Projects, plan.Confirm = slices.Compact(a.entries), a.projects, a.confirm && !plan.Empty()
	return plan, nil
}

// titled picks a title by how many entries there are. The titles' arguments are redacted, since history keeps them.
func titled(entries []*memory.Entry, one, many memory.Message) memory.Message {
	if len(entries) == 1 {
		return memory.Say(one.Format, brief(entries[0].Title))
	}
	return memory.Say(many.Format, strconv.Itoa(len(entries)))
}

func brief(title string) string { return markdown.Title(secret.Redact(title)) }

func (a *action) concern(entry *memory.Entry) {
	a.entries = append(a.entries, entry.ID)
	if !slices.Contains(a.projects, entry.Project) {
		a.projects = append(a.projects, entry.Project)
	}
}

// create writes a file unless it is there already.
func (a *action) create(path, text string) {
	if !exists(path) {
		a.try(a.draft.Write(path, text))
	}
}

// changeable leaves the team's files out of a bulk action.
func (a *action) changeable(entries []*memory.Entry) []*memory.Entry {
	if len(entries) < 2 {
		return entries
	}
	kept := slices.DeleteFunc(slices.Clone(entries), func(entry *memory.Entry) bool { return entry.Shared && entry.Shape != memory.Record })
	if skipped := len(entries) - len(kept); skipped > 0 {
		a.draft.Note(memory.Say("Skipped %s from instruction files or the team's; change those one at a time", strconv.Itoa(skipped)))
	}
	return kept
}

// logOf is where an entry's marks go. Other projects read only the global log.
func (a *action) logOf(entry *memory.Entry) memory.Project {
	if entry.StickyGlobal {
		return memory.Global()
	}
	return a.partOf(entry).project
}

// write appends a mark to a log.
func (a *action) write(log memory.Project, mark store.Mark) {
	if a.clock = a.clock.Add(time.Nanosecond); a.draft.Now.After(a.clock) {
		a.clock = a.draft.Now
	}
	mark.Timestamp.Time = a.clock
	a.try(a.store.Mark(a.draft, log, mark))
}

// mark says one thing about some entries.
func (a *action) mark(mark store.Mark, entries ...*memory.Entry) {
	type batch struct {
		project    string
		source     memory.SourceName
		everywhere bool
	}
	var order []batch
	batches := map[batch][]*memory.Entry{}
	for _, entry := range entries {
		key := batch{entry.Project, entry.Source, entry.StickyGlobal}
		if batches[key] == nil {
			order = append(order, key)
		}
		batches[key] = append(batches[key], entry)
	}
	for _, key := range order {
		for some := range slices.Chunk(batches[key], targetsPerMark) {
			a.markIn(a.logOf(some[0]), mark, some, len(entries) <= mostSketched)
		}
	}
}

// markIn writes one line about entries of one source and project.
func (a *action) markIn(log memory.Project, mark store.Mark, entries []*memory.Entry, sketched bool) {
	p := a.partOf(entries[0])
	mark.Project, mark.Source, mark.Targets = entries[0].Project, entries[0].Source, nil
	for _, entry := range entries {
		a.concern(entry)
		if former, ok := p.said.followed[placeOf(entry)]; ok && !a.moved[entry] {
			a.moved[entry] = true
			a.write(a.logOf(entry), store.Mark{Op: store.Move, Project: entry.Project, Source: entry.Source, Targets: []store.Target{{Locator: former}}, To: entry.Locator})
		}
		target := store.Target{Locator: entry.Locator}
		if sketched {
			target = a.sketches.target(entry, p.Entries)
		}
		mark.Targets = append(mark.Targets, target)
	}
	a.write(log, mark)
}
