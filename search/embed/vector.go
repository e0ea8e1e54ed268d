// Package embed turns text into vectors, with a local model or a service, and
// keeps them in a cache.
package embed

import (
	"context"
	"errors"
	"math"
)

// Embedder turns texts into vectors. It is safe for concurrent use.
type Embedder interface {
	// ID changes whenever the vectors would.
	ID() string
	// Embed returns a vector for each text. Only the start of a long text counts.
	Embed(ctx context.Context, texts []string) ([]Vector, error)
}

// Vector is a direction, at one signed byte to a dimension. The rounding moves
// a cosine by about 0.001, and makes the cache a quarter of the size.
type Vector struct {
	values []byte
	scale  float32 // one over the length of values
}

var errNoDirection = errors.New("it gave a vector that is empty, zero or not a number")

// NewVector rounds values of any length to a Vector.
func NewVector(values []float32) (Vector, error) {
	var peak float64
	for _, x := range values {
		peak = max(peak, math.Abs(float64(x)))
	}
	if !(peak > 0 && peak <= math.MaxFloat32) {
		return Vector{}, errNoDirection
	}
	rounded := make([]byte, len(values))
	for i, x := range values {
		rounded[i] = byte(int8(math.Round(float64(x) / peak * math.MaxInt8)))
	}
	return vectorOf(rounded), nil
}

func vectorOf(values []byte) Vector {
	return Vector{values, float32(1 / math.Sqrt(float64(dot(values, values))))}
}

// Cosine runs from -1 to 1, for the same direction. It is 0 between vectors of two sizes.
func (v Vector) Cosine(w Vector) float32 {
	if len(v.values) != len(w.values) {
		return 0
	}
	return float32(dot(v.values, w.values)) * v.scale * w.scale
}

// portableDot multiplies runs of signed bytes of one length.
func portableDot(a, b []byte) (sum int32) {
	for i, x := range a {
		sum += int32(int8(x)) * int32(int8(b[i]))
	}
	return sum
}
