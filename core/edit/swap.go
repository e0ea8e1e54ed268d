package edit

import (
	"slices"
	"strings"

	"memtend/core/audit"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
)

// swap is a new name or value for one quoted sentence. Other sentences may tell of the past, and keep the old one.
type swap struct {
	memory.Rename
	quote  string
	isName bool // headings and titles take it too
}

// swapsIn is what a finding's Rename comes to in one entry. Of a folder, only the paths known to have moved change.
func swapsIn(entry *memory.Entry, f memory.Finding) (swaps []swap) {
	for _, quote := range f.StaleText() {
		for _, old := range quote.Deciding {
			if rest, ok := strings.CutPrefix(old, f.Rename.From); ok && quote.Entry == entry.ID {
				rename := memory.Rename{From: old, To: f.Rename.To + rest}
				swaps = append(swaps, swap{rename, quote.Quote, f.Rule != memory.ValueChanged})
			}
		}
	}
	return swaps
}

func (a *Action) applySwaps(entry *memory.Entry, swaps []swap) error {
	revision := source.Revision{
		Text: swapped(entry.Text, swaps), Description: swapped(entry.Description, swaps), SameMeaning: true,
	}
	if _, err := a.rewrite(entry, revision); err != nil || entry.Shape != memory.Note {
		return err
	}
	return claudecode.MendPointers(a.Draft, entry, func(pointer memory.Pointer) string {
		line := claudecode.WithHook(pointer, swapped(pointer.Hook, swaps))
		return strings.Replace(line, "["+pointer.Title+"]", "["+retitled(pointer.Title, swaps)+"]", 1)
	})
}

func swapped(text string, swaps []swap) string {
	var pairs []string
	for line := range strings.Lines(text) {
		if renamed := retitled(line, swaps); strings.HasPrefix(line, "#") && renamed != line {
			pairs = append(pairs, line, renamed)
		}
	}
	for _, s := range swaps {
		pairs = append(pairs, s.quote,
			replaceIn(s.quote, swaps, func(other swap) bool { return other.quote == s.quote }))
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func retitled(title string, swaps []swap) string {
	return replaceIn(title, swaps, func(s swap) bool { return s.isName })
}

// replaceIn makes each of the chosen swaps once, since a new path may hold the old one.
func replaceIn(text string, swaps []swap, chosen func(swap) bool) string {
	var made []memory.Rename
	for _, s := range swaps {
		if chosen(s) && !slices.Contains(made, s.Rename) {
			text, made = audit.ReplaceName(text, s.From, s.To), append(made, s.Rename)
		}
	}
	return text
}
