package markdown

import (
	"cmp"
	"slices"
	"strings"
)

// Locate returns the line on which whole lines stand, nearest to the line near, or 0. List numbers may differ.
func (d *Document) Locate(wanted string, near int) int { return locate(d.lines, nil, wanted, near) }

// locate looks only within a block, or in all the lines for nil.
func locate(lines []string, within *Block, wanted string, near int) int {
	if wanted == "" {
		return 0
	}
	first, last := 1, len(lines)
	if within != nil {
		first, last = within.Line, within.Last
	}
	wantedLines, best := strings.Split(wanted, "\n"), 0
	for line := first; line+len(wantedLines)-1 <= last; line++ {
		nearer := best == 0 || distance(line, near) < distance(best, near)
		if nearer && slices.EqualFunc(lines[line-1:line-1+len(wantedLines)], wantedLines, sameLine) {
			best = line
		}
	}
	return best
}

// PutBack returns cut lines to where they stood: under the same headings, which it writes again if they have
// gone, and below the same line. Lines that are back already are left alone.
func PutBack(text string, cut Cut) string {
	return (&restorer{Parse(text), cut}).putBack()
}

// restorer finds the place of one cut in a file that may have changed since.
type restorer struct {
	file *Document
	cut  Cut
}

func (r *restorer) putBack() string {
	d, cut, text := r.file, &r.cut, r.file.Text
	if cut.Left != "" {
		if line := d.Locate(cut.Left, cut.Line); line > 0 && !r.standsOver(line) {
			return d.Replace(line, line+strings.Count(cut.Left, "\n"), cut.Text).Rest
		}
		if cut.Alone != "" && strings.Contains(text, cut.Alone[BulletWidth(cut.Alone):]) {
			return text
		}
		cut.Text = cmp.Or(cut.Alone, cut.Text)
	}
	parent, missing := r.descend()
	above := locate(d.lines, parent, cut.Above, cut.Line-cut.Gap-1)
	switch {
	case len(missing) == 0 && r.isBack(parent):
		return text
	case len(missing) == 0 && cut.Along > 0: // its heading is back without it
		return d.addUnder(parent, cut.Own(), cut.numbering())
	case len(missing) == 0:
	case cut.Along > 0 && strings.HasPrefix(cut.Text, missing[0]): // what is missing went along with it
	case cut.Along == 0 && above > 0: // its heading was reworded
	default:
		return d.addUnder(parent, underOpenings(missing, cut.Own()), nil)
	}
	if above > 0 || cut.Line == cut.Gap+1 {
		return r.insertBelow(above)
	}
	return r.insertNear(parent)
}

// standsOver reports whether the cut text is back, where what was left in its place is a part of it.
func (r *restorer) standsOver(left int) bool {
	line := r.file.Locate(r.cut.Text, left)
	return line > 0 && line <= left && left <= line+strings.Count(r.cut.Text, "\n")
}

// isBack reports whether the cut stands under a block and in none of its subsections, or anywhere in the file for nil.
func (r *restorer) isBack(parent *Block) bool {
	line := locate(r.file.lines, parent, r.cut.Own(), 0)
	return line > 0 && (parent == nil || r.file.above(line) == parent)
}

// descend follows the cut's openings as far as the file still has them. Of twins it takes the last one above the cut.
func (r *restorer) descend() (parent *Block, missing []string) {
	for i, opening := range r.cut.Under {
		twins := r.file.openedBy(parent, opening)
		if len(twins) == 0 {
			return parent, r.cut.Under[i:]
		}
		parent = twins[0]
		for _, twin := range twins {
			if twin.Line < r.cut.Line {
				parent = twin
			}
		}
	}
	return parent, nil
}

// openedBy returns the children of a block, or of the file for nil, that have this opening.
func (d *Document) openedBy(parent *Block, opening string) []*Block {
	wanted := strings.Split(opening, "\n")
	return slices.DeleteFunc(slices.Clone(d.childrenOf(parent)), func(block *Block) bool {
		return !slices.EqualFunc(strings.Split(d.Opening(block), "\n"), wanted, sameLine)
	})
}

func underOpenings(openings []string, text string) string {
	for _, opening := range slices.Backward(openings) {
		gap := "\n"
		if level, _ := HeadingOf(opening); level > 0 || BulletWidth(text) == 0 && !strings.Contains(opening, "|") {
			gap = "\n\n"
		}
		text = opening + gap + text
	}
	return text
}

// insertBelow undoes what CutLines did to the lines and gaps below the line above.
func (r *restorer) insertBelow(above int) string {
	d, cut := r.file, r.cut
	lines, added := slices.Clone(d.lines), strings.Split(cut.Text, "\n")
	end := len(lines)
	if lines[end-1] == "" {
		end-- // the last line end
	}
	for kinds := Classify(lines); above < end && d.roles[above] == joinedLine && kinds[above] == Fenced; {
		above++ // a line of code that looks like the one above
	}
	at := above
	for at-above < cut.Gap && at < end && d.roles[at] == blankLine {
		at++
	}
	replaced := 0
	if cut.Parted && at < end && d.roles[at] == blankLine {
		replaced = 1
	}
	gap := make([]string, cut.Gap-(at-above))
	text := strings.Join(slices.Replace(lines, at, at+replaced, append(gap, added...)...), "\n")
	if cut.Numbered {
		return numberedAround(Parse(text), at+len(gap)+1)
	}
	return text
}

// insertNear puts a cut among a block's children, before the first that starts at or below its old line.
func (r *restorer) insertNear(parent *Block) string {
	d, cut := r.file, r.cut
	text := strings.TrimRight(cut.Text, " \t\n")
	if line := d.lines.filledUpTo(min(cut.Line-1, len(d.lines))); parent == nil && !opensSection(text) {
		parent = d.holding(line, line) // older cuts do not say what they stood under
		for parent != nil && parent.Kind != Section && (parent.Kind == Item || len(parent.Children) == 0) {
			parent = parent.Parent
		}
	}
	for _, sibling := range d.fellows(parent, text) {
		if sibling.Line >= cut.Line {
			return d.insert(d.lines.filledUpTo(sibling.Line-1), text, cut.numbering())
		}
	}
	return d.addUnder(parent, text, cut.numbering())
}
