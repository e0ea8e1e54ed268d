package edit

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/audit"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
)

// retireSentence takes one statement out of an entry: from its body, its
// description and its index lines alike, since any of them reaches Claude.
func (a *Action) retireSentence(entry, winner *memory.Entry, loser, kept memory.Evidence) error {
	carriers := func(text string) []markdown.Sentence { return audit.Carrying(text, loser, kept) }
	// Only the quoted sentence leaves the body, and none when the quote is not in it.
	cut := quotedIn(entry, loser)
	if cut == nil && entry != winner {
		cut = carriers(entry.Text)
	}
	body := withoutSentences(entry.Text, cut)
	if body == "" && entry != winner {
		return a.supersede(winner, []*memory.Entry{entry}, false)
	}
	mend := func(summary string) string {
		if gone := carriers(summary); len(gone) > 0 {
			return cmp.Or(withoutSentences(summary, gone), markdown.Title(body))
		}
		return summary
	}
	if body == "" { // the index line was right, and is all that is left to say
		body = kept.Quote
	}
	revision := source.Revision{Text: body, Description: mend(entry.Description), SameMeaning: true}
	if body != entry.Text || revision.Description != entry.Description {
		if _, err := a.rewrite(entry, revision); err != nil {
			return err
		}
	}
	a.Concern(entry)
	if entry.Shape == memory.Note {
		err := claudecode.MendPointers(a.Draft, entry, func(pointer memory.Pointer) string {
			line := claudecode.WithHook(pointer, mend(pointer.Hook))
			if len(carriers(pointer.Title)) > 0 {
				stem := strings.TrimSuffix(filepath.Base(entry.Path), filepath.Ext(entry.Path))
				line = strings.Replace(line, "["+pointer.Title+"]", "["+stem+"]", 1)
			}
			return line
		})
		if err != nil {
			return err
		}
	}
	if entry.Shape != memory.Record && body != entry.Text {
		return a.archiveSentence(entry, winner, loser.Quote, body)
	}
	return nil
}

// archiveSentence records a sentence as superseded, with the lines that put it back.
func (a *Action) archiveSentence(entry, winner *memory.Entry, quote, left string) error {
	before, after := strings.Split(entry.Text, "\n"), strings.Split(left, "\n")
	line := entry.Line
	// One shared line stays on, so that the cut always has something to find its place by.
	for len(after) > 1 && len(before) > 1 && before[0] == after[0] && (before[1] == after[1] && after[1] != "") {
		before, after, line = before[1:], after[1:], line+1
	}
	for len(after) > 1 && len(before) > 1 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	sentence := *entry
	sentence.Shape, sentence.Locator = memory.Passage, entry.File()+"#"+memory.Hash(quote)
	sentence.Title, sentence.Text, sentence.Name, sentence.Description = markdown.Title(quote), quote, "", ""
	cut := source.Cut{Path: entry.Path}
	cut.Line, cut.Text, cut.Left = line, strings.Join(before, "\n"), strings.Join(after, "\n")
	return a.keepInArchive(&sentence, winner, source.Removal{Cuts: []source.Cut{cut}})
}

// quotedIn finds the sentence of an entry's body that evidence quotes.
func quotedIn(entry *memory.Entry, evidence memory.Evidence) []markdown.Sentence {
	for _, sentence := range markdown.Sentences(entry.Text) {
		onItsLine := entry.Shape == memory.Record || evidence.Path == entry.Path && evidence.Line == entry.Line+sentence.Line
		if onItsLine && sentence.In(entry.Text) == evidence.Quote {
			return []markdown.Sentence{sentence}
		}
	}
	return nil
}

// withoutSentences cuts sentences out of a text, along with any line that they leave empty.
func withoutSentences(text string, sentences []markdown.Sentence) string {
	for _, sentence := range slices.Backward(sentences) {
		if sentence.End > len(text) { // a number that read as the next sentence's list mark, and went with it
			continue
		}
		before, after := text[:sentence.Start], strings.TrimLeft(text[sentence.End:], " \t")
		lineStart := strings.LastIndexByte(before, '\n') + 1
		lead := before[lineStart:]
		switch endsLine := after == "" || after[0] == '\n'; {
		case endsLine && strings.Trim(lead[markdown.BulletWidth(lead):], " \t>#") == "":
			before, after = before[:lineStart], strings.TrimPrefix(after, "\n")
			if before == "" || strings.HasSuffix(before, "\n\n") {
				after = strings.TrimLeft(after, "\n")
			}
		case endsLine:
			before = strings.TrimRight(before, " \t")
		}
		text = before + after
	}
	return strings.TrimRight(text, " \t\n")
}
