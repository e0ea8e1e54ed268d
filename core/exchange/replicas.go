package exchange

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/archive"
	"memtend/core/catalog"
	"memtend/core/change"
	"memtend/core/exchange/replica"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// replicas opens each project's replica once for a draft.
type replicas struct {
	catalog *catalog.Catalog
	sources *catalog.Sources
	draft   *change.Draft
	stored  []replica.Stored
	open    []*replica.Replica
}

func (x *Exchanger) replicas(draft *change.Draft) *replicas {
	stored := replica.List(home.Replicas.Path(x.Sources.Env))
	return &replicas{catalog: x.Catalog, sources: x.Sources, draft: draft, stored: stored}
}

// dir finds the folder of a project's replica, which may date from before the project was on this machine.
func (r *replicas) dir(project memory.Project) string {
	for _, stored := range r.stored {
		if stored.Project.Among([]memory.Project{project}).Key == project.Key {
			return stored.Dir
		}
	}
	return home.Replicas.Path(r.sources.Env, store.FolderName(project))
}

func (r *replicas) of(project memory.Project) (*replica.Replica, error) {
	for _, open := range r.open {
		if open.Layout.Project.Key == project.Key {
			return open, nil
		}
	}
	machine, _ := r.sources.Machine()
	opened, err := replica.Open(r.draft, r.dir(project), machine, r.layout(project))
	if err == nil {
		r.open = append(r.open, opened)
	}
	return opened, err
}

// layout says where a project's travelling files are on this machine.
func (r *replicas) layout(project memory.Project) replica.Layout {
	layout := replica.Layout{Project: project, Archived: map[string]bool{}}
	main, global, _ := r.sources.Claude.Main(project)
	if main.Dir != "" && global == project.IsGlobal() && !main.InRepo {
		layout.Roots = append(layout.Roots, replica.Root{Prefix: "memory/", Path: main.Dir})
	}
	switch dir := r.sources.Env.ClaudeDir(); {
	case project.IsGlobal():
		layout.Roots = append(layout.Roots,
			replica.Root{Prefix: "CLAUDE.md", Path: filepath.Join(dir, "CLAUDE.md"), Instructions: true},
			replica.Root{Prefix: "rules/", Path: filepath.Join(dir, "rules"), Instructions: true},
			replica.Root{Prefix: "agent-memory/", Path: filepath.Join(dir, "agent-memory")})
	case project.Root != "":
		if local := filepath.Join(project.Root, "CLAUDE.local.md"); change.Resolve(local) == local {
			layout.Roots = append(layout.Roots,
				replica.Root{Prefix: "CLAUDE.local.md", Path: local, Instructions: true})
		}
	}
	for _, item := range r.sources.Archive.Read(project).Entries {
		if item.Shape != memory.Note || strings.Contains(item.Locator, "#") {
			continue
		}
		if label, err := archive.ReadLabel(item.Path); err == nil {
			layout.Archived[r.sources.Relocate(project, label).Path] = true
		}
	}
	return layout
}

// receive sets a note aside for the person, and reports whether it was news.
func (r *replicas) receive(note replica.Note) (bool, error) {
	own, err := r.of(r.projectHere(note.Project))
	if err != nil {
		return false, err
	}
	return own.Receive(note)
}

func (r *replicas) save() error {
	for _, open := range r.open {
		if err := open.Save(); err != nil {
			return err
		}
	}
	return nil
}

// projectHere finds another machine's project on this one, also where Claude Code has not run in it yet.
func (r *replicas) projectHere(theirs replica.Project) memory.Project {
	known := r.catalog.Projects()
	if found := theirs.Among(known); found.Root != "" || found.IsGlobal() {
		return found
	}
	for _, key := range append([]string{theirs.Key}, theirs.Aliases...) {
		if path, ok := strings.CutPrefix(key, "path:"); ok && textfile.IsDir(r.sources.Env.Abs(path)) {
			known = slices.Insert(known, 0, r.sources.Projects().At(context.Background(), r.sources.Env.Abs(path)))
		}
	}
	return theirs.Among(known)
}
