package tui

import (
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
)

// subject is an item that actions on a selection can take.
type subject interface {
	item
	// entries are what those actions change.
	entries(s *screen) []*memory.Entry
}

// selection holds rows by key, so that it outlives a new search or a reload.
type selection struct {
	items  map[string]subject
	hidden int // of them, how many the current listing lacks
	anchor *anchor
}

// anchor is where a range began, and what was selected before it.
type anchor struct {
	row    int
	before map[string]subject
}

func (sel *selection) has(it item) bool { return sel.items[it.key()] != nil }

func (sel *selection) add(it item) {
	if sel.items == nil {
		sel.items = map[string]subject{}
	}
	if subject, ok := it.(subject); ok {
		sel.items[it.key()] = subject
	}
}

// extend stretches an open range to the cursor.
func (sel *selection) extend(l listing, cursor int) {
	if sel.anchor == nil {
		return
	}
	sel.items = maps.Clone(sel.anchor.before)
	for row := min(sel.anchor.row, cursor); row <= max(sel.anchor.row, cursor); row++ {
		sel.add(l.at(row))
	}
}

func (sel *selection) refresh(l listing) {
	sel.hidden = len(sel.items)
	for row := 0; row < l.count && sel.hidden > 0; row++ {
		if it := l.at(row); sel.has(it) {
			sel.add(it)
			sel.hidden--
		}
	}
}

func (sel *selection) summary(s *screen) text.Spans {
	switch {
	case sel.hidden > 0:
		return text.In(s.theme.Warn, s.t("%s selected, %s not listed", draw.Number(len(sel.items)), draw.Number(sel.hidden)))
	case len(sel.items) > 0:
		return text.In(s.theme.Heading, s.t("%s selected", draw.Number(len(sel.items))))
	}
	return nil
}

func (p *pane) selecting() []offer {
	current, ok := p.current().(subject)
	if !ok {
		return nil
	}
	sel := &p.selection
	return []offer{
		{keys.Select, "", does(func() {
			if sel.anchor = nil; sel.has(current) {
				delete(sel.items, current.key())
			} else {
				sel.add(current)
			}
			p.move(1)
		})},
		{keys.SelectRange, "", does(func() {
			if sel.anchor != nil {
				sel.anchor = nil
				return
			}
			sel.anchor = &anchor{p.cursor.At, maps.Clone(sel.items)}
			p.move(0)
		})},
		{keys.SelectAll, "", does(func() {
			for row := range p.listing.count {
				sel.add(p.listing.at(row))
			}
		})},
	}
}

// selected resolves the selection against the current catalog.
func (s *screen) selected(sel selection) (entries []*memory.Entry, findings []memory.Finding) {
	seen := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(sel.items)) {
		if found, ok := sel.items[key].(findingItem); ok {
			findings = append(findings, *found.Finding)
		}
		for _, entry := range sel.items[key].entries(s) {
			if entry = s.entry(entry.ID); entry != nil && !seen[entry.ID] {
				entries, seen[entry.ID] = append(entries, entry), true
			}
		}
	}
	return entries, findings
}

// selectionOffers are the usual keys, applied to all that is selected.
func (s *screen) selectionOffers(p *pane) []offer {
	entries, findings := s.selected(p.selection)
	offers := append(s.findingsOffers(findings), s.entriesOffers(entries)...)
	if hidden := p.selection.hidden; hidden > 0 {
		for i, offer := range offers {
			offers[i].run = func() tea.Cmd {
				return s.ask(s.t("Some of the selection is not listed"), s.t("include them"), func(page *page) {
					page.words(nil, s.t("This also applies to %s selected rows that the list does not show now.", draw.Number(hidden)))
				}, offer.run)
			}
		}
	}
	return slices.Insert(offers, 0, offer{keys.Back, s.t("clear"), does(func() { p.selection = selection{} })})
}
