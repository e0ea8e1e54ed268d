package exchange

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/timeline"
)

// maxNameRunes keeps a name of four-byte characters, with an id, under the usual 255 bytes.
const maxNameRunes = 56

// vaultPage is one file of an Obsidian vault.
type vaultPage struct {
	Path     string // with forward slashes, inside the vault
	Text     string
	Modified time.Time
}

// vaultPages writes each entry as a Markdown note in a folder for its project. Links
// between entries become links between their notes.
func vaultPages(entries []*memory.Entry) []vaultPage {
	graph, names := timeline.NewGraph(entries), pageNames(entries)
	pages := make([]vaultPage, len(entries))
	for i, entry := range entries {
		var page strings.Builder
		writeProperties(&page, entry)
		done := 0
		for _, link := range graph.Links(entry, entry.Text) {
			page.WriteString(entry.Text[done:link.Start] + wikiLink(names[link.Target.ID], link.Label))
			done = link.End
		}
		page.WriteString(strings.TrimRight(entry.Text[done:], "\n") + "\n")
		event := graph.Event(entry)
		for _, old := range event.Supersedes {
			fmt.Fprintf(&page, "\nSupersedes %s\n", wikiLink(names[old.ID], old.Title))
		}
		if successor := event.SupersededBy; successor != nil {
			fmt.Fprintf(&page, "\nSuperseded by %s\n", wikiLink(names[successor.ID], successor.Title))
		}
		pages[i] = vaultPage{names[entry.ID] + ".md", page.String(), entry.Updated}
	}
	return pages
}

// pageNames gives each entry a path without its extension. Entries whose names
// differ only in letter case, or not at all, each get their id as well.
// A path is redacted, because history keeps it and purge cannot reach it.
func pageNames(entries []*memory.Entry) map[string]string {
	names, uses := make(map[string]string, len(entries)), map[string]int{}
	for _, entry := range entries {
		folder := cmp.Or(fileName(entry.ProjectName), "project")
		if entry.Retired() {
			folder = path.Join(folder, "retired")
		}
		names[entry.ID] = path.Join(folder, cmp.Or(fileName(secret.Redact(entry.Title)), entry.ID))
		uses[strings.ToLower(names[entry.ID])]++
	}
	for id, name := range names {
		if uses[strings.ToLower(name)] > 1 {
			names[id] = name + " " + id
		}
	}
	return names
}

var windowsDevice = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
})

// fileName drops what a file system or an Obsidian link cannot hold.
func fileName(title string) string {
	words := strings.FieldsFunc(title, func(r rune) bool {
		return !unicode.IsGraphic(r) || unicode.IsSpace(r) || strings.ContainsRune("/\\:*?\"<>|#^[]`", r)
	})
	runes := []rune(strings.Join(words, " "))
	name := strings.Trim(string(runes[:min(len(runes), maxNameRunes)]), ". ")
	if windowsDevice().MatchString(name) {
		return "_" + name
	}
	return name
}

func wikiLink(name, label string) string {
	label = strings.NewReplacer("[", "", "]", "", "|", " ", "\n", " ").Replace(label)
	return "[[" + name + "|" + cmp.Or(label, path.Base(name)) + "]]"
}

func writeProperties(page *strings.Builder, entry *memory.Entry) {
	page.WriteString("---\n")
	for _, property := range []struct{ name, value string }{
		{"id", entry.ID}, {"title", entry.Title}, {"description", entry.Description}, {"project", entry.ProjectName},
		{"source", string(entry.Source)}, {"kind", entry.Kind}, {"key", entry.Key}, {"status", string(entry.Status)},
	} {
		if property.value != "" {
			fmt.Fprintf(page, "%s: %s\n", property.name, yamlString(property.value))
		}
	}
	fmt.Fprintf(page, "updated: %s\nsticky: %t\n", entry.Updated.UTC().Format("2006-01-02T15:04:05"), entry.Sticky)
	if tags := vaultTags(entry); len(tags) > 0 {
		page.WriteString("tags:\n")
		for _, tag := range tags {
			fmt.Fprintf(page, "  - %s\n", yamlString(tag))
		}
	}
	page.WriteString("---\n")
}

// yamlString relies on every JSON string being a YAML one.
func yamlString(value string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a string always encodes
	return strings.TrimSpace(out.String())
}

// vaultTags fits tags to Obsidian's rules: no spaces or punctuation, and not digits alone.
func vaultTags(entry *memory.Entry) []string {
	var tags []string
	for _, tag := range entry.Tags {
		tag = strings.Join(strings.FieldsFunc(secret.Redact(tag), func(r rune) bool {
			return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) && !strings.ContainsRune("_-/", r)
		}), "-")
		if tag != "" && strings.Trim(tag, "0123456789") == "" {
			tag = "_" + tag
		}
		if tag != "" && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}
