package core

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"memtend/config"
	"memtend/core/secret"
	"memtend/search/embed"
)

// retryAfter is how long a service that failed is left alone.
const retryAfter = 30 * time.Second

// meaning is the embedding model, opened on first use. Whatever goes wrong
// with it, words go on working, and the problem is kept to be shown.
type meaning struct {
	name    string // empty when meaning is off
	service bool
	open    func() (*embed.Cache, error)

	mutex    sync.Mutex
	problem  error
	failedAt time.Time
}

func newMeaning(env config.Environment, settings config.Settings) *meaning {
	m := &meaning{name: settings.Model, service: settings.EmbedURL != ""}
	if m.service {
		m.name = cmp.Or(settings.EmbedModel, "embed_url")
	}
	m.open = sync.OnceValues(func() (*embed.Cache, error) {
		embedder, err := openEmbedder(env, settings)
		return embed.NewCache(embedder, filepath.Join(env.CacheDir, "vectors")), err
	})
	return m
}

func openEmbedder(env config.Environment, settings config.Settings) (embed.Embedder, error) {
	if settings.EmbedURL != "" {
		service, err := embed.NewService(settings.EmbedURL, settings.EmbedModel, env.Get(settings.EmbedKeyEnv))
		if err != nil {
			return nil, fmt.Errorf("embed_url is %w; correct it", err)
		}
		return service, nil
	}
	local, err := embed.OpenLocal(modelDir(env, settings.Model), filepath.Join(env.CacheDir, "models"))
	if err != nil {
		return nil, fmt.Errorf("%w; run `memtend model pull`, or correct the model setting", err)
	}
	return local, nil
}

// cache returns nil when meaning is off or out of order.
func (m *meaning) cache() *embed.Cache {
	if m.name == "" {
		return nil
	}
	cache, err := m.open()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if err != nil {
		m.problem = err
	}
	if err != nil || m.problem != nil && time.Since(m.failedAt) < retryAfter {
		return nil
	}
	return cache
}

// note keeps the outcome of a call, and reports whether it worked. Running out of time is no fault of the model's.
func (m *meaning) note(ctx context.Context, err error) bool {
	if ctx.Err() == nil {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.problem, m.failedAt = err, time.Now()
	}
	return err == nil
}

func (m *meaning) id() string {
	if cache := m.cache(); cache != nil {
		return cache.ID()
	}
	return ""
}

// MeaningStatus says whether entries are compared by meaning as well as by words.
type MeaningStatus struct {
	On      bool
	Name    string
	Problem error // why only words are used for now
}

// Meaning reports on the model as it has fared so far.
func (c *Curator) Meaning() MeaningStatus {
	c.meaning.mutex.Lock()
	defer c.meaning.mutex.Unlock()
	return MeaningStatus{On: c.meaning.name != "", Name: c.meaning.name, Problem: c.meaning.problem}
}

// vectors returns each entry's, or nil when there are none to be had. Early takes only those that are built.
func (c *Catalog) vectors(ctx context.Context, early bool, progress func(done, total int)) [][]embed.Vector {
	m := c.curator.meaning
	if built := c.built.Load(); built != nil {
		return *built
	}
	cache := m.cache()
	if cache == nil {
		return nil
	}
	documents := make([]embed.Document, len(c.Entries))
	for i, entry := range c.Entries {
		documents[i] = embed.Document{Shelf: entry.Project, Content: passagesFormat + strconv.FormatUint(entry.Version, 16), Passages: func() []string { return passagesOf(entry) }}
	}
	vectors := cache.Cached(documents)
	if slices.ContainsFunc(vectors, func(own []embed.Vector) bool { return own == nil }) {
		if early {
			return vectors
		}
		var err error
		if vectors, err = cache.Build(ctx, documents, progress); !m.note(ctx, err) {
			return nil
		}
	}
	c.built.Store(&vectors)
	return vectors
}

// cosines returns how close each entry is to a text, at its closest passage. It is NaN for one with no vector yet.
func (c *Catalog) cosines(ctx context.Context, text string, early bool) []float64 {
	vectors := c.vectors(ctx, early, nil)
	cache := c.curator.meaning.cache()
	if vectors == nil || cache == nil {
		return nil
	}
	asked, err := cache.Embed(ctx, []string{secret.Redact(text)})
	if !c.curator.meaning.note(ctx, err) {
		return nil
	}
	cosines := make([]float64, len(vectors))
	for i, own := range vectors {
		if cosines[i] = -1; len(own) == 0 {
			cosines[i] = math.NaN()
		}
		for _, vector := range own {
			cosines[i] = max(cosines[i], float64(asked[0].Cosine(vector)))
		}
	}
	return cosines
}

// closeness compares sentences by their vectors, or is nil when some have none yet.
func (c *Catalog) closeness(ctx context.Context, p *part, sentences []string, early bool) func(i, j int) float32 {
	cache := c.curator.meaning.cache()
	if cache == nil {
		return nil
	}
	documents := make([]embed.Document, len(sentences))
	for i, sentence := range sentences {
		documents[i] = embed.Document{Shelf: "sentences " + p.project.Key, Content: sentence, Passages: func() []string { return []string{sentence} }}
	}
	vectors := cache.Cached(documents)
	if !early {
		var err error
		if vectors, err = cache.Build(ctx, documents, nil); !c.curator.meaning.note(ctx, err) {
			return nil
		}
	}
	if slices.ContainsFunc(vectors, func(own []embed.Vector) bool { return len(own) == 0 }) {
		return nil
	}
	return func(i, j int) float32 { return vectors[i][0].Cosine(vectors[j][0]) }
}
