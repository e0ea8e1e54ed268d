package gitsync

import (
	"bytes"
	"iter"
	"maps"

	"memtend/core/textfile"
)

// line is one line of a log. An undo can stand in a log twice, so equal lines are counted.
type line struct {
	text   string
	repeat int
}

// mergeLog merges two descendants of one log. It keeps every line that either
// side added and drops every line that either removed, so it never conflicts.
func mergeLog(base, ours, theirs []byte) []byte {
	switch {
	case bytes.Equal(ours, theirs), bytes.Equal(theirs, base):
		return ours
	case bytes.Equal(ours, base):
		return theirs
	}
	inBase, inOurs, inTheirs := lineSet(base), lineSet(ours), lineSet(theirs)
	var merged []byte
	for _, l := range lines(theirs) {
		if inOurs[l] || !inBase[l] {
			merged = append(append(merged, l.text...), '\n')
		}
	}
	for _, l := range lines(ours) {
		if !inTheirs[l] && !inBase[l] {
			merged = append(append(merged, l.text...), '\n')
		}
	}
	return merged
}

// lines yields a log's lines with their numbers.
func lines(log []byte) iter.Seq2[int, line] {
	return func(yield func(int, line) bool) {
		seen := map[string]int{}
		for number, data := range textfile.Lines(log) {
			text := string(data)
			seen[text]++
			if !yield(number, line{text, seen[text]}) {
				return
			}
		}
	}
}

func lineSet(log []byte) map[line]bool {
	set := map[line]bool{}
	for _, l := range lines(log) {
		set[l] = true
	}
	return set
}

// Merge applies mergeLog to every file. A file with no line left is gone.
func Merge(base, ours, theirs Tree) Tree {
	merged := maps.Clone(ours)
	for _, path := range Differences(ours, theirs) {
		merged[path] = mergeLog(base[path], ours[path], theirs[path])
		if len(merged[path]) == 0 {
			delete(merged, path)
		}
	}
	return merged
}

// Added yields the lines of after that before lacks, with their numbers.
func Added(before, after []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		known := lineSet(before)
		for number, l := range lines(after) {
			if !known[l] && !yield(number, l.text) {
				return
			}
		}
	}
}
