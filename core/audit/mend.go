package audit

import (
	"slices"
	"strings"

	"memtend/core/audit/claim"
	"memtend/core/markdown"
	"memtend/core/memory"
)

// Carrying returns the sentences of a summary that still state what is being retired, and not what is kept.
func Carrying(text string, retired, kept memory.Evidence) []markdown.Sentence {
	sentences := markdown.Sentences(text)
	claims := readAll(append(quotes(text, sentences), retired.Quote, kept.Quote))
	old, current := claims[len(claims)-2], claims[len(claims)-1]
	same := !claim.Compare(old, current).Contradicts() && len(retired.Deciding) == 0
	names := func(text string, evidence memory.Evidence) bool {
		return slices.ContainsFunc(evidence.Deciding, func(word string) bool { return ContainsName(text, word) })
	}
	var carrying []markdown.Sentence
	for i, sentence := range sentences {
		words, toKept := sentence.In(text), claim.Compare(claims[i], current)
		switch {
		case words == retired.Quote, toKept.Contradicts():
		case !same && (words == kept.Quote || toKept.Relation == claim.Repeat):
			continue
		case claim.Compare(claims[i], old).Relation == claim.Repeat:
		case !names(words, retired) || names(words, kept):
			continue
		}
		carrying = append(carrying, sentence)
	}
	return carrying
}

// SaidAlready returns the sentences of text that add no word to a sentence of known.
func SaidAlready(text, known string) []markdown.Sentence {
	sentences := markdown.Sentences(text)
	others := quotes(known, markdown.Sentences(known))
	claims := readAll(append(quotes(text, sentences), others...))
	var said []markdown.Sentence
	for i, sentence := range sentences {
		covers := func(other *claim.Claim) bool {
			verdict := claim.Compare(claims[i], other)
			return verdict.Relation == claim.Repeat && verdict.Firm &&
				claims[i].WeightIn([]*claim.Claim{other}) == claims[i].Mass
		}
		verbatim := slices.Contains(others, sentence.In(text))
		if verbatim || sentence.Kind != markdown.Code && slices.ContainsFunc(claims[len(sentences):], covers) {
			said = append(said, sentence)
		}
	}
	return said
}

func quotes(text string, sentences []markdown.Sentence) []string {
	quoted := make([]string, len(sentences))
	for i, sentence := range sentences {
		quoted[i] = sentence.In(text)
	}
	return quoted
}

func readAll(sentences []string) []*claim.Claim {
	reader, claims := claim.NewReader(), make([]*claim.Claim, len(sentences))
	for i, sentence := range sentences {
		claims[i] = reader.Read(sentence)
	}
	for _, read := range claims {
		reader.Weigh(read)
	}
	return claims
}

// ReplaceName replaces a name wherever it is not just part of a longer one.
func ReplaceName(text, name, successor string) string {
	var replaced strings.Builder
	for at := indexName(text, name); at >= 0; at = indexName(text, name) {
		rest, written := text[at+len(name):], successor
		// What lay in a folder need not have gone where the folder went.
		if len(rest) > 1 && rest[0] == '/' && strings.Contains(nameCharacters+".", rest[1:2]) &&
			strings.Contains(name+successor, "/") {
			written = name
		}
		replaced.WriteString(text[:at] + written)
		text = rest
	}
	return replaced.String() + text
}

const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// ContainsName is false where the name is only part of a longer one.
func ContainsName(text, name string) bool { return indexName(text, name) >= 0 }

func indexName(text, name string) int {
	for offset := 0; ; {
		at := strings.Index(text[offset:], name)
		if at < 0 || name == "" {
			return -1
		}
		start, end := offset+at, offset+at+len(name)
		if (start == 0 || !strings.Contains(nameCharacters+"-", text[start-1:start])) &&
			(end == len(text) || strings.HasSuffix(name, "/") || !strings.Contains(nameCharacters+"-",
				text[end:end+1])) {
			return start
		}
		offset = end
	}
}

// IsRule reports whether a text orders or forbids something.
func IsRule(text string) bool { return readAll([]string{text})[0].Has(claim.Rule) }
