package change

import (
	"strings"

	"memtend/core/markdown"
)

// leavesFragment reports whether Rebase would leave lines without the block that they were written in:
// a nested item without its parent, code without its fence, a rule without its heading.
func leavesFragment(base, wanted, current string) bool {
	// An index line may come back although its heading has gone, since Claude rearranges those all the time.
	return orphans(base, current, wanted, true) || orphans(base, wanted, current, false)
}

// orphans reports whether one descendant of base has added a line to a block whose first line the other has deleted.
func orphans(base, adding, deleting string, inSections bool) bool {
	baseLines, lines := splitLines(base), splitLines(adding)
	deleted, inBase := deletedLines(baseLines, splitLines(deleting)), align(lines, baseLines)
	gone := func(line int) bool { return deleted[inBase[line-1]] }
	document, front := markdown.Parse(adding), markdown.ParseFront(adding)
	for i, line := range lines {
		if inBase[i] >= 0 || strings.TrimSpace(line) == "" {
			continue
		}
		if i < front.Lines && gone(1) {
			return true
		}
		for block := document.At(i + 1); block != nil; block = block.Parent {
			if gone(block.Line) && (inSections || block.Kind != markdown.Section) {
				return true
			}
		}
	}
	return false
}

// deletedLines finds the lines of base that other has nothing in place of.
func deletedLines(base, other []string) map[int]bool {
	deleted := map[int]bool{}
	from, otherFrom := 0, 0
	for i, at := range append(align(base, other), len(other)) {
		if at < 0 || i < len(base) && strings.TrimSpace(base[i]) == "" {
			continue
		}
		if strings.TrimSpace(strings.Join(other[otherFrom:at], "")) == "" {
			for ; from < i; from++ {
				deleted[from] = true
			}
		}
		from, otherFrom = i+1, at+1
	}
	return deleted
}
