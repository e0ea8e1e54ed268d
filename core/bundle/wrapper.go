package bundle

import (
	"strings"

	"memtend/core/memory"
)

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
		startsLine := strings.IndexAny(rest, "\r\n") == 0
		if startsLine || closed && !strings.Contains(inside, openingTag) {
			text = after
		} else {
			kept.WriteString(openingTag)
			text = rest
		}
	}
}

// Holds says how much of each entry the bundles that were pasted into a text have.
func Holds(text string, entries []*memory.Entry) map[string]Form {
	start := strings.Index(text, openingTag)
	if start < 0 {
		return nil
	}
	text = text[start:]
	pasted := lineStarts(text)
	forms := map[string]Form{}
	for _, e := range entries {
		own, found := lineStarts(unwrap(e.Text)), 0
		for line := range own {
			if pasted[line] {
				found++
			}
		}
		switch named := strings.Contains(text, whereToRead(e)); {
		case !named && 2*found > len(own): // redaction may have changed a few
			forms[e.ID] = Whole
		case named && found > 0:
			forms[e.ID] = Sections
		case named:
			forms[e.ID] = Line
		}
	}
	return forms
}

// lineStarts is the set of a text's lines, each up to a length that tells it from others.
func lineStarts(text string) map[string]bool {
	const telling = 120 // bytes
	starts := map[string]bool{}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			starts[line[:min(len(line), telling)]] = true
		}
	}
	return starts
}
