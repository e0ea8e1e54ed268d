// Package search finds and ranks documents by their words.
//
// The index is bluge's: its writer adds, deletes and merges, and its reader gives
// terms and postings. It is only a cache, so a crash or a damaged file costs
// nothing but time. Scoring is BM25F over those postings, because bluge's own
// has a wrong idf and counts deleted documents.
package search

import (
	"context"
	"errors"
	"math"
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
	batches    int
	// How long to wait for another process's writer, and for merges.
	lockWait, mergeWait time.Duration
}

func (p Patience) effort() effort {
	if p == Early {
		return effort{batchBytes: 512 << 10, batches: 1, mergeWait: 250 * time.Millisecond}
	}
	return effort{batchBytes: 1 << 20, batches: math.MaxInt, lockWait: 2 * time.Second, mergeWait: 10 * time.Second}
}

const (
	documentOverhead = 200 // what an empty document costs to index, in bytes of text
	maxBuilders      = 2   // each holds a batch in memory
)

// Index answers queries about one collection. It is safe for concurrent use.
type Index struct {
	folder     folder
	collection Collection

	building chan struct{} // holds a token while documents are being indexed
	mutex    sync.Mutex    // guards view and mapped
	view     func() (*view, error)
	mapped   mappings
}

// New returns the index of a collection, cached in a directory that belongs to
// it. Nothing is read until the first query, and nothing needs closing. Where
// the directory cannot be written, the index lives in memory.
func New(path string, collection Collection) *Index {
	ix := &Index{
		folder: newFolder(path, len(collection.Keys)), collection: collection, building: make(chan struct{}, 1),
	}
	ix.view = ix.stored()
	return ix
}

// stored gives the view of what the folder has when it is first asked for.
func (ix *Index) stored() func() (*view, error) {
	return sync.OnceValues(func() (*view, error) {
		snapshots, files := ix.folder.read()
		ix.mutex.Lock()
		ix.mapped = files
		ix.mutex.Unlock()
		return newView(ix.collection.Keys, snapshots)
	})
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

// prepared returns the view to answer a query from, after as much indexing as patience allows.
func (ix *Index) prepared(ctx context.Context, patience Patience) (*view, error) {
	v, err := ix.current()
	if err != nil || len(v.missing) == 0 {
		return v, err
	}
	if patience == Complete {
		err = ix.Build(ctx, nil)
	} else {
		select {
		case ix.building <- struct{}{}:
			err = ix.extend(ctx, patience.effort(), nil)
			<-ix.building
		default:
		}
	}
	if err != nil {
		return nil, err
	}
	return ix.current()
}

func (ix *Index) current() (*view, error) {
	ix.mutex.Lock()
	if ix.mapped.cutShort() {
		ix.view, ix.mapped = ix.stored(), nil
	}
	view := ix.view
	ix.mutex.Unlock()
	return view()
}

// extend indexes missing documents in the folder, or in memory when that is busy or cannot be written.
func (ix *Index) extend(ctx context.Context, limits effort, progress func(done, total int)) error {
	v, err := ix.current()
	if err != nil {
		return err
	}
	if progress == nil {
		progress = func(int, int) {}
	}
	if len(v.missing) == 0 {
		progress(len(v.rows), len(v.rows))
		return nil
	}
	b := builder{index: ix, limits: limits, progress: progress}
	err = ix.folder.write(ctx, limits, func(writer *blugeindex.Writer) error { return b.fill(ctx, writer) })
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if v, err = ix.current(); err != nil {
		return err
	}
	b.beside = v.snapshots()
	writer, err := blugeindex.OpenWriter(ix.folder.configure(blugeindex.InMemoryOnlyConfig()))
	if err != nil {
		return err
	}
	return errors.Join(b.fill(ctx, writer), writer.Close())
}

// builder gives a writer the documents that an index lacks.
type builder struct {
	index    *Index
	limits   effort
	progress func(done, total int)
	beside   []*blugeindex.Snapshot // what is indexed elsewhere than in the writer
}

func (b builder) fill(ctx context.Context, writer *blugeindex.Writer) error {
	b.publish(writer) // another process may have done some of the work
	v, err := b.index.current()
	if err != nil {
		return err
	}
	var reporting sync.Mutex
	done := len(v.rows) - len(v.missing)
	b.progress(done, len(v.rows))

	var builders errgroup.Group
	builders.SetLimit(maxBuilders)
	for n, work := 0, v.missing; n < b.limits.batches && len(work) > 0 && ctx.Err() == nil; n++ {
		keys, documents := b.take(work)
		work = work[len(keys):]
		builders.Go(func() error {
			batch := newBatch(keys, documents)
			if n == 0 {
				for _, id := range v.obsolete {
					batch.Delete(id)
				}
			}
			if err := writer.Batch(batch); err != nil {
				return err
			}
			b.publish(writer)
			reporting.Lock()
			defer reporting.Unlock()
			done += len(keys)
			b.progress(done, len(v.rows))
			return nil
		})
	}
	return errors.Join(builders.Wait(), ctx.Err())
}

// take returns the first documents of work that fill a batch.
func (b builder) take(work []int) (keys []uint64, documents []Document) {
	collection, room := b.index.collection, b.limits.batchBytes
	for _, i := range work {
		if room <= 0 {
			break
		}
		document := collection.Document(i)
		keys, documents = append(keys, collection.Keys[i]), append(documents, document)
		room -= documentOverhead + len(document.Heading) + len(document.Body)
	}
	return keys, documents
}

// publish lets queries see what the writer has so far. Its view is made only when one comes.
func (b builder) publish(writer *blugeindex.Writer) {
	ix := b.index
	ix.mutex.Lock()
	defer ix.mutex.Unlock()
	snapshots := append(slices.Clone(b.beside), snapshotOf(writer))
	ix.view = sync.OnceValues(func() (*view, error) { return newView(ix.collection.Keys, snapshots) })
}
