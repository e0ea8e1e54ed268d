package tui

import (
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// shownOfGroup is how many members of a large group its preview quotes.
const shownOfGroup = 8

// findingItem is a row for one finding.
type findingItem struct{ *memory.Finding }

func (f findingItem) key() string { return f.ID }

// entries is the one entry at fault. A pair has none: acting on both sides is never meant.
func (f findingItem) entries(s *screen) []*memory.Entry {
	if f.IsPair() || f.Kind == memory.IndexFault || s.entry(f.Evidence[0].Entry) == nil {
		return nil
	}
	return []*memory.Entry{s.entry(f.Evidence[0].Entry)}
}

// label is the finding's symbol and the name of its kind.
func (f findingItem) label(s *screen) (text.Span, string) {
	switch f.Kind {
	case memory.Conflict:
		return text.Span{Text: "≠", Style: s.theme.Bad}, s.t("Conflict")
	case memory.Duplicate:
		return text.Span{Text: "=", Style: s.theme.Special}, s.t("Duplicate")
	case memory.Stale:
		return text.Span{Text: "~", Style: s.theme.Warn}, s.t("Stale")
	case memory.Secret:
		return text.Span{Text: "!", Style: s.theme.Bad}, s.t("Secret")
	}
	return text.Span{Text: "^", Style: s.theme.Warn}, s.t("Index fault")
}

func (f findingItem) row(s *screen) widget.Row {
	symbol, _ := f.label(s)
	row := widget.Row{Symbol: symbol, Title: text.Plain(text.Line(s.say(f.Headline)))}
	if s.loaded.All && len(f.Evidence) > 0 && s.entry(f.Evidence[0].Entry) != nil {
		row.Note = text.In(s.theme.Muted, s.entry(f.Evidence[0].Entry).ProjectName).Cut(12)
	}
	return row
}

func (f findingItem) preview(s *screen, p *page) text.Spans {
	p.words(nil, s.say(f.Reason))
	if f.Verdict != nil {
		p.gap()
		p.spans(text.In(s.theme.Special, s.t("Second opinion: %s.", s.language.Word(f.Verdict.Answer))).Add(nil, " "+s.masked(f.Verdict.Reason)))
	}
	p.gap()
	if f.IsPair() {
		f.writePair(s, p)
	} else {
		f.writeEvidence(s, p)
	}
	symbol, kind := f.label(s)
	confidence := s.t("possible")
	if f.Confidence == memory.Likely {
		confidence = s.t("likely")
	}
	return text.In(text.Over(s.theme.Strong, symbol.Style), kind).Add(s.theme.Muted, " · "+confidence)
}

// writePair sets the oldest side against the newest, then lists any between.
func (f findingItem) writePair(s *screen, p *page) {
	oldest, newest := f.Evidence[0], f.Evidence[len(f.Evidence)-1]
	left, right := draw.Words(s.theme, s.side(oldest), s.side(newest))
	column, sideBySide := draw.ColumnWidth(p.width)
	if !sideBySide {
		column = p.width
	}
	first, second := &page{width: column, brief: p.brief}, &page{width: column, brief: p.brief}
	s.writeQuote(first, text.In(s.theme.Key, s.keys.Key(keys.Keep)+" "), oldest, left)
	s.writeQuote(second, text.In(s.theme.Key, s.keys.Key(keys.KeepRight)+" "), newest, right)
	if sideBySide {
		p.add(draw.Columns(s.theme, first.lines, second.lines, p.width)...)
	} else {
		p.add(slices.Concat(first.lines, []string{""}, second.lines)...)
	}
	if f.Finding.Rule != memory.AcrossProjects {
		p.gap()
		p.words(s.theme.Muted, f.consequence(s, keys.Keep, newest)+"\n"+f.consequence(s, keys.KeepRight, oldest))
	}
	between := f.Evidence[1 : len(f.Evidence)-1]
	for _, evidence := range between[:min(len(between), shownOfGroup)] {
		p.gap()
		s.writeQuote(p, nil, evidence, draw.Quote(s.theme, s.side(evidence)))
	}
	if len(between) > shownOfGroup {
		p.gap()
		p.words(s.theme.Muted, s.t("and %s more", draw.Number(len(between)-shownOfGroup)))
	}

	first.lines, second.lines = nil, nil
	s.writeContext(first, oldest)
	if newest.Entry != oldest.Entry {
		s.writeContext(second, newest)
	}
	if sideBySide && len(first.lines) > 0 && len(second.lines) > 0 {
		p.gap()
		p.add(draw.Columns(s.theme, first.lines, second.lines, p.width)...)
		return
	}
	s.writeContext(p, oldest)
	if newest.Entry != oldest.Entry {
		s.writeContext(p, newest)
	}
}

// consequence says how much of the other side goes when a key keeps one.
func (f findingItem) consequence(s *screen, action keys.Action, other memory.Evidence) string {
	if entry := s.entry(other.Entry); other.Whole || entry != nil && entry.Source == memory.ClaudeMem {
		return s.t("%s archives the other entry.", s.keys.Key(action))
	}
	return s.t("%s takes only the other sentence out.", s.keys.Key(action))
}

func (f findingItem) writeEvidence(s *screen, p *page) {
	for _, evidence := range f.Evidence[:min(len(f.Evidence), shownOfGroup)] {
		p.gap()
		s.writeQuote(p, nil, evidence, draw.Quote(s.theme, s.side(evidence)))
	}
	if len(f.Evidence) > shownOfGroup {
		p.gap()
		p.words(s.theme.Muted, s.t("and %s more", draw.Number(len(f.Evidence)-shownOfGroup)))
	}
	if f.Rename != nil {
		p.gap()
		p.spans(text.In(s.theme.Bad, s.masked(f.Rename.From)).Add(nil, " → ").Add(s.theme.Good, s.masked(f.Rename.To)))
	}
	if len(f.Evidence) > 0 {
		s.writeContext(p, f.Evidence[0])
	}
}

// side is a quote as it may be shown. A quote can hold a secret without the
// words that give it away, so the secrets of its whole entry are masked in it.
func (s *screen) side(evidence memory.Evidence) draw.Side {
	return draw.Side{Text: s.maskedWithin(evidence.Quote, s.entry(evidence.Entry)), Deciding: evidence.Deciding}
}

func (s *screen) writeQuote(p *page, badge text.Spans, evidence memory.Evidence, quote text.Spans) {
	where := place(evidence.Path, evidence.Line)
	var when text.Spans
	if entry := s.entry(evidence.Entry); entry != nil {
		if when = text.In(s.theme.Muted, " · "+s.ago(entry.Updated)); entry.Shape == memory.Record {
			where = string(entry.Source)
		}
		if s.loaded.All {
			where = filepath.Join(entry.ProjectName, where)
		}
	}
	p.add(slices.Concat(badge, text.In(s.theme.Strong, where).Cut(p.width-badge.Width()-when.Width()), when).Render())
	if quote.Width() > 0 {
		p.spans(quote)
	}
}

// writeContext draws the entry around a quote, when there is more to it.
func (s *screen) writeContext(p *page, evidence memory.Evidence) {
	entry := s.entry(evidence.Entry)
	if entry == nil || len(strings.TrimSpace(entry.Text)) <= len(evidence.Quote)+len("- ") && strings.Contains(entry.Text, evidence.Quote) {
		return
	}
	p.gap()
	title := text.In(s.theme.Border, "── ").Add(s.theme.Muted, s.entryTitle(entry)).Cut(p.width - 1)
	p.add(title.Render() + " " + draw.Rule(s.theme, p.width-title.Width()-1))
	s.writeMarkdown(p, entry.Text, nil)
}
