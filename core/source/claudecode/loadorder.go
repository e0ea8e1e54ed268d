package claudecode

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memtend/core/change"
	"memtend/core/memory"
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
	agents   bool // an AGENTS.md, or what one imports
	mentions []mention
	resolved string // Path, with its links followed
	inRepo   bool
}

// Units is how much of the file reaches Claude.
func (f InstructionFile) Units() int { return Measure(f.Text, false).Units }

// importsFrom is the directory from which its imports start. It keeps the spelling of Path where it can,
// since ids are made from that.
func (f InstructionFile) importsFrom() string {
	if dir := filepath.Dir(f.Path); f.resolved == f.Path || change.Resolve(dir) == filepath.Dir(f.resolved) {
		return dir
	}
	return filepath.Dir(f.resolved)
}

// LoadOrder returns the instruction files of a project, global ones included, in the order that they load.
func (in *Installation) LoadOrder(ctx context.Context, project memory.Project) []InstructionFile {
	if _, off := in.instructionsOff(project); off {
		return nil
	}
	global, own := in.instructionFiles(ctx, memory.Global()), in.instructionFiles(ctx, project)
	var files []InstructionFile
	dropped, listed := map[string]bool{}, map[string]bool{}
	for _, file := range slices.Concat(global.files, own.files) {
		// A project's excludes reach the user's files too.
		dropped[file.Path] = dropped[file.Importer] || file.Level == User && own.excluded(file.Path)
		if !dropped[file.Path] && !listed[file.resolved] {
			files, listed[file.resolved] = append(files, file), true
		}
	}
	return withoutCopies(files)
}

// withoutCopies leaves out each file from an AGENTS.md that says just what another of the project's says.
func withoutCopies(files []InstructionFile) []InstructionFile {
	if !slices.ContainsFunc(files, func(file InstructionFile) bool { return file.agents }) {
		return files
	}
	said := map[string]bool{}
	for _, file := range files {
		if !file.agents && file.AtStart && (file.Level == Project || file.Level == Local) {
			said[sentText(file.Text)] = true
		}
	}
	return slices.DeleteFunc(files, func(file InstructionFile) bool { return file.agents && said[sentText(file.Text)] })
}

func sentText(text string) string {
	var sent strings.Builder
	for _, line := range sentLines(text, false) {
		sent.WriteString(line.text + "\n")
	}
	return sent.String()
}

// isEmpty reports whether nothing is left of a file once its front matter and comments are gone.
func isEmpty(text string) bool {
	said := strings.TrimSpace(text)
	return said == "" || (said[0] == '-' || said[0] == '<') && Measure(text, false).Units == 0
}
