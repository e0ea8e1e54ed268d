package core

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/project"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/store"
)

// identify returns the project of a directory that exists.
func (c *Curator) identify(ctx context.Context, dir string) memory.Project {
	found := project.Identify(ctx, c.Env, dir)
	if name := c.Env.Get("CLAUDE_CODE_PROJECT_DIR_NAME"); name != "" && c.Env.Get("CLAUDE_CONFIG_DIR") != "" && dir == c.Env.WorkDir {
		found.Folder = filepath.Join(c.Env.ClaudeDir(), "projects", filepath.Base(name))
	}
	return c.named(found)
}

// named adds the names by which other stores may know a project.
func (c *Curator) named(p memory.Project) memory.Project {
	p.OtherNames = c.settingsOf(p).Aliases
	for _, name := range append([]string{p.Name}, p.OtherNames...) {
		if key := memory.NameKey(name); !p.Has(key) {
			p.Aliases = append(slices.Clip(p.Aliases), key)
		}
	}
	return p
}

// withAliases adds the former keys that marks have recorded.
func withAliases(p memory.Project, global []store.Mark) memory.Project {
	for _, mark := range slices.Backward(global) {
		if mark.Op == store.Alias && p.Has(mark.Project) && !p.Has(mark.To) {
			p.Aliases = append(slices.Clip(p.Aliases), mark.To)
		}
	}
	return p
}

// Projects lists every project that has memory or conversations, the current one first.
func (c *Curator) Projects(ctx context.Context) []memory.Project {
	own := c.ownStore()
	marks, _ := own.Marks(memory.Global())
	return c.allProjects(ctx, c.installation(), own, marks)
}

func (c *Curator) allProjects(ctx context.Context, claude *claudecode.Installation, own *store.Store, global []store.Mark) []memory.Project {
	homes := claude.Homes()
	found := make([]memory.Project, len(homes))
	inParallel(len(homes), func(i int) { found[i] = c.projectOfHome(ctx, homes[i]) })

	projects := []memory.Project{withAliases(c.project, global)}
	folders := map[string]bool{claude.DefaultDir(c.project): true}
	for _, p := range found {
		if folder := claude.DefaultDir(p); p.Key != "" && !folders[folder] {
			folders[folder], projects = true, append(projects, withAliases(p, global))
		}
	}
	for _, lister := range []source.Lister{own, c.claudeMem} {
		for _, p := range lister.Projects(ctx, projects) {
			projects = append(projects, c.named(p))
		}
	}
	slices.SortStableFunc(projects[1:], func(a, b memory.Project) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return projects
}

// projectOfHome returns the zero Project for a folder whose directory is gone and that holds no notes.
func (c *Curator) projectOfHome(ctx context.Context, home claudecode.Home) memory.Project {
	if isDir(home.Dir) {
		p := c.identify(ctx, home.Dir)
		p.Dir, p.Worktree = p.Root, ""
		if p.Root == change.Resolve(home.Dir) {
			p.Folder = home.Folder
		}
		return p
	}
	if len(source.List(filepath.Join(home.Folder, "memory"), ".md").Files) == 0 {
		return memory.Project{}
	}
	slug := filepath.Base(home.Folder)
	p := memory.Project{Key: "folder:" + slug, Name: strings.Trim(strings.TrimPrefix(slug, claudecode.Slug(c.Env.Home)), "-")}
	if home.Dir != "" {
		p = project.Gone(c.Env, home.Dir)
	}
	p.Folder = home.Folder
	return c.named(p)
}

// findProject takes a name, an alias, a key or a path. A known name beats a folder that happens to be called so.
func (c *Curator) findProject(ctx context.Context, wanted string) (memory.Project, error) {
	isPath := strings.ContainsAny(wanted, `/\~`) || strings.HasPrefix(wanted, ".")
	if isPath && isDir(c.Env.Abs(wanted)) {
		return c.identify(ctx, c.Env.Abs(wanted)), nil
	}
	var matches []memory.Project
	var places []string
	for _, p := range c.Projects(ctx) {
		if p.Has(memory.NameKey(wanted)) || p.Has(wanted) || p.FormerRoot == c.Env.Abs(wanted) {
			matches, places = append(matches, p), append(places, cmp.Or(p.Root, p.FormerRoot, p.Key))
		}
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return memory.Project{}, fmt.Errorf("%d projects are called %q; give one of %s", len(matches), wanted, strings.Join(places, ", "))
	case isDir(c.Env.Abs(wanted)):
		return c.identify(ctx, c.Env.Abs(wanted)), nil
	}
	return memory.Project{}, fmt.Errorf("no project is called %q; `memtend stats --all` lists them, and a path works too", wanted)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// inParallel calls work for each number below count, on every core.
func inParallel(count int, work func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	drain := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	for range min(count, runtime.GOMAXPROCS(0)) - 1 {
		workers.Go(drain)
	}
	drain()
	workers.Wait()
}
