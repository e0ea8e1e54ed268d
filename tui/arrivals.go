package tui

import (
	"path/filepath"

	"memtend/core"
	"memtend/core/change"
	"memtend/core/exchange"
	"memtend/core/exchange/replica"
	"memtend/core/review"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// changeRows are what something else added, rewrote or removed since the last review.
func (s *screen) changeRows() (rows []item) {
	for _, found := range s.survey.changes.List {
		row := topic{id: "change " + found.Path + found.Title, title: text.Line(s.masked(found.Title))}
		symbol, what := text.Span{Text: "+", Style: s.theme.Good}, s.t("added")
		switch found.What {
		case review.Removed:
			symbol, what = text.Span{Text: "-", Style: s.theme.Bad}, s.t("removed")
		case review.Rewritten:
			symbol, what = text.Span{Text: "~", Style: s.theme.Warn}, s.t("rewritten")
		}
		row.line = widget.Row{Symbol: symbol, Title: text.Plain(row.title), Note: text.In(s.theme.Muted, what)}
		row.write = func(p *page) {
			if found.What == review.Added && found.Entry != nil {
				s.writeEntry(p, found.Entry, nil)
				return
			}
			p.words(nil, s.t("Something else has changed this since your last review."))
			s.writeDiff(p, filepath.Base(found.Path), found.Before, found.After)
		}
		if found.Restorable() {
			row.actions = []offer{s.planning(keys.Restore, s.t("restore"), func(c *core.Loaded) (*change.Plan, error) { return c.Review.Revert(found) })}
		}
		if found.Entry != nil && s.entry(found.Entry.ID) != nil {
			row.actions = append(row.actions, entryItem{Entry: s.entry(found.Entry.ID)}.offers(s)...)
		}
		rows = append(rows, row)
	}
	return rows
}

// offerRows are the notes that came from another machine.
func (s *screen) offerRows() (rows []item) {
	all := s.survey.offers
	explanations := map[replica.Kind]string{
		replica.New: s.t("This note is not on this machine yet."), replica.Newer: s.t("It was changed on another machine."),
		replica.BothChanged: s.t("It was changed both here and on another machine."), replica.Archived: s.t("It was archived on another machine."),
	}
	adopting := func(action keys.Action, label string, take bool, offers ...exchange.Offer) offer {
		return s.planning(action, label, func(c *core.Loaded) (*change.Plan, error) { return c.Exchange.Adopt(offers, take) })
	}
	for _, waiting := range all {
		name := filepath.Base(waiting.Path)
		rows = append(rows, topic{
			id: waiting.ID(), title: name, line: widget.Row{Symbol: text.Span{Text: "↓", Style: s.theme.Special}, Title: text.Plain(name)},
			write: func(p *page) {
				p.words(nil, explanations[waiting.Kind])
				edit := waiting.Edit()
				s.writeDiff(p, edit.Path, edit.Before.Text(), edit.After.Text())
			},
			actions: []offer{adopting(keys.Keep, s.t("take"), true, waiting), adopting(keys.Dismiss, s.t("decline"), false, waiting), adopting(keys.Fix, s.t("take all"), true, all...)},
		})
	}
	return rows
}
