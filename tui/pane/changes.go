package pane

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/change"
	"memtend/core/edit"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/review"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

const (
	nearestNotes = 3
	// nearestBesideFrom is the width of a preview from which the nearest notes have a column of their own.
	nearestBesideFrom = 84
	// nearestLines is how much of each is shown below a note, or at least beside it.
	nearestLines = 2
)

// Seen is the set of changes that the person has looked at. They stay listed until the review ends.
type Seen struct{ ids map[string]bool }

// ChangeSeenMsg adds a change to the State's Seen.
type ChangeSeenMsg struct{ id string }

// Has reports whether a change was seen as it is now.
func (seen *Seen) Has(found review.Change) bool { return seen != nil && seen.ids[found.ID] }

// With returns a copy with one more change.
func (seen *Seen) With(msg ChangeSeenMsg) *Seen {
	more := &Seen{map[string]bool{msg.id: true}}
	if seen != nil {
		maps.Copy(more.ids, seen.ids)
	}
	return more
}

// LookedAt is the message for a row whose preview the person has had before them, or nil.
func LookedAt(s State, row Row) tea.Msg {
	if c, ok := row.(changeRow); ok && !s.Seen.Has(c.Change) {
		return ChangeSeenMsg{c.Change.ID}
	}
	return nil
}

func changeRows(s State) (rows []Row) {
	for _, found := range s.Survey.Changes.List {
		rows = append(rows, changeRow{Change: found})
	}
	return rows
}

// changeRow is something that was added, rewritten, renamed or removed since the last review.
type changeRow struct {
	review.Change
	nearest []*memory.Entry
}

func (c changeRow) ID() RowID {
	if c.Entry == nil {
		return RowID{"change", c.Path}
	}
	return RowID{"change", c.Entry.ID}
}

func (changeRow) Awaited() []keys.Name { return []keys.Name{keys.Open} }

func (c changeRow) Prepare(_ context.Context, s State) Row {
	if c.What != review.Removed && c.Before != c.After && c.Entry != nil && s.entry(c.Entry.ID) != nil {
		c.nearest = s.Loaded.Check.Nearest(s.entry(c.Entry.ID), nearestNotes)
	}
	return c
}

func (c changeRow) label(s State) (symbol text.Span, what string) {
	switch c.What {
	case review.Removed:
		return text.Span{Text: "-", Style: s.Theme.Bad}, s.T("removed")
	case review.Rewritten:
		return text.Span{Text: "±", Style: s.Theme.Warn}, s.T("rewritten")
	case review.Renamed:
		return text.Span{Text: "→", Style: s.Theme.Special}, s.T("renamed")
	}
	return text.Span{Text: "+", Style: s.Theme.Good}, s.T("added")
}

func (c changeRow) Line(s State) widget.Row {
	symbol, note := c.label(s)
	title := text.Plain(text.Line(s.Masked(c.Title)))
	if s.Loaded.All {
		note = c.Project
	}
	if s.Seen.Has(c.Change) {
		symbol.Style, title = s.Theme.Muted, title.Under(s.Theme.Muted)
	}
	return widget.Row{Symbol: symbol, Title: title, Note: fileNote(s, title, note)}
}

func (c changeRow) Preview(s State, p *widget.Page) text.Spans {
	column, _ := draw.ColumnWidth(p.Width)
	beside := p.Width >= nearestBesideFrom && len(c.nearest) > 0
	if !beside {
		column = p.Width
	}
	own := &widget.Page{Width: column, Brief: p.Brief}
	c.write(s, own)
	switch {
	case beside:
		const linesAround = 4 // of each note: its gap, title and file, and a share of the heading
		nearest := c.nearestLines(s, column, max(p.Height/nearestNotes-linesAround, nearestLines))
		p.Add(draw.Columns(s.Theme, own.Lines, nearest, p.Width)...)
	case len(c.nearest) > 0:
		p.Share([][]string{own.Lines, c.nearestLines(s, column, 0)}, showsTheRest(s))
	default:
		p.Add(own.Lines...)
	}
	symbol, what := c.label(s)
	return text.In(s.Theme.Strong, text.Line(s.Masked(c.Title))).Add(s.Theme.Muted, " · ").Add(symbol.Style, what)
}

func (c changeRow) write(s State, p *widget.Page) {
	name := filepath.Base(c.Path)
	if c.What == review.Renamed {
		name = filepath.Base(c.From) + " → " + name
	}
	switch {
	case c.What == review.Added && c.Entry != nil:
		writeEntry(s, p, c.Entry, nil)
	case c.What == review.Removed:
		p.Words(s.Theme.Bad, s.Masked(name))
		front := markdown.ParseFront(c.Before)
		p.Words(s.Theme.Emphasis, s.maskedWithin(front.Get("description").Value, &memory.Entry{Text: c.Before}))
		p.Gap()
		lines := strings.Split(s.Masked(c.Before), "\n")
		writeMarkdown(s, p, strings.Join(lines[min(front.Lines, len(lines)):], "\n"))
	case c.Before == c.After && c.Entry != nil:
		p.Words(s.Theme.Special, s.Masked(name))
		writeEntry(s, p, c.Entry, nil)
	default:
		writeDiff(s, p, s.Masked(name), c.Before, c.After)
	}
}

// nearestLines draws the nearest notes, each with so many lines of its text, or with 0 as two lines in all.
func (c changeRow) nearestLines(s State, width, each int) []string {
	p := &widget.Page{Width: width}
	p.Words(s.Theme.Heading, s.T("Nearest notes"))
	for _, entry := range c.nearest {
		title, file := text.In(s.Theme.Strong, s.entryTitle(entry)), text.In(s.Theme.Accent, s.Masked(placeName(entry)))
		if each == 0 {
			gist := text.Line(s.Masked(cmp.Or(entry.Description, entry.Text)))
			p.Add(text.Apart(title, file.Cut(width/3), width).Render(),
				text.In(s.Theme.Muted, gist).Cut(width).Render())
			continue
		}
		p.Gap()
		p.Add(title.Cut(width).Render(), file.Add(s.Theme.Muted, " · "+s.ago(entry.Updated)).Cut(width).Render())
		body := &widget.Page{Width: width, Brief: true}
		writeMasked(s, body, s.Language.Labelled(entry, s.Masked(entry.Text)), nil)
		lines := slices.DeleteFunc(body.Lines, func(line string) bool { return line == "" })
		p.Add(lines[:min(len(lines), each)]...)
	}
	return p.Lines
}

func (c changeRow) Actions(s State) []Action {
	actions := []Action{Send(keys.Keep, s.T("accept"), accept(s, c.Change))}
	if c.Restorable() {
		revert := func(*edit.Editor) (*change.Plan, error) { return s.Loaded.Review.Revert(c.Change) }
		actions = append(actions, changing(s, keys.Restore, s.T("restore"), revert))
	}
	if all := s.Survey.Changes.List; len(all) > 1 {
		actions = append(actions, Send(keys.Fix, s.T("accept all"), DialogOpenedMsg{question{
			title: s.T("Accept all %s changes?", draw.Number(len(all))), yes: s.T("accept all"),
			confirmed: func() tea.Msg { return accept(s, all...) },
			write: func(s State, p *widget.Page) {
				p.Words(nil, s.T(
					"They leave the review. Removed notes go to the archive; earlier wordings are not kept."))
			},
		}}))
	}
	if c.Entry != nil && s.entry(c.Entry.ID) != nil {
		actions = append(actions, entryRow{entry: s.entry(c.Entry.ID)}.Actions(s)...)
	}
	return actions
}

func accept(s State, changes ...review.Change) tea.Msg {
	return foreground(func(ctx context.Context) tea.Msg {
		chosen := &Seen{map[string]bool{}}
		for _, found := range changes {
			chosen.ids[found.ID] = true
		}
		if err := s.Curator.Accept(ctx, chosen.Has); err != nil {
			return Fail(err)
		}
		return written(Tell(s.Count(len(changes), "Accepted 1 change", "Accepted %s changes")))
	})
}
