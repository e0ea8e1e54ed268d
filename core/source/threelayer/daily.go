package threelayer

import (
	"strings"
	"time"

	"memtend/core/secret"
)

const topicsLabel = "topics:"

// note is one "## HH:MM" entry of a daily file.
type note struct {
	span      // all of it, from its heading to the next
	body span // the text alone
	line int  // of the body
	// clock is the time of day in the heading, or zero.
	clock  time.Duration
	topics []string
}

// parseDaily splits a daily file at its second-level headings. Text that a
// person wrote above the first of them is a note too.
func parseDaily(text string) []note {
	var notes []note
	var current note
	finish := func(end int) {
		if current.end = end; current.body.end > 0 {
			notes = append(notes, current)
		}
	}
	offset, nextLine, fenced := 0, 1, false
	for line := range secret.Lines(text) {
		start, number, trimmed := offset, nextLine, strings.TrimSpace(line)
		offset, nextLine = offset+len(line), nextLine+strings.Count(line, "\n")
		if strings.HasPrefix(trimmed, "```") {
			fenced = !fenced
		}
		clock, timed := clockOf(trimmed)
		switch {
		case timed:
			// 3layer cuts a fact at 200 characters, which can leave a fence open.
			finish(start)
			current, fenced = note{span: span{start: start}, clock: clock}, false
			continue
		case trimmed == "":
			continue
		case !fenced && strings.HasPrefix(line, "# ") && current.body.end == 0:
			current.start = offset
			continue
		case !fenced && strings.HasPrefix(line, "## "):
			finish(start)
			current = note{span: span{start: start}}
		case len(trimmed) >= len(topicsLabel) && strings.EqualFold(trimmed[:len(topicsLabel)], topicsLabel):
			current.topics = strings.FieldsFunc(trimmed[len(topicsLabel):],
				func(r rune) bool { return r == ',' || r == ' ' })
			continue
		}
		if current.body.end == 0 {
			current.body.start, current.line = start, number
		}
		current.body.end = start + len(strings.TrimRight(line, " \t\r\n"))
	}
	finish(len(text))
	return notes
}

func clockOf(line string) (time.Duration, bool) {
	heading, ok := strings.CutPrefix(line, "## ")
	if !ok {
		return 0, false
	}
	for _, layout := range []string{"15:04", time.TimeOnly} {
		if at, err := time.Parse(layout, strings.TrimSpace(heading)); err == nil {
			return time.Duration(at.Hour())*time.Hour + time.Duration(at.Minute())*time.Minute, true
		}
	}
	return 0, false
}
