package replica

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

func joinIndex(pieces []claudecode.IndexPiece) string {
	var text strings.Builder
	for _, p := range pieces {
		text.WriteString(p.Text + "\n")
	}
	return text.String()
}

func pointingAt(pieces []claudecode.IndexPiece, target string) int {
	return slices.IndexFunc(pieces, func(p claudecode.IndexPiece) bool { return p.Target == target })
}

// mergeIndex takes the facts and the layout of theirs, and lists the notes that this machine has.
func mergeIndex(index, ours, theirs string, present func(path string) bool) string {
	own := claudecode.SplitIndex(index, ours)
	var merged []claudecode.IndexPiece
	for _, p := range claudecode.SplitIndex(index, theirs) {
		if i := pointingAt(own, p.Target); p.Target != "" && i >= 0 {
			merged = append(merged, own[i])
		} else if p.Target == "" || present(p.Target) {
			merged = append(merged, p)
		}
	}
	for _, p := range own {
		if p.Target != "" && pointingAt(merged, p.Target) < 0 {
			merged = append(merged, p)
		}
	}
	return joinIndex(merged)
}

// list gives a note its line in an index, since Claude is told of no other notes.
func list(draft *change.Draft, layout Layout, note Note) error {
	file, index, line := layout.path(note.File), layout.path(note.Pointer.Index), note.Pointer.Text
	if index == "" {
		index = layout.path(claudecode.IndexName)
	}
	if index == "" {
		return nil
	}
	text, err := draft.Read(index)
	if err != nil {
		return err
	}
	pieces := claudecode.SplitIndex(index, text)
	at := pointingAt(pieces, file)
	if given := claudecode.SplitIndex(index, line); len(given) != 1 || given[0].Target != file {
		if at >= 0 || text == "" { // with no index at all, Claude Code writes one that lists every note
			return nil
		}
		front := markdown.ParseFront(note.Text)
		body, _ := front.Body(note.Text)
		line = claudecode.IndexLine(index, &memory.Entry{
			Path: file, Title: strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)),
			Description: front.Get("description").Value, Text: body,
		})
	}
	if at < 0 {
		return source.AppendLines(draft, index, line)
	}
	pieces[at].Text = line
	return draft.Write(index, joinIndex(pieces))
}
