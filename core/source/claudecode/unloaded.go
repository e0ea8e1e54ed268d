package claudecode

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/textfile"
)

// Loading is what Claude Code loads for a project, and from that what it was meant to load.
type Loading struct {
	Files []InstructionFile

	in      *Installation
	project memory.Project
	strays  []string
}

// Loading returns that of a project.
func (in *Installation) Loading(ctx context.Context, project memory.Project) Loading {
	loading := Loading{Files: in.LoadOrder(ctx, project), in: in, project: project}
	if _, off := in.instructionsOff(project); !off {
		loading.strays = slices.Concat(
			in.instructionFiles(ctx, memory.Global()).strays, in.instructionFiles(ctx, project).strays)
	}
	return loading
}

func (l Loading) loads(path string) bool {
	resolved := change.Resolve(path)
	return slices.ContainsFunc(l.Files, func(file InstructionFile) bool { return file.resolved == resolved })
}

// mayName reports whether path is a plain file with something in it. One outside the repository is none to a
// file that came with a clone, so that no fix leads there.
func (l Loading) mayName(from InstructionFile, path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0 && (!from.inRepo || staysInRepo(l.project, path))
}

// ImportCause is why an import brings nothing in.
type ImportCause int

// The causes.
const (
	NoSuchFile ImportCause = iota
	WrongBase              // the file is there, from the top of the project
	Unspaced               // the file is there, and what stands around its name hides it
	NotText                // the file is there, and Claude Code does not import its kind
)

// FailedImport is an @ that was meant as an import, and brings nothing in.
type FailedImport struct {
	Cause      ImportCause
	Start, End int    // of the @ and its path, in the file's text
	Corrected  string // what to write there, where that is known
	// Sure says that it can be nothing but an import that was meant to load.
	Sure bool
}

// FailedImports returns those of a Markdown file.
func (l Loading) FailedImports(file InstructionFile) (failed []FailedImport) {
	if !isMarkdown(file.Path) {
		return nil
	}
	for _, m := range file.mentions {
		if found, ok := l.failure(file, m); ok {
			failed = append(failed, found)
		}
	}
	return failed
}

func (l Loading) failure(file InstructionFile, m mention) (FailedImport, bool) {
	before, _ := utf8.DecodeLastRuneInString(file.Text[:m.at])
	if m.inCode || m.glued && before < utf8.RuneSelf && !strings.ContainsRune(`(["':`, before) {
		return FailedImport{}, false // an example, an address or a version
	}
	name := nameIn(m.word)
	if filepath.Ext(name) == "" {
		return FailedImport{}, false // a handle or a scope, even if a file has its name
	}
	found := FailedImport{Start: m.at, End: m.at + len("@"+name)}
	target := mention{word: name}.target()
	path := l.in.pathOf(target, file)
	fromTop := filepath.Join(l.project.Checkout(), target)
	switch {
	case exists(path) && (!l.mayName(file, path) || l.loads(path)):
		return found, false
	case exists(path) && !importable(path):
		found.Cause, found.Sure = NotText, standsAlone(file.Text, found)
		return found, found.Sure || isProse(path)
	case exists(path):
		found.Cause, found.Corrected = Unspaced, spaced(m, name)
		found.Sure = !m.glued || before >= utf8.RuneSelf // brackets and quotes may be there to make it a mere pointer
		return found, !m.isImport() || name != m.word    // or else it is excluded, too deep or not yet approved
	case !isMarkdown(name) && !standsAlone(file.Text, found):
		return found, false // as likely a package, a decorator or a bundler's alias
	case file.inRepo && l.mayName(file, fromTop) && importable(fromTop):
		relative, err := filepath.Rel(file.importsFrom(), fromTop)
		relative = strings.ReplaceAll(filepath.ToSlash(relative), " ", `\ `)
		found.Cause, found.Sure = WrongBase, true
		found.Corrected = spaced(mention{word: relative + m.word[len(name):], glued: m.glued}, relative)
		return found, err == nil && !l.loads(fromTop)
	}
	found.Sure = standsAlone(file.Text, found) && !isPersonal(target)
	return found, !m.glued && namesAFile(target)
}

// nameIn cuts a word where the sentence around it goes on without a space.
func nameIn(word string) string {
	for i, r := range word {
		goesOn := r >= utf8.RuneSelf && (unicode.IsPunct(r) || strings.HasSuffix(word[:i], ".md"))
		if goesOn || strings.ContainsRune(`"'`, r) {
			return strings.TrimRight(word[:i], closingMarks)
		}
	}
	return strings.TrimRight(word, closingMarks)
}

// spaced writes an import so that Claude Code sees it. The name is the start of the mention's word.
func spaced(m mention, name string) string {
	written := "@" + name
	if !(mention{word: name}).isImport() {
		written = "@./" + name
	}
	if m.glued {
		written = " " + written
	}
	if name != m.word {
		written += " "
	}
	return written
}

// standsAlone reports whether an import is all that its line says.
func standsAlone(text string, found FailedImport) bool {
	before := text[strings.LastIndexByte(text[:found.Start], '\n')+1 : found.Start]
	after, _, _ := strings.Cut(text[found.End:], "\n")
	return strings.Trim(before, "-*+ \t")+strings.TrimSpace(after) == ""
}

// namesAFile tells a path from a pattern, a placeholder or a package.
func namesAFile(target string) bool {
	isPath := strings.HasPrefix(target, "./") || strings.HasPrefix(target, "../") || strings.HasPrefix(target, "~/")
	return (isPath || isMarkdown(target)) && !strings.ContainsAny(target, "*<>{}[]$")
}

// isPersonal is true of the files that a team imports so that each member may have one.
func isPersonal(target string) bool {
	return strings.HasPrefix(target, "~/") || strings.Contains(strings.ToLower(filepath.Base(target)), "local")
}

// isProse is true of Markdown under another extension.
func isProse(path string) bool {
	return slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown"}, strings.ToLower(filepath.Ext(path)))
}

// FlattenedLink returns the path that is all a file holds, as a symbolic link does once it is copied as text.
func (l Loading) FlattenedLink(file InstructionFile) (string, bool) {
	target := strings.TrimSpace(file.Text)
	if !strings.HasSuffix(target, ".md") || strings.ContainsAny(target, "@\n") {
		return "", false
	}
	path := l.in.pathOf(target, file)
	return target, l.mayName(file, path) && !l.loads(path)
}

// ImportOf is how to import a path.
func ImportOf(path string) string {
	path = strings.ReplaceAll(path, " ", `\ `)
	return spaced(mention{word: path}, path)
}

// MisnamedRules returns the Markdown files among the rules that do not load, because their names do not end in ".md".
func (l Loading) MisnamedRules() []string {
	return slices.DeleteFunc(slices.Clone(l.strays), func(path string) bool {
		return !isProse(path) || l.loads(path) || l.loads(strings.TrimSuffix(path, filepath.Ext(path))+".md")
	})
}

// MisplacedLocal returns a CLAUDE.local.md that stands in the project's .claude, where Claude Code does not look.
func (l Loading) MisplacedLocal() (string, bool) {
	top := l.project.Checkout()
	if top == "" || !l.in.level(top).hasDotClaude {
		return "", false
	}
	path := filepath.Join(top, ".claude", "CLAUDE.local.md")
	text, _, _ := textfile.Read(path, textfile.MaxNote)
	return path, !isEmpty(text) && !l.loads(path)
}

// IsStub reports whether a file holds only the block that claude-mem writes, with no activity in it.
func (f InstructionFile) IsStub() bool {
	inner, opens := strings.CutPrefix(strings.TrimSpace(f.Text), "<claude-mem-context>")
	inner, closes := strings.CutSuffix(inner, "</claude-mem-context>")
	return opens && closes && !slices.ContainsFunc(strings.Split(inner, "\n"), func(line string) bool {
		isNotice := strings.HasPrefix(line, "<!--") && strings.HasSuffix(line, "-->")
		return !isNotice && !slices.Contains([]string{"", "# Recent Activity", "*No recent activity*"}, line)
	})
}
