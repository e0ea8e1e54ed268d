package edit

import (
	"slices"
	"strings"

	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/search/words"
)

// nearlyAll is the share of a block's words that the kept side must have for the block to go as a repeat.
const nearlyAll = 0.8

// shareKept is the share of a text's words that some kept quote has too.
func shareKept(text string, kept []memory.Evidence) float64 {
	known := map[string]bool{}
	for _, quote := range kept {
		for _, word := range wordsIn(quote.Quote) {
			known[word] = true
		}
	}
	all := wordsIn(text[markdown.BulletWidth(text):])
	missing := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return known[word] })
	return 1 - float64(len(missing))/float64(max(len(all), 1))
}

// wordsIn returns a text's stems, and in Chinese, Japanese and Korean its characters.
func wordsIn(text string) (found []string) {
	for word := range strings.FieldsFuncSeq(words.Fold(text), func(r rune) bool { return !isWordCharacter(r) }) {
		if strings.ContainsFunc(word, words.IsCJK) {
			found = append(found, strings.Split(word, "")...)
		} else {
			found = append(found, words.Stem(word))
		}
	}
	return found
}

// mostOtherWords is how much a stale block may say besides the names that make it stale,
// and still be about those alone.
const mostOtherWords = 12

// aboutMore reports whether a stale text is long, or names something that may well still hold.
func aboutMore(text string, quotes []memory.Evidence) bool {
	var names []string
	for _, quote := range quotes {
		names = append(names, quote.Deciding...)
	}
	var prose string
	for i, piece := range strings.Split(text, "`") {
		isCode, isStale := i%2 == 1,
			slices.ContainsFunc(names, func(name string) bool { return strings.Contains(piece, name) })
		if isCode && !isStale {
			return true
		} else if !isCode {
			prose += " " + piece
		}
	}
	return len(wordsIn(prose[markdown.BulletWidth(prose):])) > mostOtherWords
}

func (w withdrawal) stale() bool { return w.winner == nil }

// whyNeeded says why the text around a block cannot do without it, or nothing when it can. goes tells the
// lines that leave along with it.
func (w withdrawal) whyNeeded(
	document *markdown.Document, block *markdown.Block, goes func(line int) bool,
) memory.Message {
	stays := func(other *markdown.Block) bool { return !goes(other.Line) }
	led := block.Parent != nil && block.Parent.Kind != markdown.Section
	switch {
	case slices.ContainsFunc(block.Children, stays):
		return memory.Say("it leads in to the text below it")
	case document.Explained(block) && !goes(block.Last+1) && !goes(block.Last+2):
		return memory.Say("the text below it explains it")
	case led && !slices.ContainsFunc(block.Parent.Children, stays) &&
		(goes(block.Parent.Line) || !document.Introduced(block)):
	case document.Introduced(block), led && w.stale() && block.Kind != markdown.Row:
		return memory.Say("the line above it leads in to it")
	case block.Numbered && (led || w.wrong || shareKept(document.Of(block), w.kept) < 1):
		return memory.Say("it is one of some numbered steps")
	}
	return memory.Message{}
}
