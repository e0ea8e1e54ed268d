package claudecode

import (
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/textfile"
)

// form is how a link is written.
type form uint8

const (
	written  form = iota // [Title](file.md)
	quoted               // `file.md`
	wiki                 // [[file]], or [[name]]
	fileName             // file.md, and then what it is about
)

var linkPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\[((?:[^\[\]]|\[[^\[\]]*\])*)\]` +
		`[(（]<?((?:[^()<>]|\([^()]*\))+?\.md)(?:#[^()>]*)?>?(?: "[^"]*")?[)）]` +
		"|`([^`\\s]+\\.md)`" +
		`|\[\[([^\[\]|#]+)(?:#[^\[\]|]*)?(?:\|([^\[\]]*))?\]\]`)
})

var fileNamePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^[*\s]*([\pL\pN_.][\pL\pN_./\\#+-]*\.md)\**\s*(?:$|[—–:：]|-+ )`)
})

// Link is a place where a file names a note.
type Link struct {
	Line       int // from 1
	Start, End int // within that line
	Title      string
	Target     string // an absolute path
	// Lines is how many lines the index line takes when it opens with this link and exists to list notes,
	// and else 0.
	Lines int

	form form
	name string // of a wiki link
}

// Dead reports whether a link in an index leads to a file beside it that does not exist. A link that leaves
// the folder may be right where the folder is linked from, and a wiki link may wait for its note.
func (l Link) Dead(index string) bool {
	return l.form == written && filepath.Dir(l.Target) == filepath.Dir(index) && !textfile.Exists(l.Target)
}

// leadsTo reports whether the link names this note.
func (l Link) leadsTo(note *memory.Entry) bool {
	return textfile.SamePath(l.Target, note.Path) || l.form == wiki && slices.Contains(WikiNames(note), l.name)
}

// Links finds the links of a Markdown file at path.
func Links(path string, lines []string) []Link {
	var links []Link
	for _, line := range indexLines(path, lines, mayLink) {
		links = append(links, line.links...)
	}
	return links
}

func mayLink(line string) bool {
	return strings.Contains(line, ".md") || strings.Contains(line, ".MD") || opensWithWikiLink(line)
}

func opensWithWikiLink(line string) bool {
	return strings.HasPrefix(strings.TrimLeft(line[markdown.BulletWidth(line):], "*| "), "[[")
}

// linksIn reads one line. Wiki links count only where the line opens with one: elsewhere they are cross-references.
func linksIn(path, line string, number int) []Link {
	var links []Link
	add := func(link Link, target string) {
		if !strings.Contains(target, "://") {
			link.Line, link.Target = number, resolveTarget(path, target)
			links = append(links, link)
		}
	}
	bullet, listsWikiLinks := markdown.BulletWidth(line), opensWithWikiLink(line)
	if bullet > 0 && !strings.HasPrefix(line[bullet:], "[") {
		if match := fileNamePattern().FindStringSubmatchIndex(line[bullet:]); match != nil {
			start, end := bullet+match[2], bullet+match[3]
			add(Link{Start: start, End: end, form: fileName}, strings.TrimPrefix(line[start:end], "memory/"))
		}
	}
	for _, match := range linkPattern().FindAllStringSubmatchIndex(line, -1) {
		group := func(n int) string { return line[max(match[2*n], 0):max(match[2*n+1], 0)] }
		link := Link{Start: match[0], End: match[1]}
		switch {
		case group(2) != "":
			link.Title = group(1)
			add(link, group(2))
		case group(3) != "":
			link.form = quoted
			add(link, strings.TrimPrefix(group(3), "memory/"))
		case listsWikiLinks:
			link.form, link.name, link.Title = wiki, group(4), group(5)
			add(link, strings.TrimSuffix(link.name, ".md")+".md")
		}
	}
	return links
}

func resolveTarget(from, target string) string {
	if unescaped, err := url.PathUnescape(target); err == nil {
		target = unescaped
	}
	target = strings.ReplaceAll(strings.ReplaceAll(target, `\_`, "_"), `\`, "/")
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(filepath.Dir(from), target)
}

func escapeTarget(path string) string {
	escapes := strings.NewReplacer("%", "%25", " ", "%20", "(", "%28", ")", "%29", "#", "%23")
	return escapes.Replace(filepath.ToSlash(path))
}

func stemOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// WikiNames are the spellings by which a [[link]] names a note.
func WikiNames(note *memory.Entry) []string {
	stem := stemOf(note.Path)
	names := []string{
		filepath.Base(note.Path), stem, strings.ReplaceAll(stem, "_", "-"), strings.ReplaceAll(stem, "-", "_"),
	}
	if note.Name != "" {
		names = append(names, note.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Retarget makes the links to one note lead to another: [[wiki links]] and Markdown links in the body of from.
func Retarget(from, old, successor *memory.Entry) string {
	name := stemOf(successor.Path)
	if successor.Name != "" && !strings.ContainsAny(successor.Name, "[]") {
		name = successor.Name
	}
	var pairs []string
	for _, spelling := range WikiNames(old) {
		if successor.Shape != memory.Note { // no [[link]] can name it, so its file is named in plain words
			pairs = append(pairs, "[["+spelling+"]]", filepath.Base(successor.Path))
			continue
		}
		pairs = append(pairs, "[["+spelling+"]]", "[["+name+"]]", `\[\[`+spelling+`\]\]`, `\[\[`+name+`\]\]`)
	}
	lines := strings.Split(from.Text, "\n")
	target, _ := filepath.Rel(filepath.Dir(from.Path), successor.Path)
	for _, found := range indexLines(from.Path, lines, mayName(old)) {
		for _, link := range slices.Backward(found.links) {
			if line := lines[link.Line-1]; link.form == written && link.leadsTo(old) {
				retargeted := "[" + link.Title + "](" + escapeTarget(target) + ")"
				lines[link.Line-1] = line[:link.Start] + retargeted + line[link.End:]
			}
		}
	}
	replacer := strings.NewReplacer(pairs...)
	for i, kind := range markdown.Classify(lines) {
		if kind == markdown.Plain {
			lines[i] = replacer.Replace(lines[i])
		}
	}
	return strings.Join(lines, "\n")
}

// mayName spares the lines that cannot name a note, which keeps a bulk action linear in practice.
func mayName(note *memory.Entry) func(line string) bool {
	name := textfile.PathKey(filepath.Base(note.Path))
	return func(line string) bool {
		return strings.Contains(textfile.PathKey(line), name) || strings.ContainsAny(line, `%\`) ||
			opensWithWikiLink(line)
	}
}
