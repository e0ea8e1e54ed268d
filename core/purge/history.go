package purge

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memtend/core/archive"
	"memtend/core/change"
	"memtend/core/home"
	"memtend/core/memory"
	"memtend/core/source/store"
	"memtend/core/textfile"
)

func (p *Purge) dirOf(place home.Place) string { return change.Resolve(place.Path(p.sources.Env)) }

// followHistory learns what the entries that go were called, and what they said, in the past.
func (p *Purge) followHistory() error {
	if !p.whole {
		return nil
	}
	if err := p.followRecords(); err != nil {
		return err
	}
	_, err := p.journal.Walk(func(step *change.Past) { p.destroyed.follow(step, p.archiveDir) })
	p.destroyed.spareRepeats(p.draft)
	return err
}

// noteHistory says what clearStep will do to each step.
func (p *Purge) noteHistory() error {
	var cleared, final []string
	unreadable, err := p.journal.Walk(func(step *change.Past) {
		number, wasFinal, title := strconv.Itoa(step.Number), step.Final, step.Title.String()
		outputIsLeft := isOutput(step.Step) && slices.ContainsFunc(step.Paths, textfile.Exists)
		if !p.clearStep(step) {
			return
		}
		cleared = slices.Insert(cleared, 0, number)
		if step.Final && !wasFinal {
			final = slices.Insert(final, 0, number)
		}
		if outputIsLeft && step.Verb != change.Undone {
			p.draft.Note(memory.Say("Delete by hand what step %s wrote, which holds it too: %s", number, title))
		}
	})
	if len(cleared) > 0 {
		p.draft.Note(memory.Say("It is cleared from these steps of history: %s", listed(cleared)))
	}
	if len(final) > 0 {
		p.draft.Note(memory.Say("These steps can no longer be undone: %s", listed(final)))
	}
	if len(unreadable) > 0 {
		p.draft.Note(memory.Say("Steps that cannot be read may hold it, so they are deleted: %s", listed(unreadable)))
	}
	return err
}

// clearStep takes what is purged out of a step, and makes it final if undo would then be unsound or pointless.
func (p *Purge) clearStep(step *change.Past) (changed bool) {
	if isOutput(step.Step) {
		return p.clearOutput(step)
	}
	named := 0
	for _, entry := range p.named {
		if slices.Contains(step.Entries, entry.ID) {
			named++
		}
	}
	withSecrets := !p.whole || slices.ContainsFunc(step.Entries, func(id string) bool { return p.losesSecrets[id] })
	var kept []change.Edit
	for _, edit := range step.Edits {
		cleared, sound := p.clearEdit(edit, step.Number, withSecrets)
		if cleared != nil {
			kept = append(kept, *cleared)
		}
		changed = changed || cleared == nil || *cleared != edit
		step.Final = step.Final || !sound
	}
	step.Edits = kept
	onlyNamed := named > 0 && named == len(step.Entries)
	if p.whole && onlyNamed && !step.Final {
		step.Final, changed = true, true
	}
	if p.clearTitle(step, named > 0 || changed && step.Final) {
		return true
	}
	return changed || withSecrets && p.Secrets.clearFile(".jsonl", step.Appended) != step.Appended
}

// clearEdit returns what may stay of an edit, which may be nothing, and whether that can still be undone.
func (p *Purge) clearEdit(edit change.Edit, step int, withSecrets bool) (cleared *change.Edit, sound bool) {
	if p.destroyed.files[edit.Path] >= step || p.isWaitingCopy(edit.Path, edit.Before.Text()+edit.After.Text()) {
		return nil, false
	}
	if from, dir := p.logs.storeOf(edit.Path); from != nil {
		edit.Before = p.logs.clear(from.Prefix, folderOf(dir, edit.Path), edit.Before)
		edit.After = p.logs.clear(from.Prefix, folderOf(dir, edit.Path), edit.After)
		return &edit, true
	}
	var lost [2]int // bytes of passages and index lines
	for i, side := range []**change.Content{&edit.Before, &edit.After} {
		text := (*side).Text()
		left := p.clearFile(edit.Path, text)
		lost[i] = len(text) - len(left)
		if withSecrets {
			left = p.Secrets.clearFile(edit.Path, left)
		}
		if left != text {
			*side = (*side).With(left)
		}
	}
	// Where the sides lose different text, the step changed that text.
	return &edit, lost[0] == lost[1] || filepath.Ext(edit.Path) == ".json"
}

// clearFile takes the destroyed entries out of a version of a file that is not wholly theirs.
func (p *Purge) clearFile(path, text string) string {
	var label archive.Label
	switch {
	case !p.whole:
		return text
	case change.Within(p.replicasDir, path):
		return p.withoutPointers(path, text)
	case !change.Within(p.archiveDir, path) || filepath.Ext(path) != ".json":
		return p.destroyed.clear(path, text)
	case json.Unmarshal([]byte(text), &label) == nil && p.destroyed.clearLabel(&label):
		text, _ = store.Encode(label) // it was just decoded
	}
	return text
}

// clearTitle blanks the values in a step's title that quote what is purged, or all of them.
func (p *Purge) clearTitle(step *change.Past, all bool) (changed bool) {
	concernsOthers := slices.ContainsFunc(step.Entries, func(id string) bool { return p.catalog.ByID(id) != nil })
	for i, value := range step.Title.Args {
		start := strings.TrimSuffix(value, "…")
		quotes := !concernsOthers && len(start) >= shortestText && slices.ContainsFunc(p.destroyed.quotes,
			func(quote string) bool { return strings.HasPrefix(quote, start) })
		if _, err := strconv.Atoi(value); err == nil || value == change.Purged {
			continue
		}
		if all || quotes || p.Secrets.Clear(value) != value {
			step.Title.Args[i], changed = change.Purged, true
		}
	}
	return changed
}

// isOutput reports whether a step wrote an export or a bundle. Stored steps tell that by their titles alone.
func isOutput(step change.Step) bool {
	return step.Title.Format == "Wrote %s" || strings.HasPrefix(step.Title.Format, "Exported ")
}

// clearOutput drops all that a step wrote if any of it has a trace, since an export's names and links quote too.
// It keeps what the step overwrote.
func (p *Purge) clearOutput(step *change.Past) (changed bool) {
	holds := func(edit change.Edit, side *change.Content) bool {
		text := side.Text()
		has := func(id string) bool { return strings.Contains(text, id) }
		return p.traceIn(edit.Path, text) || slices.ContainsFunc(p.logs.ids, has) ||
			p.whole && slices.ContainsFunc(p.named, func(entry *memory.Entry) bool { return has(entry.ID) })
	}
	if !slices.ContainsFunc(step.Edits, func(e change.Edit) bool { return holds(e, e.Before) || holds(e, e.After) }) {
		return false
	}
	var kept []change.Edit
	for _, edit := range step.Edits {
		if edit.Before != nil && !holds(edit, edit.Before) && step.Verb != change.Undone {
			kept = append(kept, change.Edit{Path: edit.Path, Before: edit.Before})
		}
	}
	step.Edits, step.Final = kept, true
	return true
}
