package claudecode

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/textfile"
)

// Relink mends a file's links for a note's new name or place. The file is at path, and is going to newPath.
func Relink(text, path, newPath string, old, moved *memory.Entry) string {
	lines := strings.Split(text, "\n")
	for _, link := range slices.Backward(Links(path, lines)) {
		target := link.Target
		if textfile.SamePath(target, old.Path) {
			target = moved.Path
		} else if filepath.Dir(path) == filepath.Dir(newPath) || !textfile.Exists(target) {
			continue
		}
		line := lines[link.Line-1]
		lines[link.Line-1] = line[:link.Start] + link.leadingTo(line[link.Start:link.End], newPath,
			target) + line[link.End:]
	}
	kept := WikiNames(moved)
	for i, kind := range markdown.Classify(lines) {
		for _, name := range WikiNames(old) {
			if kind != markdown.Plain || slices.Contains(kept, name) {
				continue
			}
			for _, end := range []string{"]]", "|", "#"} {
				lines[i] = strings.ReplaceAll(lines[i], "[["+name+end, "[["+stemOf(moved.Path)+end)
			}
		}
	}
	return strings.Join(lines, "\n")
}

var writtenTarget = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(\][(（]<?).+?\.md`) })

// leadingTo rewrites a link's own text, which stands in the file at from, so that it leads to a target.
func (l Link) leadingTo(text, from, target string) string {
	oldName, newName := filepath.Base(l.Target), filepath.Base(target)
	switch l.form {
	case wiki:
		return text
	case written:
		title, rest := l.Title, text[len("[")+len(l.Title):]
		if title == oldName {
			title = newName
		} else if title == stemOf(oldName) {
			title = stemOf(newName)
		}
		relative, _ := filepath.Rel(filepath.Dir(from), target)
		match := writtenTarget().FindStringSubmatch(rest)
		return "[" + title + match[1] + escapeTarget(relative) + rest[len(match[0]):]
	}
	return strings.Replace(text, oldName, newName, 1)
}

// FileName makes a note's file name of a title.
func FileName(title string) string {
	const longest = 48
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	name := []rune(strings.Join(words, "-"))
	stem := strings.TrimRight(string(name[:min(len(name), longest)]), "-")
	if stem == "" || slices.Contains([]string{"memory", "claude", "agents"}, stem) { // names that Claude Code loads
		stem = strings.TrimPrefix(stem+"-notes", "-")
	}
	return stem + ".md"
}

// NoteText writes a new note's file.
func NoteText(note *memory.Entry) string {
	return "---\n" + markdown.FieldLine("name", stemOf(note.Path)) + "\n" +
		markdown.FieldLine("description", note.Description) + "\nmetadata:\n  " + markdown.FieldLine("type",
		note.Kind) +
		"\n---\n\n" + note.Text + "\n"
}

// Renamed returns a note's file with its new name, if its front matter called it by its old file name.
func Renamed(text, oldPath, newPath string) string {
	name := markdown.ParseFront(text).Get("name")
	if !slices.Contains(WikiNames(&memory.Entry{Path: oldPath}), name.Value) {
		return text
	}
	return name.Set(text, stemOf(newPath))
}
