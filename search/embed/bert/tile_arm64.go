package bert

func tile(out, a, b matrix, bias []float32, depth int) {
	tileNEON(&out.data[0], &a.data[0], &b.data[0], &bias[0], out.down, a.down, a.across, b.down, depth)
}

//go:noescape
func tileNEON(out, a, b, bias *float32, outDown, aDown, aAcross, bDown, depth int)
