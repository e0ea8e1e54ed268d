// Package widget holds the parts that panes are built from: layout, boxes,
// lists and text fields. None knows about memory.
package widget

// Rect is an area of the screen, in cells.
type Rect struct{ X, Y, Width, Height int }

// Has reports whether a cell is in r.
func (r Rect) Has(x, y int) bool {
	return x >= r.X && x < r.X+r.Width && y >= r.Y && y < r.Y+r.Height
}

// Inside is what a box around r leaves for text: all but the border and a
// cell of padding on each side.
func (r Rect) Inside() Rect {
	return Rect{r.X + 2, r.Y + 1, max(r.Width-4, 0), max(r.Height-2, 0)}
}

// The smallest window that the screen draws in.
const (
	MinWidth  = 40
	MinHeight = 12
)

const (
	headerHeight   = 1
	sideBySideFrom = 72 // columns
	stackedFrom    = 18 // rows of body
	narrowestList  = 34
	widestList     = 72
	widestTable    = 100
	widestDialog   = 100
)

// Layout is where the two boxes of a pane go. Detail is empty when only the list fits.
type Layout struct{ Body, List, Detail Rect }

// Arrange shares out a window that has footer lines at its foot.
func Arrange(width, height, footer int) Layout {
	body := Rect{0, headerHeight, width, max(height-headerHeight-footer, 0)}
	layout := Layout{Body: body, List: body}
	switch {
	case width >= sideBySideFrom:
		layout.List.Width = min(max(width*2/5, narrowestList), widestList)
		layout.Detail = Rect{layout.List.Width, body.Y, width - layout.List.Width, body.Height}
	case body.Height >= stackedFrom:
		layout.List.Height = body.Height * 2 / 5
		layout.Detail = Rect{0, body.Y + layout.List.Height, width, body.Height - layout.List.Height}
	}
	return layout
}

// Widened gives the list a little over half of the window, where the two boxes stand side by side.
func (l Layout) Widened() Layout {
	if l.Detail.X > 0 {
		l.List.Width = min(l.Body.Width*11/20, widestTable)
		l.Detail.X, l.Detail.Width = l.List.Width, l.Body.Width-l.List.Width
	}
	return l
}

// Dialog centres a box for that many lines of text in the body.
func (l Layout) Dialog(lines int) Rect {
	width, height := min(l.Body.Width, widestDialog), min(lines+2, l.Body.Height)
	return Rect{(l.Body.Width - width) / 2, l.Body.Y + (l.Body.Height-height)/2, width, height}
}
