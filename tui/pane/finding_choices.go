package pane

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// A plan that reaches further than this is shown in part.
const (
	mostFilesInBrief = 8
	mostLinesInBrief = 40
	mostLinesOfFile  = 2000
)

var choiceKeys = []keys.Name{keys.Keep, keys.KeepRight}

// choice is a resolution with its key. The preview draws its plan, and the key applies that same plan.
type choice struct {
	key keys.Name
	edit.Resolution
}

func (findingRow) Awaited() []keys.Name {
	return []keys.Name{keys.Keep, keys.KeepRight, keys.Fix, keys.Archive, keys.StickyEverywhere, keys.Open, keys.Help}
}

// Prepare plans each choice. The first key keeps the older side, or a stale text as it is; the second gives that up.
func (f findingRow) Prepare(ctx context.Context, s State) Row {
	resolutions := s.Loaded.Edit.Resolutions(ctx, *f.Finding)
	if f.IsPair() && len(f.Fixes) == 0 {
		slices.SortStableFunc(resolutions, func(a, b edit.Resolution) int { return a.Side - b.Side })
	}
	if f.Kind == memory.Stale && len(f.Fixes) == 0 {
		keeping := edit.Resolution{Label: memory.Say("It still holds"), Side: edit.NoSide}
		keeping.Plan, keeping.Err = s.Loaded.Edit.Keep(f.entries(s))
		afterRename := slices.IndexFunc(resolutions, func(r edit.Resolution) bool { return !r.Repairs })
		resolutions = slices.Insert(resolutions, afterRename, keeping)
	}
	unused := choiceKeys
	var last []choice
	for _, resolution := range resolutions {
		switch {
		case resolution.Repairs:
			f.choices = append(f.choices, choice{keys.Fix, resolution})
		case resolution.Archives:
			last = append(last, choice{keys.Archive, resolution})
		case f.Rule == memory.AcrossProjects:
			f.choices = append(f.choices, choice{keys.StickyEverywhere, resolution})
		case len(unused) > 0:
			f.choices, unused = append(f.choices, choice{unused[0], resolution}), unused[1:]
		}
	}
	f.choices = append(f.choices, last...)
	return f
}

// showsAll reports whether the preview has every line of a choice in view.
func (f findingRow) showsAll(s State, c choice) bool {
	if s.PreviewWidth == 0 {
		return false
	}
	preview := &widget.Page{Width: s.PreviewWidth, Height: s.PreviewHeight, Brief: true}
	f.Preview(s, preview)
	whole := f.choiceLines(s, c, preview.Width, false)
	return strings.Contains(strings.Join(preview.Lines, "\n")+"\n", strings.Join(whole, "\n")+"\n")
}

// take applies the plan. If it changes lines that were not shown, a dialog shows them first.
func (c choice) take(s State, shown bool) tea.Msg {
	if wording, needed := errors.AsType[*edit.WordingError](c.Err); needed {
		return editAt(s, wording.Entry, wording.Path, wording.Line)
	}
	if c.Err == nil && !shown && len(s.Curator.Shown(c.Plan)) > 0 {
		asking := *c.Plan
		asking.Confirm = true
		c.Plan = &asking
	}
	return propose(s, c.Plan, c.Err, nil)
}

// choiceLines draws a choice under its key.
func (f findingRow) choiceLines(s State, c choice, width int, brief bool) []string {
	key := text.In(s.Theme.Key, s.Keys.Key(c.key)+" ")
	indent := text.Spaces(key.Width() + 1)
	head, body := &widget.Page{Width: width}, &widget.Page{Width: width - len(indent), Brief: brief}
	head.Bullet(key, text.In(s.Theme.Strong, s.say(c.Label)))
	switch wording, needed := errors.AsType[*edit.WordingError](c.Err); {
	case needed:
		body.Words(s.Theme.Warn, s.T("Opens your editor at %s: %s", fileAndLine(wording.Path, wording.Line),
			s.say(wording.Why)))
	case c.Err != nil:
		body.Words(s.Theme.Bad, s.Problem(c.Err))
	default:
		writeEdits(s, body, c.Plan)
		f.writeRecordsLost(s, body, c)
	}
	return append(head.Lines, text.Hang(indent, indent, body.Lines)...)
}

// writeEdits names each file that a plan changes, with the lines that go and come.
func writeEdits(s State, p *widget.Page, plan *change.Plan) {
	edits, mostFiles, mostLines := s.Curator.Shown(plan), mostDiffs, mostLinesOfFile
	if p.Brief {
		mostFiles, mostLines = mostFilesInBrief, mostLinesInBrief
	}
	// Whole files come first, as they take one line each.
	var removed, rewritten []change.Edit
	for _, file := range edits {
		if file.After == nil {
			removed = append(removed, file)
		} else {
			rewritten = append(rewritten, file)
		}
	}
	for _, file := range append(removed, rewritten...)[:min(len(edits), mostFiles)] {
		name := s.Masked(filepath.Base(file.Path))
		isMove := func(other change.Edit) bool { return filepath.Base(other.Path) == filepath.Base(file.Path) }
		switch {
		case file.After == nil && slices.ContainsFunc(rewritten, isMove):
			p.Words(s.Theme.Bad, s.T("moves %s", name))
		case file.After == nil:
			p.Words(s.Theme.Bad, s.T("archives %s", name))
		default:
			p.Words(s.Theme.Muted, name)
			before, after := s.maskedFile(file.Path, file.Before.Text()), s.maskedFile(file.Path, file.After.Text())
			p.Add(draw.Changes(s.Theme, before, after, p.Width, mostLines)...)
		}
	}
	if len(edits) > mostFiles {
		p.Words(s.Theme.Muted, s.T("and %s more", draw.Number(len(edits)-mostFiles)))
	}
	for _, note := range plan.Notes {
		if note.Format != plan.Saving.Format {
			p.Words(s.Theme.Warn, s.say(note))
		}
	}
}

// writeRecordsLost shows what a choice takes from a store, which no file's lines can.
func (f findingRow) writeRecordsLost(s State, p *widget.Page, c choice) {
	keepsAll := c.Side == edit.NoSide && (c.key != keys.KeepRight || len(f.Fixes) > 0)
	written := 0
	for _, quote := range f.Evidence {
		entry := s.entry(quote.Entry)
		if keepsAll || entry == nil || entry.Shape != memory.Record || quote.Proof || quote.Side == c.Side {
			continue
		}
		if _, changed := slices.BinarySearch(c.Plan.Entries, entry.ID); !changed {
			continue
		}
		written++
		switch {
		case written > mostQuotes:
			p.Words(s.Theme.Muted, "…")
			return
		case edit.LosesWhole(entry, quote):
			p.Words(s.Theme.Bad, s.T("retires “%s”", s.entryTitle(entry)))
		default:
			p.Words(s.Theme.Muted, s.entryTitle(entry))
			p.Add(draw.Changes(s.Theme, s.maskedWithin(quote.Quote, entry), "", p.Width, mostLinesInBrief)...)
		}
	}
}
