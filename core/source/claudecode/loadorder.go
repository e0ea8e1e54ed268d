package claudecode

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/textfile"
)

// Level says whose an instruction file is.
type Level string

// The levels, in the order that Claude Code loads them.
const (
	Managed Level = "managed"
	User    Level = "user"
	Project Level = "project"
	Local   Level = "local"
)

// InstructionFile is one file of instructions that Claude Code would load.
type InstructionFile struct {
	Path     string
	Locator  string
	Level    Level
	Text     string
	Modified time.Time
	AtStart  bool   // or else only once Claude reads a file that it applies to
	Importer string // the file whose @ brought it in
	rule     bool
	inRepo   bool
}

// Units is how much of the file reaches Claude.
func (f InstructionFile) Units() int { return Measure(f.Text, false).Units }

// LoadOrder returns the instruction files of a project, global ones included, in the order that they load.
func (in *Installation) LoadOrder(ctx context.Context, project memory.Project) []InstructionFile {
	files := in.instructionFiles(ctx, memory.Global()).files
	if !project.IsGlobal() {
		files = append(files, in.instructionFiles(ctx, project).files...)
	}
	return files
}

// level is which instruction files one directory has. Projects share their parents'.
type level struct {
	hasDotClaude bool
	claude       []string // CLAUDE.md, .claude/CLAUDE.md
	agents       []string
	local        []string
}

func (in *Installation) level(dir string) level {
	return in.levels.get(dir, func() level {
		present := func(name string) []string {
			if path := filepath.Join(dir, name); exists(path) {
				return []string{path}
			}
			return nil
		}
		found := level{claude: present("CLAUDE.md"), agents: present("AGENTS.md"), local: present("CLAUDE.local.md")}
		// The user's own folder has been read already, as theirs.
		found.hasDotClaude = present(".claude") != nil && filepath.Join(dir, ".claude") != in.dir
		if found.hasDotClaude {
			found.claude = append(found.claude, present(".claude/CLAUDE.md")...)
			found.agents = append(found.agents, present(".claude/AGENTS.md")...)
		}
		return found
	})
}

// collector gathers one project's instruction files, each once.
type collector struct {
	*Installation
	project  memory.Project
	top      string
	excludes []string
	seen     map[string]bool
	files    []InstructionFile
	warnings []memory.Warning
	places   []string
}

func (in *Installation) instructionFiles(ctx context.Context, project memory.Project) *collector {
	c := &collector{Installation: in, project: project, top: project.Checkout(), seen: map[string]bool{}}
	for _, layer := range in.layers(project) {
		c.excludes = append(c.excludes, layer.Excludes...)
	}
	switch {
	case project.IsGlobal():
		c.collectGlobal()
	case project.Root != "" && in.agentsMode() != "managed-only":
		c.collectProject(ctx)
	}
	return c
}

func (in *Installation) agentsMode() string {
	plugins := in.userSettings().Plugins
	if mode := plugins["cc-plugin-agents-md@builtin"].Options.InstructionFiles; mode != "" {
		return mode
	}
	return plugins["agents-md@builtin"].Options.InstructionFiles
}

func (c *collector) collectGlobal() {
	managed, user := filepath.Join(c.config.ManagedDir, "CLAUDE.md"), filepath.Join(c.dir, "CLAUDE.md")
	c.places = append(c.places, managed, user)
	c.add(InstructionFile{Path: managed, Level: Managed, AtStart: true}, 0)
	if settings := c.managedSettings(); settings.ClaudeMd != "" {
		if info, err := os.Stat(settings.path); err == nil {
			c.files = append(c.files, InstructionFile{
				Path: settings.path, Locator: "managed:claudeMd", Level: Managed,
				Text: settings.ClaudeMd, Modified: info.ModTime(), AtStart: true,
			})
		}
	}
	if c.agentsMode() != "managed-only" {
		c.add(InstructionFile{Path: user, Level: User, AtStart: true}, 0)
		c.addRules(filepath.Join(c.dir, "rules"), InstructionFile{Level: User, AtStart: true})
	}
}

func (c *collector) collectProject(ctx context.Context) {
	var above []string
	hasClaude := false
	for dir := c.project.Dir; ; dir = filepath.Dir(dir) {
		above = append(above, dir)
		hasClaude = hasClaude || len(c.level(dir).claude)+len(c.level(dir).local) > 0
		if dir == filepath.Dir(dir) {
			break
		}
	}
	mode := c.agentsMode()
	withAgents := mode == "claude-md-and-agents-md" || !hasClaude && mode != "claude-md"
	c.places = append(c.places, filepath.Join(c.top, "CLAUDE.md"))
	for _, dir := range slices.Backward(above) {
		c.addLevel(dir, withAgents, true)
	}
	for _, dir := range c.nestedDirs(ctx, c.project, c.top) {
		c.addLevel(dir, withAgents, false)
	}
}

func (c *collector) addLevel(dir string, withAgents, atStart bool) {
	found := c.level(dir)
	// A worktree inside its main checkout has its own copy of the committed files.
	if dir != c.project.Root || c.top == c.project.Root {
		if withAgents {
			found.claude = slices.Concat(found.claude, found.agents)
		}
		for _, path := range found.claude {
			c.add(InstructionFile{Path: path, Level: Project, AtStart: atStart}, 0)
		}
		if found.hasDotClaude {
			c.addRules(filepath.Join(dir, ".claude", "rules"), InstructionFile{Level: Project, AtStart: atStart})
		}
	}
	for _, path := range found.local {
		c.add(InstructionFile{Path: path, Level: Local, AtStart: atStart}, 0)
	}
}

func (c *collector) addRules(dir string, template InstructionFile) {
	if template.Level != User && !c.mayFollow(dir, dir) {
		return
	}
	listing := source.List(dir, ".md")
	c.warnings, c.places = append(c.warnings, listing.Warnings...), append(c.places, listing.Folders...)
	for _, name := range slices.Sorted(slices.Values(listing.Files)) {
		template.Path, template.rule = filepath.Join(dir, name), true
		c.add(template, 0)
	}
}

// add reads one file and then what it imports.
func (c *collector) add(file InstructionFile, hops int) {
	info, err := os.Stat(file.Path)
	if errors.Is(err, fs.ErrNotExist) || hops > 0 && (err != nil || info.IsDir()) {
		return // most words after an @ are no file at all
	}
	resolved := change.Resolve(file.Path)
	if c.seen[resolved] || file.Level != Managed && c.excluded(file.Path) {
		return
	}
	file.inRepo = file.inRepo || c.inRepo(c.project, file.Path)
	if file.inRepo && !c.mayFollow(file.Path, file.Importer) {
		return
	}
	c.seen[resolved] = true
	if file.Text, info, err = textfile.Read(file.Path, textfile.MaxNote); err != nil {
		if hops == 0 || strings.EqualFold(filepath.Ext(file.Path), ".md") {
			c.warnings = append(c.warnings, textfile.Warn(file.Path, err))
		}
		return
	}
	paths := markdown.ParseFront(file.Text).Get("paths").List()
	if file.rule && len(paths) > 0 && !slices.Equal(paths, []string{"**"}) {
		file.AtStart = false
	}
	file.Modified, file.Locator = info.ModTime(), c.locator(file)
	c.files, c.places = append(c.files, file), append(c.places, file.Path)
	for _, target := range imports(file.Text) {
		if !filepath.IsAbs(target) && !strings.HasPrefix(target, "~/") {
			target = filepath.Join(filepath.Dir(file.Path), target)
		}
		target = c.env.Abs(target)
		if hops < maxImportHops {
			c.add(InstructionFile{
				Path: target, Level: file.Level, AtStart: file.AtStart, Importer: file.Path, inRepo: file.inRepo,
			}, hops+1)
		} else if exists(target) && !c.seen[change.Resolve(target)] {
			const problem = "more than 4 imports deep, so Claude Code does not load it; import it from higher up"
			c.warnings = append(c.warnings, memory.Warning{Path: target, Problem: problem})
		}
	}
}

// mayFollow keeps a repository's imports and links inside it until the user approves.
func (c *collector) mayFollow(path, importer string) bool {
	if importer == "" {
		importer = path
	}
	if !c.inRepo(c.project, importer) && importer == path || staysInRepo(c.project, path) ||
		c.approvals(c.project).Imports {
		return true
	}
	problem := "leads to " + change.Resolve(path) + ", outside the repository, which is not read; " + howToTrust
	c.warnings = append(c.warnings, memory.Warning{Path: importer, Problem: problem})
	return false
}

func (c *collector) excluded(path string) bool {
	return slices.ContainsFunc(c.excludes, func(pattern string) bool {
		matched, _ := doublestar.Match(pattern, filepath.ToSlash(path))
		return matched
	})
}

// locator names a file so that it is the same in every worktree and on every machine.
func (c *collector) locator(file InstructionFile) string {
	for _, base := range []struct{ dir, prefix string }{
		{c.top, ""}, {c.project.Root, ""}, {c.config.ManagedDir, "managed:"}, {c.dir, "user:"},
	} {
		if relative, err := filepath.Rel(base.dir, file.Path); err == nil && change.Within(base.dir, file.Path) {
			return base.prefix + filepath.ToSlash(relative)
		}
	}
	return filepath.ToSlash(c.env.Short(file.Path))
}
