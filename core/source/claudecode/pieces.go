package claudecode

import (
	"slices"
	"strings"

	"memtend/core/markdown"
	"memtend/core/memory"
)

// IndexPiece is a part of an index: one note's lines, or a line that is no note's.
type IndexPiece struct{ Target, Text string }

// SplitIndex divides the text of the index at a path.
func SplitIndex(index, text string) []IndexPiece {
	if text == "" {
		return nil
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	owners := map[int]Link{}
	for _, link := range Links(index, lines) {
		// A sentence that names a file in backticks is more often a fact than an index line.
		if link.Lines > 0 && link.form == written {
			owners[link.Line-1] = link
		}
	}
	var pieces []IndexPiece
	for i := 0; i < len(lines); {
		end := i + max(owners[i].Lines, 1)
		pieces, i = append(pieces, IndexPiece{owners[i].Target, strings.Join(lines[i:end], "\n")}), end
	}
	return pieces
}

// InlineFacts is an index without its index lines and its layout.
func InlineFacts(text string) string {
	var facts []string
	for _, p := range SplitIndex(IndexName, text) {
		if level, _ := markdown.HeadingOf(p.Text); p.Target == "" && level == 0 && strings.TrimSpace(p.Text) != "" {
			facts = append(facts, p.Text)
		}
	}
	return strings.Join(facts, "\n")
}

// Lists reports whether some text, standing in the index at a path, links to a note.
func Lists(index, text string, note *memory.Entry) bool {
	return slices.ContainsFunc(Links(index, strings.Split(text, "\n")), func(l Link) bool { return l.leadsTo(note) })
}
