package core

import (
	"testing"

	"memtend/core/memory"
)

func TestOnlyNotesThatNothingLeadsToAreOrphans(t *testing.T) {
	w := newWorld(t)
	w.note("operations", "runbooks", "Start with [the backups](backups.md), which run at night.", 1)
	w.File("CLAUDE.md", "Read `rota.md` before paging anyone.\n")
	for name, text := range map[string]string{
		"backups.md": "Tapes go to the vault.", "rota.md": "Three people share the pager.",
		"sessions/monday.md": "We fixed the till.", "invoices.md": "Invoices are in euros.",
	} {
		w.Note(name, text+"\n", 1)
	}
	_, faults := w.only(memory.IndexFault)
	equal(w, faults[0].Headline.String(), "invoices.md is missing from the index")
}

func TestRepeatedIndexLinesAreRemovedAndTheirNotesStay(t *testing.T) {
	w := newWorld(t)
	const lines = "- [Fonts](fonts.md) — self-hosted\n- [Tax](tax.md) — rounding\n"
	const reworded = "- [Tax](tax.md) — for the accountant\n"
	fonts := w.Note("fonts.md", "Fonts are self-hosted.\n", 1)
	w.Note("tax.md", "Tax is rounded for each line.\n", 1)
	w.Note("MEMORY.md", lines+reworded+lines, 1)
	loaded, faults := w.only(memory.IndexFault)
	w.apply(loaded.Edit.Fix(t.Context(), faults))
	equal(w, w.index(), lines+reworded)
	equal(w, w.Exists(fonts), true)
}
