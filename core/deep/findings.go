package deep

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"memtend/core/catalog"
	"memtend/core/memory"
)

// Merge adds a project's kept findings to those that memtend made itself. Where two are the same
// decision the model's stays, because it has the fixes. trouble says why the kept ones cannot be read.
func (c *Checker) Merge(p *catalog.Part, ours []memory.Finding) (merged []memory.Finding, trouble []memory.Message) {
	kept, err := c.read(p)
	if err != nil {
		trouble = append(trouble, memory.Verbatim(err.Error()))
	}
	if len(kept.Findings) == 0 {
		return ours, trouble
	}
	set := c.filesOf(p)
	subjects := make([]subject, len(ours))
	for i, f := range ours {
		subjects[i] = set.subjectOf(f)
	}
	absorbed := make([]bool, len(ours))
	for _, stored := range kept.Findings {
		found, holds := set.current(stored)
		if !holds || c.setAside(found, stored.Found) {
			continue
		}
		theirs, dismissed := set.subjectOf(found), false
		for i, own := range subjects {
			if theirs.same(own) && theirs.covers(own) {
				absorbed[i], dismissed = true, dismissed || c.Catalog.Dismissed(ours[i])
				if ours[i].Confidence == memory.Likely {
					found.Confidence = memory.Likely
				}
			}
		}
		if !dismissed {
			merged = append(merged, found)
		}
	}
	for i, f := range ours {
		if !absorbed[i] {
			merged = append(merged, f)
		}
	}
	return merged, trouble
}

// setAside reports whether the person has answered a stale finding by keeping or snoozing its entry.
func (c *Checker) setAside(f memory.Finding, found time.Time) bool {
	entry := c.Catalog.ByID(f.Evidence[0].Entry)
	return f.Kind == memory.Stale && entry != nil &&
		(entry.KeptOn.After(found) || entry.SnoozedUntil.After(c.Catalog.Now))
}

// current places a kept finding in the files as they are. It no longer holds once a quote has gone or a fix was made.
func (set *files) current(stored keptFinding) (f memory.Finding, holds bool) {
	places, all := set.locate(stored.Evidence)
	if !all || len(places) == 0 || slices.ContainsFunc(stored.Fixes, set.made) {
		return f, false
	}
	f = memory.Finding{
		ID: stored.ID, Kind: stored.Kind, Confidence: stored.Confidence, Rule: memory.Deep,
		Headline: memory.Verbatim(stored.Headline), Reason: memory.Verbatim(stored.Reason),
	}
	for _, fix := range stored.Fixes {
		if placed, possible := set.placeFix(fix); possible {
			f.Fixes = append(f.Fixes, placed)
		}
	}
	for i, p := range places {
		// With no fix of its own it is settled like any finding, by whole sentences.
		if wide := p.sentence(); len(f.Fixes) == 0 && wide.inTheOpen() {
			p = wide
		}
		evidence := memory.Evidence{Path: p.file.path, Line: p.line(), Quote: p.text()}
		if entry := p.file.entryAt(evidence.Line); entry != nil {
			evidence.Entry = entry.ID
			evidence.Whole = len(f.Fixes) == 0 && evidence.Quote == strings.TrimSpace(entry.Text) ||
				slices.ContainsFunc(stored.Fixes, func(fix Fix) bool { return set.archives(fix, entry) })
		}
		if f.Kind == memory.Stale && i > 0 {
			evidence.Proof = len(stored.Fixes) == 0 || !set.touches(stored.Fixes[0], p)
		}
		f.Evidence = append(f.Evidence, evidence)
	}
	if f.Kind == memory.Stale {
		slices.SortStableFunc(f.Evidence, func(a, b memory.Evidence) int { return compareBools(a.Proof, b.Proof) })
	} else {
		set.takeSides(f.Evidence)
	}
	return f, true
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// made reports whether the files already are as a fix would leave them. A fix need not remove a quote.
func (set *files) made(fix Fix) bool {
	pending := func(edit Edit) bool {
		f := set.byName[edit.Path]
		if f == nil {
			return true
		}
		text := f.content().text
		oldStays := strings.Contains(edit.New, edit.Old)
		return !strings.Contains(text, edit.New) || !oldStays && strings.Contains(text, edit.Old)
	}
	present := func(name string) bool { return set.byName[name] != nil }
	return !slices.ContainsFunc(fix.Edits, pending) && !slices.ContainsFunc(fix.Archive, present)
}

func (set *files) archives(fix Fix, entry *memory.Entry) bool {
	return slices.Contains(fix.Archive, set.byEntry[entry.ID].name)
}

func (set *files) touches(fix Fix, p place) bool {
	if entry := p.file.entryAt(p.line()); entry != nil && set.archives(fix, entry) {
		return true
	}
	return slices.ContainsFunc(fix.Edits, func(edit Edit) bool {
		return edit.Path == p.file.name && slices.ContainsFunc(p.file.find(edit.Old), p.overlaps)
	})
}

// placeFix gives a fix its real paths, if it can still be made.
func (set *files) placeFix(fix Fix) (placed memory.Fix, possible bool) {
	placed.Label = fix.Label
	for _, edit := range fix.Edits {
		f := set.byName[edit.Path]
		if f == nil || !f.onDisk() || !f.holdsOnce(edit.Old) {
			return placed, false
		}
		placed.Edits = append(placed.Edits, memory.TextEdit{Path: f.path, Old: edit.Old, New: edit.New})
	}
	for _, name := range fix.Archive {
		f := set.byName[name]
		if f == nil || !f.onDisk() {
			return placed, false
		}
		placed.Archive = append(placed.Archive, f.path)
	}
	return placed, true
}

// takeSides makes a side of each file with its index lines, oldest first. Within one file, each quote is a side.
func (set *files) takeSides(evidence []memory.Evidence) {
	owner := func(e memory.Evidence) *file { return cmp.Or(set.byEntry[e.Entry], set.quoted(e)) }
	slices.SortStableFunc(evidence, func(a, b memory.Evidence) int {
		x, y := owner(a), owner(b)
		return cmp.Or(x.updated().Compare(y.updated()), cmp.Compare(x.name, y.name),
			compareBools(a.Path != x.path, b.Path != y.path), a.Line-b.Line)
	})
	oneFile := owner(evidence[0]) == owner(evidence[len(evidence)-1])
	for i := 1; i < len(evidence); i++ {
		evidence[i].Side = evidence[i-1].Side
		if oneFile || owner(evidence[i]) != owner(evidence[i-1]) {
			evidence[i].Side++
		}
	}
}

func (f *file) updated() time.Time {
	if len(f.entries) == 0 {
		return time.Time{}
	}
	return f.entries[0].Updated
}
