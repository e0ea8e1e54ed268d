//go:build !amd64 && !arm64

package bert

func tile(out, a, b matrix, bias []float32, depth int) { portableTile(out, a, b, bias, depth) }
