// Package meaning owns the optional embedding model: finding it, fetching it, and going on without it.
package meaning

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"memtend/config"
	"memtend/core/home"
	"memtend/core/secret"
	"memtend/core/textfile"
	"memtend/search/embed"
)

// retryAfter is how long a service that failed is left alone.
const retryAfter = 30 * time.Second

// Model is the embedding model, opened on first use. Whatever goes wrong
// with it, words go on working, and the problem is kept to be shown.
type Model struct {
	service string // embed_url
	env     config.Environment
	name    string // empty when meaning is off
	open    func() (*embed.Cache, error)

	mutex    sync.Mutex
	problem  error
	failedAt time.Time
}

// New opens nothing yet.
func New(env config.Environment, settings config.Settings) *Model {
	m := &Model{env: env, service: settings.EmbedURL, name: settings.Model}
	if settings.EmbedURL != "" {
		m.name = cmp.Or(settings.EmbedModel, "embed_url")
	}
	m.open = sync.OnceValues(func() (*embed.Cache, error) {
		embedder, err := openEmbedder(env, settings)
		return embed.NewCache(embedder, home.Vectors.Path(env)), err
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
	local, err := embed.OpenLocal(Dir(env, settings.Model), home.ModelTables.Path(env))
	if err != nil {
		return nil, fmt.Errorf("%w; run `memtend model pull`, or correct the model setting", err)
	}
	return local, nil
}

// On reports whether a model or a service is set.
func (m *Model) On() bool { return m.name != "" }

// MayRead reports whether the model may be given the text of a project with these settings. A service gets only
// what belongs to a project that names it.
func (m *Model) MayRead(settings config.Settings) bool {
	return m.service == "" || m.service == settings.EmbedURL
}

// cache returns nil when meaning is off or out of order.
func (m *Model) cache() *embed.Cache {
	if !m.On() {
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

// record keeps the outcome of a call. Running out of time is no fault of the model's.
func (m *Model) record(ctx context.Context, err error) {
	if ctx.Err() == nil {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.problem, m.failedAt = err, time.Now()
	}
}

// ID names the model in caches. It is empty when meaning is off or out of order.
func (m *Model) ID() string {
	if cache := m.cache(); cache != nil {
		return cache.ID()
	}
	return ""
}

// Vectors returns each document's, or nil when there are none to be had, and whether all have theirs.
// Early takes only those that are built.
func (m *Model) Vectors(ctx context.Context, documents []embed.Document, early bool, progress func(done, total int)) (
	vectors [][]embed.Vector, complete bool,
) {
	cache := m.cache()
	if cache == nil {
		return nil, false
	}
	vectors = cache.Cached(documents)
	complete = !slices.ContainsFunc(vectors, func(own []embed.Vector) bool { return own == nil })
	if complete || early {
		return vectors, complete
	}
	vectors, err := cache.Build(ctx, documents, progress)
	m.record(ctx, err)
	if err != nil {
		return nil, false
	}
	return vectors, true
}

// Embed returns the vector of a text, which it redacts first, since a service may get it.
func (m *Model) Embed(ctx context.Context, text string) (vector embed.Vector, ok bool) {
	cache := m.cache()
	if cache == nil {
		return vector, false
	}
	vectors, err := cache.Embed(ctx, []string{secret.Redact(text)})
	m.record(ctx, err)
	if err != nil {
		return vector, false
	}
	return vectors[0], true
}

// Status says whether entries are compared by meaning as well as by words.
type Status struct {
	On      bool
	Name    string
	Problem error // why only words are used for now
}

// Status reports on the model as it has fared so far.
func (m *Model) Status() Status {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return Status{On: m.On(), Name: m.name, Problem: m.problem}
}

// Try embeds one text, so that the status says whether the model works.
func (m *Model) Try(ctx context.Context) Status {
	m.Embed(ctx, "memory")
	return m.Status()
}

// Mention reports true once on each machine, and only while no model is set.
func (m *Model) Mention() bool {
	told := home.MentionedMeaning.Path(m.env)
	if m.On() || textfile.Exists(told) {
		return false
	}
	home.WriteDisposable(told, nil)
	return true
}
