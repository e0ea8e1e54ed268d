package search

import (
	"iter"
	"strings"
)

// tokensAndVersions adds to a text's tokens its dotted numbers, whose parts say nothing alone.
// v1.20.5 gives 1.20 and 1.20.5, so it is close to its own series and closest to itself.
func tokensAndVersions(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		var number Range // as far as it has been read
		for t := range tokens(text) {
			if !yield(t) {
				return
			}
			if last := text[t.End-1]; t.kind != wholeWord || last < '0' || last > '9' {
				continue
			}
			digits := t.Start + len(strings.TrimRight(text[t.Start:t.End], "0123456789"))
			if number.End == 0 || text[number.End:digits] != "." {
				number = Range{digits, t.End}
				continue
			}
			number.End = t.End
			term := text[number.Start:number.End]
			if len(term) <= maxTermBytes && !yield(token{term, version, number}) {
				return
			}
		}
	}
}
