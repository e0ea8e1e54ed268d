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
	unworded []*WordingError
}

func newTrim(draft *change.Draft, entry *memory.Entry, quotes []memory.Evidence, w withdrawal) (*trim, error) {
	document, err := documentOf(draft, entry)
	if err != nil {
		return nil, err
	}
	t := &trim{entry: entry, document: document}
	for _, quote := range quotes {
		if err := t.add(quote, quotes); err != nil {
			return nil, err
		}
	}
	cutting := document.Cut(t.blocks...)
	switch {
	case cutting.Stranded != "":
		t.giveUp(quotes[0].Path, quotes[0].Line, memory.Say("the line above it would lead in to nothing"))
	case len(t.blocks) > 0 && !saysAnything(cutting.Rest) && entry == w.winner:
		t.giveUp(quotes[0].Path, quotes[0].Line, memory.Say("it is all that the entry says"))
	case len(t.blocks) > 0 && !saysAnything(cutting.Rest):
		t.takesAll, t.unworded = true, nil
	case w.wrong:
		t.followSummaries(quotes, w.kept)
	}
	return t, nil
}

// add finds what holds one quote: an index line, the description or a block.
func (t *trim) add(quote memory.Evidence, all []memory.Evidence) error {
	entry := t.entry
	for _, pointer := range entry.Pointers {
		if pointer.Path == quote.Path && strings.Contains(pointer.Text, quote.Quote) {
			if strings.Contains(pointer.Hook, quote.Quote) && !saysMore(pointer.Hook, all) {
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
	case quote.Line == entry.DescriptionLine && entry.Shape == memory.Note, block == nil && strings.Contains(entry.Description, quote.Quote):
		t.leave(quote.Path, quote.Line, memory.Say("its description says that"))
	case block == nil:
		return &change.ChangedError{Path: quote.Path}
	case quote.Section > 0 && entry.Shape == memory.Note:
		t.blocks = append(t.blocks, cmp.Or(t.document.At(quote.Section), block))
	case saysMore(t.document.Of(block), all):
		t.leave(quote.Path, quote.Line, memory.Say("its block says more than that"))
	case t.document.Explained(block):
		t.leave(quote.Path, quote.Line, memory.Say("the text below it explains it"))
	default:
		t.blocks = append(t.blocks, block)
	}
	return nil
}

// followSummaries sees to a description, title or index line that repeats a wrong statement. None is ever cut down
// to a fragment: an index line takes the description, and anything else is for the person to word.
func (t *trim) followSummaries(quotes []memory.Evidence, kept memory.Evidence) {
	entry := t.entry
	repeats := func(summary string) bool {
		return slices.ContainsFunc(quotes, func(q memory.Evidence) bool { return len(audit.Carrying(summary, q, kept)) > 0 })
	}
	if len(t.blocks)+len(t.hooks) == 0 {
		return
	}
	if repeats(entry.Description) {
		t.giveUp(entry.Path, entry.DescriptionLine, memory.Say("its description says that"))
		return
	}
	for _, pointer := range entry.Pointers {
		if repeats(pointer.Title) || repeats(pointer.Hook) && entry.Description == "" && saysMore(pointer.Hook, quotes) {
			t.giveUp(pointer.Path, pointer.Line, memory.Say("its index line says that too"))
			return
		}
		if repeats(pointer.Hook) {
			t.hooks = append(t.hooks, pointer)
		}
	}
}

func (t *trim) leave(path string, line int, why memory.Message) {
	t.unworded = append(t.unworded, &WordingError{t.entry, path, line, why})
}

// giveUp leaves the whole entry to the person.
func (t *trim) giveUp(path string, line int, why memory.Message) {
	t.blocks, t.hooks, t.unworded = nil, nil, []*WordingError{{t.entry, path, line, why}}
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
