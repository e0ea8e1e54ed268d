package catalog

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/project"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// Projects finds the projects on this machine.
type Projects struct{ sources *Sources }

// Projects returns the finder of projects.
func (s *Sources) Projects() Projects { return Projects{s} }

// At returns the project of a directory that exists.
func (ps Projects) At(ctx context.Context, dir string) memory.Project {
	env := ps.sources.Env
	found := project.Identify(ctx, env, dir)
	name := env.Get("CLAUDE_CODE_PROJECT_DIR_NAME")
	if name != "" && env.Get("CLAUDE_CONFIG_DIR") != "" && dir == env.WorkDir {
		found.Folder = filepath.Join(env.ClaudeDir(), "projects", filepath.Base(name))
	}
	return ps.withNames(found)
}

// withNames adds the names by which other stores may know a project.
func (ps Projects) withNames(p memory.Project) memory.Project {
	p.OtherNames = ps.sources.Settings(p).Aliases
	for _, name := range append([]string{p.Name}, p.OtherNames...) {
		if key := memory.NameKey(name); !p.Has(key) {
			p.Aliases = append(slices.Clip(p.Aliases), key)
		}
	}
	return p
}

// withAliases adds the former keys that marks have recorded.
func withAliases(p memory.Project, globalMarks []store.Mark) memory.Project {
	for _, mark := range slices.Backward(globalMarks) {
		if mark.Op == store.Alias && p.Has(mark.Project) && !p.Has(mark.To) {
			p.Aliases = append(slices.Clip(p.Aliases), mark.To)
		}
	}
	return p
}

// All lists every project that has memory or conversations, the current one first.
func (ps Projects) All(ctx context.Context, current memory.Project) []memory.Project {
	globalMarks, _ := ps.sources.Store.Marks(memory.Global())
	return ps.all(ctx, current, globalMarks)
}

func (ps Projects) all(ctx context.Context, current memory.Project, globalMarks []store.Mark) []memory.Project {
	claude := ps.sources.Claude
	homes := claude.Homes()
	found := make([]memory.Project, len(homes))
	var finders errgroup.Group
	finders.SetLimit(runtime.GOMAXPROCS(0))
	for i := range homes {
		finders.Go(func() error {
			found[i] = ps.ofHome(ctx, homes[i])
			return nil
		})
	}
	_ = finders.Wait() // none fails

	projects := []memory.Project{withAliases(current, globalMarks)}
	folders := map[string]bool{textfile.PathKey(claude.DefaultDir(current)): true}
	for _, p := range found {
		if folder := textfile.PathKey(claude.DefaultDir(p)); p.Key != "" && !folders[folder] {
			folders[folder], projects = true, append(projects, withAliases(p, globalMarks))
		}
	}
	for _, lister := range []source.Lister{ps.sources.Store, ps.sources.claudeMem} {
		for _, p := range lister.Projects(ctx, projects) {
			projects = append(projects, ps.withNames(p))
		}
	}
	slices.SortStableFunc(projects[1:], func(a, b memory.Project) int {
		return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	return projects
}

// ofHome returns the zero Project for a folder whose directory is gone and that holds no notes.
func (ps Projects) ofHome(ctx context.Context, home claudecode.Home) memory.Project {
	if textfile.IsDir(home.Dir) {
		p := ps.At(ctx, home.Dir)
		p.Dir, p.Worktree = p.Root, ""
		if p.Root == change.Resolve(home.Dir) {
			p.Folder = home.Folder
		}
		return p
	}
	if len(source.List(filepath.Join(home.Folder, "memory"), ".md").Files) == 0 {
		return memory.Project{}
	}
	env, slug := ps.sources.Env, filepath.Base(home.Folder)
	p := memory.Project{
		Key: "folder:" + slug, Name: strings.Trim(strings.TrimPrefix(slug, claudecode.Slug(env.Home)), "-"),
	}
	if home.Dir != "" {
		p = project.Gone(env, home.Dir)
	}
	p.Folder = home.Folder
	return ps.withNames(p)
}

// Stranded lists the projects whose directory is gone while their notes remain, and the current project's worktrees
// and subdirectories that have notes of their own.
func (ps Projects) Stranded(ctx context.Context, current memory.Project) (projects []memory.Project) {
	claude := ps.sources.Claude
	main, _, _ := claude.Main(current)
	for _, home := range claude.Homes() {
		var p memory.Project
		notes := filepath.Join(home.Folder, "memory")
		switch {
		case notes == claude.DefaultDir(current):
			continue
		case !textfile.IsDir(home.Dir):
			p = ps.ofHome(ctx, home)
		case isPartOf(current, home.Dir) && len(source.List(notes, ".md").Files) > 0:
			p = memory.Project{
				Key: "folder:" + filepath.Base(home.Folder), Name: filepath.Base(home.Dir),
				FormerRoot: home.Dir, Folder: home.Folder,
			}
		}
		// Some people link a worktree's folder to the repository's, or name it in their settings.
		if p.Key != "" && change.Resolve(notes) != change.Resolve(main.Dir) {
			projects = append(projects, p)
		}
	}
	return projects
}

func isPartOf(current memory.Project, dir string) bool {
	root, _ := project.Locate(dir)
	return root == current.Root && dir != root
}

// Namesakes lists the names like the current project's under which claude-mem has filed rows.
func (ps Projects) Namesakes(ctx context.Context, current memory.Project) (projects []memory.Project) {
	for _, p := range ps.sources.claudeMem.Projects(ctx, []memory.Project{current}) {
		if current.Resembles(p) {
			projects = append(projects, ps.withNames(p))
		}
	}
	return projects
}

// Named takes a name, an alias, a key or a path. A known name beats a folder that happens to be called so.
func (ps Projects) Named(ctx context.Context, wanted string, current memory.Project) (memory.Project, error) {
	path := ps.sources.Env.Abs(wanted)
	isPath := strings.ContainsAny(wanted, `/\~`) || strings.HasPrefix(wanted, ".")
	if isPath && textfile.IsDir(path) {
		return ps.At(ctx, path), nil
	}
	var matches []memory.Project
	var places []string
	for _, p := range ps.All(ctx, current) {
		if p.Has(memory.NameKey(wanted)) || p.Has(wanted) || p.FormerRoot == path {
			matches, places = append(matches, p), append(places, cmp.Or(p.Root, p.FormerRoot, p.Key))
		}
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return memory.Project{}, fmt.Errorf("%d projects are called %q; give one of %s",
			len(matches), wanted, strings.Join(places, ", "))
	case textfile.IsDir(path):
		return ps.At(ctx, path), nil
	}
	return memory.Project{}, fmt.Errorf(
		"no project is called %q; `memtend stats --all` lists them, and a path works too", wanted)
}
