package change

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"memtend/core/textfile"
)

// withText returns the content holding another text, in the same encoding.
// Lines that stay keep their own line ends, and new ones get the usual one.
func (c *Content) withText(text string) (*Content, error) {
	old, err := textfile.Decode(c.Data)
	if err != nil {
		return nil, err
	}
	if windows := strings.Count(old, "\r\n"); windows > 0 {
		usuallyWindows := 2*windows >= strings.Count(old, "\n")
		oldLines, newLines := strings.Split(old, "\n"), strings.Split(text, "\n")
		for i, from := range align(newLines, strings.Split(textfile.LF(old), "\n"))[:len(newLines)-1] {
			if from >= 0 && from < len(oldLines)-1 {
				newLines[i] = oldLines[from]
			} else if usuallyWindows {
				newLines[i] += "\r"
			}
		}
		text = strings.Join(newLines, "\n")
	}
	changed := *c
	changed.Data, err = textfile.EncodeLike(c.Data, text)
	return &changed, err
}

// align gives, for each line of a, its position in b, or -1 when b lacks it.
func align(a, b []string) []int {
	positions := make([]int, len(a))
	i, j := 0, 0
	for _, hunk := range append(lcs.DiffLines(a, b), lcs.Diff{Start: len(a), End: len(a)}) {
		for ; i < hunk.Start; i, j = i+1, j+1 {
			positions[i] = j
		}
		// The library gives up on long differences, and leaves equal lines inside one hunk.
		inHunk := map[string][]int{}
		for k := hunk.ReplStart; k < hunk.ReplEnd; k++ {
			inHunk[b[k]] = append(inHunk[b[k]], k)
		}
		for ; i < hunk.End; i++ {
			positions[i] = -1
			next, _ := slices.BinarySearch(inHunk[a[i]], j)
			if next < len(inHunk[a[i]]) && (a[i] != "" || inHunk[""][next] == j) {
				positions[i] = inHunk[a[i]][next]
				j = positions[i] + 1
			}
		}
		j = hunk.ReplEnd
	}
	return positions
}

// Rebase carries the change from base to wanted over to current, which is base
// as something else has since edited it. It fails when both changed the same line.
func Rebase(base, wanted, current string) (string, bool) {
	baseLines, wantedLines, currentLines := splitLines(base), splitLines(wanted), splitLines(current)
	inWanted, inCurrent := align(baseLines, wantedLines), align(baseLines, currentLines)

	addedSince, inBase := map[string]bool{}, align(currentLines, baseLines)
	for j, from := range inBase {
		if from < 0 && strings.TrimSpace(currentLines[j]) != "" {
			addedSince[currentLines[j]] = true
		}
	}
	dropped := map[int]bool{}
	inserted := map[int][]string{} // by the current line that they go before
	at, next := 0, 0
	insertUpTo := func(end int) {
		for ; next < end; next++ {
			if !addedSince[wantedLines[next]] {
				inserted[at] = append(inserted[at], wantedLines[next])
			}
		}
	}
	for i, line := range baseLines {
		switch {
		case inWanted[i] >= 0:
			insertUpTo(inWanted[i])
			next++
		case inCurrent[i] >= 0:
			dropped[inCurrent[i]] = true
		case strings.TrimSpace(line) != "":
			return "", false
		}
		if inCurrent[i] >= 0 {
			at = inCurrent[i] + 1
		} else if at < len(currentLines) && inBase[at] < 0 { // the line was reworded
			at++
		}
	}
	insertUpTo(len(wantedLines))

	var merged strings.Builder
	for j := range len(currentLines) + 1 {
		for _, line := range inserted[j] {
			merged.WriteString(line + "\n")
		}
		if j < len(currentLines) && !dropped[j] {
			merged.WriteString(currentLines[j] + "\n")
		}
	}
	if current != "" && !strings.HasSuffix(current, "\n") {
		return strings.TrimSuffix(merged.String(), "\n"), true
	}
	return merged.String(), true
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}
