package claudecode

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"

	"memtend/core/change"
	"memtend/core/memory"
)

// IndexName is the file of a memory folder that Claude Code loads.
const IndexName = "MEMORY.md"

const maxSlug = 200

// Slug is the name of a directory's folder under Claude Code's projects.
func Slug(path string) string {
	var hash int32
	var slug []byte
	for _, unit := range utf16.Encode([]rune(path)) {
		hash = hash*31 + int32(unit)
		if lower := unit | 0x20; (lower < 'a' || lower > 'z') && (unit < '0' || unit > '9') {
			unit = '-'
		}
		slug = append(slug, byte(unit))
	}
	if len(slug) <= maxSlug {
		return string(slug)
	}
	return string(slug[:maxSlug]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}

// Folder is a directory of notes with an index.
type Folder struct {
	Dir string
	// Prefix starts the locator of each of its entries. It is empty for a project's main folder.
	Prefix string
	Agent  string // the subagent that it belongs to
	InRepo bool
	Shared bool
}

// Index is the path of the folder's index.
func (f Folder) Index() string { return filepath.Join(f.Dir, IndexName) }

// ProjectsDir is where Claude Code keeps a folder for each directory that it was started in.
func (in *Installation) ProjectsDir() string { return filepath.Join(in.dir, "projects") }

// DefaultDir is a project's memory folder when no setting moves it.
func (in *Installation) DefaultDir(project memory.Project) string {
	switch {
	case project.Folder != "":
		return filepath.Join(project.Folder, "memory")
	case project.Root != "":
		return filepath.Join(in.folderOf(project.Root), "memory")
	}
	return ""
}

// Main returns the folder whose index Claude Code loads for a project. Its Dir
// is empty for a project that is known only by name. When the user's settings
// give all projects one folder, its entries are global.
func (in *Installation) Main(project memory.Project) (folder Folder, global bool, warnings []memory.Warning) {
	for _, layer := range in.layers(project) {
		dir := layer.AutoMemoryDirectory
		if dir == "" {
			continue
		} else if isRelative(dir) {
			break // Claude Code then takes the default, and asks no weaker setting
		}
		dir = norm.NFC.String(in.env.Abs(dir)) // as Claude Code does, even where accents of two forms make two names
		ownSetting := layer.path != in.userSettings().path && layer.path != in.managedSettings().path
		if ownSetting && !staysInRepo(project, dir) && !in.approvals(project).Trusted {
			problem := "autoMemoryDirectory leads outside the repository, so it is not followed; " + howToTrust
			warnings = append(warnings, memory.Warning{Path: layer.path, Problem: problem})
			continue
		}
		if ownSetting || project.Folder == "" || project.Root != "" {
			return Folder{Dir: dir, InRepo: ownSetting && in.inRepo(project, dir)}, !ownSetting, warnings
		}
	}
	return Folder{Dir: in.DefaultDir(project)}, false, warnings
}

func isRelative(path string) bool { return !filepath.IsAbs(path) && !strings.HasPrefix(path, "~/") }

// RelativeFolder is an autoMemoryDirectory that Claude Code ignores because it is relative.
type RelativeFolder struct {
	Path, Text string // of the settings file
	Value      string
	Meant      string // the folder, taken from the project's directory
	Personal   bool   // the file is for one project on one machine, so an absolute path may stand in it
}

// RelativeFolder returns the setting that would move a project's memory, if it is relative.
func (in *Installation) RelativeFolder(project memory.Project) (RelativeFolder, bool) {
	for _, layer := range in.layers(project) {
		if dir := layer.AutoMemoryDirectory; dir != "" {
			return RelativeFolder{
				Path: layer.path, Text: layer.text, Value: dir, Meant: filepath.Join(project.Checkout(), dir),
				Personal: filepath.Base(layer.path) == localSettings,
			}, isRelative(dir)
		}
	}
	return RelativeFolder{}, false
}

const howToTrust = "approve it in Claude Code, or set trust_repo for this project"

// Folders returns the memory folders that hold a project's own entries.
func (in *Installation) Folders(project memory.Project) ([]Folder, []memory.Warning) {
	var folders []Folder
	main, global, warnings := in.Main(project)
	if main.Dir != "" && global == project.IsGlobal() {
		folders = append(folders, main)
	}
	agents := func(parent string, template Folder) {
		found, _ := os.ReadDir(parent)
		for _, agent := range found {
			folder := template
			folder.Dir, folder.Agent = filepath.Join(parent, agent.Name()), agent.Name()
			folder.Prefix = filepath.Base(parent) + ":" + agent.Name() + "/"
			if agent.IsDir() || agent.Type()&os.ModeSymlink != 0 {
				folders = append(folders, folder)
			}
		}
	}
	if project.IsGlobal() {
		agents(filepath.Join(in.dir, "agent-memory"), Folder{})
	} else if top := project.Checkout(); top != "" && in.level(top).hasDotClaude && !change.Within(top, in.dir) {
		agents(filepath.Join(top, ".claude", "agent-memory"), Folder{InRepo: true, Shared: true})
		agents(filepath.Join(top, ".claude", "agent-memory-local"), Folder{InRepo: true})
	}
	return folders, warnings
}
