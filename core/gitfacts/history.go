package gitfacts

import (
	"iter"
	"strconv"
	"strings"
	"time"

	"memtend/core/secret"
)

// How far back history is read. They count commits and not time, so that an answer is the same on a slow machine.
const (
	mostCommits   = 5000 // for deleted files and merges
	recentCommits = 300  // for the contents of files
)

const abbreviation = 7

type commit struct {
	id, parent, subject string
	when                time.Time
}

func (c commit) cited() Commit {
	return Commit{Hash: c.id[:abbreviation], When: c.when, Subject: secret.Redact(c.subject)}
}

func (in *inquiry) log(args ...string) (commits []commit, ok bool) {
	const fields = 3
	options := []string{"rev-list", "--max-count=" + strconv.Itoa(mostCommits), "--format=%x00%H %P%x00%ct%x00%s"}
	out, ok := in.git("", append(append(options, args...), "--")...)
	for line := range strings.Lines(out) {
		record, formatted := strings.CutPrefix(line, "\x00")
		parts := strings.SplitN(strings.TrimSpace(record), "\x00", fields)
		if !formatted || len(parts) < fields {
			continue
		}
		seconds, _ := strconv.ParseInt(parts[1], 10, 64)
		c := commit{subject: parts[2], when: time.Unix(seconds, 0).UTC()}
		c.id, c.parent, _ = strings.Cut(parts[0], " ")
		c.parent, _, _ = strings.Cut(c.parent, " ")
		commits = append(commits, c)
	}
	return commits, ok
}

func (in *inquiry) listCommits(head string) (ok bool) {
	in.commits, ok = in.log("--first-parent", head)
	return ok
}

func (in *inquiry) listFiles(head string) bool {
	out, ok := in.git("", "ls-tree", "-r", "-z", "--full-tree", head)
	for record := range strings.SplitSeq(out, "\x00") {
		about, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(about); path != "" { // mode, type, hash
			in.files = append(in.files, file{path, regular(fields[0], fields[2])})
		}
	}
	return ok
}

// regular returns the blob of a regular file, and nothing for a link, a submodule or no file.
func regular(mode, blob string) string {
	if strings.HasPrefix(mode, "100") {
		return blob
	}
	return ""
}

// readCommits learns which files the commits changed that are not known yet.
func (in *inquiry) readCommits() {
	var pairs strings.Builder
	unread := map[string]*changes{}
	for depth, c := range in.commits {
		recent := depth < recentCommits
		if known := in.known.Commits[c.id]; c.parent != "" && (known == nil || recent && !known.Listed) {
			unread[c.id] = &changes{Listed: recent}
			pairs.WriteString(c.id + " " + c.parent + "\n")
		}
	}
	if len(unread) == 0 {
		return
	}
	out, ok := in.git(pairs.String(), "diff-tree", "--stdin", "-r", "-z", "--raw", "--no-renames", "--no-abbrev")
	if !ok {
		return
	}
	var current *changes
	for out != "" {
		var record, path string
		record, out, _ = strings.Cut(out, "\x00")
		about, isFile := strings.CutPrefix(record, ":")
		if !isFile {
			current = unread[record]
			continue
		}
		path, out, _ = strings.Cut(out, "\x00")
		current.add(path, strings.Fields(about))
	}
	for id, changed := range unread {
		in.known.Commits[id], in.known.grown = changed, true
	}
}

// add takes a line of git's raw diff: the modes before and after, the blobs before and after, and a letter.
func (c *changes) add(path string, raw []string) {
	if raw[4] == "D" {
		c.Deleted = append(c.Deleted, path)
	}
	if c.Listed {
		c.Edits = append(c.Edits, edit{Path: path, Before: regular(raw[0], raw[2]), After: regular(raw[1], raw[3])})
	}
}

// history yields the commits that could be read, newest first.
func (in *inquiry) history(most int) iter.Seq2[commit, *changes] {
	return func(yield func(commit, *changes) bool) {
		for _, c := range in.commits[:min(most, len(in.commits))] {
			if changed := in.known.Commits[c.id]; changed != nil && c.parent != "" && !yield(c, changed) {
				return
			}
		}
	}
}

// edits yields the edits of recent commits, newest first.
func (in *inquiry) edits() iter.Seq2[commit, *edit] {
	return func(yield func(commit, *edit) bool) {
		for c, changed := range in.history(recentCommits) {
			for i := range changed.Edits {
				if !yield(c, &changed.Edits[i]) {
					return
				}
			}
		}
	}
}

// leastKept is the percentage of its text that a file must keep under a new name. git
// guesses from 50, which two files reach by their imports and licence alone.
const leastKept = 80

// renames returns the new paths of the files that a commit renamed.
func (in *inquiry) renames(c commit) map[string]string {
	const mostCandidates = "-l1000" // git's default, which a setting could change
	changed := in.known.Commits[c.id]
	if changed.Matched {
		return changed.Renames
	}
	out, ok := in.git("", "diff-tree", "-r", "-z", "-M"+strconv.Itoa(leastKept)+"%", "--no-rename-empty",
		mostCandidates, "--name-status", "--diff-filter=R", c.parent, c.id, "--")
	if !ok {
		return nil
	}
	changed.Renames, changed.Matched, in.known.grown = map[string]string{}, true, true
	for fields := strings.Split(out, "\x00"); len(fields) > 2; fields = fields[3:] { // status, old path, new path
		changed.Renames[fields[1]] = fields[2]
	}
	return changed.Renames
}
