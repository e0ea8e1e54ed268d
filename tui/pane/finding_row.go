package pane

import (
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/edit"
	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// shownOfGroup is how many members of a large group its preview quotes.
const shownOfGroup = 8

// findingRow is a row for one finding.
type findingRow struct{ *memory.Finding }

func (f findingRow) ID() RowID { return RowID{"finding", f.Finding.ID} }

func (f findingRow) entries(s State) []*memory.Entry {
	return s.Loaded.Edit.TargetsOf([]memory.Finding{*f.Finding}).Entries()
}

// label is the finding's symbol and the name of its kind.
func (f findingRow) label(s State) (text.Span, string) {
	switch f.Kind {
	case memory.Conflict:
		return text.Span{Text: "≠", Style: s.Theme.Bad}, s.T("Conflict")
	case memory.Duplicate:
		return text.Span{Text: "=", Style: s.Theme.Special}, s.T("Duplicate")
	case memory.Stale:
		return text.Span{Text: "~", Style: s.Theme.Warn}, s.T("Stale")
	case memory.Secret:
		return text.Span{Text: "!", Style: s.Theme.Bad}, s.T("Secret")
	}
	return text.Span{Text: "^", Style: s.Theme.Warn}, s.T("Index fault")
}

func (f findingRow) Line(s State) widget.Row {
	symbol, _ := f.label(s)
	row := widget.Row{Symbol: symbol, Title: text.Plain(text.Line(s.say(f.Headline)))}
	if s.Loaded.All && len(f.Evidence) > 0 && s.entry(f.Evidence[0].Entry) != nil {
		row.Note = text.In(s.Theme.Muted, s.entry(f.Evidence[0].Entry).ProjectName).Cut(projectWidth)
	}
	return row
}

func (f findingRow) Preview(s State, p *widget.Page) text.Spans {
	p.Words(nil, s.say(f.Reason))
	if f.Verdict != nil {
		p.Gap()
		answer := s.T("Second opinion: %s.", s.Language.Word(f.Verdict.Answer))
		p.Spans(text.In(s.Theme.Special, answer).Add(nil, " "+s.Masked(f.Verdict.Reason)))
	}
	p.Gap()
	if f.IsPair() {
		f.writePair(s, p)
	} else {
		f.writeEvidence(s, p)
	}
	symbol, kind := f.label(s)
	confidence := s.T("possible")
	if f.Confidence == memory.Likely {
		confidence = s.T("likely")
	}
	return text.In(text.Over(s.Theme.Strong, symbol.Style), kind).Add(s.Theme.Muted, " · "+confidence)
}

// writePair sets the oldest side against the newest, then lists any between.
func (f findingRow) writePair(s State, p *widget.Page) {
	oldest, newest := f.Evidence[0], f.Evidence[len(f.Evidence)-1]
	left, right := draw.Words(s.Theme, side(s, oldest), side(s, newest))
	column, sideBySide := draw.ColumnWidth(p.Width)
	if !sideBySide {
		column = p.Width
	}
	first, second := &widget.Page{Width: column, Brief: p.Brief}, &widget.Page{Width: column, Brief: p.Brief}
	writeQuote(s, first, text.In(s.Theme.Key, s.Keys.Key(keys.Keep)+" "), oldest, left)
	writeQuote(s, second, text.In(s.Theme.Key, s.Keys.Key(keys.KeepRight)+" "), newest, right)
	if sideBySide {
		p.Add(draw.Columns(s.Theme, first.Lines, second.Lines, p.Width)...)
	} else {
		p.Add(slices.Concat(first.Lines, []string{""}, second.Lines)...)
	}
	if edit.Settleable(f.Finding) {
		p.Gap()
		p.Words(s.Theme.Muted, f.consequence(s, keys.Keep, newest)+"\n"+f.consequence(s, keys.KeepRight, oldest))
	}
	writeQuotes(s, p, f.Evidence[1:len(f.Evidence)-1])

	first.Lines, second.Lines = nil, nil
	writeContext(s, first, oldest)
	if newest.Entry != oldest.Entry {
		writeContext(s, second, newest)
	}
	if sideBySide && len(first.Lines) > 0 && len(second.Lines) > 0 {
		p.Gap()
		p.Add(draw.Columns(s.Theme, first.Lines, second.Lines, p.Width)...)
		return
	}
	writeContext(s, p, oldest)
	if newest.Entry != oldest.Entry {
		writeContext(s, p, newest)
	}
}

// consequence says how much of the other side goes when a key keeps one.
func (f findingRow) consequence(s State, action keys.Name, other memory.Evidence) string {
	if entry := s.entry(other.Entry); entry != nil && edit.LosesWhole(entry, other) {
		return s.T("%s archives the other entry.", s.Keys.Key(action))
	}
	return s.T("%s takes only the other sentence out.", s.Keys.Key(action))
}

func (f findingRow) writeEvidence(s State, p *widget.Page) {
	writeQuotes(s, p, f.Evidence)
	if f.Rename != nil {
		p.Gap()
		p.Spans(text.In(s.Theme.Bad, s.Masked(f.Rename.From)).Add(nil, " → ").Add(s.Theme.Good, s.Masked(f.Rename.To)))
	}
	if len(f.Evidence) > 0 {
		writeContext(s, p, f.Evidence[0])
	}
}

// side is a quote as it may be shown. A quote can hold a secret without the
// words that give it away, so the secrets of its whole entry are masked in it.
func side(s State, evidence memory.Evidence) draw.Side {
	return draw.Side{Text: s.maskedWithin(evidence.Quote, s.entry(evidence.Entry)), Deciding: evidence.Deciding}
}

func writeQuotes(s State, p *widget.Page, quotes []memory.Evidence) {
	writeSome(s, p, quotes, shownOfGroup, func(evidence memory.Evidence) {
		writeQuote(s, p, nil, evidence, draw.Quote(s.Theme, side(s, evidence)))
	})
}

func writeQuote(s State, p *widget.Page, badge text.Spans, evidence memory.Evidence, quote text.Spans) {
	where := fileAndLine(evidence.Path, evidence.Line)
	var when text.Spans
	if entry := s.entry(evidence.Entry); entry != nil {
		when = text.In(s.Theme.Muted, " · "+s.ago(entry.Updated))
		if entry.Shape == memory.Record {
			where = string(entry.Source)
		}
		if s.Loaded.All {
			where = filepath.Join(entry.ProjectName, where)
		}
	}
	p.Add(slices.Concat(badge, text.In(s.Theme.Strong, where).Cut(p.Width-badge.Width()-when.Width()), when).Render())
	if quote.Width() > 0 {
		p.Spans(quote)
	}
}

// writeContext draws the entry around a quote, when there is more to it.
func writeContext(s State, p *widget.Page, evidence memory.Evidence) {
	entry := s.entry(evidence.Entry)
	if entry == nil || strings.Trim(strings.Replace(entry.Text, evidence.Quote, "", 1), "-*+ \n") == "" {
		return
	}
	p.Gap()
	title := text.In(s.Theme.Border, "── ").Add(s.Theme.Muted, s.entryTitle(entry)).Cut(p.Width - 1)
	p.Add(title.Render() + " " + draw.Rule(s.Theme, p.Width-title.Width()-1))
	writeMarkdown(s, p, entry.Text, nil)
}
