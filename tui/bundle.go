package tui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/bundle"
	"memtend/core/memory"
	"memtend/core/recall"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// bundleState is the bundle and the person's say in it.
type bundleState struct {
	made          *bundle.Bundle
	picked, order []string
	unticked      []unticked
}

// unticked remembers an entry's row, so that it stays under the cursor.
type unticked struct {
	id  string
	row int
}

func (b *bundleState) dropped() []string {
	var ids []string
	for _, entry := range b.unticked {
		ids = append(ids, entry.id)
	}
	return ids
}

// row is where an entry is in the bundle, or -1.
func (b *bundleState) row(id string) int {
	if b.made == nil {
		return -1
	}
	return slices.IndexFunc(b.made.Included, func(in bundle.Item) bool { return in.Entry.ID == id })
}

func (b *bundleState) ticked(id string) bool {
	return !slices.Contains(b.dropped(), id) && (b.row(id) >= 0 || slices.Contains(b.picked, id))
}

func (s *screen) taskInput(field *widget.Field, transient bool) *input {
	return &input{
		Field: field, action: keys.Task, label: s.t("task"), changed: s.makeBundle, transient: transient,
		hint: s.t("what are you about to do?"), help: s.t("The bundle follows as you type: sticky entries, then the best matches."),
	}
}

func (s *screen) task() string { return strings.TrimSpace(s.panes[bundlePane].input.Value()) }

func (s *screen) recallRequest() recall.Request {
	request := s.loaded.Recall.Request(s.task())
	request.Early = true
	request.Picked, request.Dropped, request.Order = slices.Clone(s.bundle.picked), s.bundle.dropped(), slices.Clone(s.bundle.order)
	return request
}

func (s *screen) makeBundle() tea.Cmd {
	loaded := s.loaded
	if loaded == nil {
		return nil
	}
	request := s.recallRequest()
	return start(&s.jobs.bundle, func(ctx context.Context) (*bundle.Bundle, error) {
		return loaded.Recall.Bundle(ctx, request)
	}, func(made *bundle.Bundle, err error) tea.Cmd {
		if err != nil {
			return s.warn(s.masked(err.Error()))
		}
		s.bundle.made = made
		s.revision++
		return nil
	})
}

// bundleRows are the entries that are in, with those just unticked still in their places.
func (s *screen) bundleRows() []item {
	var rows []item
	if s.bundle.made == nil {
		return nil
	}
	dropped := s.bundle.dropped()
	for _, in := range s.bundle.made.Included {
		if !slices.Contains(dropped, in.Entry.ID) {
			rows = append(rows, bundleItem{entryItem: entryItem{Entry: in.Entry}, in: true, cut: in.Cut})
		}
	}
	for _, out := range slices.Backward(s.bundle.unticked) {
		if entry := s.entry(out.id); entry != nil && !entry.Retired() {
			rows = slices.Insert(rows, min(out.row, len(rows)), item(bundleItem{entryItem: entryItem{Entry: entry}, why: s.t("you unticked it")}))
		}
	}
	return rows
}

func (s *screen) listBundle() listing {
	made := s.bundle.made
	if made == nil {
		return listing{title: s.t("Bundle")}
	}
	rows := s.bundleRows()
	if made.Text != "" {
		rows = slices.Insert(rows, 0, item(s.wholeBundle(made)))
	}
	var out []item
	for _, omission := range made.Omitted {
		if !slices.Contains(s.bundle.dropped(), omission.Entry.ID) {
			out = append(out, bundleItem{entryItem: entryItem{Entry: omission.Entry}, why: s.say(omission.Reason)})
		}
	}
	if len(out) > 0 {
		rows = slices.Concat(rows, []item{heading{s.t("Left out"), draw.Number(len(out))}}, out)
	}
	return listOf(s.t("Bundle")+" · "+s.count(len(made.Included), "1 entry", "%s entries"), s.emptyBundle(), rows)
}

func (s *screen) emptyBundle() string {
	if s.task() != "" {
		return s.t("Nothing bears on this task. Reword it, or tick entries in from Search with %s.", s.keys.Key(keys.Tick))
	}
	return s.t("Nothing to hand over yet. Claude Code loads its instruction files by itself; tick entries in from Search with %s.", s.keys.Key(keys.Tick))
}

func (s *screen) wholeBundle(made *bundle.Bundle) topic {
	return topic{
		id: "bundle", title: s.t("Exactly what the model gets"),
		line: widget.Row{Title: text.In(s.theme.Strong, s.t("The whole text")), Note: text.In(s.theme.Muted, draw.Number(made.Chars))},
		write: func(p *page) {
			if made.StickyOver {
				p.words(s.theme.Warn, s.t("The sticky entries alone pass the budget. Unpin some, or raise max_recall_chars."))
				p.gap()
			}
			p.words(nil, made.Text)
		},
		actions: []offer{{keys.Write, s.t("write to a file"), s.writeBundle}},
	}
}

// bundleItem is an entry with its tick.
type bundleItem struct {
	entryItem
	in, cut bool
	why     string // it is out
}

func (b bundleItem) key() string { return "bundle " + b.ID }

func (b bundleItem) row(s *screen) widget.Row {
	row := b.entryItem.row(s)
	switch {
	case !b.in:
		row.Symbol, row.Title = text.Span{Text: "·", Style: s.theme.Muted}, row.Title.Under(s.theme.Muted)
	case !b.Sticky:
		row.Symbol = text.Span{Text: "✓", Style: s.theme.Good}
	}
	return row
}

func (b bundleItem) preview(s *screen, p *page) text.Spans {
	switch {
	case !b.in:
		p.words(s.theme.Warn, s.t("Not in the bundle: %s", b.why))
	case b.cut:
		p.words(s.theme.Warn, s.t("The bundle holds only its best passages."))
	}
	return b.entryItem.preview(s, p)
}

func (b bundleItem) offers(s *screen) []offer {
	tick, earlier, later := s.t("tick in"), "", ""
	if b.in {
		tick = s.t("untick")
		if s.active == bundlePane {
			earlier, later = s.t("earlier"), s.t("later")
		}
	}
	return append([]offer{
		s.ticking(tick, b.Entry),
		{keys.MoveUp, earlier, func() tea.Cmd { return s.reorder(b.ID, -1) }},
		{keys.MoveDown, later, func() tea.Cmd { return s.reorder(b.ID, 1) }},
	}, b.entryItem.offers(s)...)
}

// ticking ticks the entries into the bundle or, when all are in, out of it.
func (s *screen) ticking(label string, entries ...*memory.Entry) offer {
	return offer{keys.Tick, label, func() tea.Cmd {
		b := &s.bundle
		allIn := !slices.ContainsFunc(entries, func(entry *memory.Entry) bool { return !b.ticked(entry.ID) })
		for _, entry := range entries {
			row := slices.IndexFunc(s.bundleRows(), func(it item) bool { return it.(bundleItem).ID == entry.ID })
			b.picked = slices.DeleteFunc(b.picked, func(id string) bool { return id == entry.ID })
			b.unticked = slices.DeleteFunc(b.unticked, func(out unticked) bool { return out.id == entry.ID })
			if allIn {
				b.unticked = append(b.unticked, unticked{entry.ID, max(row, 0)})
			} else {
				b.picked = append(b.picked, entry.ID)
			}
		}
		s.front().selection = selection{}
		s.notice = notice{text: s.count(len(entries), "Ticked into the bundle", "Ticked %s entries into the bundle"), offer: keys.Tick, label: s.t("untick")}
		if allIn {
			s.notice = notice{text: s.count(len(entries), "Left out of this bundle", "Left %s entries out of this bundle"), offer: keys.Tick, label: s.t("tick in")}
		}
		return s.makeBundle()
	}}
}

func (s *screen) reorder(id string, by int) tea.Cmd {
	var order []string
	for _, in := range s.bundle.made.Included {
		order = append(order, in.Entry.ID)
	}
	from := slices.Index(order, id)
	to := from + by
	if from < 0 || to < 0 || to >= len(order) {
		return nil
	}
	if s.bundle.made.Included[from].Entry.Sticky != s.bundle.made.Included[to].Entry.Sticky {
		return s.warn(s.t("Sticky entries always come first"))
	}
	order[from], order[to] = order[to], order[from]
	s.bundle.order = order
	return s.makeBundle()
}
