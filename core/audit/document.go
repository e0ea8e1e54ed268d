package audit

import (
	"cmp"
	"path"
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

// document is an entry, read.
type document struct {
	entry      *memory.Entry
	order      int
	statements []*statement // the body first, then the description, then index lines
	body       int          // how many are in the body
	code       []place      // the lines of its fenced code
	terms      []claim.Weighted
	mass       float32
	twins      []*memory.Entry // other entries with the same words
}

type part uint8

const (
	inBody part = iota
	inDescription
	inIndex
)

// place is a piece of text and where it physically is.
type place struct {
	path string
	line int
	text string
}

// statement is one sentence of a document.
type statement struct {
	*claim.Claim
	place
	doc     *document
	heading *claim.Claim // the headings or lead-in above it; may be nil
	part    part
	lead    bool // the first sentence of the body
	story   bool // under "Why": it tells what happened, not what to do
	row     bool
	block   int
}

// gist reports whether the sentence sums up its entry.
func (s *statement) gist() bool { return s.lead || s.part != inBody }

func (p place) evidence(entry *memory.Entry) memory.Evidence {
	return memory.Evidence{Entry: entry.ID, Path: p.path, Line: p.line, Quote: p.text}
}

// placeIn locates text that starts some lines into an entry's body.
func placeIn(entry *memory.Entry, lines int, text string) place {
	if entry.Line == 0 { // a database has no lines
		return place{entry.Path, 0, text}
	}
	if entry.Shape == memory.Record { // a record is one line of its file
		lines = 0
	}
	return place{entry.Path, entry.Line + lines, text}
}

func (a *Audit) readDocument(entry *memory.Entry) *document {
	doc := &document{entry: entry, order: len(a.documents)}
	a.readBody(doc)
	doc.body = len(doc.statements)
	add := func(part part, path string, line int, text string) {
		for _, sentence := range VisibleSentences(text) {
			if quote := sentence.In(text); len(quote) <= longestSentence {
				doc.statements = append(doc.statements, &statement{Claim: a.read(quote), place: place{path, line, quote}, doc: doc, part: part})
			}
		}
	}
	add(inDescription, entry.Path, entry.DescriptionLine, entry.Description)
	if entry.Source == memory.ClaudeMem && !strings.Contains(entry.Text, strings.TrimSuffix(entry.Title, "…")) { // its titles are statements
		add(inDescription, entry.Path, 0, entry.Title)
	}
	for _, pointer := range entry.Pointers {
		if strings.Contains(pointer.Text, pointer.Hook) {
			add(inIndex, pointer.Path, pointer.Line, pointer.Hook)
		}
	}
	return doc
}

func (a *Audit) readBody(doc *document) {
	entry, most := doc.entry, mostSentences
	if entry.Source == memory.ClaudeMem {
		most = mostRecordSentences
	}
	var heading, leadIn *claim.Claim
	if entry.Section != "" {
		heading = a.read(entry.Section)
	}
	story := false
	for _, sentence := range VisibleSentences(entry.Text) {
		quote := sentence.In(entry.Text)
		switch {
		case sentence.Kind == markdown.Code:
			for n, line := range strings.Split(quote, "\n") {
				doc.code = append(doc.code, placeIn(entry, sentence.Line+n, strings.TrimSpace(line)))
			}
			continue
		case len(quote) > longestSentence || len(doc.statements) == most:
			continue
		case sentence.Kind == markdown.Heading:
			heading, leadIn, story = a.read(quote), nil, OpensStory(quote)
			continue
		case sentence.Kind == markdown.Text && strings.HasPrefix(quote, "**"), OpensStory(quote):
			story = OpensStory(quote)
		}
		s := &statement{
			Claim: a.read(quote), place: placeIn(entry, sentence.Line, quote), doc: doc, heading: heading,
			lead: len(doc.statements) == 0, story: story, row: sentence.Kind == markdown.Row, block: sentence.Block,
		}
		if sentence.Kind == markdown.Item && leadIn != nil {
			s.heading = leadIn
		} else if leadIn = nil; sentence.Kind == markdown.Text && introducesList(quote) {
			leadIn = s.Claim
		}
		doc.statements = append(doc.statements, s)
	}
}

// read keeps secrets out of the claim, since its words end up in headlines.
func (a *Audit) read(quote string) *claim.Claim {
	return a.reader.Read(secret.Redact(quote))
}

// VisibleSentences leaves out those that would give away part of a private
// span or of a secret when quoted alone.
func VisibleSentences(text string) []markdown.Sentence {
	sentences, private, secrets := markdown.Sentences(text), secret.Private(text), secret.Find(text)
	if len(private)+len(secrets) == 0 {
		return sentences
	}
	return slices.DeleteFunc(sentences, func(s markdown.Sentence) bool {
		touches := func(span secret.Span) bool { return span.Start < s.End && s.Start < span.End }
		return slices.ContainsFunc(private, touches) || slices.ContainsFunc(secrets, func(span secret.Span) bool {
			return touches(span) && (span.Start < s.Start || s.End < span.End || secret.Redact(s.In(text)) == s.In(text))
		})
	})
}

// OpensStory is true of a label or heading such as "Why:", and not of a sentence that merely starts with the word.
func OpensStory(sentence string) bool {
	label := strings.ToLower(strings.TrimLeft(sentence[:min(len(sentence), len("**background**:"))], "*_"))
	return slices.ContainsFunc([]string{"why", "为什么", "為什麼", "原因", "背景", "background", "incident", "history"}, func(opening string) bool {
		rest, opens := strings.CutPrefix(label, opening)
		return opens && (rest == "" || strings.IndexAny(strings.TrimSpace(rest), ":：*(（") == 0)
	})
}

func introducesList(sentence string) bool {
	sentence = strings.TrimRight(sentence, "*_")
	return strings.HasSuffix(sentence, ":") || strings.HasSuffix(sentence, "：")
}

// weigh gives the document the terms of all its sentences, those that it repeats counting more.
func (d *document) weigh(reader *claim.Reader) {
	var all []claim.Weighted
	for _, s := range d.statements {
		reader.Weigh(s.Claim)
		all = append(all, s.Terms...)
	}
	if len(d.statements) == 1 {
		d.terms, d.mass = d.statements[0].Terms, d.statements[0].Mass
		return
	}
	slices.SortFunc(all, func(a, b claim.Weighted) int { return cmp.Compare(a.Term, b.Term) })
	for i := 0; i < len(all); {
		term, count := all[i], 0
		for ; i < len(all) && all[i].Term == term.Term; i, count = i+1, count+1 {
			term.Weight = max(term.Weight, all[i].Weight)
		}
		term.Weight *= 1 + 0.5*float32(min(count-1, 6))
		d.terms, d.mass = append(d.terms, term), d.mass+term.Weight
	}
}

var historyFolders = []string{"retro", "session", "summar", "archive", "histor", "example", "journal", "log", "postmortem", "incident", "daily", "old"}

// IsHistory is true of an entry that records what happened, and so cannot be
// out of date or wrong: one under retros/ or session-summaries/, or a summary.
func IsHistory(entry *memory.Entry) bool {
	if entry.Kind == "summary" || entry.Source == memory.ClaudeMem && slices.Contains([]string{"bugfix", "feature", "refactor"}, entry.Kind) {
		return true
	}
	folder := path.Dir(entry.File())
	return entry.Source == memory.AutoMemory && folder != "." && slices.ContainsFunc(
		strings.FieldsFunc(strings.ToLower(folder), func(r rune) bool { return strings.ContainsRune("/-_ ", r) }),
		func(word string) bool {
			return slices.ContainsFunc(historyFolders, func(start string) bool {
				return strings.HasPrefix(word, start) && (len(start) > 3 || len(word) <= len(start)+1)
			})
		})
}
