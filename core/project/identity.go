// Package project works out which project a directory belongs to, and its key.
package project

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memtend/config"
	"memtend/core/change"
	"memtend/core/git"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/textfile"
)

const gitPatience = 10 * time.Second

// Identify returns the project of a directory that exists.
func Identify(ctx context.Context, env config.Environment, dir string) memory.Project {
	dir = change.Resolve(dir)
	root, gitDir := Locate(dir)
	var known record
	if gitDir != "" {
		known = refresh(ctx, env, root, gitDir)
	}
	project := known.project(env, root, gitDir)
	project.Root, project.Dir, project.GitDir = root, dir, gitDir
	for top := dir; gitDir != "" && top != root && top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			project.Worktree = top
			break
		}
	}
	return project
}

// Gone returns the project that was in a directory which no longer exists.
func Gone(env config.Environment, root string) memory.Project {
	project := remembered(env, root).project(env, root, "")
	project.FormerRoot = root
	return project
}

// Locate finds the main checkout that dir belongs to, and git's common directory.
// Outside git, a directory is its own root.
func Locate(dir string) (root, gitDir string) {
	for top := dir; ; top = filepath.Dir(top) {
		dotGit := filepath.Join(top, ".git")
		if info, err := os.Stat(dotGit); err == nil {
			if info.IsDir() {
				return top, dotGit
			}
			own := pointedAt(dotGit, "gitdir:")
			switch common := pointedAt(filepath.Join(own, "commondir"), ""); {
			case own == "" || common == "": // a submodule
				return top, own
			case pointedAt(filepath.Join(own, "gitdir"), "") != change.Resolve(dotGit):
				return top, common // a worktree that was moved without git, which Claude Code takes for a project
			case filepath.Base(common) == ".git": // a linked worktree
				return filepath.Dir(common), common
			default: // a worktree of a bare repository
				return common, common
			}
		}
		if top == filepath.Dir(top) {
			return dir, ""
		}
	}
}

// pointedAt reads one of git's one-line files that name a directory.
func pointedAt(file, prefix string) string {
	text, _, err := textfile.Read(file, 1<<20)
	if err != nil {
		return ""
	}
	target := strings.TrimSpace(strings.TrimPrefix(text, prefix))
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return change.Resolve(target)
}

// record is what git said about a checkout, kept so that a start runs no git.
type record struct {
	Stamp      string   `json:"stamp"` // of git's config file
	Remotes    []string `json:"remotes"`
	HasRemote  bool     `json:"has_remote"` // the first of Remotes is current
	RootCommit string   `json:"root_commit"`
}

func (r record) project(env config.Environment, root, gitDir string) memory.Project {
	name := strings.TrimSuffix(filepath.Base(root), ".git")
	var keys []string
	if r.HasRemote && len(r.Remotes) > 0 {
		keys = append(keys, r.Remotes[0])
	}
	if r.RootCommit != "" {
		keys = append(keys, "commit:"+r.RootCommit)
	}
	keys = append(keys, "path:"+filepath.ToSlash(env.Short(root)))
	for _, former := range r.Remotes {
		if former != keys[0] {
			keys = append(keys, former)
		}
	}
	if root == gitDir && isHiddenIn(filepath.Dir(root), gitDir) {
		name = filepath.Base(filepath.Dir(root))
	}
	return memory.Project{Key: keys[0], Aliases: keys[1:], Name: name}
}

// isHiddenIn reports whether a bare repository is the one that dir's own .git file names, as in shop/.bare,
// or has no name of its own.
func isHiddenIn(dir, gitDir string) bool {
	return filepath.Base(gitDir) == ".bare" || pointedAt(filepath.Join(dir, ".git"), "gitdir:") == gitDir
}

func recordFile(env config.Environment, root string) home.Sealed {
	return home.Sealed{Path: home.ProjectKeys.Path(env, memory.Hash(root)+".json")}
}

func remembered(env config.Environment, root string) record {
	var known record
	if !home.ReadJSON(recordFile(env, root), &known) {
		return record{}
	}
	return known
}

func refresh(ctx context.Context, env config.Environment, root, gitDir string) record {
	known, settings := remembered(env, root), filepath.Join(gitDir, "config")
	var stamp source.Stamp
	stamp.Add(settings)
	if known.RootCommit == "" { // watch for the first commit
		stamp.Add(filepath.Join(gitDir, "logs", "HEAD"))
	}
	if known.Stamp == stamp.String() {
		return known
	}
	// A caller's deadline must not cut git short, or the same project would get another key.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), gitPatience)
	defer cancel()
	if known.RootCommit != "" {
		if _, err := git.Inspect(ctx, env, root, "cat-file", "-e", known.RootCommit); err != nil {
			known = record{} // another repository has taken this directory
		}
	}
	if known.RootCommit == "" {
		roots, _ := git.Inspect(ctx, env, root, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--")
		known.RootCommit = strings.TrimSpace(string(roots))
	}
	urls, _ := git.Inspect(ctx, env, root, "config", "--file", settings, "--get-regexp", `^remote\..*\.url$`)
	remote := mainRemote(string(urls))
	if known.HasRemote = remote != ""; known.HasRemote {
		known.Remotes = append([]string{remote},
			slices.DeleteFunc(known.Remotes, func(other string) bool { return other == remote })...)
	}
	known.Stamp = stamp.String()
	home.CacheJSON(recordFile(env, root), known)
	return known
}

// mainRemote picks origin, or else the first remote, from git's "key url" lines.
func mainRemote(lines string) string {
	var chosen string
	for line := range strings.Lines(lines) {
		key, url, _ := strings.Cut(strings.TrimSpace(line), " ")
		if key == "remote.origin.url" {
			return normalizeRemote(url)
		}
		if chosen == "" {
			chosen = normalizeRemote(url)
		}
	}
	return chosen
}

// normalizeRemote gives the SSH and HTTPS forms of a remote one spelling, without any login.
func normalizeRemote(url string) string {
	_, rest, hasScheme := strings.Cut(url, "://")
	if !hasScheme {
		rest = strings.Replace(url, ":", "/", 1)
	}
	host, path, _ := strings.Cut(rest, "/")
	host, _, _ = strings.Cut(host[strings.LastIndex(host, "@")+1:], ":")
	return strings.ToLower(host + "/" + strings.TrimSuffix(strings.Trim(path, "/"), ".git"))
}
