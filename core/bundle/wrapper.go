package bundle

import "strings"

const (
	tagName    = "memtend-memory"
	openingTag = "<" + tagName + ">"
	closingTag = "</" + tagName + ">"
)

func wrap(body string) string { return openingTag + "\n" + body + closingTag + "\n" }

// defuse keeps an entry that quotes the tags from opening or closing a bundle.
func defuse(text string) string { return strings.ReplaceAll(text, tagName+">", tagName+" >") }

// Strip removes our own bundles from a text, so that they are never taken for
// new memory. A bundle that was cut short runs to the end; a tag that is only
// mentioned within a line stays.
func Strip(text string) string {
	var kept strings.Builder
	for {
		before, rest, opened := strings.Cut(text, openingTag)
		if kept.WriteString(before); !opened {
			return kept.String()
		}
		inside, after, closed := strings.Cut(rest, closingTag)
		if startsLine := strings.IndexAny(rest, "\r\n") == 0; startsLine || closed && !strings.Contains(inside, openingTag) {
			text = after
		} else {
			kept.WriteString(openingTag)
			text = rest
		}
	}
}
