package catalog

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memtend/config"
	"memtend/core/archive"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
	"memtend/core/source/claudemem"
	"memtend/core/source/store"
	"memtend/core/source/threelayer"
	"memtend/core/textfile"
)

// Sources are the places on disk that a catalog is read from, and that its plans change.
// They list their folders once, so each load takes new ones.
type Sources struct {
	Env     config.Environment
	Claude  *claudecode.Installation
	Store   *store.Store // the current project's, which also has the global entries
	Archive *archive.Folder

	config    config.Config
	cache     source.Cache
	claudeMem *claudemem.Database
	stores    map[string]*store.Store // by folder, for every memory_dir in the settings
}

// NewSources touches no file but claude-mem's settings.
func NewSources(env config.Environment, settings config.Config) *Sources {
	cache := source.Cache{Dir: home.Entries.Path(env)}
	return &Sources{Env: env, config: settings, cache: cache, claudeMem: claudemem.New(claudemem.Locate(env), cache)}
}

// For returns the sources afresh, with a project's store. What is known of claude-mem's database is kept.
func (s *Sources) For(project memory.Project) *Sources {
	fresh := *s
	fresh.Claude = claudecode.New(s.Env, s.config)
	fresh.stores = map[string]*store.Store{}
	for _, dir := range s.config.MemoryDirs() {
		fresh.stores[dir] = &store.Store{Dir: dir, Cache: s.cache, Machine: s.Machine}
	}
	fresh.Store = fresh.stores[s.Settings(project).MemoryDir]
	fresh.Archive = archive.New(home.Archive.Path(s.Env), s.cache)
	return &fresh
}

// Settings are a project's own.
func (s *Sources) Settings(project memory.Project) config.Settings {
	return s.config.For(project.Name, project.Key)
}

// StoreOf returns the store that has a project's records and marks.
func (s *Sources) StoreOf(project memory.Project) *store.Store {
	if project.IsGlobal() {
		return s.Store
	}
	return s.stores[s.Settings(project).MemoryDir]
}

// Machine names this machine. It is derived and not stored, so that a copied home does not write another's logs.
func (s *Sources) Machine() (string, error) {
	host, err := os.Hostname()
	id, _ := os.ReadFile("/etc/machine-id")
	return memory.Hash(host, string(id), s.Env.DataDir), err
}

func (s *Sources) all(project memory.Project) []source.Source {
	return []source.Source{
		claudecode.AutoMemory{Installation: s.Claude}, claudecode.Instructions{Installation: s.Claude},
		s.StoreOf(project), s.claudeMem, s.threeLayer(),
	}
}

func (s *Sources) threeLayer() threelayer.Source {
	trusted := func(project memory.Project) bool { return s.Settings(project).TrustRepo }
	return threelayer.Source{Env: s.Env, Cache: s.cache, Trusted: trusted}
}

// Of returns the source that can change an entry of a project.
func (s *Sources) Of(entry *memory.Entry, project memory.Project) source.Source {
	if IsTeam(entry) {
		return s.TeamStore(project)
	}
	all := s.all(project)
	return all[max(0, slices.IndexFunc(all, func(from source.Source) bool { return from.Name() == entry.Source }))]
}

// Location is where a source is looked for.
type Location struct {
	Source memory.SourceName
	Path   string
}

// Locations says where each source is looked for, for a project.
func (s *Sources) Locations(project memory.Project) []Location {
	main, _, _ := s.Claude.Main(project)
	return []Location{
		{memory.AutoMemory, main.Dir},
		{memory.Instructions, s.InstructionFiles(project)[0]},
		{memory.Store, s.Store.Dir},
		{memory.ClaudeMem, claudemem.Locate(s.Env)},
		{memory.ThreeLayer, filepath.Join(project.Checkout(), ".claude", "memory")},
	}
}

// InstructionFiles are the CLAUDE.md files that can take an entry: the project's, its private one, and the user's.
func (s *Sources) InstructionFiles(project memory.Project) []string {
	user := filepath.Join(s.Env.ClaudeDir(), "CLAUDE.md")
	if project.Root == "" {
		return []string{user}
	}
	top := project.Checkout()
	team := filepath.Join(top, "CLAUDE.md")
	if nested := filepath.Join(top, ".claude", "CLAUDE.md"); !textfile.Exists(team) && textfile.Exists(nested) {
		team = nested
	}
	return []string{team, filepath.Join(top, "CLAUDE.local.md"), user}
}

// Relocate maps an archived item's paths to where the project's memory is now, which a move or an import changes.
func (s *Sources) Relocate(project memory.Project, label archive.Label) archive.Label {
	file, _, _ := strings.Cut(label.Locator, "#")
	former, inMainFolder := strings.CutSuffix(filepath.ToSlash(label.Path), "/"+strings.ReplaceAll(file, "%23", "#"))
	var dir string
	switch traits := label.Source.Traits(); {
	case traits.Indexed:
		main, _, _ := s.Claude.Main(project)
		dir = main.Dir
	case traits.Instructs:
		dir = project.Checkout()
	}
	if !inMainFolder || dir == "" {
		return label
	}
	return label.WithPaths(func(path string) string {
		if rest, ok := strings.CutPrefix(filepath.ToSlash(path), former+"/"); ok {
			return filepath.Join(dir, rest)
		}
		return path
	})
}

// SyncState is the file that names the store's remote. It exists once the store has been synced.
func (s *Sources) SyncState() string {
	return home.SyncState.Path(s.Env, memory.Hash(s.Store.Dir)+".json")
}

// HooksOff reports whether the hooks neither give nor capture anything in a project. Unless memtend's own
// setting says on or off, they follow Claude Code's switch for auto memory.
func (s *Sources) HooksOff(project memory.Project) bool {
	if hooks := s.Settings(project).Hooks; hooks != "auto" {
		return hooks == "off"
	}
	_, off := s.Claude.SwitchedOff(project)
	return off
}
