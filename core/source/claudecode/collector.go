package claudecode

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/textfile"
)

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
		}
		if found.hasDotClaude || filepath.Join(dir, ".claude") == in.dir {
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
	// unapproved add their files last, since another way may still load one of them.
	unapproved []func()
	strays     []string // files among the rules that Claude Code does not take for one
}

func (in *Installation) instructionFiles(ctx context.Context, project memory.Project) *collector {
	return in.collected.get(project.Key+"\x00"+project.Dir, func() *collector {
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
	})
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
	c.add(InstructionFile{Path: managed, Level: Managed}, route{atStart: true})
	if settings := c.managedSettings(); settings.ClaudeMd != "" {
		if info, err := os.Stat(settings.path); err == nil {
			c.files = append(c.files, InstructionFile{
				Path: settings.path, Locator: "managed:claudeMd", Level: Managed,
				Text: settings.ClaudeMd, Modified: info.ModTime(), AtStart: true, resolved: settings.path,
			})
		}
	}
	if c.agentsMode() != "managed-only" {
		c.add(InstructionFile{Path: user, Level: User}, route{atStart: true})
		c.addRules(filepath.Join(c.dir, "rules"), User, true)
	}
}

func (c *collector) collectProject(ctx context.Context) {
	var above []string
	for dir := c.project.Dir; ; dir = filepath.Dir(dir) {
		above = append(above, dir)
		if dir == filepath.Dir(dir) {
			break
		}
	}
	c.places = append(c.places, filepath.Join(c.top, "CLAUDE.md"))
	nested := c.nestedDirs(ctx, c.project, c.top)
	hasAgents := func(dir string) bool { return len(c.level(dir).agents) > 0 }
	mode := c.agentsMode()
	withAgents := mode != "claude-md" && slices.ContainsFunc(slices.Concat(above, nested), hasAgents) &&
		(mode == "claude-md-and-agents-md" || !slices.ContainsFunc(above, c.hidesAgents))
	for _, dir := range slices.Backward(above) {
		c.addLevel(dir, withAgents, true)
	}
	for _, dir := range nested {
		c.addLevel(dir, withAgents, false)
	}
	for _, add := range c.unapproved {
		add()
	}
}

// levelHere leaves out the committed files of a main checkout that a worktree is inside: it has its own copy.
func (c *collector) levelHere(dir string) level {
	if change.Within(c.project.Root, dir) && !change.Within(c.top, dir) {
		return level{local: c.level(dir).local}
	}
	return c.level(dir)
}

// hidesAgents reports whether a directory has a CLAUDE.md that loads, which keeps every AGENTS.md from loading.
func (c *collector) hidesAgents(dir string) bool {
	found := c.levelHere(dir)
	return slices.ContainsFunc(slices.Concat(found.claude, found.local), func(path string) bool {
		text, _, _ := textfile.Read(path, textfile.MaxNote)
		return !isEmpty(text) && !c.excluded(path)
	})
}

func (c *collector) addLevel(dir string, withAgents, atStart bool) {
	found := c.levelHere(dir)
	for _, path := range found.claude {
		c.add(InstructionFile{Path: path, Level: Project}, route{atStart: atStart})
	}
	if withAgents {
		for _, path := range found.agents {
			c.add(InstructionFile{Path: path, Level: Project, agents: true}, route{atStart: atStart})
		}
	}
	if found.hasDotClaude {
		c.addRules(filepath.Join(dir, ".claude", "rules"), Project, atStart)
	}
	for _, path := range found.local {
		c.add(InstructionFile{Path: path, Level: Local}, route{atStart: atStart})
	}
}

func (c *collector) addRules(dir string, level Level, atStart bool) {
	if level != User && !c.mayFollow(dir, dir) {
		return
	}
	listing := source.ListAll(dir)
	c.warnings, c.places = append(c.warnings, listing.Warnings...), append(c.places, listing.Folders...)
	for _, name := range slices.Sorted(slices.Values(listing.Files)) {
		if path := filepath.Join(dir, name); strings.HasSuffix(name, ".md") {
			c.add(InstructionFile{Path: path, Level: level, rule: true}, route{atStart: atStart, fromRule: true})
		} else {
			c.strays = append(c.strays, path)
		}
	}
}

// route is how a file was reached.
type route struct {
	hops     int // of imports
	atStart  bool
	fromRule bool // each file that a rule leads to is scoped by its own paths, and by no other's
}

// add reads one file and then what it imports.
func (c *collector) add(file InstructionFile, by route) {
	info, err := os.Stat(file.Path)
	if errors.Is(err, fs.ErrNotExist) || by.hops > 0 && (err != nil || info.IsDir()) {
		return // most words after an @ are no file at all
	}
	file.resolved = change.Resolve(file.Path)
	if c.seen[file.resolved] || file.Level != Managed && c.excluded(file.Path) {
		return
	}
	file.inRepo = file.inRepo || c.inRepo(c.project, file.Path)
	if file.inRepo && !c.mayFollow(file.Path, file.Importer) {
		return
	}
	if by.atStart && c.awaitsApproval(file) {
		by.atStart = false
		c.unapproved = append(c.unapproved, func() { c.add(file, by) })
		return
	}
	c.seen[file.resolved] = true
	if file.Text, info, err = textfile.Read(file.Path, textfile.MaxNote); err != nil {
		if by.hops == 0 || isMarkdown(file.Path) {
			c.warnings = append(c.warnings, textfile.Warn(file.Path, err))
		}
		return
	}
	c.places = append(c.places, file.Path)
	if isEmpty(file.Text) {
		return
	}
	file.AtStart = by.atStart && (!by.fromRule || !isScoped(file.Text))
	file.Modified, file.Locator, file.mentions = info.ModTime(), c.locator(file), mentions(file.Text)
	c.files = append(c.files, file)
	by.hops++
	for _, m := range file.mentions {
		target := c.pathOf(m.target(), file)
		switch {
		case !m.isImport() || !importable(target):
		case by.hops <= maxImportHops:
			c.add(InstructionFile{
				Path: target, Level: file.Level, Importer: file.Path, inRepo: file.inRepo, agents: file.agents,
			}, by)
		case exists(target) && !c.seen[change.Resolve(target)]:
			const problem = "more than 4 imports deep, so Claude Code does not load it; import it from higher up"
			c.warnings = append(c.warnings, memory.Warning{Path: target, Problem: problem})
		}
	}
}

// pathOf returns what an import names. A file that is a link imports from where the link leads.
func (in *Installation) pathOf(target string, importer InstructionFile) string {
	if strings.HasPrefix(target, "/") { // on Windows, the top of the drive
		target = filepath.VolumeName(importer.Path) + target
	} else if isRelative(target) {
		target = filepath.Join(importer.importsFrom(), target)
	}
	return in.env.Abs(target)
}

// awaitsApproval reports whether Claude Code asks before it follows an import, or a link among the rules,
// because that leads out of the directory where it starts.
func (c *collector) awaitsApproval(file InstructionFile) bool {
	followed := file.Importer != "" || file.rule && file.resolved != file.Path
	return followed && (file.Level == Project || file.Level == Local) &&
		!change.Within(c.project.Dir, file.resolved) && !c.approvals(c.project).Imports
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
