//go:build !amd64

package embed

func dot(a, b []byte) int32 { return portableDot(a, b) }
