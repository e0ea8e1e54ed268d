package core

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"memtend/core/capture"
	"memtend/core/memory"
	"memtend/core/shelf"
	"memtend/core/source"
	"memtend/core/source/store"
)

// Load reads every source. What cannot be read becomes a warning, so only a cancelled context fails it.
func (c *Curator) Load(ctx context.Context) (*Catalog, error) {
	catalog := &Catalog{
		All: c.options.All, Settings: c.Settings, Now: c.Env.Now(), curator: c, claude: c.installation(), store: c.ownStore(),
		shelf: shelf.New(filepath.Join(c.Env.DataDir, "archive"), c.cache),
	}
	globalMarks, warnings := catalog.store.Marks(memory.Global())
	sortMarks(globalMarks)
	projects := []memory.Project{withAliases(c.project, globalMarks)}
	if catalog.All {
		projects = c.allProjects(ctx, catalog.claude, catalog.store, globalMarks)
	}
	catalog.Project, catalog.Warnings = projects[0], warnings
	for _, p := range append([]memory.Project{memory.Global()}, projects...) {
		catalog.parts = append(catalog.parts, &part{project: p})
	}
	inParallel(len(catalog.parts), func(i int) { catalog.read(ctx, catalog.parts[i], globalMarks) })
	catalog.addStickyFromElsewhere(globalMarks)
	catalog.gather()
	return catalog, ctx.Err()
}

func (c *Catalog) read(ctx context.Context, p *part, globalMarks []store.Mark) {
	for _, from := range c.sources() {
		p.Add(from.Read(ctx, p.project))
	}
	p.Add(c.readTeam(ctx, p.project))
	if p == c.current() {
		c.addSources(ctx, p)
	}
	p.addShelved(c.shelf.Read(p.project))

	if !p.project.IsGlobal() {
		marks, warnings := c.store.Marks(p.project)
		p.marks, p.Warnings = marks, append(p.Warnings, warnings...)
	}
	p.Places = append(p.Places, filepath.Join(c.store.MarksDir(), store.FolderName(p.project)))
	for _, mark := range globalMarks {
		if p.project.Has(mark.Project) && !p.project.IsGlobal() || mark.Project == p.project.Key {
			p.marks = append(p.marks, mark)
		}
	}
	sortMarks(p.marks)
	p.said = c.fold(p.marks)
	p.Entries = p.said.applyTo(p.Entries, p.project)
	p.supersedeKeyed()
	p.age(capture.OpenTally(c.curator.Env, p.project.Key).Read(), c.curator.settingsOf(p.project).TTLDays, c.Now)
}

// addShelved gives an item an id of its own when a live entry, or a later item, has taken its place.
func (p *part) addShelved(shelved source.Reading) {
	if len(shelved.Entries) > 0 {
		taken := map[string]bool{}
		for _, entry := range p.Entries {
			taken[entry.ID] = true
		}
		for _, entry := range shelved.Entries {
			if taken[entry.ID] {
				entry.Locator += "#" + filepath.Base(entry.Path)
				entry.Identify(p.project)
			}
			taken[entry.ID] = true
		}
	}
	p.Add(shelved)
}

// supersedeKeyed leaves each key one value. It is worked out on reading, so that two machines agree without a mark.
func (p *part) supersedeKeyed() {
	values := map[string][]*memory.Entry{}
	for _, entry := range p.Entries {
		if entry.Key != "" && entry.Status != memory.Proposed && entry.Status != memory.Superseded {
			key := entry.File() + "\x00" + strings.ToLower(entry.Key)
			values[key] = append(values[key], entry)
		}
	}
	for _, line := range values {
		slices.SortStableFunc(line, func(a, b *memory.Entry) int { return p.said.since(a).Compare(p.said.since(b)) })
		for i, old := range line[:len(line)-1] {
			next := line[i+1]
			if said := p.said.of(next); old.Sticky && next.Actor == memory.Person && (said == nil || said.pin == unsaid) {
				next.Sticky, next.StickyGlobal = true, next.Global()
			}
			if old.Status != memory.Archived {
				old.Status, old.SupersededBy = memory.Superseded, next.ID
			}
		}
	}
}

// age adds how each entry has been used, and expires the records that are past their time.
func (p *part) age(uses map[string]capture.Use, ttlDays int, now time.Time) {
	for _, entry := range p.Entries {
		if use, ok := uses[entry.ID]; ok {
			entry.Uses, entry.LastUsed = use.Count, use.Last
		}
		mayExpire := entry.Shape == memory.Record && entry.Status == memory.Active && !entry.Sticky && !isTeam(entry)
		if mayExpire && ttlDays > 0 && now.Sub(entry.Confirmed()) > time.Duration(ttlDays)*memory.Day {
			entry.Status = memory.Expired
		}
	}
}

// addStickyFromElsewhere brings in what was made sticky everywhere in projects that are not loaded.
func (c *Catalog) addStickyFromElsewhere(globalMarks []store.Mark) {
	byProject := map[string][]store.Mark{}
	for _, mark := range globalMarks {
		byProject[mark.Project] = append(byProject[mark.Project], mark)
	}
	for _, key := range slices.Sorted(maps.Keys(byProject)) {
		if slices.ContainsFunc(c.parts, func(p *part) bool { return p.project.Has(key) }) {
			continue
		}
		for _, entry := range c.fold(byProject[key]).applyTo(nil, memory.Project{Key: key}) {
			if !entry.Retired() {
				c.global().Entries = append(c.global().Entries, entry)
			}
		}
	}
}

// gather joins the parts, and takes once what several projects share: an
// instruction file above them, or the records of two clones of one repository.
func (c *Catalog) gather() {
	total := 0
	for _, p := range c.parts {
		total += len(p.Entries)
	}
	c.Entries = make([]*memory.Entry, 0, total)
	owners, firstWithKey, warned := map[string]*part{}, map[string]*part{}, map[memory.Warning]bool{}
	for _, p := range c.parts {
		if twin := firstWithKey[p.project.Key]; twin != nil {
			p.distinguishFrom(twin)
		} else {
			firstWithKey[p.project.Key] = p
		}
		p.Entries = slices.DeleteFunc(p.Entries, func(entry *memory.Entry) bool {
			if entry.Source != memory.Instructions && entry.Source != memory.ClaudeMem && (entry.Source != memory.Store || len(c.parts) == 2) {
				return false
			}
			place := entry.Path
			if entry.Source == memory.ClaudeMem {
				place += entry.ProjectName
			}
			if owners[place] == nil {
				owners[place] = p
			}
			return owners[place] != p && !c.shelf.Holds(entry)
		})
		c.Entries, c.Places = append(c.Entries, p.Entries...), append(c.Places, p.Places...)
		for _, warning := range p.Warnings {
			if !warned[warning] {
				warned[warning], c.Warnings = true, append(c.Warnings, warning)
			}
		}
	}
	c.byID = sync.OnceValue(func() map[string]*memory.Entry {
		byID := make(map[string]*memory.Entry, len(c.Entries))
		for _, entry := range c.Entries {
			byID[entry.ID] = entry
		}
		return byID
	})
	c.index, c.dateOrder = sync.OnceValue(c.openIndex), sync.OnceValue(c.orderByDate)
}

// distinguishFrom keeps ids unique when another clone has a file of the same name.
func (p *part) distinguishFrom(twin *part) {
	paths := map[string]string{}
	for _, entry := range twin.Entries {
		paths[entry.ID] = entry.Path
	}
	p.Entries = slices.DeleteFunc(p.Entries, func(entry *memory.Entry) bool {
		path, clash := paths[entry.ID]
		if clash {
			entry.ID = memory.Hash(entry.ID, entry.Path)
		}
		return clash && path == entry.Path
	})
}
