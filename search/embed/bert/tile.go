package bert

// Nearly all of an encoder's time is one product: weights times activations.
// Activations are stored with a row for each feature and a column for each
// token. The vector unit then runs along tokens while each weight is broadcast,
// so weights are read where they lie in the mapped file, with no repacking.

// The size of the block of a product that a kernel keeps in registers.
const (
	tileRows = 6
	tileCols = 16
)

// matrix is a view whose cell (r, c) is data[r*down+c*across].
type matrix struct {
	data         []float32
	down, across int
}

func rowMajor(data []float32, width int) matrix { return matrix{data, width, 1} }

func (m matrix) from(row, col int) matrix {
	m.data = m.data[row*m.down+col*m.across:]
	return m
}

func (m matrix) transposed() matrix { return matrix{m.data, m.across, m.down} }

// row is the first n cells of a row of a row-major matrix.
func (m matrix) row(r, n int) []float32 { return m.data[r*m.down:][:n] }

// multiply sets out to a·b, plus bias down each column. a is rows×depth, with at
// least tileRows rows. out and b are row-major, with room for cols rounded up to tileCols.
func multiply(out, a, b matrix, bias []float32, rows, depth, cols int) {
	// The kernels check no bounds, so the last cell of each operand is checked here.
	last := roundUp(cols, tileCols) - 1
	_, _ = out.data[(rows-1)*out.down+last], b.data[(depth-1)*b.down+last]
	_, _ = a.data[(rows-1)*a.down+(depth-1)*a.across], bias[rows-1]

	for next := 0; next < rows; next += tileRows {
		row := min(next, rows-tileRows) // the last tile overlaps the one before
		for col := 0; col < cols; col += tileCols {
			tile(out.from(row, col), a.from(row, 0), b.from(0, col), bias[row:], depth)
		}
	}
}

// portableTile is the kernel for processors that have no faster one.
func portableTile(out, a, b matrix, bias []float32, depth int) {
	for r := range tileRows {
		for c := 0; c < tileCols; c += 4 {
			s0, s1, s2, s3 := bias[r], bias[r], bias[r], bias[r]
			for k := range depth {
				weight, x := a.data[r*a.down+k*a.across], b.data[k*b.down+c:][:4]
				s0, s1, s2, s3 = s0+weight*x[0], s1+weight*x[1], s2+weight*x[2], s3+weight*x[3]
			}
			copy(out.data[r*out.down+c:], []float32{s0, s1, s2, s3})
		}
	}
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
