package markdown

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// numberOf returns the number of a list item's line, or -1.
func numberOf(line string) int {
	mark := strings.TrimLeft(line[:BulletWidth(line)], " \t")
	number, err := strconv.Atoi(mark[:len(mark)-len(strings.TrimLeft(mark, digits))])
	if err != nil {
		return -1
	}
	return number
}

// withNumber numbers an item's line. It has as many digits as the list's first item, if that starts with a zero.
func withNumber(line string, number int, first string) string {
	indent, width := indentOf(line), 1
	if strings.HasPrefix(strings.TrimSpace(first), "0") {
		width = len(first) - len(unnumbered(first))
	}
	return fmt.Sprintf("%s%0*d%s", indent, width, number, unnumbered(line)[len(indent):])
}

// unnumbered returns a numbered item's line without its number, and any other line as it is.
func unnumbered(line string) string {
	if numberOf(line) < 0 {
		return line
	}
	indent := indentOf(line)
	return indent + strings.TrimLeft(line[len(indent):], digits)
}

// sameLine compares lines but for their list numbers, which cuts change.
func sameLine(a, b string) bool {
	return a == b || unnumbered(a) == unnumbered(b)
}

// numbers reads a file's numbered lists. An item is its line, from 0.
type numbers struct {
	lines []string
	roles []role
}

func numbersOf(d *Document) numbers { return numbers{d.lines, d.roles} }

// next returns the neighbouring numbered item of the same list, above (step -1) or below (+1), or -1.
func (n numbers) next(item, step int) int {
	depth := len(indentOf(n.lines[item]))
	for i := item + step; i >= 0 && i < len(n.lines) && n.roles[i] != headingLine; i += step {
		if n.roles[i] != itemLine {
			continue
		}
		switch indent := len(indentOf(n.lines[i])); {
		case indent < depth:
			return -1
		case indent == depth && numberOf(n.lines[i]) >= 0:
			return i
		}
	}
	return -1
}

// counting returns an item and those beyond it, for as long as their numbers go by one.
func (n numbers) counting(item, step int) []int {
	var items []int
	for item >= 0 && (items == nil || numberOf(n.lines[item]) == numberOf(n.lines[items[len(items)-1]])+step) {
		items, item = append(items, item), n.next(item, step)
	}
	return items
}

// closeGap renumbers, in lines, the items that follow those being cut. A list of all "1." stays so.
func (n numbers) closeGap(lines []string, first, last int) (counted bool) {
	item := first - 1
	if n.roles[item] != itemLine || numberOf(n.lines[item]) < 0 {
		return false
	}
	following, number := n.counting(item, 1), numberOf(n.lines[item])
	for _, i := range following {
		if i >= last {
			lines[i] = withNumber(lines[i], number, n.lines[item])
			number++
		}
	}
	return len(following) > 1 || len(n.counting(item, -1)) > 1
}

// numbering returns a document's text with the items that were just put on a line numbered to fit.
type numbering func(d *Document, line int) string

func (c Cut) numbering() numbering {
	if c.Numbered {
		return numberedAround
	}
	return nil
}

// numberedOn counts new items on from the item that they stand right below.
func numberedOn(d *Document, line int) string {
	item, list := line-1, numbersOf(d)
	above := list.next(item, -1)
	if above < 0 || d.roles[item] != itemLine || numberOf(d.lines[item]) < 0 || d.At(above+1).Last != line-1 {
		return d.Text
	}
	lines := slices.Clone(d.lines)
	for n, i := range list.counting(item, 1) {
		lines[i] = withNumber(lines[i], numberOf(lines[above])+1+n, lines[above])
	}
	return strings.Join(lines, "\n")
}

// numberedAround returns the text with an item that was just put on this line counted into its list.
func numberedAround(d *Document, line int) string {
	item, list := line-1, numbersOf(d)
	start := numberOf(d.lines[item])
	if d.roles[item] != itemLine || start < 0 {
		return d.Text
	}
	before, after := list.counting(list.next(item, -1), -1), list.counting(list.next(item, 1), 1)
	if len(before) > 0 && start <= numberOf(d.lines[before[len(before)-1]]) {
		before = nil // another list
	}
	if len(before) > 0 {
		start = numberOf(d.lines[before[0]]) + 1
		if len(after) > 0 && numberOf(d.lines[after[0]]) != start {
			after = nil
		}
	} else if len(after) > 0 {
		start = min(start, numberOf(d.lines[after[0]]))
	}
	lines := slices.Clone(d.lines)
	for n, i := range append([]int{item}, after...) {
		lines[i] = withNumber(lines[i], start+n, d.lines[item])
	}
	return strings.Join(lines, "\n")
}
