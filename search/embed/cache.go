package embed

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

const (
	// maxCacheBytes bounds the cache of all models together.
	maxCacheBytes = 512 << 20
	// passagesPerStep is the most work that an interrupted build loses.
	passagesPerStep = 64
)

// Document is something whose vectors are cached.
type Document struct {
	// Group names the documents that are wanted together, such as a project's.
	// A group is one file, so the others cost nothing.
	Group string
	// Content changes whenever the passages would.
	Content string
	// Passages is called only when the vectors are not cached.
	Passages func() []string
}

// Cache keeps an embedder's vectors on disk. It is safe for concurrent use, and
// Cached never waits for a build.
type Cache struct {
	embedder Embedder
	root     string
	limit    int64

	mutex      sync.Mutex
	groups     map[string]*group
	dimensions int // of the vectors seen so far
	trimmed    bool
}

// NewCache keeps its files under dir, beside those of other embedders.
func NewCache(embedder Embedder, dir string) *Cache {
	return &Cache{embedder: embedder, root: dir, limit: maxCacheBytes, groups: map[string]*group{}}
}

// Cached returns the vectors of each document's passages, or nil where they are not built yet.
func (c *Cache) Cached(documents []Document) [][]Vector {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	vectors := make([][]Vector, len(documents))
	for i, document := range documents {
		group, k := c.group(document.Group), keyOf(document.Content)
		group.used[k] = true
		if vectors[i] = group.vectors[k]; len(vectors[i]) > 0 {
			c.dimensions = len(vectors[i][0].values)
		}
	}
	return vectors
}

// Build is Cached after computing what is missing. It saves as it goes, in
// steps that start small, so that even a call with little time leaves less to
// do. It tells progress, which may be nil, of the missing documents only.
func (c *Cache) Build(ctx context.Context, documents []Document, progress func(done, total int)) ([][]Vector, error) {
	missing := c.missing(documents)
	for done, size := 0, 1; done < len(missing); size = min(2*size, passagesPerStep) {
		if progress != nil {
			progress(done, len(missing))
		}
		count, err := c.buildStep(ctx, missing[done:], size)
		if err != nil {
			return nil, err
		}
		if done += count; done == len(missing) && progress != nil {
			progress(done, done)
		}
	}
	return c.Cached(documents), nil
}

// missing lists each document that has no vectors yet, once.
func (c *Cache) missing(documents []Document) []Document {
	var missing []Document
	seen := map[[2]string]bool{}
	for i, vectors := range c.Cached(documents) {
		if id := [2]string{documents[i].Group, documents[i].Content}; vectors == nil && !seen[id] {
			seen[id] = true
			missing = append(missing, documents[i])
		}
	}
	return missing
}

// buildStep embeds documents until it has size passages, and says how many it took.
func (c *Cache) buildStep(ctx context.Context, documents []Document, size int) (int, error) {
	var passages []string
	var counts []int
	for len(counts) < len(documents) && len(passages) < size {
		own := documents[len(counts)].Passages()
		passages, counts = append(passages, own...), append(counts, len(own))
	}
	vectors, err := c.Embed(ctx, passages)
	if err != nil {
		return 0, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for i, count := range counts {
		// A cache that cannot be written still serves this process.
		_ = c.group(documents[i].Group).add(keyOf(documents[i].Content), append([]Vector{}, vectors[:count]...))
		vectors = vectors[count:]
	}
	if !c.trimmed {
		c.trimmed = true
		c.trim()
	}
	return len(counts), nil
}

// Embed computes vectors to compare with the cached ones, without keeping them.
func (c *Cache) Embed(ctx context.Context, texts []string) ([]Vector, error) {
	vectors, err := c.embedder.Embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, vector := range vectors {
		// A service can change its model without changing its name.
		if c.dimensions != 0 && c.dimensions != len(vector.values) {
			c.groups, c.dimensions = map[string]*group{}, 0
			changed := errors.New("its vectors changed size, so the cached ones were dropped")
			return nil, errors.Join(changed, os.RemoveAll(c.dir()))
		}
		c.dimensions = len(vector.values)
	}
	return vectors, nil
}

func (c *Cache) dir() string { return filepath.Join(c.root, c.embedder.ID()) }

func (c *Cache) group(name string) *group {
	if c.groups[name] == nil {
		c.groups[name] = readGroup(filepath.Join(c.dir(), shortHash(name)+".vectors"))
	}
	return c.groups[name]
}

// trim deletes the files written longest ago, other models' first, until the rest fit the limit.
func (c *Cache) trim() {
	type file struct {
		fs.FileInfo
		path string
	}
	var own, others []file
	var total int64
	_ = filepath.Walk(c.root, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			total += info.Size()
			if strings.HasPrefix(path, c.dir()) {
				own = append(own, file{info, path})
			} else {
				others = append(others, file{info, path})
			}
		}
		return nil
	})
	for _, files := range [][]file{others, own} {
		slices.SortFunc(files, func(a, b file) int { return a.ModTime().Compare(b.ModTime()) })
		for _, f := range files {
			if total > c.limit && os.Remove(f.path) == nil {
				total -= f.Size()
			}
		}
	}
}

// ID changes whenever the vectors would.
func (c *Cache) ID() string { return c.embedder.ID() }
