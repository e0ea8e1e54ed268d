package gitfacts

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// largestFile is the size past which a file is taken to be data.
const largestFile = 4 << 20

// readCode learns the terms of the files, and those that recent edits lost, where they are not known yet.
// It reports whether every file of the newest commit was read, without which nothing can be called gone.
func (in *inquiry) readCode() (complete bool) {
	var files []file
	var edits []*edit
	var blobs []string
	for _, f := range in.files {
		if _, known := in.known.Terms[f]; !known && f.Blob != "" && formatOf(f.Path).code {
			files, blobs = append(files, f), append(blobs, f.Blob)
		}
	}
	for _, e := range in.edits() {
		if !e.Read && e.Before != "" && formatOf(e.Path).code {
			edits, blobs = append(edits, e), append(blobs, e.Before, cmp.Or(e.After, e.Before))
		}
	}
	sizes, ok := in.sizes(blobs)
	if !ok {
		return false
	}
	complete = in.readFiles(files, sizes)
	in.readEdits(edits, sizes)
	return complete
}

// sizes leaves out the blobs that the repository lacks.
func (in *inquiry) sizes(blobs []string) (sizes map[string]int, ok bool) {
	sizes = map[string]int{"": 0}
	if len(blobs) == 0 {
		return sizes, true
	}
	slices.Sort(blobs)
	input := strings.Join(slices.Compact(blobs), "\n") + "\n"
	out, ok := in.git(input, "cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)")
	for line := range strings.Lines(out) {
		blob, number, _ := strings.Cut(strings.TrimSpace(line), " ")
		if size, err := strconv.Atoi(number); err == nil {
			sizes[blob] = size
		} else {
			in.lacksObjects()
		}
	}
	return sizes, ok
}

func (in *inquiry) readFiles(files []file, sizes map[string]int) (complete bool) {
	var wanted []file
	var blobs []string
	complete = true
	for _, f := range files {
		switch size, held := sizes[f.Blob]; {
		case !held:
			complete = false
		case size > largestFile:
			in.known.Terms[f], in.known.grown = nil, true
		default:
			wanted, blobs = append(wanted, f), append(blobs, f.Blob)
		}
	}
	var terms []term
	return in.eachBlob(blobs, func(i int, text, _ []byte) {
		terms = fileTerms(formatOf(wanted[i].Path).terms(terms[:0], text), text)
		in.known.Terms[wanted[i]], in.known.grown = newTermSet(terms), true
	}) && complete
}

// readEdits goes through each file's versions in turn, so that one reading serves two edits.
func (in *inquiry) readEdits(edits []*edit, sizes map[string]int) {
	slices.SortStableFunc(edits, func(a, b *edit) int { return cmp.Compare(a.Path, b.Path) })
	var blobs []string
	editAt := map[int]*edit{} // by the place of its Before in blobs, which follows its After
	for _, e := range edits {
		before, hasBefore := sizes[e.Before]
		after, hasAfter := sizes[e.After]
		switch {
		case !hasBefore || !hasAfter:
		case max(before, after) > largestFile:
			e.Read, in.known.grown = true, true
		default:
			if e.After != "" && (len(blobs) == 0 || blobs[len(blobs)-1] != e.After) {
				blobs = append(blobs, e.After)
			}
			editAt[len(blobs)] = e
			blobs = append(blobs, e.Before)
		}
	}
	in.eachBlob(blobs, func(i int, before, after []byte) {
		e := editAt[i]
		if e == nil {
			return
		}
		if e.After == "" {
			after = nil
		}
		e.Lost, e.Read, in.known.grown = formatOf(e.Path).lostTerms(before, after), true, true
	})
}

// eachBlob gives use the text of each blob and of the one before it, which hold only during the call.
// A binary file has no text.
func (in *inquiry) eachBlob(blobs []string, use func(i int, text, previous []byte)) bool {
	if len(blobs) == 0 {
		return true
	}
	return in.stream(strings.Join(blobs, "\n")+"\n", func(out *bufio.Reader) error {
		var text, previous []byte
		for i := range blobs {
			var size int
			if _, err := fmt.Fscanln(out, &size); err != nil {
				return err
			}
			text = slices.Grow(text[:0], size+1)[:size+1] // a line end follows each blob
			if _, err := io.ReadFull(out, text); err != nil {
				return err
			}
			text = text[:size]
			if bytes.IndexByte(text, 0) >= 0 {
				text = text[:0]
			}
			use(i, text, previous)
			text, previous = previous, text
		}
		return nil
	}, "cat-file", "--buffer", "--batch=%(objectsize)")
}

// text returns one blob's text.
func (in *inquiry) text(blob string) (content []byte) {
	if blob != "" {
		in.eachBlob([]string{blob}, func(_ int, text, _ []byte) { content = text })
	}
	return content
}
