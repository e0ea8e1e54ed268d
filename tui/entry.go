package tui

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"memtend/core/memory"
	"memtend/tui/draw"
	"memtend/tui/keys"
	"memtend/tui/text"
	"memtend/tui/widget"
)

// briefBytes is how much of a long note the preview draws while the cursor moves.
const briefBytes = 6000

// entryItem is a row for one entry.
type entryItem struct {
	*memory.Entry
	repeats   []*memory.Entry // others with the same text, folded into this row
	highlight draw.Highlighter
}

func (e entryItem) key() string { return e.ID }

func (e entryItem) entries(*screen) []*memory.Entry {
	return append([]*memory.Entry{e.Entry}, e.repeats...)
}

func (e entryItem) row(s *screen) widget.Row {
	row := widget.Row{Symbol: s.entrySymbol(e.Entry), Title: s.highlighted(s.entryTitle(e.Entry), e.highlight)}
	if e.Retired() || e.Status == memory.Expired {
		row.Title = text.In(s.theme.Muted, row.Title.String())
	}
	if len(e.repeats) > 0 {
		row.Note = text.In(s.theme.Warn, "x"+draw.Number(len(e.repeats)+1)+" ")
	}
	if s.loaded.All {
		row.Note = append(row.Note, text.In(s.theme.Muted, e.ProjectName).Cut(12).Add(nil, " ")...)
	}
	row.Note = row.Note.Add(s.theme.Muted, s.age(e.Updated))
	return row
}

func (s *screen) entrySymbol(entry *memory.Entry) text.Span {
	switch {
	case entry.Retired():
		return text.Span{Text: "-", Style: s.theme.Muted}
	case entry.Status == memory.Proposed:
		return text.Span{Text: "?", Style: s.theme.Special}
	case entry.Status == memory.Expired:
		return text.Span{Text: "~", Style: s.theme.Warn}
	case entry.Sticky:
		return text.Span{Text: "*", Style: s.theme.Warn}
	}
	return text.Span{Text: "·", Style: s.theme.Muted}
}

func (s *screen) highlighted(words string, highlight draw.Highlighter) text.Spans {
	if highlight == nil {
		return text.Plain(words)
	}
	return text.Plain(words).Mark(highlight(words), s.theme.Match)
}

func (e entryItem) preview(s *screen, p *page) text.Spans {
	if len(e.repeats) > 0 {
		p.words(s.theme.Warn, s.t("The same text is stored %s times. Actions apply to all of them.", draw.Number(len(e.repeats)+1)))
	}
	s.writeEntry(p, e.Entry, e.highlight)
	return text.In(s.theme.Strong, s.entryTitle(e.Entry))
}

// writeEntry draws an entry's facts, its text, and where it is kept.
func (s *screen) writeEntry(p *page, entry *memory.Entry, highlight draw.Highlighter) {
	p.spans(s.entryFacts(entry))
	p.words(s.theme.Warn, s.standing(entry))
	p.gap()
	if entry.Description != "" && !strings.Contains(entry.Text, entry.Description) {
		p.spans(s.highlighted(s.masked(entry.Description), highlight).Under(s.theme.Emphasis))
		p.gap()
	}
	s.writeMarkdown(p, entry.Text, highlight)
	p.gap()
	for _, pointer := range entry.Pointers {
		if pointer.Hook != "" && pointer.Hook != entry.Description {
			p.words(s.theme.Muted, place(pointer.Path, pointer.Line)+": "+s.masked(pointer.Hook))
		}
	}
	p.words(s.theme.Muted, s.masked(entry.Section))
	p.words(s.theme.Muted, s.env.Short(entry.Path)+lineSuffix(entry.Line)+" · "+entry.ID)
}

func (s *screen) writeMarkdown(p *page, stored string, highlight draw.Highlighter) {
	stored = s.masked(stored)
	cut := p.brief && len(stored) > briefBytes
	if cut {
		stored = strings.ToValidUTF8(stored[:briefBytes], "") + "…"
	}
	p.add(draw.Markdown(s.theme, stored, p.width, highlight)...)
	if cut {
		p.gap()
		p.words(s.theme.Accent, s.t("%s shows the rest.", s.keys.Key(keys.Open)))
	}
}

func (s *screen) entryFacts(entry *memory.Entry) text.Spans {
	facts := []string{s.language.Word(entry.Kind), string(entry.Source), s.ago(entry.Updated)}
	if s.loaded.All || entry.Project != s.loaded.Project.Key {
		facts = append(facts, entry.ProjectName)
	}
	if entry.KeptOn.After(entry.Updated) {
		facts = append(facts, s.t("kept %s", s.ago(entry.KeptOn)))
	}
	if entry.SnoozedUntil.After(s.env.Now()) {
		facts = append(facts, s.t("snoozed until %s", s.date(entry.SnoozedUntil)))
	}
	if entry.ReadOnly {
		facts = append(facts, s.t("read-only"))
	}
	spans := text.In(s.theme.Muted, strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), " · "))
	switch {
	case entry.StickyGlobal:
		spans = spans.Add(s.theme.Muted, " · ").Add(s.theme.Warn, s.t("sticky everywhere"))
	case entry.Sticky:
		spans = spans.Add(s.theme.Muted, " · ").Add(s.theme.Warn, s.t("sticky"))
	}
	for _, tag := range entry.Tags {
		spans = spans.Add(s.theme.Special, " #"+s.masked(tag))
	}
	return spans
}

// standing explains any status but active.
func (s *screen) standing(entry *memory.Entry) string {
	var standing string
	switch successor := s.entry(entry.SupersededBy); {
	case entry.Status == memory.Proposed:
		return s.t("Proposed from a conversation. It is not recalled until you accept it.")
	case entry.Status == memory.Expired:
		return s.t("Expired, so left out of bundles until you keep it.")
	case entry.Status == memory.Archived:
		standing = s.t("Archived.")
	case entry.Status == memory.Superseded && successor != nil:
		standing = s.t("Superseded by “%s”.", s.entryTitle(successor))
	case entry.Status == memory.Superseded:
		standing = s.t("Superseded.")
	}
	if standing != "" && entry.Source == memory.ClaudeMem {
		standing += " " + s.t("claude-mem itself still has this row.")
	}
	return standing
}

func (e entryItem) offers(s *screen) []offer {
	var offers []offer
	if len(e.repeats) > 0 {
		offers = []offer{
			{keys.Open, s.t("list them"), func() tea.Cmd { return s.openEntries(s.entryTitle(e.Entry), e.entries(s)) }},
			{keys.KeepRight, s.t("keep only the newest"), func() tea.Cmd { return s.archiveAllButNewest(e.entries(s)) }},
			s.editing("", e.Entry), s.pinning(s.t("sticky"), e.Entry), s.ticking("", e.Entry),
		}
	}
	return slices.Concat(offers, s.entriesOffers(e.entries(s)), s.entryOffers(e.Entry))
}

// openEntries opens a page that lists some entries one by one.
func (s *screen) openEntries(title string, entries []*memory.Entry) tea.Cmd {
	return s.push(&pane{list: func() listing {
		var items []item
		for _, entry := range entries {
			if entry = s.entry(entry.ID); entry != nil && !entry.Retired() {
				items = append(items, entryItem{Entry: entry})
			}
		}
		return listOf(title+" · "+draw.Number(len(items)), s.t("None of these is left."), items)
	}})
}

// place is a file's name and a line in it.
func place(path string, line int) string { return filepath.Base(path) + lineSuffix(line) }

func lineSuffix(line int) string {
	if line < 1 {
		return ""
	}
	return ":" + strconv.Itoa(line)
}
