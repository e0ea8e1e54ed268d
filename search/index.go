// Package search finds and ranks documents by their words.
//
// An index is a bluge directory of immutable segments, named by age. It has no
// manifest, no writer lock and no deletions: each segment lists the keys that it
// holds, and whatever is in no sound segment is indexed again. So processes never
// wait for each other, and a crash or a damaged file costs only time. Scoring is
// BM25F over bluge's postings, because bluge's own has a wrong idf and counts
// deleted documents.
package search

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	blugeindex "github.com/blugelabs/bluge/index"
	"golang.org/x/sync/errgroup"
)

// Document is one text to be found. Words in its heading count for more.
type Document struct {
	Heading, Body string
	Date          time.Time
}

// Collection is the documents that an index covers. Results refer to them by position.
type Collection struct {
	// Keys has a number for each document that changes whenever the document does.
	Keys []uint64
	// Document is called, from any goroutine, only when a text is needed.
	Document func(i int) Document
}

// Patience says how much indexing a query may wait for.
type Patience bool

const (
	// Complete waits until the index covers the collection.
	Complete Patience = false
	// Early does a bounded amount of indexing and answers from what there is.
	Early Patience = true
)

// effort bounds one round of indexing.
type effort struct {
	batchBytes int // memory follows the size of a batch
	batches    int // 0 is all
	moved      int // documents indexed again to keep segments few
}

func (p Patience) effort() effort {
	if p == Early {
		return effort{batchBytes: 512 << 10, batches: 1, moved: 128}
	}
	return effort{batchBytes: 1 << 20, moved: 4096}
}

const (
	documentOverhead = 200 // what an empty document costs to index, in bytes of text
	maxBuilders      = 2   // each holds a batch in memory
	// A segment's id is a generation and a random part, so that processes do not collide.
	randomIDBits = 24
)

// Index answers queries about one collection. It is safe for concurrent use.
type Index struct {
	path       string
	dir        blugeindex.Directory
	collection Collection

	building chan struct{} // holds a token while documents are being indexed
	mutex    sync.Mutex    // guards view
	view     *view
}

// New returns the index of a collection, cached in a directory that belongs to
// it. Nothing is read until the first query, and nothing needs closing. Where
// the directory cannot be written, the index lives in memory.
func New(path string, collection Collection) *Index {
	return &Index{path: path, dir: blugeindex.NewFileSystemDirectory(path), collection: collection, building: make(chan struct{}, 1)}
}

// Build indexes whatever is missing. It tells progress, which may be nil, how
// many documents are done. A build that is cancelled keeps its finished batches.
func (ix *Index) Build(ctx context.Context, progress func(done, total int)) error {
	select {
	case ix.building <- struct{}{}:
		defer func() { <-ix.building }()
		return ix.extend(ctx, Complete.effort(), progress)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (ix *Index) prepare(ctx context.Context, patience Patience) error {
	if len(ix.current().missing) == 0 {
		return nil
	}
	if patience == Complete {
		return ix.Build(ctx, nil)
	}
	select {
	case ix.building <- struct{}{}:
		defer func() { <-ix.building }()
		return ix.extend(ctx, patience.effort(), nil)
	default:
		return nil
	}
}

// read runs a query. When a file goes bad under it, the files are checked again and it runs once more.
func (ix *Index) read(ctx context.Context, patience Patience, query func(*view) error) (err error) {
	for range 2 {
		if err = ix.prepare(ctx, patience); err != nil {
			return err
		}
		v := ix.current()
		err = guarded(func() error { return query(v) })
		runtime.KeepAlive(v) // its files are unmapped once it is unreachable
		if err == nil || ctx.Err() != nil {
			break
		}
		ix.mutex.Lock()
		ix.view = nil
		ix.mutex.Unlock()
	}
	return err
}

func (ix *Index) current() *view {
	ix.mutex.Lock()
	defer ix.mutex.Unlock()
	return ix.loaded()
}

// loaded returns the view, reading the directory the first time and clearing it
// of damaged and idle segments. bluge refuses to remove a file that is being read
// or written, which leaves it to a later run.
func (ix *Index) loaded() *view {
	if ix.view != nil {
		return ix.view
	}
	ids, _ := ix.dir.List(blugeindex.ItemKindSegment)
	segments := make([]*segment, len(ids))
	var loaders errgroup.Group
	loaders.SetLimit(runtime.GOMAXPROCS(0))
	for i, id := range ids {
		loaders.Go(func() (err error) {
			if segments[i], err = ix.loadSegment(id); err != nil {
				err = ix.dir.Remove(blugeindex.ItemKindSegment, id)
			}
			return err
		})
	}
	_ = loaders.Wait()
	var idle []*segment
	ix.view, idle = newView(ix.collection.Keys, slices.DeleteFunc(segments, func(s *segment) bool { return s == nil }))
	for _, s := range idle {
		_ = errors.Join(s.mapping.Close(), ix.dir.Remove(blugeindex.ItemKindSegment, s.id))
	}
	for _, p := range ix.view.parts {
		p.unmapWhenUnreachable()
	}
	return ix.view
}

func (ix *Index) extend(ctx context.Context, limits effort, progress func(done, total int)) error {
	v := ix.current()
	work := v.work(limits.moved)
	var generation uint64
	if len(v.parts) > 0 {
		generation = v.parts[0].id>>randomIDBits + 1
	}
	var reporting sync.Mutex
	report := func() {
		if progress != nil {
			reporting.Lock()
			defer reporting.Unlock()
			total := len(ix.collection.Keys)
			progress(total-len(ix.current().missing), total)
		}
	}
	report()
	var builders errgroup.Group
	builders.SetLimit(maxBuilders)
	for batch := 0; len(work) > 0 && ctx.Err() == nil && (limits.batches == 0 || batch < limits.batches); batch++ {
		keys, documents := ix.take(work, limits.batchBytes)
		work = work[len(keys):]
		builders.Go(func() error {
			s, err := newSegment(generation<<randomIDBits|rand.Uint64N(1<<randomIDBits), keys, documents)
			if err == nil {
				ix.add(ix.store(s))
				report()
			}
			return err
		})
	}
	return errors.Join(builders.Wait(), ctx.Err())
}

// take returns the first documents of work that fill a batch.
func (ix *Index) take(work []int, batchBytes int) (keys []uint64, documents []Document) {
	for _, i := range work {
		if batchBytes <= 0 {
			break
		}
		document := ix.collection.Document(i)
		keys, documents = append(keys, ix.collection.Keys[i]), append(documents, document)
		batchBytes -= documentOverhead + len(document.Heading) + len(document.Body)
	}
	return keys, documents
}

// store writes a segment and trades it for the mapped file, or keeps it in memory when it cannot.
func (ix *Index) store(s *segment) *segment {
	if os.MkdirAll(ix.path, 0o700) != nil || ix.dir.Persist(blugeindex.ItemKindSegment, s.id, s, nil) != nil {
		return s
	}
	stored, err := ix.loadSegment(s.id)
	if err != nil {
		return s
	}
	stored.unmapWhenUnreachable()
	return stored
}

func (ix *Index) add(s *segment) {
	ix.mutex.Lock()
	defer ix.mutex.Unlock()
	ix.view, _ = newView(ix.collection.Keys, append(ix.loaded().segments(), s))
}
