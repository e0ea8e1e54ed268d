package claudecode

import (
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
)

// Words before a link, up to this length, only label it. More make the line a fact of its own.
const maxLabel = 60

var linkPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)" + `\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(<?((?:[^()<>#]|\([^()]*\))+\.md)(?:#[^()>]*)?>?(?: "[^"]*")?\)` +
		"|`([^`\\s]+\\.md)`")
})

// Link is a place where a file names a note, by a Markdown link or in backticks.
type Link struct {
	Line       int // from 1
	Start, End int // within that line
	Title      string
	Target     string // an absolute path
	Backticks  bool
	// Lines is how many lines the index line takes when it exists only for this
	// link, and 0 when the line says something else too.
	Lines int
}

// Links finds the links of a Markdown file at path.
func Links(path string, lines []string) []Link {
	return linksWhere(path, lines, func(line string) bool { return strings.Contains(line, ".md") || strings.Contains(line, ".MD") })
}

func linksWhere(path string, lines []string, worthParsing func(line string) bool) []Link {
	var links []Link
	kinds, bound := markdown.Classify(lines), secret.BoundLines(lines)
	for i, line := range lines {
		if kinds[i] != markdown.Plain || !worthParsing(line) {
			continue
		}
		first, written := len(links), 0
		for _, match := range linkPattern().FindAllStringSubmatchIndex(line, -1) {
			link := Link{Line: i + 1, Start: match[0], End: match[1], Backticks: match[2] < 0}
			var target string
			if link.Backticks {
				target = strings.TrimPrefix(line[match[6]:match[7]], "memory/")
			} else {
				link.Title, target = line[match[2]:match[3]], line[match[4]:match[5]]
			}
			if strings.Contains(target, "://") {
				continue
			}
			if unescaped, err := url.PathUnescape(target); err == nil {
				target = unescaped
			}
			if link.Target = filepath.Clean(target); !filepath.IsAbs(target) {
				link.Target = filepath.Join(filepath.Dir(path), target)
			}
			if !link.Backticks {
				written++
			}
			links = append(links, link)
		}
		// A line inside a private span is no note's own: moving it, or quoting it, would take it out of its span.
		if first < len(links) && !bound[i] && links[first].owns(line, written, len(links)-first) {
			links[first].Lines = 1 + continuation(lines[i:])
		}
	}
	return links
}

// owns decides whether a line's first link is what the line is for. A link that
// opens the line is; one after a label is only when the line has no other.
func (l Link) owns(line string, written, all int) bool {
	label := strings.Trim(line[min(markdown.BulletWidth(line), l.Start):l.Start], "*_| \t")
	if level, _ := markdown.HeadingOf(line); level > 0 || utf8.RuneCountInString(label) > maxLabel {
		return false
	}
	if label == "" && !l.Backticks {
		rest := strings.TrimLeft(line[l.End:], "*_,;·/|+&、， ")
		return written == 1 || !strings.HasPrefix(rest, "[") && !strings.HasPrefix(rest, "and [")
	}
	return all == 1
}

// continuation counts the wrapped lines below a bullet.
func continuation(lines []string) int {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	count := 0
	for _, line := range lines[1:] {
		if strings.TrimSpace(line) == "" || indent(line) <= indent(lines[0]) || markdown.BulletWidth(line) > 0 {
			break
		}
		count++
	}
	return count
}

func (l Link) pointer(path string, lines []string) memory.Pointer {
	text := strings.Join(lines[l.Line-1:l.Line-1+l.Lines], "\n")
	hook := strings.TrimLeft(text[l.End:], "*_ —–-:：|)")
	if label := strings.Trim(text[min(markdown.BulletWidth(text), l.Start):l.Start], "*_| —–-:：("); strings.Trim(hook, ".。 ") == "" {
		hook = label
	}
	return memory.Pointer{Path: path, Line: l.Line, Text: text, Title: l.Title, Hook: strings.TrimRight(hook, "| ")}
}

// IndexLine writes the line that lists a note in an index. It is redacted, since an index is sent with every conversation.
func IndexLine(index string, note *memory.Entry) string {
	target, _ := filepath.Rel(filepath.Dir(index), note.Path)
	hook := note.Description
	if hook == "" {
		hook = markdown.Title(note.Text)
	}
	title, hook := secret.Redact(note.Title), secret.Redact(hook)
	line := "- [" + strings.NewReplacer("[", "(", "]", ")").Replace(title) + "](" + escapeTarget(target) + ")"
	if hook == "" || hook == title {
		return line
	}
	return line + " — " + strings.Join(strings.Fields(hook), " ")
}

func escapeTarget(path string) string {
	return strings.NewReplacer("%", "%25", " ", "%20", "(", "%28", ")", "%29", "#", "%23").Replace(filepath.ToSlash(path))
}
