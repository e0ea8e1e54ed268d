package capture

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"memtend/core/bundle"
	"memtend/core/markdown"
	"memtend/core/secret"
	"memtend/search/words"
)

// machineElement is text that Claude Code, an editor or another memory tool
// puts into a user's message.
var machineElement = lazy(`<(system-reminder|(?:local-)?command-[a-z]+|bash-(?:input|stdout|stderr)|` +
	`ide_[a-z_]+|task-notification|teammate-message|user-prompt-submit-hook|claude-mem-context|` +
	`tool_(?:result|output)|function_results)(?: [^>]*)?>`)

// Typed leaves what the person wrote: no bundle of ours, and nothing a program added.
func Typed(text string) string {
	var kept strings.Builder
	for text = bundle.Strip(text); strings.Contains(text, "<"); {
		match := machineElement().FindStringSubmatchIndex(text)
		if match == nil {
			break
		}
		kept.WriteString(text[:match[0]])
		_, text, _ = strings.Cut(text[match[1]:], "</"+text[match[2]:match[3]]+">")
	}
	kept.WriteString(text)
	if strings.HasPrefix(kept.String(), "[Request interrupted") {
		return ""
	}
	return strings.TrimSpace(kept.String())
}

// sentence is a sentence, or a fenced block, of one message.
type sentence struct {
	markdown.Sentence
	text string
}

// sentences splits a message, leaving out block quotes. In a chat a line end
// also ends a sentence, unless the line was wrapped. Only the two ends of a huge
// paste are read: that is where the person's own words are.
func sentences(text string) []sentence {
	const readAtEachEnd, wrappedLine = 16 << 10, 60
	var found []sentence
	for _, s := range markdown.Sentences(text) {
		if s.Start > readAtEachEnd && s.Start < len(text)-readAtEachEnd ||
			quoted(text[max(0, s.Start-readAtEachEnd):s.Start]) {
			continue
		}
		for start, at := s.Start, s.Start; at < s.End; {
			row, rest, _ := strings.Cut(text[at:s.End], "\n")
			at = s.End - len(rest)
			first, _ := utf8.DecodeRuneInString(strings.TrimSpace(rest))
			if rest != "" && (s.Kind == markdown.Code || len(row) >= wrappedLine && unicode.IsLower(first)) {
				continue
			}
			part := s
			part.Start, part.End, start = start, at, at
			if words := strings.TrimSpace(part.In(text)); words != "" {
				found = append(found, sentence{part, words})
			}
		}
	}
	return found
}

func quoted(before string) bool {
	return strings.HasPrefix(strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:]), ">")
}

// point is a sentence without the words that lead up to it.
func (s sentence) point() string {
	text, _ := filler.after(strings.TrimLeft(s.text, "*_"))
	return text
}

func (s sentence) asks() bool {
	return strings.HasSuffix(s.text, "?") || strings.HasSuffix(s.text, "？")
}

func (s sentence) introduces() bool {
	text := strings.TrimRight(s.text, "*")
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

func bare(text string) string { return strings.Trim(text, " .,!?:;*~。，！？：；…") }

// wordsOf yields a text's words in lower case, and each Chinese character as one.
func wordsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := -1
		for i, r := range text + " " {
			han := words.IsHan(r)
			if !han && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
				if start < 0 {
					start = i
				}
				continue
			}
			if start >= 0 && !yield(strings.ToLower(text[start:i])) || han && !yield(string(r)) {
				return
			}
			start = -1
		}
	}
}

var identifier = lazy(`(?i)\b[0-9a-f]{8,}(?:-[0-9a-f]{4,})*\b`)

// substance counts the words that say something. Masks, numbers and hashes say nothing.
func substance(text string) int {
	text = strings.NewReplacer(secret.Mask, "", secret.PrivateMask, "").Replace(identifier().ReplaceAllString(text, ""))
	halves := 0
	for word := range wordsOf(text) {
		switch first, _ := utf8.DecodeRuneInString(word); {
		case words.IsHan(first):
			halves++
		case unicode.IsLetter(first):
			halves += 2
		}
	}
	return halves / 2
}

// Wording is a text without its case, spacing and punctuation. Two sentences
// with one wording say the same; word order counts, as in "pnpm, not npm".
func Wording(text string) string {
	var wording strings.Builder
	for word := range wordsOf(text) {
		wording.WriteString(word + " ")
	}
	return wording.String()
}

// clip cuts a text to at most limit characters, marking the cut.
func clip(text string, limit int) string {
	count := 0
	for i := range text {
		if count++; count == limit && utf8.RuneCountInString(text[i:]) > 1 {
			return text[:i] + "…"
		}
	}
	return text
}
