package stale

import (
	"slices"
	"strings"

	"memtend/core/audit"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
)

// longestSentence is in bytes. A longer one is pasted data.
const longestSentence = 1200

// document is an entry, read.
type document struct {
	entry      *memory.Entry
	plain      bool         // its body hides nothing
	dated      bool         // it is a diary
	statements []*statement // the body first, then the description, then index lines
}

type part uint8

const (
	inBody part = iota
	inCode
	inDescription
	inIndex
)

// statement is a sentence, or a line of fenced code.
type statement struct {
	doc   *document
	path  string
	line  int
	quote string
	// text is the quote without its secrets, since its words end up in headlines.
	text      string
	part      part
	block     int
	opens     bool // it is the first of its paragraph or list item
	item      bool
	logged    bool // its paragraph or item reports work: it has a date, or opens with "Done"
	signs     []sign
	cues      cue
	above     cue // of its heading and of the line that introduces its list
	citations []citation
}

func read(entry *memory.Entry) *document {
	doc := &document{entry: entry, plain: secret.Redact(entry.Text) == entry.Text}
	doc.dated = audit.IsDiary(entry)
	doc.readBody()
	summary := func(part part, file string, line int, text string) {
		for i, sentence := range audit.VisibleSentences(text) {
			doc.add(&statement{path: file, line: line, quote: sentence.In(text), part: part, opens: i == 0})
		}
	}
	summary(inDescription, entry.Path, entry.DescriptionLine, entry.Description)
	for _, pointer := range entry.Pointers {
		if strings.Contains(pointer.Text, pointer.Hook) {
			summary(inIndex, pointer.Path, pointer.Line, pointer.Hook)
		}
	}
	return doc
}

func (d *document) readBody() {
	entry, block, logged := d.entry, -1, false
	heading, story, leadIn := headingCues(entry.Section), cue(0), cue(0)
	for _, sentence := range audit.VisibleSentences(entry.Text) {
		quote := sentence.In(entry.Text)
		switch {
		case sentence.Kind == markdown.Heading:
			heading, story, leadIn = headingCues(quote), 0, 0
			continue
		case sentence.Kind == markdown.Code:
			d.readCode(quote, sentence.Line, heading|story|leadIn)
			continue
		case sentence.Kind == markdown.Text && strings.HasPrefix(quote, "**"), audit.OpensStory(quote):
			story = storyCue(quote)
		}
		if sentence.Kind == markdown.Text {
			leadIn = 0
		}
		s := &statement{
			path: entry.Path, line: lineOf(entry, sentence.Line), quote: quote, block: sentence.Block,
			opens: sentence.Block != block, item: sentence.Kind == markdown.Item, above: heading | story | leadIn,
		}
		d.add(s)
		logged = logged && !s.opens || s.reportsWork()
		s.logged, block = logged, sentence.Block
		end := strings.TrimRight(quote, "*_")
		if !s.item && (strings.HasSuffix(end, ":") || strings.HasSuffix(end, "：")) {
			leadIn = s.cues
		}
	}
}

// readCode takes a fenced block line by line, without the lines that would give away a secret when quoted alone.
func (d *document) readCode(block string, first int, above cue) {
	whole, start := secret.Scan(block), 0
	for n, line := range strings.Split(block, "\n") {
		if whole.StandsAlone(start, start+len(line)) {
			quote := strings.TrimSpace(line)
			d.add(
				&statement{
					path:  d.entry.Path,
					line:  lineOf(d.entry, first+n),
					quote: quote,
					part:  inCode,
					above: above,
				},
			)
		}
		start += len(line) + 1
	}
}

func headingCues(heading string) cue {
	cues := cuesOf(signsIn(heading)) | storyCue(heading)
	if cues&current == 0 && datePattern.MatchString(heading) {
		cues |= dated
	}
	return cues
}

// storyCue marks what stands under "Why:" as told of the past.
func storyCue(sentence string) cue {
	if audit.OpensStory(sentence) {
		return past
	}
	return 0
}

func (d *document) add(s *statement) {
	if len(s.quote) > longestSentence {
		return
	}
	s.doc, s.text = d, s.quote
	if !d.plain || s.part == inDescription || s.part == inIndex {
		s.text = secret.Redact(s.quote)
	}
	s.signs = signsIn(s.text)
	s.cues = cuesOf(s.signs)
	if startsLog(s.signs) {
		s.cues |= past
	}
	s.citations = s.findCitations()
	d.statements = append(d.statements, s)
}

func (s *statement) reportsWork() bool {
	const mostWordsBefore = 3
	opensDone := slices.ContainsFunc(s.signs, func(found sign) bool {
		return found.cue == done && len(strings.Fields(s.text[:found.start])) <= mostWordsBefore
	})
	return opensDone && !s.has(condition|open|denies) ||
		!s.has(current) && strings.ContainsAny(s.text, "0123456789") &&
			datePattern.MatchString(codeSpan.ReplaceAllString(s.text, " "))
}

func startsLog(signs []sign) bool {
	return slices.ContainsFunc(signs, func(found sign) bool { return found.cue == logs && found.start == 0 })
}

// lineOf locates text that starts some lines into an entry's body.
func lineOf(entry *memory.Entry, lines int) int {
	if entry.Line == 0 || entry.Shape == memory.Record { // a database has no lines, and a record is one line
		return entry.Line
	}
	return entry.Line + lines
}

func (s *statement) has(cues cue) bool { return s.cues&cues != 0 }

// recounts is true of a sentence that tells what was or what might be, and so cannot go out of date.
func (s *statement) recounts() bool { return (s.cues|s.above)&(past|gone|renamed|example) != 0 }

// ofItsDay is true under a dated heading or file name, where a sentence is meant as true of that day only.
func (s *statement) ofItsDay() bool { return s.above&dated != 0 || s.doc.dated }

// mentions is true where the names and values in a sentence are those of the day of which it tells.
func (s *statement) mentions() bool { return s.logged || s.ofItsDay() }

// gist reports whether the sentence sums up its entry.
func (s *statement) gist() bool {
	return s.part == inDescription || s.part == inIndex || s.part == inBody && s == s.doc.statements[0]
}

// words returns the first phrase with one of the cues, as written.
func (s *statement) words(cues cue) string {
	at := slices.IndexFunc(s.signs, func(found sign) bool { return found.cue&cues != 0 })
	if at < 0 {
		return ""
	}
	return s.text[s.signs[at].start:s.signs[at].end]
}

// follows reports whether one of the cues ends shortly before a place, with at most some words between.
func (s *statement) follows(cues cue, at, between int) bool {
	return slices.ContainsFunc(s.signs, func(found sign) bool {
		return found.cue&cues != 0 && found.end <= at && isShort(s.text[found.end:at], between)
	})
}

// precedes is follows for a cue that comes after the place.
func (s *statement) precedes(cues cue, at, between int) bool {
	return slices.ContainsFunc(s.signs, func(found sign) bool {
		return found.cue&cues != 0 && found.start >= at && isShort(s.text[at:found.start], between)
	})
}

// isShort is true of a stretch of one clause with at most so many words. A character outside ASCII is a word.
func isShort(text string, most int) bool {
	if strings.ContainsAny(text, ",;，；()（）—") {
		return false
	}
	for text != "" {
		word := firstWord(text)
		if isWordByte(word[0]) || len(word) > 1 && word != "：" {
			most--
		}
		text = text[len(word):]
	}
	return most >= 0
}

// evidence quotes the sentence, as turning on the given words.
func (s *statement) evidence(deciding string) memory.Evidence {
	e := memory.Evidence{Entry: s.doc.entry.ID, Path: s.path, Line: s.line, Quote: s.quote, Whole: s.isWholeEntry()}
	if deciding != "" && strings.Contains(e.Quote, deciding) {
		e.Deciding = []string{deciding}
	}
	return e
}

func (s *statement) proof(deciding string) memory.Evidence {
	e := s.evidence(deciding)
	e.Whole, e.Proof = false, true
	return e
}

// isWholeEntry reports whether the rest of the body only explains this sentence.
func (s *statement) isWholeEntry() bool {
	return s.part == inBody && s.gist() && !slices.ContainsFunc(s.doc.statements, func(other *statement) bool {
		explains := other.above&past != 0 || strings.Contains(lowerASCII(other.text), "how to apply")
		return other != s && !other.gist() && !explains
	})
}

// knowsOf reports whether the entry itself says that a name is gone, or names its successor beside it.
func (d *document) knowsOf(name, successor string) bool {
	return slices.ContainsFunc(d.statements, func(s *statement) bool {
		return audit.ContainsName(s.text, name) && (s.has(gone|renamed) || audit.ContainsName(s.text, successor))
	})
}
