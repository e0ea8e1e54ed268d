package embed

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"golang.org/x/sync/errgroup"

	"memtend/search/embed/bert"
	"memtend/search/embed/token"
)

const (
	// batchTokens keeps a batch's activations within a core's own cache.
	batchTokens = 128
	// bytesPerToken is more than any text needs, so the rest need not be tokenised.
	bytesPerToken = 32
)

// Local is a sentence-transformers model that runs in this process.
type Local struct {
	id, dir   string
	layout    layout
	tokenizer *token.Tokenizer
	encoder   *bert.Model
}

// OpenLocal opens the model in dir, to which it never writes. The first time,
// it prepares the model's vocabulary under cacheDir.
func OpenLocal(dir, cacheDir string) (*Local, error) {
	layout, err := readLayout(dir)
	if err != nil {
		return nil, err
	}
	identity := fmt.Sprint(layout)
	for _, name := range []string{tokenizerFile, weightsFile} {
		info, err := statPlain(dir, name)
		if err != nil {
			return nil, err
		}
		identity += fmt.Sprint(" ", info.Size(), info.ModTime().UnixNano())
	}
	l := &Local{id: shortHash(identity), dir: dir, layout: layout}

	weights, err := mapFile(filepath.Join(dir, weightsFile))
	if err == nil {
		l.encoder, err = bert.New(layout.Config, weights)
	}
	if err != nil {
		return nil, inFile(dir, weightsFile, err)
	}
	if l.tokenizer, err = openTokenizer(dir, filepath.Join(cacheDir, l.id, "vocabulary")); err != nil {
		return nil, err
	}
	if l.tokenizer.Size() > layout.Config.Vocabulary {
		return nil, inFile(dir, tokenizerFile, errors.New("it has more tokens than the model"))
	}
	return l, nil
}

func openTokenizer(dir, preparedPath string) (*token.Tokenizer, error) {
	prepared, _ := os.ReadFile(preparedPath)
	if tokenizer, err := token.Load(prepared); err == nil {
		return tokenizer, nil
	}
	description, err := readJSON(dir, tokenizerFile)
	if err != nil {
		return nil, err
	}
	if prepared, err = token.Prepare(description); err != nil {
		return nil, inFile(dir, tokenizerFile, err)
	}
	_ = replaceFile(preparedPath, prepared) // without a cache, the next start is only slower
	return token.Load(prepared)
}

// ID implements Embedder.
func (l *Local) ID() string { return l.id }

// Embed implements Embedder, on every core.
func (l *Local) Embed(ctx context.Context, texts []string) ([]Vector, error) {
	ids := make([][]int32, len(texts))
	for i, text := range texts {
		ids[i] = l.tokenize(text)
	}
	vectors := make([]Vector, len(texts))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for next := 0; next < len(ids); {
		start, tokens := next, len(ids[next])
		for next++; next < len(ids) && tokens+len(ids[next]) <= batchTokens; next++ {
			tokens += len(ids[next])
		}
		batch := ids[start:next]
		group.Go(func() error { return l.encode(ctx, batch, vectors[start:]) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return vectors, nil
}

func (l *Local) tokenize(text string) []int32 {
	text = strings.TrimSpace(text)
	text = text[:min(len(text), l.layout.MaxTokens*bytesPerToken)]
	if l.layout.Lowercase {
		text = strings.ToLower(text)
	}
	return l.tokenizer.Encode(text, l.layout.MaxTokens)
}

func (l *Local) encode(ctx context.Context, batch [][]int32, into []Vector) (err error) {
	// Reading a mapped file that has since been cut short is a fault, not an error.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = inFile(l.dir, weightsFile, errors.New("it changed while in use"))
		default:
			panic(cause)
		}
	}()
	rows, err := l.encoder.Encode(ctx, batch, l.layout.Pooling)
	for i, row := range rows {
		if into[i], err = NewVector(row); err != nil {
			return inFile(l.dir, weightsFile, err)
		}
	}
	return err
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:8])
}
