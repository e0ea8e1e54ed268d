package catalog

import (
	"slices"
	"strings"
	"sync"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/source/claudecode"
	"memtend/core/textfile"
)

// Index is a memory folder's MEMORY.md, as Claude Code counts it.
type Index struct {
	claudecode.Meter
	Path    string
	Agent   string
	Text    []string        // its lines
	Entries []*memory.Entry // the live ones of its folder

	quotes func() []string // Text, with each line masked that only the rest of the file shows to be secret
}

// Indexes reads the indexes that exist among a project's folders.
func (s *Sources) Indexes(p *Part) (indexes []Index) {
	folders, _ := s.Claude.Folders(p.Project)
	for _, folder := range folders {
		if folder.InRepo && !change.Within(p.Project.Checkout(), change.Resolve(folder.Index())) {
			continue
		}
		data, _, err := textfile.ReadBytes(folder.Index(), textfile.MaxNote)
		text, badText := textfile.DecodeFile(data)
		if err != nil || badText != nil { // loading has warned of it
			continue
		}
		index := Index{
			Meter: claudecode.Measure(text, folder.Agent != ""),
			Path:  folder.Index(), Agent: folder.Agent, Text: strings.Split(textfile.LF(text), "\n"),
		}
		index.quotes = sync.OnceValue(func() []string { return quoteLines(index.Text) })
		for _, entry := range p.Entries {
			if entry.Traits().Indexed && !entry.Copy && change.Within(folder.Dir, entry.Path) {
				index.Entries = append(index.Entries, entry)
			}
		}
		indexes = append(indexes, index)
	}
	return indexes
}

func quoteLines(lines []string) []string {
	whole, quotes, start := secret.Scan(strings.Join(lines, "\n")), make([]string, len(lines)), 0
	for i, line := range lines {
		quotes[i] = whole.Quote(start, start+len(line))
		start += len(line) + 1
	}
	return quotes
}

// MainIndex reads the index that Claude Code loads for the current project. It is nil when there is none.
func (s *Sources) MainIndex(c *Catalog) *Index {
	main, _, _ := s.Claude.Main(c.Project)
	for _, index := range append(s.Indexes(c.Global()), s.Indexes(c.Current())...) {
		if index.Path == main.Index() {
			return &index
		}
	}
	return nil
}

// Line quotes a line of the index, with the entry that it belongs to, if any.
func (ix Index) Line(number int) memory.Evidence {
	evidence := memory.Evidence{Path: ix.Path, Line: number, Quote: ix.quotes()[number-1]}
	onLine := func(p memory.Pointer) bool { return p.Path == ix.Path && p.Line == number }
	for _, entry := range ix.Entries {
		inPassage := entry.Path == ix.Path && entry.Line <= number &&
			number <= entry.Line+strings.Count(entry.Text, "\n")
		if inPassage || slices.ContainsFunc(entry.Pointers, onLine) {
			evidence.Entry = entry.ID
			break
		}
	}
	return evidence
}

// Lost returns the lines with words on them that Claude never sees.
func (ix Index) Lost() (lost []memory.Evidence) {
	for number := ix.Cut; ix.Cut > 0 && number <= len(ix.Text); number++ {
		if strings.TrimSpace(ix.Text[number-1]) != "" {
			lost = append(lost, ix.Line(number))
		}
	}
	return lost
}

// Facts are the index's passages that name no note.
func (ix Index) Facts() []*memory.Entry {
	return slices.DeleteFunc(slices.Clone(ix.Entries), func(entry *memory.Entry) bool {
		return entry.Path != ix.Path || strings.Contains(entry.Text, ".md)")
	})
}

// LoadedLines are the lines above the cut.
func (ix Index) LoadedLines() []string {
	if ix.Cut == 0 {
		return ix.Text
	}
	return ix.Text[:ix.Cut-1]
}
