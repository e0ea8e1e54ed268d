package embed

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	serviceBatch   = 32
	serviceTries   = 3
	maxRetryWait   = 20 * time.Second
	maxAnswerBytes = 32 << 20
)

// Service is an OpenAI-compatible embeddings endpoint.
type Service struct {
	url        *url.URL
	model, key string
	client     http.Client
	firstWait  time.Duration // before a retry; it doubles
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
	case !strings.HasSuffix(endpoint.Path, "/embeddings"):
		endpoint.Path += "/embeddings"
	}
	return &Service{
		url: endpoint, model: model, key: key,
		client: http.Client{Timeout: time.Minute}, firstWait: 250 * time.Millisecond,
	}, nil
}

// Address leaves out the parts of the endpoint's URL that may hold a key.
func (s *Service) Address() string { return s.url.Scheme + "://" + s.url.Host + s.url.Path }

// ID implements Embedder.
func (s *Service) ID() string { return shortHash(s.Address() + " " + s.model) }

// Embed implements Embedder.
func (s *Service) Embed(ctx context.Context, texts []string) ([]Vector, error) {
	var vectors []Vector
	for batch := range slices.Chunk(texts, serviceBatch) {
		answered, err := s.postWithRetries(ctx, batch)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Address(), err)
		}
		vectors = append(vectors, answered...)
	}
	return vectors, nil
}

// passingError is a failure that another try may not meet.
type passingError struct {
	error
	retryAfter time.Duration
}

func (s *Service) postWithRetries(ctx context.Context, texts []string) ([]Vector, error) {
	for try := 1; ; try++ {
		vectors, err := s.post(ctx, texts)
		passing, ok := errors.AsType[passingError](err)
		if !ok || try == serviceTries {
			return vectors, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(min(max(passing.retryAfter, s.firstWait<<(try-1)), maxRetryWait)):
		}
	}
}

func (s *Service) post(ctx context.Context, texts []string) ([]Vector, error) {
	question, err := json.Marshal(struct {
		Model string   `json:"model,omitempty"`
		Input []string `json:"input"`
	}{s.model, texts})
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
	if response.StatusCode == http.StatusTooManyRequests || response.StatusCode >= http.StatusInternalServerError {
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		return nil, passingError{err, time.Duration(seconds) * time.Second}
	}
	return nil, err
}

// excuse quotes the message of an error answer, without the key that some services repeat.
func (s *Service) excuse(answer []byte) string {
	var body struct{ Error struct{ Message string } }
	if json.Unmarshal(answer, &body) != nil || body.Error.Message == "" {
		return ""
	}
	message := body.Error.Message
	if s.key != "" {
		message = strings.ReplaceAll(message, s.key, "…")
	}
	return fmt.Sprintf(": %.200q", message)
}

func parseAnswer(answer []byte, want int) ([]Vector, error) {
	var body struct {
		Data []struct {
			Index     int
			Embedding []float32
		}
	}
	if err := json.Unmarshal(answer, &body); err != nil {
		return nil, errors.New("its answer is not in OpenAI's embeddings format")
	}
	if len(body.Data) != want {
		return nil, fmt.Errorf("it gave %d vectors for %d texts", len(body.Data), want)
	}
	vectors := make([]Vector, want)
	for _, row := range body.Data {
		if row.Index < 0 || row.Index >= want || vectors[row.Index].values != nil ||
			len(row.Embedding) != len(body.Data[0].Embedding) || len(row.Embedding) > maxDimensions {
			return nil, errors.New("its vectors are misnumbered or of the wrong size")
		}
		var err error
		if vectors[row.Index], err = NewVector(row.Embedding); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

// withoutURL drops the address that net/http puts in its errors, which may hold a key.
func withoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}
