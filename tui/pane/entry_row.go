package pane

import (
	"slices"
	"strings"

	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

const (
	// briefBytes is how much of a long note the preview draws while the cursor moves.
	briefBytes = 6000
	// projectWidth is how much of a project's name a row shows.
	projectWidth = 12
)

// entryRow is a row for one entry.
type entryRow struct {
	entry     *memory.Entry
	repeats   []*memory.Entry // others with the same text, folded into this row
	highlight draw.Highlighter
}

func (e entryRow) ID() RowID { return RowID{"entry", e.entry.ID} }

func (e entryRow) entries(State) []*memory.Entry {
	return append([]*memory.Entry{e.entry}, e.repeats...)
}

func (e entryRow) Line(s State) widget.Row {
	line := widget.Row{Symbol: entrySymbol(s, e.entry), Title: highlighted(s, s.entryTitle(e.entry), e.highlight)}
	if e.entry.Retired() || e.entry.Status == memory.Expired {
		line.Title = text.In(s.Theme.Muted, line.Title.String())
	}
	if len(e.repeats) > 0 {
		line.Note = text.In(s.Theme.Warn, "x"+draw.Number(len(e.repeats)+1)+" ")
	}
	if s.Loaded.All {
		line.Note = append(line.Note, text.In(s.Theme.Muted, e.entry.ProjectName).Cut(projectWidth).Add(nil, " ")...)
	}
	line.Note = line.Note.Add(s.Theme.Muted, s.age(e.entry.Updated))
	return line
}

func entrySymbol(s State, entry *memory.Entry) text.Span {
	switch {
	case entry.Retired():
		return text.Span{Text: "-", Style: s.Theme.Muted}
	case entry.Status == memory.Proposed:
		return text.Span{Text: "?", Style: s.Theme.Special}
	case entry.Status == memory.Expired:
		return text.Span{Text: "~", Style: s.Theme.Warn}
	case entry.Sticky:
		return text.Span{Text: "*", Style: s.Theme.Warn}
	}
	return text.Span{Text: "·", Style: s.Theme.Muted}
}

func highlighted(s State, words string, highlight draw.Highlighter) text.Spans {
	if highlight == nil {
		return text.Plain(words)
	}
	return text.Plain(words).Mark(highlight(words), s.Theme.Match)
}

func (e entryRow) Preview(s State, p *widget.Page) text.Spans {
	if len(e.repeats) > 0 {
		copies := draw.Number(len(e.repeats) + 1)
		p.Words(s.Theme.Warn, s.T("The same text is stored %s times. Actions apply to all of them.", copies))
	}
	writeEntry(s, p, e.entry, e.highlight)
	return text.In(s.Theme.Strong, previewTitle(s, e.entry))
}

// previewTitle is the entry's title or, where that is only the first words of the text below it, the entry's place.
func previewTitle(s State, entry *memory.Entry) string {
	if entry.Title != markdown.Title(entry.Text) {
		return s.entryTitle(entry)
	}
	if entry.Shape == memory.Passage {
		return s.Masked(fileAndLine(entry.Path, entry.Line))
	}
	if entry.Shape == memory.Record {
		return s.Masked(s.Language.Kind(entry.Kind))
	}
	return s.fileName(entry.Path, false)
}

// writeEntry draws an entry's facts, its text, and where it is kept.
func writeEntry(s State, p *widget.Page, entry *memory.Entry, highlight draw.Highlighter) {
	p.Spans(entryFacts(s, entry))
	p.Words(s.Theme.Warn, standing(s, entry))
	p.Gap()
	if entry.Description != "" && entry.Description != entry.Title && !strings.Contains(entry.Text, entry.Description) {
		p.Spans(highlighted(s, draw.Plain(text.Line(s.Masked(entry.Description))), highlight).Under(s.Theme.Emphasis))
		p.Gap()
	}
	writeMasked(s, p, s.Language.Labelled(entry, s.Masked(entry.Text)), highlight)
	p.Gap()
	for _, pointer := range entry.Pointers {
		if pointer.Hook != "" && pointer.Hook != entry.Description {
			p.Words(s.Theme.Muted, fileAndLine(pointer.Path, pointer.Line)+": "+s.Masked(pointer.Hook))
		}
	}
	p.Words(s.Theme.Muted, s.Masked(entry.Section))
	p.Words(s.Theme.Muted, s.env.Short(entry.Path)+lineSuffix(entry.Line)+" · "+entry.ID)
}

func writeMarkdown(s State, p *widget.Page, stored string) {
	writeMasked(s, p, s.Masked(stored), nil)
}

func writeMasked(s State, p *widget.Page, masked string, highlight draw.Highlighter) {
	cut := p.Brief && len(masked) > briefBytes
	if cut {
		masked = strings.ToValidUTF8(masked[:briefBytes], "") + "…"
	}
	p.Add(draw.Markdown(s.Theme, masked, p.Width, highlight)...)
	if cut {
		p.Gap()
		p.Words(s.Theme.Accent, s.T("%s shows the rest.", s.Keys.Key(keys.Open)))
	}
}

func entryFacts(s State, entry *memory.Entry) text.Spans {
	facts := []string{s.Language.Kind(entry.Kind), string(entry.Source), s.ago(entry.Updated)}
	if s.Loaded.All || entry.Project != s.Loaded.Project.Key {
		facts = append(facts, entry.ProjectName)
	}
	if entry.KeptOn.After(entry.Updated) {
		facts = append(facts, s.T("kept %s", s.ago(entry.KeptOn)))
	}
	if entry.SnoozedUntil.After(s.env.Now()) {
		facts = append(facts, s.T("snoozed until %s", s.date(entry.SnoozedUntil)))
	}
	if entry.ReadOnly {
		facts = append(facts, s.T("read-only"))
	}
	facts = slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
	spans := text.In(s.Theme.Muted, strings.Join(facts, " · "))
	switch {
	case entry.StickyGlobal:
		spans = spans.Add(s.Theme.Muted, " · ").Add(s.Theme.Warn, s.T("sticky everywhere"))
	case entry.Sticky:
		spans = spans.Add(s.Theme.Muted, " · ").Add(s.Theme.Warn, s.T("sticky"))
	}
	for _, tag := range entry.Tags {
		spans = spans.Add(s.Theme.Special, " #"+s.Masked(tag))
	}
	return spans
}

// standing explains any status but active.
func standing(s State, entry *memory.Entry) string {
	var standing string
	switch successor := s.entry(entry.SupersededBy); {
	case entry.Status == memory.Proposed:
		return s.T("Proposed from a conversation. It is not recalled until you accept it.")
	case entry.Status == memory.Expired:
		return s.T("Expired, so left out of bundles until you keep it.")
	case entry.Status == memory.Archived:
		standing = s.T("Archived.")
	case entry.Status == memory.Superseded && successor != nil:
		standing = s.T("Superseded by “%s”.", s.entryTitle(successor))
	case entry.Status == memory.Superseded:
		standing = s.T("Superseded.")
	}
	if standing != "" && entry.Traits().Foreign {
		standing += " " + s.T("claude-mem itself still has this row.")
	}
	return standing
}
