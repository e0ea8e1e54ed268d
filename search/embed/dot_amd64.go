package embed

import "golang.org/x/sys/cpu"

func dot(a, b []byte) int32 {
	whole := len(a) &^ 15
	if whole == 0 || !cpu.X86.HasAVX2 {
		return portableDot(a, b)
	}
	return dotAVX2(&a[0], &b[0], whole) + portableDot(a[whole:], b[whole:])
}

//go:noescape
func dotAVX2(a, b *byte, n int) int32
