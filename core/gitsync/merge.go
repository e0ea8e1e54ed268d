package gitsync

import (
	"bytes"
	"maps"
	"slices"
)

// mergeLog merges two descendants of one log. It keeps every line that either
// side added and drops every line that either removed, so it never conflicts.
// The order of lines carries no meaning, since each has its own timestamp.
func mergeLog(base, ours, theirs []byte) []byte {
	switch {
	case bytes.Equal(ours, theirs), bytes.Equal(theirs, base):
		return ours
	case bytes.Equal(ours, base):
		return theirs
	}
	inBase, inOurs, inTheirs := lineSet(base), lineSet(ours), lineSet(theirs)
	var merged []byte
	for _, line := range slices.Concat(lines(theirs), lines(ours)) {
		removed := inBase[line] && (!inOurs[line] || !inTheirs[line])
		if written := !inOurs[line] && !inTheirs[line]; removed || written {
			continue
		}
		merged = append(append(merged, line...), '\n')
		delete(inOurs, line)
		delete(inTheirs, line)
	}
	return merged
}

func lines(log []byte) []string {
	var all []string
	for line := range bytes.Lines(bytes.TrimPrefix(log, []byte("\uFEFF"))) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			all = append(all, string(line))
		}
	}
	return all
}

func lineSet(log []byte) map[string]bool {
	set := map[string]bool{}
	for _, line := range lines(log) {
		set[line] = true
	}
	return set
}

// Merge applies mergeLog to every file. A file with no line left is gone.
func Merge(base, ours, theirs Tree) Tree {
	merged := maps.Clone(ours)
	for _, path := range Differences(ours, theirs) {
		if merged[path] = mergeLog(base[path], ours[path], theirs[path]); len(merged[path]) == 0 {
			delete(merged, path)
		}
	}
	return merged
}

// Added returns the lines of after that before lacks.
func Added(before, after []byte) []string {
	known := lineSet(before)
	return slices.DeleteFunc(lines(after), func(line string) bool { return known[line] })
}
