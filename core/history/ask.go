package history

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"memtend/config"
	"memtend/core/git"
	"memtend/core/memory"
	"memtend/core/source"
)

// Bounds on what one project's questions may cost.
const (
	patience        = 10 * time.Second
	mostCommits     = "5000"
	mostDiffCommits = "300" // whose changed lines are read, for scripts and identifiers
	mostIdentifiers = 400
)

// Watch adds to a stamp the files that change whenever Ask's answer might.
func Watch(stamp *source.Stamp, project memory.Project) {
	if project.GitDir == "" {
		return
	}
	dir := project.GitDir
	if project.Worktree != "" {
		dir = filepath.Join(dir, "worktrees", filepath.Base(project.Worktree))
	}
	for _, name := range []string{"HEAD", "index", "logs/HEAD"} {
		stamp.Add(filepath.Join(dir, name))
	}
}

// Ask looks the names up in a handful of git calls. It reports false when it was cut short by its caller.
func Ask(ctx context.Context, env config.Environment, project memory.Project, names []Name) (facts Facts, complete bool) {
	facts = Facts{Present: map[string]bool{}, Removed: map[Name]Removal{}}
	if project.Root == "" || len(names) == 0 {
		return facts, true
	}
	bounded, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	r := repository{bounded, env, project.Checkout()}
	var missing, scripts, identifiers []string
	for _, name := range names {
		switch {
		case name.Kind == Script:
			scripts = append(scripts, name.Text)
		case name.Kind == Identifier:
			identifiers = append(identifiers, name.Text)
		case !filepath.IsLocal(name.Text):
		case r.has(name.Text):
			facts.Present[name.Text] = true
		default:
			missing = append(missing, name.Text)
		}
	}
	if project.GitDir != "" {
		r.paths(missing, facts)
		r.words(scripts, identifiers[:min(len(identifiers), mostIdentifiers)], facts)
	}
	return facts, ctx.Err() == nil
}

type repository struct {
	ctx context.Context
	env config.Environment
	top string
}

func (r repository) has(path string) bool {
	_, err := os.Lstat(filepath.Join(r.top, path))
	return err == nil
}

func (r repository) git(args ...string) (string, error) {
	out, err := git.Inspect(r.ctx, r.env, r.top, args...)
	return string(out), err
}

// log yields each commit, newest first, with what git printed for it. A log that was cut short still tells the truth.
func (r repository) log(args ...string) iter.Seq2[Removal, string] {
	out, _ := r.git(append([]string{"log", "--no-ext-diff", "--no-textconv", "--format=%x01%h %ct"}, args...)...)
	return func(yield func(Removal, string) bool) {
		for commit := range strings.SplitSeq("\n"+out, "\n\x01") {
			header, body, _ := strings.Cut(commit, "\n")
			hash, stamp, _ := strings.Cut(header, " ")
			if seconds, err := strconv.ParseInt(stamp, 10, 64); err == nil && !yield(Removal{Commit: hash, When: time.Unix(seconds, 0).UTC(), Exact: true}, body) {
				return
			}
		}
	}
}
