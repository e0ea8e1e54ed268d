package threelayer

import (
	"errors"
	"strings"
	"time"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source"
)

// loadedDays is for how long 3layer's loader sends a daily note by default.
const loadedDays = 3

// SetRetired sets a fact's status in place. A daily note that the loader no
// longer sends stays in its log, and a mark retires it.
func (Source) SetRetired(draft *change.Draft, entry *memory.Entry, retired bool) error {
	if !isItems(entry.File()) {
		if entry.Shape == memory.Record && (!retired || memory.DaysBetween(entry.Updated, draft.Now) >= loadedDays) {
			return nil
		}
		return source.ErrUnsupported
	}
	text, _, it, err := findItem(draft, entry)
	if err != nil {
		return err
	}
	status := statusActive
	if retired {
		status = statusSuperseded
	}
	return draft.Write(entry.Path, withStatus(text, it, status))
}

// Rewrite replaces the words of a fact, a daily note or a passage.
func (s Source) Rewrite(draft *change.Draft, entry *memory.Entry, revision source.Revision) (string, error) {
	if entry.Shape == memory.Passage {
		return source.RewritePassage(draft, entry, revision)
	}
	words := strings.TrimSpace(revision.Text)
	if words == "" {
		return "", errors.New("the text is empty; archive the entry instead")
	}
	locator := entry.File() + "#" + keyer{}.next(words)
	if !isItems(entry.File()) {
		_, err := source.ReplaceLines(draft, entry.Path, entry.Line, entry.Text, words)
		return locator, err
	}
	text, _, it, err := findItem(draft, entry)
	if err != nil {
		return "", err
	}
	today := draft.Now.Format(time.DateOnly)
	if revision.SameMeaning {
		today = ""
	}
	return locator, draft.Write(entry.Path, withFact(text, it, words, today))
}

// Remove takes an entry out of its file. A fact's removal cannot be put back
// line by line, so it is for purging; archiving uses SetRetired.
func (Source) Remove(draft *change.Draft, entry *memory.Entry) (source.Removal, error) {
	if entry.Shape == memory.Passage {
		return source.RemovePassage(draft, entry)
	}
	if !isItems(entry.File()) {
		return removeDaily(draft, entry)
	}
	text, items, it, err := findItem(draft, entry)
	if err != nil {
		return source.Removal{}, err
	}
	return source.Removal{}, draft.Write(entry.Path, without(text, items, it))
}

func removeDaily(draft *change.Draft, entry *memory.Entry) (source.Removal, error) {
	text, err := draft.Read(entry.Path)
	if err != nil {
		return source.Removal{}, err
	}
	notes := parseDaily(text)
	n, ok := nearest(notes, entry, func(n note) (string, int) { return text[n.body.start:n.body.end], n.line })
	if !ok {
		return source.Removal{}, &change.ChangedError{Path: entry.Path}
	}
	cut, err := source.ReplaceLines(draft, entry.Path, 1+strings.Count(text[:n.start], "\n"),
		strings.TrimRight(text[n.start:n.end], "\n"), "")
	return source.Removal{Cuts: []source.Cut{cut}}, err
}

func findItem(draft *change.Draft, entry *memory.Entry) (string, []item, item, error) {
	text, err := draft.Read(entry.Path)
	if err != nil {
		return "", nil, item{}, err
	}
	items, _ := parseItems(text) // a file that no longer parses no longer has the item
	it, ok := nearest(items, entry, func(it item) (string, int) { return it.text(), it.line })
	if !ok {
		err = &change.ChangedError{Path: entry.Path}
	}
	return text, items, it, err
}

// nearest picks, of the parts that have the entry's text, the one closest to its line.
func nearest[Part any](
	parts []Part, entry *memory.Entry, describe func(Part) (text string, line int),
) (best Part, found bool) {
	least := 0
	for _, part := range parts {
		text, line := describe(part)
		if distance := max(line-entry.Line, entry.Line-line); text == entry.Text && (!found || distance < least) {
			best, found, least = part, true, distance
		}
	}
	return best, found
}
