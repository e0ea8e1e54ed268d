package history

import (
	"iter"
	"strings"
)

// paths finds the commits that deleted or renamed files and folders which are nowhere in the repository now.
func (r repository) paths(names []string, facts Facts) {
	if len(names) == 0 {
		return
	}
	wanted := map[string]bool{}
	for _, name := range names {
		wanted[name] = true
	}
	tracked, err := r.git("ls-files", "-z")
	if err != nil {
		return
	}
	for file := range strings.SplitSeq(tracked, "\x00") {
		for start, end := range stretches(file) {
			delete(wanted, file[start:end])
		}
	}
	if len(wanted) == 0 {
		return
	}
	became := map[string]string{} // by later commits; empty when deleted
	for commit, changes := range r.log("-n", mostCommits, "-M", "--diff-filter=DR", "--name-status", "HEAD", "--") {
		for line := range strings.Lines(changes) {
			_, paths, _ := strings.Cut(strings.TrimSpace(line), "\t")
			old, next, _ := strings.Cut(paths, "\t")
			if later, ok := became[next]; ok && !r.has(next) {
				next = later
			}
			if _, ok := became[old]; !ok {
				became[old] = next
			}
			for start, end := range stretches(old) {
				name := Name{Path, old[start:end]}
				// A file that is still on disk has only stopped being tracked.
				if known, ok := facts.Removed[name]; wanted[name.Text] && (!ok || !known.Exact && start == 0) && !r.has(old[:end]) {
					commit.Exact, commit.Successor = start == 0, successor(old, next, start, end)
					facts.Removed[name] = commit
				}
			}
		}
	}
}

// stretches yields the bounds of each run of whole components of a path.
func stretches(path string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := range len(path) {
			for end := start + 1; (start == 0 || path[start-1] == '/') && end <= len(path); end++ {
				if (end == len(path) || path[end] == '/') && !yield(start, end) {
					return
				}
			}
		}
	}
}

// successor is what old[start:end] is called after old was renamed to next.
func successor(old, next string, start, end int) string {
	folder, kept := strings.CutSuffix(next, old[end:])
	if !kept {
		return ""
	}
	return strings.TrimPrefix(folder, old[:start])
}
