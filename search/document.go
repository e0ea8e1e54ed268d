package search

import (
	"encoding/binary"
	"unicode/utf8"

	blugeindex "github.com/blugelabs/bluge/index"
	api "github.com/blugelabs/bluge_segment_api"
)

const (
	idField    = "_id"
	termsField = "terms"

	// format starts each document's id. Change it with the analyser, and older documents are indexed again.
	format  = 6
	idBytes = 17

	// A posting's frequency holds two counts: the heading's in its low bits.
	headingBits = 2
	maxHeading  = 1<<headingBits - 1
	// initialMark follows a letter in the term for "has a word that starts so".
	// Walking the dictionary for a one-letter prefix would be too slow to type.
	initialMark = "\x01"
)

// row is what ranking needs to know about a document without reading it.
type row struct {
	key           uint64
	heading, body uint32 // lengths in words
}

// documentID is a row as bluge stores it.
type documentID []byte

func (documentID) Field() string   { return idField }
func (id documentID) Term() []byte { return id }

func (r row) id() documentID {
	order := binary.LittleEndian
	id := order.AppendUint64([]byte{format}, r.key)
	return order.AppendUint32(order.AppendUint32(id, r.heading), r.body)
}

// row reports false for the id of another format.
func (id documentID) row() (row, bool) {
	if len(id) != idBytes || id[0] != format {
		return row{}, false
	}
	order := binary.LittleEndian
	return row{order.Uint64(id[1:]), order.Uint32(id[9:]), order.Uint32(id[13:])}, true
}

func newBatch(keys []uint64, documents []Document) *blugeindex.Batch {
	batch, counts := blugeindex.NewBatch(), map[string]int{}
	for i, document := range documents {
		batch.Insert(analyse(keys[i], document, counts))
	}
	return batch
}

// analyse turns a document into bluge's fields. counts is scratch space, to be shared by a batch.
func analyse(key uint64, document Document, counts map[string]int) analysed {
	clear(counts)
	id := countTerms(key, document, counts).id()
	terms := make([]termCount, 0, len(counts))
	for term, count := range counts {
		terms = append(terms, termCount{[]byte(term), count})
	}
	return analysed{{name: idField, terms: []termCount{{id, 1}}, stored: id}, {name: termsField, terms: terms}}
}

func countTerms(key uint64, document Document, counts map[string]int) row {
	r := row{key: key}
	var initials [utf8.RuneSelf]int
	for t := range tokensAndVersions(document.Heading) {
		counts[t.term] = min(counts[t.term]+1, maxHeading)
		r.heading += t.length()
		if t.term[0] < utf8.RuneSelf {
			initials[t.term[0]] = 1
		}
	}
	for t := range tokensAndVersions(document.Body) {
		counts[t.term] += 1 << headingBits
		r.body += t.length()
		if t.term[0] < utf8.RuneSelf {
			initials[t.term[0]] |= 1 << headingBits
		}
	}
	for letter, count := range initials {
		if count > 0 {
			counts[string(rune(letter))+initialMark] = count
		}
	}
	for _, term := range dateTerms(document.Date) {
		counts[term] = 1 << headingBits
	}
	return r
}

// length is what a token adds to its document's length: parts and pairs repeat what was counted.
func (t token) length() uint32 {
	if t.kind == wholeWord || t.kind == character {
		return 1
	}
	return 0
}

// analysed is a document as bluge's writer wants it.
type analysed []*field

func (analysed) Analyze() {}

func (a analysed) EachField(visit api.VisitField) {
	for _, f := range a {
		visit(f)
	}
}

type field struct {
	name   string
	terms  []termCount
	stored []byte
}

func (f *field) Name() string         { return f.name }
func (f *field) Length() int          { return len(f.terms) }
func (f *field) Value() []byte        { return f.stored }
func (f *field) Index() bool          { return true }
func (f *field) Store() bool          { return f.stored != nil }
func (f *field) IndexDocValues() bool { return false }

func (f *field) EachTerm(visit api.VisitTerm) {
	for i := range f.terms {
		visit(&f.terms[i])
	}
}

type termCount struct {
	term  []byte
	count int
}

func (t *termCount) Term() []byte                   { return t.term }
func (t *termCount) Frequency() int                 { return t.count }
func (t *termCount) EachLocation(api.VisitLocation) {}
