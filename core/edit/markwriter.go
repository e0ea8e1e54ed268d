package edit

import (
	"fmt"
	"slices"
	"time"

	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/marks"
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

// markWriter collects one action's marks.
type markWriter struct {
	catalog  *catalog.Catalog
	pending  []pendingMark
	marked   []*memory.Entry
	latest   time.Time // that the action has seen
	sketches marks.Sketches
	moved    map[*memory.Entry]bool
}

type pendingMark struct {
	log  memory.Project
	mark store.Mark
}

func newMarkWriter(c *catalog.Catalog) *markWriter {
	w := &markWriter{catalog: c, sketches: marks.Sketches{}, moved: map[*memory.Entry]bool{}}
	for _, p := range c.Parts {
		if last := len(p.Log) - 1; last >= 0 {
			w.after(p.Log[last].Timestamp.Time)
		}
	}
	return w
}

// after makes the marks sort after something that the action has seen, even when another machine's clock is ahead.
func (w *markWriter) after(seen time.Time) {
	if seen.After(w.latest) {
		w.latest = seen
	}
}

// flush dates the marks, and appends each to its log.
func (w *markWriter) flush(draft *change.Draft, sources *catalog.Sources) error {
	return each(w.pending, func(pending pendingMark) error {
		w.latest = w.latest.Add(time.Nanosecond)
		w.after(draft.Now)
		pending.mark.Timestamp.Time = w.latest
		to := sources.Store
		for _, p := range w.catalog.Parts {
			if p.Project.Key == pending.mark.Project {
				to = sources.StoreOf(p.Project)
			}
		}
		return to.Mark(draft, pending.log, pending.mark)
	})
}

func (w *markWriter) add(log memory.Project, mark store.Mark) {
	w.pending = append(w.pending, pendingMark{log, mark})
}

// logOf is where an entry's marks go. Other projects read only the global log.
func (w *markWriter) logOf(entry *memory.Entry) memory.Project {
	if entry.StickyGlobal {
		return memory.Global()
	}
	return w.catalog.PartOf(entry).Project
}

// mark says one thing about some entries.
func (w *markWriter) mark(mark store.Mark, entries ...*memory.Entry) {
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
			w.markIn(w.logOf(some[0]), mark, some, len(entries) <= mostSketched)
		}
	}
}

// markIn adds one line about entries of one source and project.
func (w *markWriter) markIn(log memory.Project, mark store.Mark, entries []*memory.Entry, sketched bool) {
	p := w.catalog.PartOf(entries[0])
	mark.Project, mark.Source, mark.Targets = entries[0].Project, entries[0].Source, nil
	for _, entry := range entries {
		if former, ok := p.Marks.FormerLocator(entry); ok && !w.moved[entry] {
			w.moved[entry] = true
			w.add(w.logOf(entry),
				moveMark(entry.Project, marks.Key{Source: entry.Source, Locator: former}, entry.Locator))
		}
		target := store.Target{Locator: entry.Locator}
		if sketched {
			target = w.sketches.Target(entry, p.Entries)
		}
		mark.Targets = append(mark.Targets, target)
	}
	w.marked = append(w.marked, entries...)
	w.add(log, mark)
}

func moveMark(project string, from marks.Key, to string) store.Mark {
	targets := []store.Target{{Locator: from.Locator}}
	return store.Mark{Op: store.Move, Project: project, Source: from.Source, Targets: targets, To: to}
}

// pin makes an entry sticky, with a redacted copy of its text.
func (w *markWriter) pin(entry *memory.Entry, everywhere bool) error {
	log := w.catalog.PartOf(entry).Project
	if everywhere {
		log = memory.Global()
	} else if log.Key != entry.Project {
		return fmt.Errorf("%s belongs to %s; unpin it here, or pin it from there", entry.ID, entry.ProjectName)
	}
	kept := &store.Copy{
		Project: entry.ProjectName, Kind: entry.Kind, Updated: store.Time{Time: entry.Updated.UTC()},
		Title: secret.Redact(entry.Title), Description: secret.Redact(entry.Description),
		Text: secret.Redact(entry.Text),
	}
	w.markIn(log, store.Mark{Op: store.Pin, Copy: kept}, []*memory.Entry{entry}, true)
	return nil
}

// follow keeps an entry's marks, and its sticky copy, up to date with a change to it.
func (w *markWriter) follow(entry, revised *memory.Entry) error {
	known := w.catalog.PartOf(entry).Marks
	if known.Has(marks.KeyOf(entry)) && revised.Locator != entry.Locator {
		w.mark(store.Mark{Op: store.Move, To: revised.Locator}, entry)
	}
	if entry.Copy || known.Pinned(entry) {
		return w.pin(revised, entry.StickyGlobal)
	}
	return nil
}

// dismiss writes each finding's id to the log of the project whose entries it quotes.
func (w *markWriter) dismiss(findings []memory.Finding) {
	ids := map[*catalog.Part][]string{}
	for _, finding := range findings {
		owner := w.catalog.Current()
		for i, entry := range w.catalog.Quoted(finding.Evidence) {
			if i == 0 || !entry.Global() {
				owner = w.catalog.PartOf(entry)
			}
		}
		ids[owner] = append(ids[owner], finding.ID)
		if finding.Kind == memory.Secret { // each entry is let through by an id of its own
			for _, quote := range finding.Evidence {
				ids[owner] = append(ids[owner], quote.Former...)
			}
		}
		ids[owner] = slices.Compact(ids[owner])
	}
	for _, p := range w.catalog.Parts {
		for some := range slices.Chunk(ids[p], targetsPerMark) {
			w.add(p.Project, store.Mark{Op: store.Dismiss, Project: p.Project.Key, Findings: some})
		}
	}
}
