package embed

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
)

const (
	serviceBatch = 32
	// maxTextBytes fits the 512 tokens that small models take, in any script. Some services refuse more.
	maxTextBytes   = 600
	maxAnswerBytes = 32 << 20
	// ollamaPath ends the address of Ollama's own API, beside which it serves OpenAI's.
	ollamaPath = "/api/embed"
)

// Service is an OpenAI-compatible embeddings endpoint.
type Service struct {
	url        *url.URL
	model, key string
	client     http.Client
	batch      atomic.Int64 // how many texts it is sent at once
}

// NewService takes an endpoint's address, or the base address of its API. It sends nothing yet.
func NewService(address, model, key string) (*Service, error) {
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errors.New("not an address that starts with http:// or https://")
	}
	switch endpoint.Path = strings.TrimRight(endpoint.Path, "/"); {
	case endpoint.Path == "":
		endpoint.Path = "/v1/embeddings"
	case strings.HasSuffix(endpoint.Path, ollamaPath):
		endpoint.Path = strings.TrimSuffix(endpoint.Path, ollamaPath) + "/v1/embeddings"
	case !strings.HasSuffix(endpoint.Path, "/embeddings"):
		endpoint.Path += "/embeddings"
	}
	s := &Service{url: endpoint, model: model, key: key, client: http.Client{Timeout: time.Minute}}
	s.batch.Store(serviceBatch)
	return s, nil
}

// Address leaves out the parts of the endpoint's URL that may hold a key.
func (s *Service) Address() string { return s.url.Scheme + "://" + s.url.Host + s.url.Path }

// ID implements Embedder.
func (s *Service) ID() string { return shortHash(s.Address() + " " + s.model) }

// Embed implements Embedder. Services do not say in one way how many texts they
// take, so a batch that is refused is halved, and the size that works is kept.
func (s *Service) Embed(ctx context.Context, texts []string) ([]Vector, error) {
	var vectors []Vector
	for size := int(s.batch.Load()); len(vectors) < len(texts); {
		batch := texts[len(vectors):min(len(vectors)+size, len(texts))]
		answered, err := withRetries(ctx, func() ([]Vector, error) { return s.post(ctx, batch) })
		_, refused := errors.AsType[refusedError](err)
		switch {
		case refused && len(batch) > 1:
			size = len(batch) / 2
		case err != nil:
			return nil, fmt.Errorf("%s: %w", s.Address(), err)
		default:
			vectors = append(vectors, answered...)
			s.batch.Store(int64(size))
		}
	}
	return vectors, nil
}

// refusedError is an answer that finds fault with the request, perhaps with its size.
type refusedError struct{ error }

func (s *Service) post(ctx context.Context, texts []string) ([]Vector, error) {
	starts := make([]string, len(texts))
	for i, text := range texts {
		starts[i] = strings.ToValidUTF8(text[:min(len(text), maxTextBytes)], "")
	}
	question, err := json.Marshal(struct {
		Model string   `json:"model,omitempty"`
		Input []string `json:"input"`
	}{s.model, starts})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url.String(), bytes.NewReader(question))
	if err != nil {
		return nil, withoutURL(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if s.key != "" {
		request.Header.Set("Authorization", "Bearer "+s.key)
	}
	response, err := s.client.Do(request)
	if err != nil {
		return nil, passingError{error: withoutURL(err)}
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil {
		return nil, passingError{error: err}
	}
	if response.StatusCode == http.StatusOK {
		return parseAnswer(answer, len(texts))
	}
	err = fmt.Errorf("it answered %d %s%s", response.StatusCode, http.StatusText(response.StatusCode), s.excuse(answer))
	switch response.StatusCode {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return nil, refusedError{err}
	}
	return nil, passingIfBusy(response, err)
}

// excuse quotes the message of an error answer, without the key that some services repeat.
func (s *Service) excuse(answer []byte) string {
	// Each shape takes what fits it: OpenAI nests the message, and others do not.
	var nested struct{ Error struct{ Message string } }
	var flat struct{ Error, Message string }
	_, _ = json.Unmarshal(answer, &nested), json.Unmarshal(answer, &flat)
	message := cmp.Or(nested.Error.Message, flat.Error, flat.Message)
	if message == "" {
		return ""
	}
	if s.key != "" {
		message = strings.ReplaceAll(message, s.key, "…")
	}
	return fmt.Sprintf(": %.200q", message)
}

func parseAnswer(answer []byte, want int) ([]Vector, error) {
	var body struct {
		Data []struct {
			Index     *int // some services leave it out, and keep the order
			Embedding []float32
		}
	}
	if err := json.Unmarshal(answer, &body); err != nil || body.Data == nil {
		return nil, errors.New("its answer is not in OpenAI's embeddings format; use the address that ends in /v1")
	}
	if len(body.Data) != want {
		return nil, fmt.Errorf("it gave %d vectors for %d texts", len(body.Data), want)
	}
	vectors := make([]Vector, want)
	for place, row := range body.Data {
		if row.Index != nil {
			place = *row.Index
		}
		if place < 0 || place >= want || vectors[place].values != nil ||
			len(row.Embedding) != len(body.Data[0].Embedding) || len(row.Embedding) > maxDimensions {
			return nil, errors.New("its vectors are misnumbered or of the wrong size")
		}
		var err error
		if vectors[place], err = NewVector(row.Embedding); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}
