package secret

import "strings"

// cell is the words of a table's cell, without the space and marks around them.
type cell struct {
	start int
	text  string
}

func cellsOf(line string, offset int) []cell {
	var cells []cell
	content := strings.TrimLeft(strings.TrimLeft(line, " \t>"), "|")
	offset += len(line) - len(content)
	for written := range strings.SplitSeq(strings.ReplaceAll(content, `\|`, "__"), "|") {
		words := strings.TrimSpace(written)
		for _, mark := range []string{"**", "`", `"`, "'"} {
			if len(words) > 2*len(mark) && strings.HasPrefix(words, mark) && strings.HasSuffix(words, mark) {
				words = words[len(mark) : len(words)-len(mark)]
			}
		}
		cells = append(cells, cell{offset + strings.Index(written, words), words})
		offset += len(written) + 1
	}
	return cells
}

// inTables finds the values that stand under, or to the right of, a cell that labels a secret.
func (set *ruleSet) inTables(text string) []Span {
	if !strings.Contains(text, "|") {
		return nil
	}
	var found []Span
	var above []cell
	var columns []*rule // nil outside a table
	offset := 0
	for line := range strings.Lines(text) {
		start := offset
		offset += len(line)
		switch {
		case !strings.Contains(line, "|"):
			above, columns = nil, nil
		case strings.Trim(line, "|-:> \t\r\n") == "":
			columns = make([]*rule, len(above))
			for i, header := range above {
				columns[i] = set.labelled(header.text)
			}
		default:
			above = cellsOf(line, start)
			if columns != nil {
				found = append(found, set.inRow(above, columns)...)
			}
		}
	}
	return found
}

func (set *ruleSet) inRow(cells []cell, columns []*rule) []Span {
	var found []Span
	for i, value := range cells {
		var r *rule
		if i < len(columns) {
			r = columns[i]
		}
		candidate := candidate{text: value.text}
		if r == nil && i == 1 {
			// A table of fields has types and descriptions here, so a bare word does not count.
			r, candidate.after = set.labelled(cells[0].text), " |"
		}
		if r == nil || strings.ContainsFunc(value.text, func(c rune) bool { return c <= ' ' || c > '~' }) {
			continue
		}
		if confidence, ok := set.judge(r, candidate); ok {
			found = append(found, Span{value.start, value.start + len(value.text), r.Name, confidence})
		}
	}
	return found
}

// labelled returns the rule for the values that a cell labels, or nil. A remark in brackets may follow the label.
func (set *ruleSet) labelled(label string) *rule {
	if remark := strings.IndexAny(label, "(（"); remark >= 0 {
		label = label[:remark]
	}
	label = strings.ToLower(strings.TrimRight(label, " :："))
	for _, r := range set.Columns {
		for _, keyword := range r.Keywords {
			if strings.HasSuffix(label, keyword) {
				return r
			}
		}
	}
	return nil
}
