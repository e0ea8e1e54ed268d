package bert

import "golang.org/x/sys/cpu"

func tile(out, a, b matrix, bias []float32, depth int) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		portableTile(out, a, b, bias, depth)
		return
	}
	tileAVX2(&out.data[0], &a.data[0], &b.data[0], &bias[0], out.down, a.down, a.across, b.down, depth)
}

//go:noescape
func tileAVX2(out, a, b, bias *float32, outDown, aDown, aAcross, bDown, depth int)
