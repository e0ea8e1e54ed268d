package audit

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"memtend/core/audit/claim"
	"memtend/core/memory"
)

// citation matches a Markdown file's name and then, close behind, a title in quotation marks.
var citation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("([~\\w./-]*?)([\\w-]+\\.md)\\b([^\"“「.。;；]{0,24}?)(?:\"([^\"]{3,120})\"|“([^”]{3,120})”|「([^」]{2,120})」)")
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
		if entry.Source == memory.Instructions && name != "CLAUDE.md" { // it may be imported there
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

// goneSection reports a sentence that cites a section which its file no longer has.
func (s *staleness) goneSection(st *statement, sections sectionIndex) {
	if !strings.Contains(st.Text, ".md") || st.Has(claim.Change|claim.Gone|claim.Example) {
		return
	}
	for _, match := range citation().FindAllStringSubmatch(st.Text, -1) {
		folder, file, between, title := match[1], match[2], strings.Trim(match[3], "`*)] "), match[4]+match[5]+match[6]
		cites := st.Has(claim.Section) || strings.Contains("'s 的 の under → >", between)
		elsewhere := strings.HasPrefix(folder, "~") || strings.Contains(strings.ToLower(st.Text), "global") || file == "MEMORY.md"
		if !cites || elsewhere || file == filepath.Base(st.path) || !sections.lacks(file, title) {
			continue
		}
		s.report(st.doc.entry, sections.entries[file][0].Updated, memory.Finding{
			Confidence: memory.Likely, Rule: "section-gone", Headline: memory.Say("%s has no \"%s\"", file, brief(title)),
			Reason: memory.Say("It cites a section that is not in %s", file), Evidence: []memory.Evidence{st.quoted(title)},
		})
		return
	}
}
