package edit

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"memtend/core/audit"
	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
)

// trim is what can go from one entry without breaking it, and what cannot.
type trim struct {
	entry    *memory.Entry
	document *markdown.Document
	blocks   []*markdown.Block
	hooks    []memory.Pointer // index lines whose words about the note are withdrawn
	takesAll bool             // nothing of the entry would be left
	unworded *WordingError    // why nothing can go
}

func newTrim(draft *change.Draft, entry *memory.Entry, quotes []memory.Evidence, w withdrawal) (*trim, error) {
	t := &trim{entry: entry}
	whole := slices.ContainsFunc(quotes, func(q memory.Evidence) bool { return LosesWhole(entry, q) })
	if w.stale() && entry.Shape == memory.Passage && aboutMore(entry.Text, quotes) {
		whole = false
	}
	if whole && entry != w.winner && (w.wrong || !saysItsOwn(entry, quotes)) {
		t.takesAll = true
		return t, nil
	}
	var err error
	if t.document, err = documentOf(draft, entry); err != nil {
		return nil, err
	}
	for _, quote := range quotes {
		if err := t.add(quote, quotes, w); err != nil {
			return nil, err
		}
	}
	goes := func(line int) bool {
		return slices.ContainsFunc(t.blocks, func(b *markdown.Block) bool { return b.Line <= line && line <= b.Last })
	}
	for _, block := range t.blocks {
		if why := w.whyNeeded(t.document, block, goes); why.Format != "" {
			t.leave(entry.Path, t.lineInFile(block), why)
		}
	}
	switch emptied := len(t.blocks) > 0 && !saysAnything(t.document.Cut(t.blocks...).Rest); {
	case emptied && entry == w.winner:
		t.leave(quotes[0].Path, quotes[0].Line, memory.Say("it is all that the entry says"))
	case emptied:
		t.takesAll, t.unworded = true, nil
	case w.wrong:
		t.followSummaries(quotes, w.kept)
	}
	return t, nil
}

// saysItsOwn reports whether a note has a paragraph or item that is neither quoted nor,
// like "**Why:**", about the rest.
func saysItsOwn(entry *memory.Entry, quotes []memory.Evidence) bool {
	if entry.Shape != memory.Note {
		return false
	}
	document := markdown.Parse(entry.Text)
	for block := range document.All() {
		quoted := slices.ContainsFunc(quotes, func(q memory.Evidence) bool {
			return strings.Contains(document.Of(block), q.Quote)
		})
		if !quoted && (block.Kind == markdown.Item || block.Kind == markdown.Text && !document.Labelled(block)) {
			return true
		}
	}
	return false
}

// file names what is changed as one. Each record of a store stands for itself.
func (t *trim) file() string {
	if t.entry.Shape == memory.Record {
		return t.entry.ID
	}
	return t.entry.Path
}

func (t *trim) lineInFile(block *markdown.Block) int {
	if t.entry.Shape == memory.Note {
		return block.Line
	}
	return t.entry.Line + block.Line - 1
}

// keepNeededPassages leaves to the person each passage that would go whole, but that its file cannot do without.
func keepNeededPassages(draft *change.Draft, trims []*trim, w withdrawal) error {
	going := map[string][]*trim{}
	for _, t := range trims {
		if t.takesAll && t.entry.Shape == memory.Passage {
			going[t.entry.Path] = append(going[t.entry.Path], t)
		}
	}
	for path, passages := range going {
		text, err := draft.Read(path)
		if err != nil {
			return err
		}
		document := markdown.Parse(text)
		goes := func(line int) bool {
			return slices.ContainsFunc(passages, func(t *trim) bool {
				return t.entry.Line <= line && line <= t.entry.Line+strings.Count(t.entry.Text, "\n")
			})
		}
		for _, t := range passages {
			block := document.At(t.entry.Line)
			if block == nil {
				return &change.ChangedError{Path: path}
			}
			if why := w.whyNeeded(document, block, goes); why.Format != "" {
				t.leave(path, block.Line, why)
			}
		}
	}
	return nil
}

// add finds what holds one quote: an index line, the description or a block.
func (t *trim) add(quote memory.Evidence, all []memory.Evidence, w withdrawal) error {
	entry := t.entry
	for _, pointer := range entry.Pointers {
		if pointer.Path == quote.Path && strings.Contains(pointer.Text, quote.Quote) {
			more := saysMore(pointer.Hook, all) || w.stale() && aboutMore(pointer.Hook, all)
			if strings.Contains(pointer.Hook, quote.Quote) && !more {
				t.hooks = append(t.hooks, pointer)
			} else {
				t.leave(quote.Path, quote.Line, memory.Say("its index line says more than that"))
			}
			return nil
		}
	}
	line := quote.Line
	if entry.Shape != memory.Note {
		line = max(line-entry.Line+1, 1)
	}
	block := t.document.Find(quote.Quote, line)
	switch {
	case quote.Line == entry.DescriptionLine && entry.Shape == memory.Note, block == nil &&
		strings.Contains(entry.Description, quote.Quote):
		t.leave(quote.Path, quote.Line, memory.Say("its description says that"))
	case block == nil:
		return &change.ChangedError{Path: quote.Path}
	case quote.Section > 0 && entry.Shape == memory.Note:
		t.blocks = append(t.blocks, cmp.Or(t.document.At(quote.Section), block))
	case saysMore(t.document.Of(block), all), w.stale() && aboutMore(t.document.Of(block), all):
		t.leave(quote.Path, quote.Line, memory.Say("its block says more than that"))
	case !w.wrong && shareKept(t.document.Of(block), w.kept) < nearlyAll:
		t.leave(quote.Path, quote.Line, memory.Say("the other side does not say all of it"))
	default:
		t.blocks = append(t.blocks, block)
	}
	return nil
}

// followSummaries sees to a description, title or index line that repeats a wrong statement. None is ever cut down
// to a fragment: an index line takes the description, and anything else is for the person to word.
func (t *trim) followSummaries(quotes, instead []memory.Evidence) {
	entry := t.entry
	var kept memory.Evidence
	if len(instead) > 0 {
		kept = instead[0]
	}
	repeats := func(summary string) bool {
		return slices.ContainsFunc(quotes, func(q memory.Evidence) bool {
			return len(audit.Carrying(summary, q, kept)) > 0
		})
	}
	if repeats(entry.Description) {
		t.leave(entry.Path, entry.DescriptionLine, memory.Say("its description says that"))
		return
	}
	for _, pointer := range entry.Pointers {
		if repeats(pointer.Title) ||
			repeats(pointer.Hook) && entry.Description == "" && saysMore(pointer.Hook, quotes) {
			t.leave(pointer.Path, pointer.Line, memory.Say("its index line says that too"))
			return
		}
		if repeats(pointer.Hook) {
			t.hooks = append(t.hooks, pointer)
		}
	}
}

// leave gives the entry to the person, for the first reason that is found.
func (t *trim) leave(path string, line int, why memory.Message) {
	t.unworded = cmp.Or(t.unworded, &WordingError{t.entry, path, line, why})
}

// saysMore reports whether a text has any word besides the quotes and its list markers.
func saysMore(text string, quotes []memory.Evidence) bool {
	for _, quote := range quotes {
		text = strings.Replace(text, strings.TrimSpace(quote.Quote), " ", 1)
	}
	for line := range strings.Lines(text) {
		if strings.ContainsFunc(line[markdown.BulletWidth(line):], isWordCharacter) {
			return true
		}
	}
	return false
}

func isWordCharacter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// saysAnything reports whether a text has more than front matter, headings and comments.
func saysAnything(text string) bool {
	for block := range markdown.Parse(text).All() {
		if block.Kind != markdown.Section && block.Kind != markdown.Hidden && block.Kind != markdown.Rule {
			return true
		}
	}
	return false
}
