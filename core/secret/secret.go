// Package secret is the one owner of redaction. It finds credentials, <private> spans and invisible text, and
// masks them in a whole text or in any part of one.
package secret

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memtend/core/memory"
)

// What Redact leaves in place of a secret and of a private span.
const (
	Mask        = "[redacted]"
	PrivateMask = "[private]"
)

// These bound the work at each keyword. A rule that is not long reads on only when its match fills usualSecret.
const (
	usualSecret   = 512
	longestSecret = 64 << 10
)

// Span is where a secret stands in a text: the value only, not its label.
type Span struct {
	Start, End int    // byte offsets
	Name       string // such as "password" or "GitHub token"
	Confidence memory.Confidence
}

// Find returns the secrets and the invisible text, in order and without overlaps.
func Find(text string) []Span { return joinOverlaps(append(invisible(text), credentials(text)...)) }

func credentials(text string) []Span {
	set := rules()
	found := set.inTables(text)
	read := map[*rule]int{} // the end of a long match, inside which its rule is not tried again
	for i := range len(text) - 1 {
		if !set.starts[pairAt(text, i)] {
			continue
		}
		for _, t := range set.triggers[lower(text[i])] {
			if !hasPrefixFold(text[i:], t.keyword) || !t.rule.Inside && continuesWord(text, i) || i < read[t.rule] {
				continue
			}
			span, ok := set.match(t.rule, text, i)
			if ok {
				found = append(found, span)
			}
			if span.End-span.Start > usualSecret {
				read[t.rule] = span.End
			}
		}
	}
	return joinOverlaps(found)
}

// Redact masks every secret and every private span, and takes out invisible text. It needs a whole file or entry:
// Scan masks a part of one.
func Redact(text string) string {
	text = withoutHidden(text)
	return replace(text, credentials(text), Mask)
}

// RedactKeepingAddresses is Redact, but for private addresses: they open nothing, and are often the very fact.
func RedactKeepingAddresses(text string) string {
	text = withoutHidden(text)
	return replace(text, slices.DeleteFunc(credentials(text), Span.IsAddress), Mask)
}

// IsAddress reports whether the span is the address of a machine on a private network.
func (s Span) IsAddress() bool { return s.Name == "private address" }

func withoutHidden(text string) string {
	text = replace(text, invisible(text), "")
	return replace(text, Private(text), PrivateMask)
}

// StripPrivate removes every private span, tags included.
func StripPrivate(text string) string { return replace(text, Private(text), "") }

func (set *ruleSet) match(r *rule, text string, at int) (Span, bool) {
	within := func(length int) []int {
		return r.compiled().FindStringSubmatchIndex(text[at:min(len(text), at+length)])
	}
	groups := within(usualSecret)
	if r.Long || groups != nil && groups[1] == usualSecret {
		groups = within(longestSecret)
	}
	if groups == nil {
		return Span{}, false
	}
	start, end := at+groups[0], at+groups[1]
	for g := 2; g < len(groups); g += 2 {
		if groups[g] >= 0 {
			start, end = at+groups[g], at+groups[g+1]
			break
		}
	}
	inName := func(r rune) bool { return r == '_' || r < utf8.RuneSelf && unicode.IsLetter(r) }
	word := len(strings.TrimRightFunc(text[:at], inName))
	value := candidate{before: text[word:start], text: text[start:end], after: text[end:]}
	if r.Value != anyValue && !value.quoted() {
		value = value.withoutPunctuation()
	}
	confidence, ok := set.judge(r, value)
	return Span{start, start + len(value.text), r.Name, confidence}, ok
}

// continuesWord is true of "sk-" in "risk-free" and of "10." in "2.10.1.4".
func continuesWord(text string, i int) bool {
	if i == 0 {
		return false
	}
	previous := text[i-1]
	return isLetter(previous) || isDigit(previous) || previous == '.' && isDigit(text[i])
}

// joinOverlaps gives a joined span the name of its last part, because a
// vendor's prefix comes after a label such as "token=" and says more.
func joinOverlaps(spans []Span) []Span {
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	var joined []Span
	for _, span := range spans {
		if len(joined) == 0 || span.Start >= joined[len(joined)-1].End {
			joined = append(joined, span)
			continue
		}
		last := &joined[len(joined)-1]
		if span.End >= last.End && span.Confidence == memory.Likely {
			last.Name, last.Confidence = span.Name, span.Confidence
		}
		last.End = max(last.End, span.End)
	}
	return joined
}

func replace(text string, spans []Span, with string) string {
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, span := range spans {
		out.WriteString(text[done:span.Start])
		out.WriteString(with)
		done = span.End
	}
	out.WriteString(text[done:])
	return out.String()
}
