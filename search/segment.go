package search

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"unicode/utf8"

	blugeindex "github.com/blugelabs/bluge/index"
	api "github.com/blugelabs/bluge_segment_api"
	"github.com/blugelabs/ice"
)

const (
	// format is the name of a segment's one field. Change it with the analyser
	// or the table, and older segments are rebuilt.
	format = "terms-1"

	rowBytes = 16
	// A posting's frequency holds two counts: the heading's in its low bits.
	headingBits = 2
	maxHeading  = 1<<headingBits - 1
	// initialMark follows a letter in the term for "has a word that starts so".
	// Walking the dictionary for a one-letter prefix would be too slow to type.
	initialMark = "\x01"
)

var errDamaged = errors.New("the search index is damaged")

// segment is an immutable bluge segment. It describes itself: the stored field
// of its first document is a table with one row for each document.
type segment struct {
	api.Segment
	id      uint64
	table   []byte
	mapping io.Closer // nil when the segment is only in memory
}

// row is what ranking needs to know about a document without reading it.
type row struct {
	key           uint64
	heading, body uint32 // lengths in words
}

func (s *segment) size() int { return len(s.table) / rowBytes }

func (s *segment) row(n int) row {
	b, order := s.table[n*rowBytes:], binary.LittleEndian
	return row{order.Uint64(b), order.Uint32(b[8:]), order.Uint32(b[12:])}
}

func (r row) appendTo(table []byte) []byte {
	order := binary.LittleEndian
	table = order.AppendUint64(table, r.key)
	return order.AppendUint32(order.AppendUint32(table, r.heading), r.body)
}

// unmapWhenUnreachable ties the file to the segment's lifetime. Closing it any
// sooner would crash a query that is still reading.
func (s *segment) unmapWhenUnreachable() {
	runtime.AddCleanup(s, func(mapping io.Closer) { _ = mapping.Close() }, s.mapping)
}

// guarded turns the panics and memory faults of reading a bad segment into errDamaged.
func guarded(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errDamaged, cause)
		}
	}()
	return read()
}

// loadSegment maps a segment file. It verifies the checksum, which bluge writes and never reads.
func (ix *Index) loadSegment(id uint64) (*segment, error) {
	if err := verify(filepath.Join(ix.path, fmt.Sprintf("%012x%s", id, blugeindex.ItemKindSegment))); err != nil {
		return nil, err
	}
	data, mapping, err := ix.dir.Load(blugeindex.ItemKindSegment, id)
	if err != nil {
		return nil, err
	}
	s := &segment{id: id, mapping: mapping}
	err = guarded(func() error {
		if s.Segment, err = ice.Load(data); err != nil {
			return err
		}
		return s.VisitStoredFields(0, func(field string, value []byte) bool {
			if field == format {
				s.table = bytes.Clone(value)
			}
			return true
		})
	})
	if err == nil && s.size() != int(s.Count()) {
		err = errDamaged
	}
	if err != nil {
		return nil, errors.Join(err, mapping.Close())
	}
	return s, nil
}

// verify reads the file instead of its mapping, whose pages would then all count as memory in use.
func verify(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	sum, stored := crc32.NewIEEE(), uint32(0)
	if _, err := io.CopyN(sum, file, info.Size()-crc32.Size); err != nil || binary.Read(file, binary.BigEndian, &stored) != nil || stored != sum.Sum32() {
		return errDamaged
	}
	return nil
}

// newSegment indexes documents in memory.
func newSegment(id uint64, keys []uint64, documents []Document) (*segment, error) {
	s := &segment{id: id}
	batch := make([]api.Document, len(documents))
	counts := map[string]int{}
	for i, document := range documents {
		clear(counts)
		s.table = countTerms(keys[i], document, counts).appendTo(s.table)
		field := &analysed{terms: make([]termCount, 0, len(counts))}
		for term, count := range counts {
			field.terms = append(field.terms, termCount{[]byte(term), count})
		}
		batch[i] = field
	}
	batch[0].(*analysed).stored = s.table
	// Lengths are in the table, so each posting gets the norm that takes the least room.
	var err error
	s.Segment, _, err = ice.New(batch, func(string, int) float32 { return math.SmallestNonzeroFloat32 })
	return s, err
}

func countTerms(key uint64, document Document, counts map[string]int) row {
	r := row{key: key}
	var initials [utf8.RuneSelf]int
	for t := range tokens(document.Heading) {
		counts[t.term] = min(counts[t.term]+1, maxHeading)
		r.heading += t.length()
		if t.term[0] < utf8.RuneSelf {
			initials[t.term[0]] = 1
		}
	}
	for t := range tokens(document.Body) {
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

// analysed is a document of one field, as bluge's segment builder wants it.
type analysed struct {
	terms  []termCount
	stored []byte
}

func (a *analysed) Analyze()                       {}
func (a *analysed) EachField(visit api.VisitField) { visit(a) }
func (a *analysed) Name() string                   { return format }
func (a *analysed) Length() int                    { return len(a.terms) }
func (a *analysed) Value() []byte                  { return a.stored }
func (a *analysed) Index() bool                    { return true }
func (a *analysed) Store() bool                    { return a.stored != nil }
func (a *analysed) IndexDocValues() bool           { return false }

func (a *analysed) EachTerm(visit api.VisitTerm) {
	for i := range a.terms {
		visit(&a.terms[i])
	}
}

type termCount struct {
	term  []byte
	count int
}

func (t *termCount) Term() []byte                   { return t.term }
func (t *termCount) Frequency() int                 { return t.count }
func (t *termCount) EachLocation(api.VisitLocation) {}
