package catalog

import (
	"context"
	"maps"
	"slices"

	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

// addStickyFromElsewhere brings in what was made sticky everywhere in projects that are out of scope. It is the
// entry itself, so that it has one text; the pin's copy stands in only where the project is not on this machine.
func (l loader) addStickyFromElsewhere(ctx context.Context, c *Catalog) {
	byProject := map[string][]store.Mark{}
	for _, mark := range l.globalMarks {
		byProject[mark.Project] = append(byProject[mark.Project], mark)
	}
	for _, key := range slices.Sorted(maps.Keys(byProject)) {
		if slices.ContainsFunc(slices.Concat(c.Parts, c.Elsewhere), func(p *Part) bool { return p.Project.Has(key) }) {
			continue
		}
		sticky := Live(fold(l.Store, byProject[key]).Apply(nil, memory.Project{Key: key}))
		if len(sticky) == 0 {
			continue
		}
		if project, found := l.Projects().withKey(ctx, key, c.Project, l.globalMarks); found {
			p := &Part{Project: project, Settings: l.Settings(project)}
			l.read(ctx, p, false)
			c.Elsewhere, sticky = append(c.Elsewhere, p), p.stickyEverywhere(sticky)
		}
		for _, entry := range sticky {
			c.Global().Entries, c.Global().Places = append(c.Global().Entries, entry),
				append(c.Global().Places, entry.Path)
		}
	}
}

// stickyEverywhere returns the part's entries that hold in every project, as another project sees them.
func (p *Part) stickyEverywhere(copies []*memory.Entry) []*memory.Entry {
	sticky := slices.DeleteFunc(Live(p.Entries), func(entry *memory.Entry) bool { return !entry.StickyGlobal })
	for _, entry := range sticky {
		// To pin a repository's text is to let it in, but not whatever a later commit makes of it.
		asPinned := slices.ContainsFunc(copies, func(pinned *memory.Entry) bool { return pinned.Text == entry.Text })
		entry.Preloaded, entry.InRepo = false, entry.InRepo && !asPinned && !p.Settings.TrustRepo
	}
	return sticky
}

// withKey finds a project on this machine. Where it was last found is remembered, since a hook cannot look at all.
func (ps Projects) withKey(ctx context.Context, key string, current memory.Project, globalMarks []store.Mark) (
	memory.Project, bool,
) {
	cached := home.Sealed{Path: home.ProjectRoots.Path(ps.sources.Env, memory.Hash(key))}
	if root, ok := cached.Read(); ok && textfile.IsDir(string(root)) {
		if project := withAliases(ps.At(ctx, string(root)), globalMarks); project.Has(key) {
			return project, true
		}
	}
	for _, project := range ps.all(ctx, current, globalMarks) {
		if project.Has(key) && project.Root != "" {
			cached.Cache([]byte(project.Root))
			return project, true
		}
	}
	return memory.Project{}, false
}
