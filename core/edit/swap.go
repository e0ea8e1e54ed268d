package edit

import (
	"slices"
	"strings"

	"memtend/core/audit"
	"memtend/core/audit/stale"
	"memtend/core/memory"
	"memtend/core/source"
	"memtend/core/source/claudecode"
)

// swapsIn is what a finding's Rename comes to in one entry. A value changes only in the quoted sentences, and of a
// folder only the paths known to have moved. A name changes everywhere or nowhere: where the entry also tells of
// its past, the new name would be untrue there, and two names would confuse.
func swapsIn(entry *memory.Entry, f memory.Finding) (swaps []memory.Rename, unworded *WordingError) {
	from, to := f.Rename.From, f.Rename.To
	for _, quote := range f.StaleText() {
		for _, old := range quote.Deciding {
			rest, concerned := strings.CutPrefix(old, from)
			if !concerned || quote.Entry != entry.ID {
				continue
			}
			swap := memory.Rename{From: old, To: to + rest}
			if f.Rule == memory.ValueChanged {
				swap = memory.Rename{From: quote.Quote, To: audit.ReplaceName(quote.Quote, from, to)}
			} else if path, line, found := stale.TellsOfPast(entry, old); found {
				return nil, &WordingError{entry, path, line, memory.Say("it tells of the past under the old name")}
			}
			if !slices.Contains(swaps, swap) { // a new path may hold the old one
				swaps = append(swaps, swap)
			}
		}
	}
	return swaps, nil
}

func (a *Action) applySwaps(entry *memory.Entry, swaps []memory.Rename) error {
	replace := func(text string) string {
		for _, swap := range swaps {
			text = audit.ReplaceName(text, swap.From, swap.To)
		}
		return text
	}
	revision := source.Revision{Text: replace(entry.Text), Description: replace(entry.Description), SameMeaning: true}
	if _, err := a.rewrite(entry, revision); err != nil || entry.Shape != memory.Note {
		return err
	}
	return claudecode.MendPointers(a.Draft, entry, func(pointer memory.Pointer) string {
		line := claudecode.WithHook(pointer, replace(pointer.Hook))
		return strings.Replace(line, "["+pointer.Title+"]", "["+replace(pointer.Title)+"]", 1)
	})
}
