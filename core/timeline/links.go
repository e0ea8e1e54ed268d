package timeline

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"memtend/core/memory"
)

// linkPattern matches code first, so that a link inside code is passed over.
var linkPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?s:```.*?```)|`[^`\n]*`" +
		`|\[\[([^\[\]|#\n]+)(?:#[^\[\]|\n]*)?(?:\|([^\[\]\n]*))?\]\]` +
		`|\[([^\[\]\n]*)\]\(<?([^()<>:#\n]+\.(?i:md))(?:#[^()\n]*)?>?\)`)
})

// Link is a place in an entry's text that points at another entry.
type Link struct {
	Start, End int // bytes of the text
	Label      string
	Target     *memory.Entry
}

// scopedName is something that an entry is called within a project.
type scopedName struct{ project, name string }

// Graph knows how a set of entries refer to each other.
type Graph struct {
	byID       map[string]*memory.Entry
	byName     map[scopedName]*memory.Entry
	byFile     map[scopedName]*memory.Entry
	backlinks  map[string][]*memory.Entry
	supersedes map[string][]*memory.Entry
}

// NewGraph follows the links of every entry.
func NewGraph(entries []*memory.Entry) *Graph {
	g := &Graph{
		byID:   make(map[string]*memory.Entry, len(entries)),
		byName: map[scopedName]*memory.Entry{}, byFile: map[scopedName]*memory.Entry{},
		backlinks: map[string][]*memory.Entry{}, supersedes: map[string][]*memory.Entry{},
	}
	for _, entry := range entries {
		g.byID[entry.ID] = entry
		offer(g.byName, entry, entry.Name)
		offer(g.byName, entry, entry.Key)
		if entry.Shape == memory.Note {
			offer(g.byFile, entry, entry.File())
		}
	}
	for _, entry := range entries {
		// Claude Code's links give a name, but real ones often give the file's.
		stem := strings.TrimSuffix(path.Base(entry.File()), ".md")
		if entry.Shape == memory.Note && g.byName[nameIn(entry.Project, stem)] == nil {
			offer(g.byName, entry, stem)
		}
	}
	for _, entry := range entries {
		for _, target := range g.targets(entry) {
			g.backlinks[target.ID] = append(g.backlinks[target.ID], entry)
		}
		if entry.SupersededBy != "" {
			g.supersedes[entry.SupersededBy] = append(g.supersedes[entry.SupersededBy], entry)
		}
	}
	return g
}

// offer files an entry under a name, unless one that is still in play has it.
func offer(index map[scopedName]*memory.Entry, entry *memory.Entry, name string) {
	if name == "" {
		return
	}
	key := nameIn(entry.Project, name)
	if holder := index[key]; holder == nil || holder.Retired() {
		index[key] = entry
	}
}

// nameIn folds the spellings that Claude Code itself treats as one name.
func nameIn(project, name string) scopedName {
	name = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(name)), ".md")
	return scopedName{project, strings.Map(func(r rune) rune {
		if r == '_' || r == ' ' {
			return '-'
		}
		return r
	}, name)}
}

// Links finds the [[names]], [[ids]] and Markdown links in text that lead from entry to another.
func (g *Graph) Links(entry *memory.Entry, text string) []Link {
	if !strings.Contains(text, "[[") && !strings.Contains(text, "](") {
		return nil
	}
	var links []Link
	for _, match := range linkPattern().FindAllStringSubmatchIndex(text, -1) {
		group := func(n int) string {
			if match[2*n] < 0 {
				return ""
			}
			return text[match[2*n]:match[2*n+1]]
		}
		link := Link{Start: match[0], End: match[1]}
		if name := group(1); name != "" {
			link.Label, link.Target = cmp.Or(group(2), name), g.named(entry.Project, name)
		} else if file, err := url.PathUnescape(group(4)); err == nil && file != "" {
			link.Label, link.Target = group(3), g.byFile[nameIn(entry.Project, path.Join(path.Dir(entry.File()), file))]
		}
		if link.Target != nil && link.Target != entry {
			links = append(links, link)
		}
	}
	return links
}

func (g *Graph) named(project, name string) *memory.Entry {
	return cmp.Or(g.byName[nameIn(project, name)], g.byName[nameIn(memory.GlobalKey, name)], g.byID[name])
}

func (g *Graph) targets(entry *memory.Entry) []*memory.Entry {
	var targets []*memory.Entry
	for _, link := range g.Links(entry, entry.Text) {
		if !slices.Contains(targets, link.Target) {
			targets = append(targets, link.Target)
		}
	}
	return targets
}
