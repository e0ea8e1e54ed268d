// Package gitsync uses a git remote as a place to keep files. It has no working
// tree and never lets git merge: callers merge in memory and push the result.
package gitsync

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"memtend/core/textfile"
)

// Branch is the only branch of a remote that is read or written.
const Branch = "memtend"

const (
	branchRef   = "refs/heads/" + Branch
	fetchedRef  = "refs/remotes/origin/" + Branch
	outgoingRef = "refs/memtend/outgoing"
)

// ErrBehind means that another machine pushed since the last fetch.
var ErrBehind = errors.New("another machine keeps pushing at the same moment; run `memtend sync` again")

// Tree holds files by their path, with forward slashes.
type Tree map[string][]byte

// Commit is a commit's id, or empty for none.
type Commit string

// Mirror is a disposable local copy of one remote.
type Mirror struct {
	Dir    string
	Remote string
	// Vars is git's environment. The user's own git configuration applies,
	// because it holds the way to sign in.
	Vars []string
}

// Fetch returns the remote's newest commit. A damaged mirror is made again.
func (m Mirror) Fetch(ctx context.Context) (Commit, error) {
	if _, err := m.git(ctx, nil, "fsck", "--no-dangling"); err != nil {
		if err := errors.Join(os.RemoveAll(m.Dir), os.MkdirAll(m.Dir, 0o700)); err != nil {
			return "", err
		}
		if _, err := m.git(ctx, nil, "init", "--bare", "--template="); err != nil {
			return "", err
		}
	}
	// A pattern, unlike a name, may match nothing, as in a new remote.
	const refspec = "+" + branchRef + "*:" + fetchedRef + "*"
	if _, err := m.git(ctx, nil, "fetch", "--quiet", "--prune", "--no-tags", "--", m.Remote, refspec); err != nil {
		return "", fmt.Errorf("cannot read %s (%w); check that `git ls-remote` works on it", m.Remote, err)
	}
	out, err := m.git(ctx, nil, "for-each-ref", "--format=%(objectname)", fetchedRef)
	return Commit(bytes.TrimSpace(out)), err
}

// Read returns a commit's plain files that wanted accepts. Links, submodules and
// paths that could lead out of a folder are passed over.
func (m Mirror) Read(ctx context.Context, commit Commit, wanted func(path string) bool) (Tree, error) {
	tree := Tree{}
	if commit == "" {
		return tree, nil
	}
	listing, err := m.git(ctx, nil, "ls-tree", "-r", "-z", "--long", string(commit))
	if err != nil {
		return nil, err
	}
	var request bytes.Buffer
	var paths []string
	var sizes []int
	for item := range strings.SplitSeq(string(listing), "\x00") {
		about, path, _ := strings.Cut(item, "\t")
		fields := strings.Fields(about) // mode, type, id, size
		if len(fields) != 4 || !strings.HasPrefix(fields[0], "100") || !Portable(path) || !wanted(path) {
			continue
		}
		size, err := strconv.Atoi(fields[3])
		if err != nil || size > textfile.MaxLog {
			return nil, fmt.Errorf("%s in %s is larger than the limit of %d MiB; remove it there",
				path, m.Remote, textfile.MaxLog>>20)
		}
		fmt.Fprintln(&request, fields[2])
		paths, sizes = append(paths, path), append(sizes, size)
	}
	out, err := m.git(ctx, &request, "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	for i, path := range paths {
		_, out, _ = bytes.Cut(out, []byte("\n")) // a header, the content, a line end
		if len(out) <= sizes[i] {
			return nil, fmt.Errorf("git did not return all of %s; remove %s and try again", path, m.Dir)
		}
		tree[path], out = out[:sizes[i]:sizes[i]], out[sizes[i]+1:]
	}
	return tree, nil
}

// Portable reports whether path stays inside its folder on every system, and has no hidden part.
func Portable(path string) bool {
	return filepath.IsLocal(path) && !strings.Contains("/"+path, "/.") &&
		!strings.ContainsFunc(path, func(r rune) bool { return r == '\\' || unicode.IsControl(r) })
}

// Differences lists the paths at which two trees differ, in order.
func Differences(before, after Tree) []string {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		return bytes.Equal(before[path], after[path])
	})
}

// Push sends a child of parent in which the files of before have become those of after.
func (m Mirror) Push(ctx context.Context, parent Commit, before, after Tree, message string, now time.Time) error {
	var script bytes.Buffer
	fmt.Fprintf(&script, "commit %s\ncommitter memtend <memtend@localhost> %d +0000\n", outgoingRef, now.Unix())
	fmt.Fprintf(&script, "data %d\n%s\n", len(message), message)
	if parent != "" {
		fmt.Fprintf(&script, "from %s\n", parent)
	}
	for _, path := range Differences(before, after) {
		if data := after[path]; len(data) > 0 {
			fmt.Fprintf(&script, "M 100644 inline %s\ndata %d\n%s\n", path, len(data), data)
		} else {
			fmt.Fprintf(&script, "D %s\n", path)
		}
	}
	if _, err := m.git(ctx, &script, "fast-import", "--quiet", "--force"); err != nil {
		return err
	}
	if _, err := m.git(ctx, nil, "push", "--quiet", "--", m.Remote, outgoingRef+":"+branchRef); err != nil {
		if newest, fetchErr := m.Fetch(ctx); fetchErr == nil && newest != parent {
			return ErrBehind
		}
		return fmt.Errorf("cannot push to %s (%w); check that you may write to it", m.Remote, err)
	}
	return nil
}

func (m Mirror) git(ctx context.Context, input io.Reader, args ...string) ([]byte, error) {
	options := []string{"--git-dir=" + m.Dir, "-c", "gc.autoDetach=false", "-c", "maintenance.autoDetach=false"}
	command := exec.CommandContext(ctx, "git", append(options, args...)...)
	var complaint bytes.Buffer
	command.Env, command.Stdin, command.Stderr = m.Vars, input, &complaint
	out, err := command.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("git is not installed; install it to sync")
	}
	if first, _, _ := strings.Cut(strings.TrimSpace(complaint.String()), "\n"); err != nil && first != "" {
		return nil, errors.New("git: " + strings.TrimSpace(strings.TrimPrefix(first, "fatal: ")))
	}
	return out, err
}
