package stale

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"memtend/core/audit"
	"memtend/core/memory"
)

// citedSection matches a Markdown file's name and then, close behind, a title in quotation marks.
var citedSection = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("([~\\w./-]*?)([\\w-]+\\.md)\\b[^\"“「.。;；]{0,24}?" +
		"(?:\"([^\"]{3,120})\"|“([^”]{3,120})”|「([^」]{2,120})」)")
})

// sectionIndex holds the words of each file that an entry might cite, by its name.
type sectionIndex struct {
	entries map[string][]*memory.Entry
	letters map[string]string
}

func newSectionIndex(entries []*memory.Entry) sectionIndex {
	x := sectionIndex{map[string][]*memory.Entry{}, map[string]string{}}
	for _, entry := range entries {
		if entry.Shape == memory.Record {
			continue
		}
		name := filepath.Base(entry.Path)
		x.entries[name] = append(x.entries[name], entry)
		if entry.Traits().Instructs && name != "CLAUDE.md" { // it may be imported there
			x.entries["CLAUDE.md"] = append(x.entries["CLAUDE.md"], entry)
		}
	}
	return x
}

// lacks reports whether the file is known and has nothing like the title.
func (x sectionIndex) lacks(file, title string) bool {
	text, ok := x.letters[file]
	if !ok {
		var all strings.Builder
		for _, entry := range x.entries[file] {
			all.WriteString(letters(entry.Title + entry.Section + entry.Text))
		}
		text = all.String()
		x.letters[file] = text
	}
	// People cite a heading by its first words, without what follows a dash or bracket.
	if end := strings.IndexAny(title, "(（—–:：>›→/"); end > 0 {
		title = title[:end]
	}
	return text != "" && !strings.Contains(text, letters(title))
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// goneSections reports the sentences that cite a section which its file no longer has.
func (c *checker) goneSections() {
	sections := newSectionIndex(c.entries)
	for s := range c.statements() {
		if !strings.Contains(s.text, ".md") || !s.has(section) || s.has(gone|renamed|example) || s.ofItsDay() ||
			s.part == inCode {
			continue
		}
		for _, match := range citedSection().FindAllStringSubmatch(s.text, -1) {
			folder, file, title := match[1], match[2], match[3]+match[4]+match[5]
			elsewhere := strings.HasPrefix(folder, "~") || strings.Contains(lowerASCII(s.text), "global") ||
				file == "MEMORY.md"
			if elsewhere || file == filepath.Base(s.path) || !sections.lacks(file, title) {
				continue
			}
			c.report(s.doc.entry, s.evidence(title), cause{
				key:      "section " + file + letters(title),
				since:    sections.entries[file][0].Updated,
				rule:     ruleSectionGone,
				firm:     true,
				headline: memory.Say("%s has no \"%s\"", file, audit.Brief(title)),
				reason:   memory.Say("It cites a section that is not in %s", file),
			})
		}
	}
}
