package edit

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"memtend/core/audit"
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
	case block.Numbered && (led || w.wrong || shareKept(document.Of(block), w.kept) < 1),
		block.Kind == markdown.Section && numberingGoesOn(document, block):
		return memory.Say("it is one of some numbered steps")
	case w.stale() && block.Kind == markdown.Item && fieldLabel().MatchString(document.Of(block)) &&
		slices.ContainsFunc(peers(document, block), stays):
		return memory.Say("the items beside it may be about it")
	case w.revalued && slices.ContainsFunc(peers(document, block), stays),
		!w.wrong && block.Kind != markdown.Section && thinsOut(document, block, goes):
		return memory.Say("its section would no longer be complete")
	}
	return memory.Message{}
}

// fieldLabel matches the start of "- Script: `a.py`", which names what the items around it describe.
var fieldLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^\\s*[-*+] +\\**[^\\s`:：]+\\**[:：]")
})

// peers are the blocks that have the same parent as a block, itself included.
func peers(document *markdown.Document, block *markdown.Block) []*markdown.Block {
	if block.Parent == nil {
		return document.Blocks
	}
	return block.Parent.Children
}

// thinsOut is true when a fact goes along with other text of its file, and leaves some of its section behind.
// What stays then reads as all there is. A rule stands by itself.
func thinsOut(document *markdown.Document, block *markdown.Block, goes func(line int) bool) bool {
	stays := func(other *markdown.Block) bool { return !goes(other.Line) && other.Kind != markdown.Hidden }
	if block.Kind != markdown.Item && block.Kind != markdown.Text { // code or a row is part of something
		return slices.ContainsFunc(peers(document, block), stays)
	}
	for other := range document.All() {
		if goes(other.Line) && (other.Line < block.Line || other.Line > block.Last) {
			return slices.ContainsFunc(peers(document, block), stays) && !audit.IsRule(document.Of(block))
		}
	}
	return false
}

// numberingGoesOn is true of a section whose numbered list is continued under a later heading.
func numberingGoesOn(document *markdown.Document, section *markdown.Block) bool {
	numbered := false
	for block := range document.All() {
		if block.Numbered && block.Line > section.Last {
			return numbered && !strings.HasPrefix(strings.TrimSpace(document.Of(block)), "1.")
		}
		numbered = numbered || block.Numbered && block.Line > section.Line
	}
	return false
}
