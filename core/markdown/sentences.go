package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memtend/search/words"
)

// Sentence is a place in a text. It leaves out list marks, heading marks and
// white space around it, and may run over several lines.
type Sentence struct {
	Start, End int // byte offsets
	Line       int // how many line ends come before Start
	Block      int // which paragraph or list item it is in, from 0
	Kind       Kind
}

// In returns the sentence's words from the text that it was found in.
func (s Sentence) In(text string) string { return text[s.Start:s.End] }

// Sentences splits text in order, never inside code, a link, short brackets, a heading or a table row.
func Sentences(text string) []Sentence {
	var found []Sentence
	line, counted := 0, 0
	for n, block := range runs(text) {
		for start := block.Start; start < block.End; {
			end := block.End
			if block.Kind == Text || block.Kind == Item {
				end = start + sentenceLength(text[start:end])
			}
			line += strings.Count(text[counted:start], "\n")
			counted = start
			found = append(found, Sentence{Start: start, End: end, Line: line, Block: n, Kind: block.Kind})
			start = block.End - len(strings.TrimLeftFunc(text[end:block.End], isGap))
		}
	}
	return found
}

func isGap(r rune) bool { return unicode.IsSpace(r) || r == '>' }

// closers may follow the mark that ends a sentence, and belong to it.
const closers = `.!?"')*_”’」』）。！？`

func sentenceLength(text string) int {
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch r {
		case '`':
			size = codeLength(text[i:])
		case '(', '[', '（':
			size = max(size, bracketLength(text[i:], r))
		case '。', '！', '？':
			return len(text) - len(trimClosers(text[i:]))
		case '.', '!', '?':
			rest := strings.TrimLeft(text[i:], closers)
			if endsSentence(text[:i], rest) {
				return len(text) - len(rest)
			}
			size = len(text[i:]) - len(rest)
		}
		i += size
	}
	return len(text)
}

// trimClosers leaves alone emphasis or a quotation that opens the next
// sentence, since no space comes between the two in Chinese.
func trimClosers(text string) string {
	rest := strings.TrimLeft(text, "。！？”’」』）")
	if after := strings.TrimLeft(rest, closers); after == "" || after[0] == ' ' || after[0] == '\n' {
		return after
	}
	return rest
}

// codeLength measures the code span at the start of text, or its opening backticks if it never closes.
func codeLength(text string) int {
	ticks := len(text) - len(strings.TrimLeft(text, "`"))
	if length := strings.Index(text[ticks:], text[:ticks]); length >= 0 {
		return length + 2*ticks
	}
	return ticks
}

// bracketLength measures a short bracketed aside up to its last character, which may end the sentence.
func bracketLength(text string, open rune) int {
	const longestAside = 200
	closing := ")"
	switch open {
	case '[':
		closing = "]"
	case '（':
		closing = "）"
	}
	aside, _, ok := strings.Cut(text[:min(len(text), longestAside)], closing)
	if !ok || strings.Count(aside, "`")%2 == 1 {
		return 0
	}
	if open == '[' {
		return len(aside)
	}
	return len(strings.TrimRight(aside, ".!?。"))
}

var abbreviations = []string{
	"e.g", "i.e", "vs", "cf", "approx", "incl", "esp", "resp", "mr", "mrs", "dr", "fig", "eg", "ie", "a.k.a",
}

func endsSentence(before, after string) bool {
	next := strings.TrimLeftFunc(after, isGap)
	first, _ := utf8.DecodeRuneInString(next)
	if next == after && next != "" { // no space follows, as in a file name
		last, _ := utf8.DecodeLastRuneInString(before)
		return words.IsHan(last) && words.IsHan(first)
	}
	word := before[strings.LastIndexAny(before, " \n(")+1:]
	if word == "" {
		return false // a lone dot, as in "git add ."
	}
	if strings.EqualFold(word, "etc") {
		return unicode.IsUpper(first)
	}
	return !slices.ContainsFunc(abbreviations, func(a string) bool { return strings.EqualFold(a, word) })
}
