package secret

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"memtend/core/memory"
)

// InvisibleText names a span of characters that a model reads and a person does not see.
const InvisibleText = "invisible text"

// Emoji and some scripts need up to this many joiners and selectors in a row. More spell something.
const longestJoin = 3

// A region's flag is a black flag, the region's code in tag characters, and a cancel tag.
const blackFlag = "\U0001F3F4"

var regionCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\x{E0030}-\x{E0039}\x{E0061}-\x{E007A}]{3,6}\x{E007F}\x{FE0F}?$`)
})

func isTag(r rune) bool { return '\U000E0000' <= r && r <= '\U000E007F' }

// reverses is true of the two overrides that show text in another order than it is read.
func reverses(r rune) bool { return r == '\u202D' || r == '\u202E' }

func isInvisible(r rune) bool {
	const ideographs, lastCommonIdeograph = '\u3000', '\u9FFF'
	if r < '\u00AD' || ideographs <= r && r <= lastCommonIdeograph {
		return false
	}
	return isTag(r) || unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

func invisible(text string) []Span {
	var spans []Span
	for end := 0; ; {
		next := strings.IndexFunc(text[end:], isInvisible)
		if next < 0 {
			return spans
		}
		start := end + next
		end = len(text) - len(strings.TrimLeftFunc(text[start:], isInvisible))
		run := text[start:end]
		if strings.HasSuffix(text[:start], blackFlag) && regionCode().MatchString(run) {
			continue
		}
		hides := strings.ContainsFunc(run, isTag) || strings.ContainsFunc(run, reverses)
		if hides || utf8.RuneCountInString(run) > longestJoin {
			spans = append(spans, Span{start, end, InvisibleText, memory.Likely})
		}
	}
}
