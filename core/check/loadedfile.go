package check

import (
	"maps"
	"slices"
	"sort"
	"strings"
	"sync"

	"memtend/core/catalog"
	"memtend/core/memory"
	"memtend/core/secret"
)

// loadedFile is a file that Claude Code reads, from which a finding quotes and corrects lines. These count from 1.
type loadedFile struct {
	path, text string
	lines      func() []string
	starts     func() []int // the offset of each line
	secrets    func() secret.Whole
	entries    func() []*memory.Entry
}

// loadedFile does no work until something is quoted, which for most files is never.
func (c *Checker) loadedFile(p *catalog.Part, path, text string) loadedFile {
	file := loadedFile{path: path, text: text}
	file.lines = sync.OnceValue(func() []string { return strings.Split(text, "\n") })
	file.secrets = sync.OnceValue(func() secret.Whole { return secret.Scan(text) })
	file.starts = sync.OnceValue(func() []int {
		starts := []int{0}
		for i, line := range file.lines() {
			starts = append(starts, starts[i]+len(line)+1)
		}
		return starts
	})
	file.entries = sync.OnceValue(func() []*memory.Entry {
		return slices.DeleteFunc(slices.Concat(c.Catalog.Global().Entries, p.Entries), func(entry *memory.Entry) bool {
			return entry.Path != path || entry.Retired()
		})
	})
	return file
}

func (f loadedFile) line(number int) string { return f.lines()[number-1] }

func (f loadedFile) lineAt(offset int) int { return sort.SearchInts(f.starts(), offset+1) }

// hides reports whether some of a stretch is secret or private.
func (f loadedFile) hides(start, end int) bool {
	return f.secrets().Redact(start, end) != f.text[start:end]
}

func (f loadedFile) quote(number int) memory.Evidence {
	start := f.starts()[number-1]
	quote := strings.TrimSpace(f.secrets().Quote(start, start+len(f.line(number))))
	evidence := memory.Evidence{Path: f.path, Line: number, Quote: quote}
	for _, entry := range f.entries() {
		if entry.Line <= number && number <= entry.Line+strings.Count(entry.Text, "\n") {
			evidence.Entry = entry.ID
		}
	}
	return evidence
}

// fix gives lines a new text. There is none if one of them cannot be told from the rest of the file, or holds a secret.
func (f loadedFile) fix(label string, corrected map[int]string) []memory.Fix {
	fix := memory.Fix{Label: label}
	for _, number := range slices.Sorted(maps.Keys(corrected)) {
		old, start := f.line(number), f.starts()[number-1]
		if strings.Count(f.text, old) != 1 || f.hides(start, start+len(old)) {
			return nil
		}
		fix.Edits = append(fix.Edits, memory.TextEdit{Path: f.path, Old: old, New: corrected[number]})
	}
	return []memory.Fix{fix}
}
