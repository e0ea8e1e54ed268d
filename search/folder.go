package search

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	blugeindex "github.com/blugelabs/bluge/index"
	"github.com/blugelabs/bluge/index/lock"
	"github.com/blugelabs/bluge/index/mergeplan"
	api "github.com/blugelabs/bluge_segment_api"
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

var (
	errDamaged = errors.New("the search index is damaged")
	errBusy    = errors.New("the search index is being written")
)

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

func (f folder) directory() blugeindex.Directory {
	directory := blugeindex.NewFileSystemDirectory(f.path)
	directory.SetLoadMMapFunc(readChecked)
	return directory
}

// readChecked verifies the checksum that ends each file, since bluge crashes on a damaged one. It reads
// instead of mapping, so that nothing needs closing and no later change to the file can reach a query.
func readChecked(file lock.LockedFile) (*api.Data, io.Closer, error) {
	defer file.Close()
	info, err := file.File().Stat()
	if err != nil {
		return nil, nil, err
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file.File(), data); err != nil {
		return nil, nil, err
	}
	end := len(data) - crc32.Size
	if end <= 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil, nil, errDamaged
	}
	return api.NewDataBytes(data), nil, nil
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

func (f folder) config() blugeindex.Config {
	return f.configure(blugeindex.DefaultConfigWithDirectory(f.directory))
}

// read returns what is stored, or nothing when that is missing or damaged.
func (f folder) read() []*blugeindex.Snapshot {
	for range openTries {
		if snapshot, err := blugeindex.OpenReader(f.config()); err == nil {
			return []*blugeindex.Snapshot{snapshot}
		}
	}
	return nil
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
	directory := f.directory()
	segments, _ := directory.List(blugeindex.ItemKindSegment)
	writer, err := blugeindex.OpenWriter(f.config())
	if err != nil {
		snapshots, _ := directory.List(blugeindex.ItemKindSnapshot)
		for _, id := range snapshots {
			_ = directory.Remove(blugeindex.ItemKindSnapshot, id)
		}
		if writer, err = blugeindex.OpenWriter(f.config()); err != nil {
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
