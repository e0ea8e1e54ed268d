package deep

import (
	"slices"
	"strings"

	"memtend/core/memory"
)

// place is some bytes of a file's text.
type place struct {
	file       *file
	start, end int
}

func (p place) text() string { return p.file.content().text[p.start:p.end] }

func (p place) line() int {
	if p.file.isRecord() {
		return p.file.entries[0].Line
	}
	return 1 + strings.Count(p.file.content().text[:p.start], "\n")
}

// inTheOpen reports whether redaction leaves it as it is.
func (p place) inTheOpen() bool { return p.file.content().hidden.Redact(p.start, p.end) == p.text() }

func (p place) overlaps(other place) bool {
	return p.file == other.file && p.start < other.end && other.start < p.end
}

// find returns where a text stands in the open: in the body first, and then in the front matter.
func (f *file) find(text string) []place {
	c := f.content()
	var inBody, inFront []place
	for from := 0; text != "" && len(inBody) < mostQuotes; {
		at := strings.Index(c.text[from:], text)
		if at < 0 {
			break
		}
		found := place{f, from + at, from + at + len(text)}
		switch {
		case !found.inTheOpen():
		case found.start < c.body:
			inFront = append(inFront, found)
		default:
			inBody = append(inBody, found)
		}
		from = found.end
	}
	return append(inBody, inFront...)
}

// holdsOnce reports whether a text stands once, and in the open.
func (f *file) holdsOnce(text string) bool {
	whole := f.content().text
	return strings.Index(whole, text) == strings.LastIndex(whole, text) && len(f.find(text)) == 1
}

// offsetOf is where a line starts, counting from 1.
func offsetOf(whole string, line int) (offset int) {
	for text := range strings.Lines(whole) {
		if line <= 1 {
			break
		}
		offset, line = offset+len(text), line-1
	}
	return offset
}

// locate finds each quote. One that is given twice takes its next place, if there is one.
func (set *files) locate(quotes []Quote) (places []place, all bool) {
	for _, quote := range quotes {
		f := set.byName[quote.Path]
		if f == nil {
			return nil, false
		}
		found := f.find(quote.Quote)
		if len(found) == 0 {
			return nil, false
		}
		if at := slices.IndexFunc(found, func(p place) bool { return !slices.Contains(places, p) }); at >= 0 {
			places = append(places, found[at])
		}
	}
	return places, true
}

// placeOf finds the evidence of any finding, ours too.
func (set *files) placeOf(evidence memory.Evidence) (place, bool) {
	f := set.quoted(evidence)
	if f == nil {
		return place{}, false
	}
	from := 0
	if !f.isRecord() {
		from = offsetOf(f.content().text, evidence.Line)
	}
	at := strings.Index(f.content().text[from:], evidence.Quote)
	return place{f, from + at, from + at + len(evidence.Quote)}, at >= 0
}

// sentence widens a place to whole sentences, so that two wordings of one quote compare equal.
func (p place) sentence() place {
	text, body := p.file.content().text, p.file.content().body
	if p.start < body {
		rest, _, _ := strings.Cut(text[p.end:], "\n")
		return place{p.file, strings.LastIndexByte(text[:p.start], '\n') + 1, p.end + len(rest)}
	}
	wide := place{p.file, p.end, p.start}
	for _, s := range p.file.sentences() {
		if p.overlaps(place{p.file, body + s.Start, body + s.End}) {
			wide.start, wide.end = min(wide.start, body+s.Start), max(wide.end, body+s.End)
		}
	}
	if wide.start >= wide.end { // in no sentence, as in a comment
		return p
	}
	return wide
}
