package gitfacts

import (
	"cmp"
	"regexp"
	"strings"
)

// mergeSubject matches what git, GitHub, Bitbucket and Azure write for a merge or a squash.
var mergeSubject = regexp.MustCompile(`^Merge pull request #(?P<number>\d+) from [^/ ]+/(?P<branch>\S+)` +
	`|^Merge branch '(?P<branch>[^']+)'(?: into (?P<target>\S+))?$` +
	`|^Merged in (?P<branch>\S+) \(pull request #(?P<number>\d+)\)` +
	`|^Merged PR (?P<number>\d+):` +
	`|\(#(?P<number>\d+)\)$`)

// answerMerges finds the commits that merged pull requests and branches, on any line of the history.
func (in *inquiry) answerMerges(questions []Question, facts Facts) {
	if len(questions) == 0 {
		return
	}
	commits, _ := in.log(in.head)
	merges := map[Question]commit{}
	for _, c := range commits {
		parts := map[string]string{}
		for i, text := range mergeSubject.FindStringSubmatch(c.subject) {
			name := mergeSubject.SubexpNames()[i]
			parts[name] = cmp.Or(parts[name], text)
		}
		if strings.Trim(parts["target"], "'") == parts["branch"] { // it only caught up with its remote
			delete(parts, "branch")
		}
		for _, q := range []Question{{PullRequest, parts["number"], ""}, {Branch, parts["branch"], ""}} {
			if _, later := merges[q]; !later {
				merges[q] = c
			}
		}
	}
	for _, q := range questions {
		if c, merged := merges[q]; merged && (q.Kind == PullRequest || !in.goesOn(q.Name)) {
			facts[q] = Answer{State: Gone, Commit: c.cited()}
		}
	}
}

// goesOn reports whether a branch is checked out, or has commits that are not merged.
func (in *inquiry) goesOn(branch string) bool {
	current, _ := in.git("", "symbolic-ref", "--quiet", "HEAD")
	ahead, ok := in.git("", "for-each-ref", "--format=%(refname)", "--no-merged="+in.head,
		"refs/heads/"+branch, "refs/remotes/*/"+branch)
	return !ok || ahead != "" || strings.TrimSpace(current) == "refs/heads/"+branch
}
