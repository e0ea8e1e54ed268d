package bert

import (
	"context"
	"math"
	"slices"
	"sync"
)

// Pooling says how a text's token vectors become one vector.
type Pooling int

// The poolings that sentence models use.
const (
	Mean Pooling = iota
	FirstToken
)

// workspace holds one batch's activations. Its texts lie side by side, unpadded.
type workspace struct {
	tokens                                   int
	state, query, key, value, mixed, scratch matrix
	inner, scores                            matrix
	first, second                            []float32 // a running figure for each token
	memory                                   []float32
}

func (w *workspace) reset(config Config, texts [][]int32) {
	w.tokens = 0
	longest := tileRows
	for _, ids := range texts {
		w.tokens += len(ids)
		longest = max(longest, len(ids))
	}
	// A tile may start at the last token. An odd number of tiles to a row
	// spreads a column over all of the cache's sets.
	stride := (roundUp(w.tokens, tileCols)/tileCols + 1 | 1) * tileCols
	size := (6*config.Width + config.InnerWidth + longest + 2) * stride
	w.memory = slices.Grow(w.memory[:0], size)[:size]
	clear(w.memory)

	free := w.memory
	take := func(rows int) matrix {
		taken := rowMajor(free[:rows*stride], stride)
		free = free[rows*stride:]
		return taken
	}
	for _, m := range []*matrix{&w.state, &w.query, &w.key, &w.value, &w.mixed, &w.scratch} {
		*m = take(config.Width)
	}
	w.inner, w.scores = take(config.InnerWidth), take(longest)
	w.first, w.second = take(1).data, take(1).data
}

// Encode returns a vector for each text, which is the same in any batch. A text
// has from one to Config.Positions token ids, each below Config.Vocabulary.
func (m *Model) Encode(ctx context.Context, texts [][]int32, pooling Pooling) ([][]float32, error) {
	w := m.workspaces.Get().(*workspace)
	defer m.workspaces.Put(w)
	w.reset(m.config, texts)

	m.lookUp(w, texts)
	for _, layer := range m.layers {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		layer.query.apply(w.query, w.state, w.tokens)
		layer.key.apply(w.key, w.state, w.tokens)
		layer.value.apply(w.value, w.state, w.tokens)
		start := 0
		for _, ids := range texts {
			m.attend(w, start, len(ids))
			start += len(ids)
		}
		layer.merge.apply(w.scratch, w.mixed, w.tokens)
		m.addAndNormalize(w, layer.mergeNorm)

		layer.expand.apply(w.inner, w.state, w.tokens)
		for r := range m.config.InnerWidth {
			gelu(w.inner.row(r, w.tokens))
		}
		layer.contract.apply(w.scratch, w.inner, w.tokens)
		m.addAndNormalize(w, layer.outputNorm)
	}
	return m.pool(w, texts, pooling), nil
}

func (m *Model) lookUp(w *workspace, texts [][]int32) {
	width, column := m.config.Width, 0
	for _, ids := range texts {
		for position, id := range ids {
			for r, x := range m.words[int(id)*width:][:width] {
				w.scratch.data[r*w.scratch.down+column] = x + m.positions[position*width+r] + m.tokenTypes[r]
			}
			column++
		}
	}
	m.addAndNormalize(w, m.inputNorm)
}

func (l affine) apply(out, in matrix, tokens int) {
	rows := len(l.bias)
	depth := len(l.weight) / rows
	multiply(out, rowMajor(l.weight, depth), in, l.bias, rows, depth, tokens)
}

// attend mixes the values of one text. Its last tile spills into the columns of
// the next text, whose own turn comes later.
func (m *Model) attend(w *workspace, start, tokens int) {
	size := m.config.Width / m.config.Heads
	scale := float32(1 / math.Sqrt(float64(size)))
	for row := 0; row < m.config.Width; row += size {
		keys := w.key.from(row, start).transposed()
		multiply(w.scores, keys, w.query.from(row, start), m.zeros, max(tokens, tileRows), size, tokens)

		peaks, sums := w.first[:tokens], w.second[:tokens]
		copy(peaks, w.scores.data)
		clear(sums)
		for r := range tokens {
			for c, score := range w.scores.row(r, tokens) {
				if score > peaks[c] {
					peaks[c] = score
				}
			}
		}
		decay := decayCurve()
		for r := range tokens {
			scores := w.scores.row(r, tokens)
			for c, score := range scores {
				scores[c] = decay.at((peaks[c] - score) * scale)
				sums[c] += scores[c]
			}
		}

		mixed := w.mixed.from(row, start)
		multiply(mixed, w.value.from(row, start), w.scores, m.zeros, size, tokens, tokens)
		for r := range size {
			values := mixed.row(r, tokens)
			for c := range values {
				values[c] /= sums[c]
			}
		}
	}
}

// addAndNormalize adds scratch to state, then normalises each token.
func (m *Model) addAndNormalize(w *workspace, norm affine) {
	width := m.config.Width
	means, spreads := w.first[:w.tokens], w.second[:w.tokens]
	clear(means)
	clear(spreads)
	for r := range width {
		state, added := w.state.row(r, w.tokens), w.scratch.row(r, w.tokens)
		for c := range state {
			x := state[c] + added[c]
			state[c] = x
			means[c] += x
			spreads[c] += x * x
		}
	}
	for c := range means {
		means[c] /= float32(width)
		variance := spreads[c]/float32(width) - means[c]*means[c]
		spreads[c] = float32(1 / math.Sqrt(float64(variance+m.config.Epsilon)))
	}
	for r := range width {
		state, gain, shift := w.state.row(r, w.tokens), norm.weight[r], norm.bias[r]
		for c, x := range state {
			state[c] = (x-means[c])*spreads[c]*gain + shift
		}
	}
}

func (m *Model) pool(w *workspace, texts [][]int32, pooling Pooling) [][]float32 {
	vectors, start := make([][]float32, len(texts)), 0
	for i, ids := range texts {
		count := len(ids)
		if pooling == FirstToken {
			count = 1
		}
		vectors[i] = make([]float32, m.config.Width)
		for r := range vectors[i] {
			for _, x := range w.state.from(0, start).row(r, count) {
				vectors[i][r] += x / float32(count)
			}
		}
		start += len(ids)
	}
	return vectors
}

// gelu(x) is max(x, 0) less a dip that is the same on both sides of zero.
func gelu(values []float32) {
	dip := dipCurve()
	for i, x := range values {
		size := math.Float32frombits(math.Float32bits(x) &^ (1 << 31))
		values[i] = (x+size)/2 - dip.at(size)
	}
}

// curve tabulates a function that has fallen to nothing by curveEnd. It is
// within 1e-5 of math.Erfc and math.Exp, which would cost as much as the products.
type curve [curvePoints]struct{ value, slope float32 }

const (
	curvePoints = 2048
	curveEnd    = 16
)

var (
	dipCurve = sync.OnceValue(func() *curve {
		return tabulate(func(x float64) float64 { return x * math.Erfc(x/math.Sqrt2) / 2 })
	})
	decayCurve = sync.OnceValue(func() *curve { return tabulate(func(x float64) float64 { return math.Exp(-x) }) })
)

func tabulate(f func(float64) float64) *curve {
	const step = float64(curveEnd) / curvePoints
	c := new(curve)
	for i := range curvePoints - 1 {
		x := float64(i) * step
		c[i].value, c[i].slope = float32(f(x)), float32(f(x+step)-f(x))
	}
	return c
}

func (c *curve) at(x float32) float32 {
	x *= curvePoints / curveEnd
	whole := int32(x)
	point := c[min(uint32(whole), curvePoints-1)]
	return point.value + point.slope*(x-float32(whole))
}
