package carry

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memtend/core/change"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
)

func isIndex(file string) bool { return strings.EqualFold(path.Base(file), claudecode.IndexName) }

// piece is a part of an index: one note's lines, or a line that is no note's.
type piece struct{ target, text string }

func splitIndex(index, text string) []piece {
	if text == "" {
		return nil
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	owners := map[int]claudecode.Link{}
	for _, link := range claudecode.Links(index, lines) {
		// A sentence that names a file in backticks is more often a fact than an index line.
		if link.Lines > 0 && !link.Backticks {
			owners[link.Line-1] = link
		}
	}
	var pieces []piece
	for i := 0; i < len(lines); {
		end := i + max(owners[i].Lines, 1)
		pieces, i = append(pieces, piece{owners[i].Target, strings.Join(lines[i:end], "\n")}), end
	}
	return pieces
}

func joinIndex(pieces []piece) string {
	var text strings.Builder
	for _, p := range pieces {
		text.WriteString(p.text + "\n")
	}
	return text.String()
}

func pointingAt(pieces []piece, target string) int {
	return slices.IndexFunc(pieces, func(p piece) bool { return p.target == target })
}

// InlineFacts is an index without its index lines and its layout.
func InlineFacts(text string) string {
	var facts []string
	for _, p := range splitIndex(claudecode.IndexName, text) {
		if level, _ := markdown.HeadingOf(p.text); p.target == "" && level == 0 && strings.TrimSpace(p.text) != "" {
			facts = append(facts, p.text)
		}
	}
	return strings.Join(facts, "\n")
}

// mergeIndex takes the facts and the layout of theirs, and lists the notes that this machine has.
func mergeIndex(index, ours, theirs string, present func(path string) bool) string {
	own := splitIndex(index, ours)
	var merged []piece
	for _, p := range splitIndex(index, theirs) {
		if i := pointingAt(own, p.target); p.target != "" && i >= 0 {
			merged = append(merged, own[i])
		} else if p.target == "" || present(p.target) {
			merged = append(merged, p)
		}
	}
	for _, p := range own {
		if p.target != "" && pointingAt(merged, p.target) < 0 {
			merged = append(merged, p)
		}
	}
	return joinIndex(merged)
}

// list gives a note its line in an index, since Claude is told of no other notes.
func list(draft *change.Draft, place Place, note Note) error {
	file, index, line := place.path(note.File), place.path(note.Pointer.Index), note.Pointer.Text
	if index == "" {
		index = place.path(claudecode.IndexName)
	}
	if index == "" {
		return nil
	}
	text, err := draft.Read(index)
	if err != nil {
		return err
	}
	pieces := splitIndex(index, text)
	at := pointingAt(pieces, file)
	if given := splitIndex(index, line); len(given) != 1 || given[0].target != file {
		if at >= 0 || text == "" { // with no index at all, Claude Code writes one that lists every note
			return nil
		}
		front := markdown.ParseFront(note.Text)
		body, _ := front.Body(note.Text)
		line = claudecode.IndexLine(index, &memory.Entry{
			Path: file, Title: strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), Description: front.Get("description").Value, Text: body,
		})
	}
	if at < 0 {
		return source.AppendLines(draft, index, line)
	}
	pieces[at].text = line
	return draft.Write(index, joinIndex(pieces))
}
