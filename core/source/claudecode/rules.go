package claudecode

import (
	"slices"
	"strings"

	"memtend/core/markdown"
)

// isScoped reports whether a rule waits until Claude reads a file that its paths match.
func isScoped(text string) bool {
	front := markdown.ParseFront(text)
	field := front.Get("paths")
	return narrows(field) && isStrict(text, front, field)
}

// narrows reports whether a field's patterns leave any file out.
func narrows(field markdown.Field) bool {
	return field.Value != "null" && slices.ContainsFunc(field.List(), func(pattern string) bool {
		pattern = strings.TrimSuffix(pattern, "/**")
		return pattern != "" && pattern != "**"
	})
}

// isStrict reports whether Claude Code sees a field, where our own reading of front matter forgives more.
func isStrict(text string, front markdown.Front, field markdown.Field) bool {
	if field.Line == 0 || !strings.HasPrefix(text, "---") {
		return false
	}
	lines := strings.SplitN(text, "\n", field.Line+1)
	first, line := lines[front.Fields[0].Line-1], lines[field.Line-1]
	indent := first[:len(first)-len(strings.TrimLeft(first, " "))]
	key, value, _ := strings.Cut(line+" ", ":")
	return strings.HasPrefix(key, indent) &&
		strings.Trim(strings.TrimRight(key[len(indent):], " "), `"'`) == field.Key &&
		strings.IndexAny(value, " \t") == 0
}

// IgnoredScope returns the field with which a rule that always loads was meant to be kept to some files.
func (f InstructionFile) IgnoredScope() (markdown.Field, bool) {
	front := markdown.ParseFront(f.Text)
	if !f.rule || isScoped(f.Text) || front.Get("alwaysapply").Value == "true" {
		return markdown.Field{}, false
	}
	for _, key := range []string{"paths", "globs", "applyto"} { // ours, Cursor's and Copilot's
		field := front.Get(key)
		if field.Line > 0 && narrows(field) && !slices.Contains(field.List(), "**/*") && field.Value != "*" {
			return field, true
		}
	}
	return markdown.Field{}, false
}

// ScopedBy reports whether a rule would be scoped, were one of its lines written another way.
func (f InstructionFile) ScopedBy(line, corrected string) bool {
	return isScoped(strings.Replace(f.Text, line, corrected, 1))
}
