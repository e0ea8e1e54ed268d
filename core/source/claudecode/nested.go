package claudecode

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memtend/core/git"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/source"
)

const listingPatience = 3 * time.Second

// nestedDirs returns the directories of a checkout that have tracked instruction
// files. Git's index answers this without a walk, and is asked only when it has changed.
func (in *Installation) nestedDirs(ctx context.Context, project memory.Project, top string) []string {
	if project.GitDir == "" {
		return nil
	}
	var stamp source.Stamp
	stamp.Add(filepath.Join(project.GitDir, "index"))
	stamp.Add(filepath.Join(project.GitDir, "worktrees", filepath.Base(top), "index"))
	cached := home.Sealed{Path: home.NestedInstructions.Path(in.env, memory.Hash(top))}
	data, _ := cached.Read()
	label, names, _ := strings.Cut(string(data), "\n")
	if label != stamp.String() && !in.Early {
		ctx, cancel := context.WithTimeout(ctx, listingPatience)
		defer cancel()
		listed, err := git.Inspect(ctx, in.env, top,
			"ls-files", "-z", "--", "*CLAUDE.md", "*AGENTS.md", "*.claude/rules/*")
		if names = string(listed); err == nil {
			cached.Cache([]byte(stamp.String() + "\n" + names))
		}
	}
	var dirs []string
	for name := range strings.SplitSeq(names, "\x00") {
		dir, _, inDotClaude := strings.Cut(name, ".claude/")
		if !inDotClaude {
			dir = filepath.Dir(name)
		}
		if dir = filepath.Join(top, dir); dir != top && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
