package bert

import (
	"math"
	"math/rand/v2"
	"testing"
)

func random(n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = rand.Float32() - 0.5
	}
	return values
}

func BenchmarkMultiply(b *testing.B) {
	const rows, depth, cols, stride = 1536, 384, 128, 144
	out, weights, in := rowMajor(random(rows*stride), stride), rowMajor(random(rows*depth), depth),
		rowMajor(random(depth*stride), stride)
	bias := random(rows)
	for b.Loop() {
		multiply(out, weights, in, bias, rows, depth, cols)
	}
	b.ReportMetric(2*rows*depth*cols*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
}
func BenchmarkSmall(b *testing.B) {
	const rows, depth, cols, stride = 6, 384, 16, 16
	out, weights, in := rowMajor(random(rows*stride), stride), rowMajor(random(rows*depth), depth),
		rowMajor(random(depth*stride), stride)
	bias := random(rows)
	for b.Loop() {
		multiply(out, weights, in, bias, rows, depth, cols)
	}
	b.ReportMetric(2*rows*depth*cols*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
}

var _ = math.Pi
