package edit

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
)

// WordingError says that no whole block can go, so the person has to reword an entry at a line.
type WordingError struct {
	Entry *memory.Entry
	Path  string
	Line  int
	Why   memory.Message
}

func (w *WordingError) Error() string {
	return fmt.Sprintf("%s:%d: %s, so nothing was changed; reword it with `memtend edit %s`",
		w.Path, w.Line, w.Why, w.Entry.ID)
}

func (w *WordingError) note() memory.Message {
	return memory.Say("Line %s of %s stays, since it needs your own wording",
		strconv.Itoa(w.Line), filepath.Base(w.Path))
}

// withdrawal is quoted text that is to stop reaching Claude.
type withdrawal struct {
	quotes []memory.Evidence
	// wrong says that the text is untrue and not merely repeated, so that no description or index line may keep it.
	wrong bool
	// revalued says that only a value in the text has changed, so that its subject still needs its line.
	revalued bool
	kept     []memory.Evidence // what holds instead, if anything says so
	winner   *memory.Entry     // what supersedes it; nil for stale text
}

// withdraw takes the quotes out of every file from which they can all go as whole entries and blocks, since half
// of such a change would leave a text that is neither. When there is no such file, it fails with a *WordingError.
func (a *Action) withdraw(w withdrawal) error {
	trims, err := a.trims(w)
	if err != nil {
		return err
	}
	var left []*WordingError
	unworded := map[string]bool{}
	for _, t := range trims {
		if t.unworded != nil && !unworded[t.file()] {
			left, unworded[t.file()] = append(left, t.unworded), true
		}
	}
	trims = slices.DeleteFunc(trims, func(t *trim) bool { return unworded[t.file()] })
	if len(trims) == 0 && len(left) > 0 {
		return left[0]
	}
	for _, wording := range left {
		a.Draft.Note(wording.note())
	}
	var whole []*memory.Entry
	for _, t := range trims {
		if t.takesAll {
			whole = append(whole, t.entry)
		} else if err := cmp.Or(a.cutBlocks(t.entry, t.document, t.blocks, w.winner),
			a.dropHooks(t.entry, t.hooks)); err != nil {
			return err
		}
	}
	if w.winner == nil {
		a.noteLinksTo(whole)
		return a.Retire(nil, whole...)
	}
	return a.supersede(w.winner, whole, !w.wrong)
}

// trims works out what each quoted entry would lose.
func (a *Action) trims(w withdrawal) ([]*trim, error) {
	byEntry := map[string][]memory.Evidence{}
	for _, quote := range w.quotes {
		if entry := a.catalog.ByID(quote.Entry); entry == nil || entry.Retired() {
			return nil, &change.ChangedError{Path: quote.Path}
		}
		byEntry[quote.Entry] = append(byEntry[quote.Entry], quote)
	}
	var trims []*trim
	for _, entry := range a.catalog.Quoted(w.quotes) {
		t, err := newTrim(a.Draft, entry, byEntry[entry.ID], w)
		if err != nil {
			return nil, err
		}
		trims = append(trims, t)
	}
	return trims, keepNeededPassages(a.Draft, trims, w)
}

// LosesWhole reports whether settling against a quote retires its entry, and not only the quoted words.
func LosesWhole(entry *memory.Entry, quote memory.Evidence) bool {
	return quote.Whole || entry.Traits().Foreign
}

// dropHooks gives index lines their note's description in place of what they said, or else leaves the bare link.
func (a *Action) dropHooks(note *memory.Entry, wrong []memory.Pointer) error {
	if len(wrong) == 0 {
		return nil
	}
	a.Concern(note)
	a.Confirm = a.Confirm || note.Shared
	return claudecode.MendPointers(a.Draft, note, func(pointer memory.Pointer) string {
		if !slices.ContainsFunc(wrong, func(other memory.Pointer) bool { return other.Text == pointer.Text }) {
			return pointer.Text
		}
		return claudecode.WithHook(pointer, note.Description)
	})
}

// documentOf parses what an entry's blocks stand in: a note's file, or the text of anything else.
func documentOf(draft *change.Draft, entry *memory.Entry) (*markdown.Document, error) {
	if entry.Shape != memory.Note {
		return markdown.Parse(entry.Text), nil
	}
	text, err := draft.Read(entry.Path)
	return markdown.Parse(text), err
}

// cutBlocks takes blocks of documentOf's out of an entry that stays, and keeps them in the archive.
func (a *Action) cutBlocks(
	entry *memory.Entry, document *markdown.Document, blocks []*markdown.Block, by *memory.Entry,
) error {
	if len(blocks) == 0 {
		return nil
	}
	cutting := document.Cut(blocks...)
	revision := source.Revision{Text: cutting.Rest, WholeFile: entry.Shape == memory.Note, SameMeaning: true}
	if !revision.WholeFile {
		revision.Description = entry.Description
	}
	revised, err := a.rewrite(entry, revision)
	if err != nil || entry.Shape == memory.Record { // its store keeps the old text
		return err
	}
	if entry.Shape == memory.Passage { // the cuts count lines within the passage, so it comes back as one
		cutting.Cuts = []markdown.Cut{{Line: entry.Line, Text: entry.Text, Left: revised.Text}}
	}
	return a.archiveCuts(entry, cutting.Cuts, by)
}

// archiveCuts keeps what was cut from an entry's file in the archive, as one passage.
func (a *Action) archiveCuts(entry *memory.Entry, cuts []markdown.Cut, by *memory.Entry) error {
	var removal source.Removal
	var texts []string
	for _, cut := range cuts {
		removal.Cuts, texts = append(removal.Cuts, source.Cut{Path: entry.Path, Cut: cut}), append(texts, cut.Own())
	}
	part := *entry
	part.Text, part.Name, part.Description = strings.Join(texts, "\n\n"), "", ""
	part.Shape, part.Locator, part.Title = memory.Passage, entry.File()+"#"+memory.Hash(part.Text),
		markdown.Title(part.Text)
	return a.keepInArchive(&part, by, removal)
}
