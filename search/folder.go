package search

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	blugeindex "github.com/blugelabs/bluge/index"
	"github.com/blugelabs/bluge/index/mergeplan"
	"github.com/gofrs/flock"
)

const (
	// openTries covers a writer that removes files between a reader's listing and its reading.
	openTries = 3
	poll      = 5 * time.Millisecond

	// Merging costs about as much as indexing, so only small segments are merged, and only when there are many.
	maxSmallSegments = 6
	// A merge makes a segment of at most this share of the documents, within these bounds.
	mergedShare, leastMerged, mostMerged = 32, 128, 512
)

var errBusy = errors.New("the search index is being written")

// folder holds a bluge index, and knows the ways in which one fails.
type folder struct {
	path   string
	merges mergeplan.Options
}

func newFolder(path string, documents int) folder {
	merges := mergeplan.DefaultMergePlanOptions
	merges.MaxSegmentSize = int64(min(max(documents/mergedShare, leastMerged), mostMerged))
	merges.FloorSegmentSize = 1
	merges.CalcBudget = func(int64, int64, *mergeplan.Options) int { return maxSmallSegments }
	return folder{path, merges}
}

func (f folder) configure(config blugeindex.Config) blugeindex.Config {
	log.SetOutput(io.Discard) // bluge logs a bad snapshot there, which would scribble on the screen
	// A failed write is also the error of its batch, and a failed merge loses nothing.
	config.AsyncError = func(error) {}
	// Lengths are in the ids, so each posting gets the norm that takes the least room.
	config.NormCalc = func(string, int) float32 { return math.SmallestNonzeroFloat32 }
	config.MergePlanOptions = f.merges
	config.MinSegmentsForInMemoryMerge = math.MaxInt
	return config
}

func (f folder) config(load blugeindex.LoadMMapFunc) blugeindex.Config {
	return f.configure(blugeindex.DefaultConfigWithDirectory(func() blugeindex.Directory {
		directory := blugeindex.NewFileSystemDirectory(f.path)
		directory.SetLoadMMapFunc(load)
		return directory
	}))
}

// read returns what is stored, or nothing when that is missing or damaged.
// The files stay mapped for as long as the snapshot is reachable.
func (f folder) read() ([]*blugeindex.Snapshot, mappings) {
	for range openTries {
		var files mappings
		if snapshot, err := blugeindex.OpenReader(f.config(files.load)); err == nil {
			runtime.AddCleanup(snapshot, mappings.release, files)
			return []*blugeindex.Snapshot{snapshot}, files
		}
		files.release()
	}
	return nil, nil
}

// write hands use the folder's one writer.
func (f folder) write(ctx context.Context, limits effort, use func(*blugeindex.Writer) error) error {
	if err := os.MkdirAll(f.path, 0o700); err != nil {
		return err
	}
	// bluge has a lock too, but its refusal cannot be told from the error of a damaged index.
	turn := flock.New(filepath.Join(f.path, "lock"))
	defer turn.Close()
	var err error
	waitUntil(ctx, limits.lockWait, func() bool {
		_, err = turn.TryLock()
		return turn.Locked() || err != nil
	})
	if !turn.Locked() {
		return cmp.Or(err, errBusy)
	}
	writer, err := f.openWriter()
	if err != nil {
		return err
	}
	if err = use(writer); err == nil {
		err = f.finishMerges(ctx, writer, limits.mergeWait)
	}
	return errors.Join(err, writer.Close())
}

// finishMerges keeps writers that live for a moment from piling up segments: closing one abandons its merges.
func (f folder) finishMerges(ctx context.Context, writer *blugeindex.Writer, limit time.Duration) (err error) {
	if !f.merging(writer) {
		return nil
	}
	waitUntil(ctx, limit, func() bool {
		finished := !f.merging(writer)
		// An empty batch stores what is merged so far, and wakes the merger, which can miss the last real one.
		err = writer.Batch(blugeindex.NewBatch())
		return finished || err != nil
	})
	return err
}

// openWriter starts afresh when the index is damaged, and clears out the segments that no snapshot has.
// bluge would keep for ever what a killed writer left.
func (f folder) openWriter() (*blugeindex.Writer, error) {
	config := f.config(readChecked)
	directory := config.DirectoryFunc()
	segments, _ := directory.List(blugeindex.ItemKindSegment)
	writer, err := blugeindex.OpenWriter(config)
	if err != nil {
		snapshots, _ := directory.List(blugeindex.ItemKindSnapshot)
		for _, id := range snapshots {
			_ = directory.Remove(blugeindex.ItemKindSnapshot, id)
		}
		if writer, err = blugeindex.OpenWriter(config); err != nil {
			return nil, err
		}
	}
	used := segmentsOf(snapshotOf(writer))
	for _, id := range segments {
		if !slices.ContainsFunc(used, func(s segment) bool { return s.ID() == id }) {
			_ = directory.Remove(blugeindex.ItemKindSegment, id)
		}
	}
	return writer, nil
}

// merging reports whether the writer has segments that it will merge.
func (f folder) merging(writer *blugeindex.Writer) bool {
	var segments []mergeplan.Segment
	for _, s := range segmentsOf(snapshotOf(writer)) {
		segments = append(segments, s)
	}
	plan, _ := mergeplan.Plan(segments, &f.merges)
	return plan != nil && len(plan.Tasks) > 0
}

func waitUntil(ctx context.Context, limit time.Duration, done func() bool) {
	for deadline := time.Now().Add(limit); !done() && ctx.Err() == nil && time.Now().Before(deadline); {
		time.Sleep(poll)
	}
}

// snapshotOf returns what a writer has now. It is all in memory, so it outlives the writer.
func snapshotOf(writer *blugeindex.Writer) *blugeindex.Snapshot {
	snapshot, _ := writer.Reader() // it cannot fail
	return snapshot
}

// segment is what bluge's segments can say of themselves.
type segment interface {
	blugeindex.SegmentSnapshot
	mergeplan.Segment
}

func segmentsOf(snapshot *blugeindex.Snapshot) (segments []segment) {
	for _, s := range snapshot.Segments() {
		segments = append(segments, s.(segment))
	}
	return segments
}
