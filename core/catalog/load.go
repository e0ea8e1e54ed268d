package catalog

import (
	"context"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"memtend/core/marks"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/store"
	"memtend/core/usage"
)

// Scope says which memory to load.
type Scope struct {
	Project memory.Project
	All     bool
	Extra   []string // more folders or files, of any known format, as --source names them
}

// loader fills one catalog.
type loader struct {
	*Sources
	scope       Scope
	now         time.Time
	globalMarks []store.Mark
}

// Load reads every source. What cannot be read becomes a warning, so only a cancelled context fails it.
func Load(ctx context.Context, sources *Sources, scope Scope) (*Catalog, error) {
	globalMarks, warnings := sources.Store.Marks(memory.Global())
	marks.Sort(globalMarks)
	l := loader{sources, scope, sources.Env.Now(), globalMarks}
	projects := []memory.Project{withAliases(scope.Project, globalMarks)}
	if scope.All {
		projects = sources.Projects().all(ctx, scope.Project, globalMarks)
	}
	c := &Catalog{Project: projects[0], All: scope.All, Now: l.now, Warnings: warnings}
	c.Settings = sources.Settings(c.Project)
	for _, project := range append([]memory.Project{memory.Global()}, projects...) {
		c.Parts = append(c.Parts, &Part{Project: project, Settings: sources.Settings(project)})
	}
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for _, p := range c.Parts {
		readers.Go(func() error {
			l.read(ctx, p, p == c.Current())
			return ctx.Err()
		})
	}
	err := readers.Wait()
	l.addStickyFromElsewhere(ctx, c)
	c.join(sources.Archive.Holds)
	return c, err
}

func (l loader) read(ctx context.Context, p *Part, current bool) {
	for _, from := range l.all(p.Project) {
		p.Add(from.Read(ctx, p.Project))
	}
	p.Add(l.readTeam(p.Project))
	if current {
		for _, path := range l.scope.Extra {
			p.Add(extraReader{l.Sources, p.Project}.read(ctx, path, p.Entries))
		}
	}
	p.addArchived(l.Archive.Read(p.Project))
	l.readMarks(p)
	p.Marks = fold(l.StoreOf(p.Project), p.Log)
	p.Entries = p.Marks.Apply(p.Entries, p.Project)
	p.age(usage.Open(l.Env, p.Project.Key).Read(), l.now)
}

func (l loader) readMarks(p *Part) {
	own, globalMarks := l.StoreOf(p.Project), l.globalMarks
	if own != l.Store {
		globalMarks, _ = own.Marks(memory.Global())
	}
	if !p.Project.IsGlobal() {
		log, warnings := own.Marks(p.Project)
		p.Log, p.Warnings = log, append(p.Warnings, warnings...)
	}
	p.Places = append(p.Places, filepath.Join(own.MarksDir(), store.FolderName(p.Project)))
	for _, mark := range globalMarks {
		if p.Project.Has(mark.Project) {
			p.Log = append(p.Log, mark)
		}
	}
	marks.Sort(p.Log)
}

func fold(from *store.Store, log []store.Mark) *marks.Set {
	return marks.Fold(log, filepath.Join(from.MarksDir(), memory.GlobalKey))
}

// addArchived gives an item an id of its own when a live entry, or a later item, has taken its place.
func (p *Part) addArchived(archived source.Reading) {
	if len(archived.Entries) > 0 {
		taken := map[string]bool{}
		for _, entry := range p.Entries {
			taken[entry.ID] = true
		}
		for _, entry := range archived.Entries {
			if taken[entry.ID] {
				entry.Locator += "#" + filepath.Base(entry.Path)
				entry.Identify(p.Project)
			}
			taken[entry.ID] = true
		}
	}
	p.Add(archived)
}

// age adds how each entry has been used, and expires the records that are past their time.
func (p *Part) age(uses map[string]usage.Use, now time.Time) {
	for _, entry := range p.Entries {
		if use, ok := uses[entry.ID]; ok {
			entry.Uses, entry.LastUsed = use.Count, use.Last
		}
		if MayExpire(entry) && memory.Outlived(entry.Confirmed(), now, p.Settings.TTLDays) {
			entry.Status = memory.Expired
		}
	}
}

// MayExpire reports whether an entry expires once it outlives ttl_days.
func MayExpire(entry *memory.Entry) bool {
	return entry.Shape == memory.Record && entry.Status == memory.Active && !entry.Sticky && !IsTeam(entry)
}
