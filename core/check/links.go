package check

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memtend/core/audit"
	"memtend/core/catalog"
	"memtend/core/memory"
	"memtend/core/source/claudecode"
	"memtend/core/timeline"
)

// danglingFault finds index lines with no note.
func danglingFault(ix catalog.Index) []memory.Finding {
	var broken []memory.Evidence
	for _, link := range claudecode.Links(ix.Path, ix.Text) {
		if link.Dead(ix.Path) {
			broken = append(broken, ix.Line(link.Line))
		}
	}
	if len(broken) == 0 {
		return nil
	}
	return []memory.Finding{fault(memory.Dangling, memory.Possible,
		memory.Say("Index lines that lead nowhere: %s", strconv.Itoa(len(broken))),
		memory.Say("They name notes that do not exist. The fix archives these links"), broken)}
}

// repeatedLineFault quotes the index lines that stand higher up too. A note may be listed twice in other words.
func repeatedLineFault(ix catalog.Index) []memory.Finding {
	var repeats []memory.Evidence
	seen, last := map[string]bool{}, 0
	for _, link := range claudecode.Links(ix.Path, ix.Text) {
		if link.Lines != 1 || link.Line == last {
			continue
		}
		line := strings.TrimSpace(ix.Text[link.Line-1])
		if seen[line] {
			repeats = append(repeats, ix.Line(link.Line))
		}
		seen[line], last = true, link.Line
	}
	if len(repeats) == 0 {
		return nil
	}
	return []memory.Finding{fault(memory.ListedTwice, memory.Possible,
		memory.Say("Index lines that stand twice: %s", strconv.Itoa(len(repeats))),
		memory.Say("They take room in every conversation. The fix keeps the first of each"), repeats)}
}

// orphanFaults finds the notes to which nothing that Claude reads leads.
func orphanFaults(ix catalog.Index, instructions []*memory.Entry) (findings []memory.Finding) {
	unlisted := unlistedNotes(ix)
	if len(unlisted) == 0 {
		return nil
	}
	leads, graph := leadsToNotes(ix, unlisted, instructions), timeline.NewGraph(ix.Entries)
	all, lost := map[memory.Confidence][]memory.Evidence{}, map[memory.Confidence][]memory.Evidence{}
	for _, note := range unlisted {
		confidence := memory.Likely
		if filepath.Dir(note.Path) != filepath.Dir(ix.Path) || len(graph.Event(note).Backlinks) > 0 {
			confidence = memory.Possible
		}
		e := memory.Evidence{Entry: note.ID, Path: note.Path, Line: note.Line, Quote: note.Title, Whole: true}
		all[confidence] = append(all[confidence], e)
		meant := audit.IsHistory(note) || audit.IsDiary(note) || note.SetAside() || audit.SaysUnlisted(note) ||
			strings.EqualFold(filepath.Base(note.Path), "README.md")
		if !meant && !audit.ContainsName(leads, filepath.Base(note.Path)) {
			lost[confidence] = append(lost[confidence], e)
		}
	}
	for _, confidence := range []memory.Confidence{memory.Likely, memory.Possible} {
		if notes := lost[confidence]; len(notes) > 0 {
			// Release aa2f4fc reported every unlisted note, and may have been dismissed for it.
			notes[0].Former = []string{orphanFault(confidence, all[confidence]).ID}
			findings = append(findings, orphanFault(confidence, notes))
		}
	}
	return findings
}

func orphanFault(confidence memory.Confidence, notes []memory.Evidence) memory.Finding {
	count := strconv.Itoa(len(notes))
	headline := memory.Say("Notes missing from the index: %s", count)
	reason := memory.Say("Claude is told of a note only by its line in MEMORY.md. The fix adds the lines")
	if confidence == memory.Possible {
		headline = memory.Say("Notes that are hard to reach: %s", count)
		reason = memory.Say(
			"They are in a subfolder, or only another note links to them. The fix adds them to MEMORY.md")
	}
	if len(notes) == 1 {
		headline = memory.Say("%s is missing from the index", filepath.Base(notes[0].Path))
	}
	return fault(memory.Orphan, confidence, headline, reason, notes)
}

// unlistedNotes returns the notes that the index names in no way.
func unlistedNotes(ix catalog.Index) []*memory.Entry {
	text, linked := strings.Join(ix.Text, "\n"), map[string]bool{}
	for _, link := range claudecode.Links(ix.Path, ix.Text) {
		linked[link.Target] = true
	}
	return slices.DeleteFunc(slices.Clone(ix.Entries), func(note *memory.Entry) bool {
		wikiLinked := func(name string) bool { return strings.Contains(text, "[["+name+"]]") }
		return note.Shape != memory.Note || linked[note.Path] || len(note.Pointers) > 0 ||
			audit.ContainsName(text, filepath.Base(note.Path)) || slices.ContainsFunc(claudecode.WikiNames(note),
			wikiLinked)
	})
}

// leadsToNotes joins the texts besides the index that can name a note to Claude: instructions and listed notes.
func leadsToNotes(ix catalog.Index, unlisted, instructions []*memory.Entry) string {
	var leads []string
	for _, entry := range slices.Concat(instructions, ix.Entries) {
		if strings.Contains(entry.Text, ".md") && !slices.Contains(unlisted, entry) {
			leads = append(leads, entry.Text)
		}
	}
	return strings.Join(leads, "\n")
}
