package audit

import (
	"slices"
	"strings"

	"memtend/core/audit/claim"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
)

// Bounds on what is compared. Secrets are looked for in all of an entry.
const (
	mostSentences       = 400 // of a note
	mostRecordSentences = 6   // of a claude-mem row, whose first lines sum it up
	longestSentence     = 1200
)

// sectionMark joins the headings in Entry.Section.
const sectionMark = " › "

// file is what a finding compares: a note, a record, or a file of passages.
type file struct {
	documents []*document
}

// document is an entry, read.
type document struct {
	entry      *memory.Entry
	copies     []*memory.Entry // later notes or records with the same words
	file       *file
	statements []*statement // the body first, then the description, then index lines
	body       []*statement
	profile    profile
	history    bool // it tells of the past, which is too slow to ask for each pair
	saysOwn    bool // it has a point besides its form's sentences
}

// section is the text under one heading, or before the first.
type section struct {
	heading    *claim.Claim // the nearest heading or lead-in; may have no words
	trail      *claim.Claim // all the headings above
	line       int          // of the heading, in a note that has nothing nested under it
	statements []*statement
}

type origin uint8

const (
	inBody origin = iota
	inDescription
	inIndex
)

// location is a piece of text and where it physically is.
type location struct {
	path string
	line int
	text string
}

// statement is one sentence or code block of a document.
type statement struct {
	*claim.Claim
	location
	order   int
	doc     *document
	section *section
	origin  origin
	kind    markdown.Kind
	story   bool // under "Why": it tells what happened, not what to do
	// forbidden is true of an item under "Never:", which means the opposite of what it says.
	forbidden bool
	// ofForm is true of a sentence that several notes have word for word, as a template gives it to them.
	ofForm bool
}

// gist reports whether the sentence sums up its entry.
func (s *statement) gist() bool { return s.origin != inBody || s == s.doc.body[0] }

// explains is true of what stands under "Why" or "How to apply".
func (s *statement) explains() bool {
	return s.story || strings.Contains(strings.ToLower(s.text), "how to apply")
}

func (l location) evidence(entry *memory.Entry) memory.Evidence {
	return memory.Evidence{Entry: entry.ID, Path: l.path, Line: l.line, Quote: l.text}
}

// locate finds text that starts some lines into an entry's body.
func locate(entry *memory.Entry, lines int, text string) location {
	if entry.Shape == memory.Record { // a record is one line of its file, or has none in a database
		lines = 0
	}
	return location{entry.Path, entry.Line + lines, text}
}

// library is the entries that are compared with each other, read.
type library struct {
	reader     *claim.Reader
	claims     map[string]*claim.Claim // by quote
	documents  []*document
	statements []*statement
}

// readLibrary takes entries oldest first, with each file's passages in order.
func readLibrary(entries []*memory.Entry) *library {
	l := &library{reader: claim.NewReader(), claims: map[string]*claim.Claim{}}
	originals, passageFiles := map[uint64]*document{}, map[string]*file{}
	for _, entry := range entries {
		if entry.Shape == memory.Passage {
			passageFiles[entry.Path] = l.add(entry, passageFiles[entry.Path]).file
			continue
		}
		// Stores repeat a record thousands of times over, and one reading serves for all.
		key := memory.Fingerprint(entry.Project, string(entry.Source), entry.Title, entry.Description, entry.Text)
		if original := originals[key]; original != nil && entry.Shape == memory.Record {
			original.copies = append(original.copies, entry)
			continue
		}
		originals[key] = l.add(entry, nil)
	}
	l.markForms()
	topics := make([][]claim.Term, len(l.documents))
	for i, doc := range l.documents {
		for _, s := range doc.statements {
			l.reader.Weigh(s.Claim)
			s.order, l.statements = len(l.statements), append(l.statements, s)
			topics[i] = append(topics[i], s.Topic()...)
		}
	}
	for i, p := range newProfiles(topics, l.reader.TermCount()) {
		l.documents[i].profile = p
	}
	return l
}

func (l *library) markForms() {
	notes := map[*claim.Claim]int{}
	for _, doc := range l.documents {
		for _, s := range doc.body {
			if doc.entry.Shape == memory.Note {
				notes[s.Claim]++
			}
		}
	}
	for _, doc := range l.documents {
		for _, s := range doc.body {
			s.ofForm = doc.entry.Shape == memory.Note && notes[s.Claim] >= several
			doc.saysOwn = doc.saysOwn || !s.ofForm && !s.explains()
		}
	}
}

// add reads an entry into a file, or into a new one if that is nil.
func (l *library) add(entry *memory.Entry, to *file) *document {
	if to == nil {
		to = new(file)
	}
	doc, opening := &document{entry: entry, file: to, history: IsHistory(entry) || IsDiary(entry)},
		l.openingSection(entry, to)
	to.documents, l.documents = append(to.documents, doc), append(l.documents, doc)
	l.readBody(doc, opening)
	doc.statements = slices.Clone(doc.body)
	summary := func(origin origin, path string, line int, text string) {
		for _, sentence := range VisibleSentences(text) {
			if quote := sentence.In(text); len(quote) <= longestSentence {
				doc.statements = append(doc.statements, &statement{
					Claim: l.read(quote), location: location{path, line, quote}, doc: doc, section: opening,
					origin: origin, kind: markdown.Text,
				})
			}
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

// openingSection is the section in which an entry starts. Passages share theirs with the one before.
func (l *library) openingSection(entry *memory.Entry, in *file) *section {
	for _, before := range slices.Backward(in.documents) {
		if before.entry.Section != entry.Section {
			break
		}
		if len(before.body) > 0 {
			return before.body[0].section
		}
	}
	return l.newSection(strings.Split(entry.Section, sectionMark), 0)
}

func (l *library) newSection(headings []string, line int) *section {
	s := &section{heading: l.read(headings[len(headings)-1]), line: line}
	s.trail = s.heading
	if len(headings) > 1 {
		s.trail = l.read(strings.Join(headings, ": "))
	}
	return s
}

func (l *library) readBody(doc *document, in *section) {
	entry, most := doc.entry, mostSentences
	if entry.Traits().Foreign {
		most = mostRecordSentences
	}
	lines := strings.Split(entry.Text, "\n")
	var headings []string // by level
	story, forbidding := false, in.heading.Has(claim.Denies)
	for _, sentence := range VisibleSentences(entry.Text) {
		quote := sentence.In(entry.Text)
		at := locate(entry, sentence.Line, quote)
		switch {
		case len(quote) > longestSentence || len(doc.body) == most:
			continue
		case sentence.Kind == markdown.Heading:
			level, _ := markdown.HeadingOf(lines[sentence.Line])
			level = max(1, level)
			if level > len(headings) { // cutting the section above would take this one too
				in.line = 0
			}
			headings = append(headings, make([]string, level)...)[:level]
			headings[level-1] = quote
			in = l.newSection(headings, at.line)
			story, forbidding = OpensStory(quote), in.heading.Has(claim.Denies)
			continue
		case sentence.Kind == markdown.Text && strings.HasPrefix(quote, "**"), OpensStory(quote):
			story = OpensStory(quote)
		}
		s := &statement{Claim: l.read(quote), location: at, doc: doc, section: in, kind: sentence.Kind, story: story}
		if sentence.Kind == markdown.Text {
			forbidding = s.introducesList() && s.Has(claim.Denies)
		}
		s.forbidden = forbidding && sentence.Kind == markdown.Item && !s.Has(claim.Denies|claim.Rule)
		doc.body, in.statements = append(doc.body, s), append(in.statements, s)
	}
}

// read keeps secrets out of the claim, since its words end up in headlines. It reads
// a sentence once however often it stands, so that repeats do not make its words common.
func (l *library) read(quote string) *claim.Claim {
	if l.claims[quote] == nil {
		l.claims[quote] = l.reader.Read(secret.Redact(quote))
	}
	return l.claims[quote]
}

// VisibleSentences leaves out those that would give away part of a private
// span or of a secret when quoted alone.
func VisibleSentences(text string) []markdown.Sentence {
	whole := secret.Scan(text)
	return slices.DeleteFunc(markdown.Sentences(text), func(s markdown.Sentence) bool {
		return !whole.StandsAlone(s.Start, s.End)
	})
}

var storyLabels = []string{"why", "background", "incident", "history", "为什么", "為什麼", "原因", "背景"}

// OpensStory is true of a label or heading such as "Why:", and not of a sentence that merely starts with the word.
func OpensStory(sentence string) bool {
	label := strings.TrimLeft(sentence, "*_")
	if end := strings.IndexAny(label, ":：*(（"); end >= 0 {
		label = strings.TrimSpace(label[:end])
	}
	return slices.ContainsFunc(storyLabels, func(story string) bool { return strings.EqualFold(story, label) })
}

func (s *statement) introducesList() bool {
	text := strings.TrimRight(s.text, "*_")
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}
