package change

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
)

// Purged stands where a purged text stood.
const Purged = "[purged]"

// scrub clears a purge's texts from earlier steps, and then its own old bytes.
func (j *Journal) scrub(numbers []int, purging *transaction, purge *Purge) error {
	replacer := purge.Replacer()
	for _, number := range numbers {
		path := j.stepPath(number)
		tx, err := readTransaction(path)
		if err != nil { // what cannot be read cannot be shown to be clean
			if err := os.Remove(path); err != nil {
				return err
			}
			continue
		}
		if tx.scrub(replacer, purge.Paths, purging.Entries) {
			if err := tx.save(path); err != nil {
				return err
			}
		}
	}
	final := transaction{Step: purging.Step}
	final.Final = true
	if err := final.save(j.pendingPath()); err != nil {
		return err
	}
	*purging = final
	return nil
}

func (tx *transaction) scrub(replacer *strings.Replacer, paths, entries []string) (changed bool) {
	for i, edit := range tx.Edits {
		if slices.Contains(paths, edit.Path) {
			tx.Edits[i], tx.Final, changed = Edit{Path: edit.Path}, true, true
			continue
		}
		for _, side := range []*Content{edit.Before, edit.After} {
			text := side.Text()
			if cleared := replacer.Replace(text); cleared != text {
				if content, err := side.withText(cleared); err == nil {
					*side, changed = *content, true
				}
			}
		}
	}
	// Undo needs only its own line, never the ones that were appended.
	for i := range tx.Appends {
		changed = changed || tx.Appends[i].Bytes != nil
		tx.Appends[i].Bytes = nil
	}
	concerned := slices.ContainsFunc(tx.Entries, func(id string) bool { return slices.Contains(entries, id) })
	for i, arg := range tx.Title.Args {
		if concerned || replacer.Replace(arg) != arg {
			tx.Title.Args[i], changed = Purged, true
		}
	}
	return changed
}

// Replacer blanks the purge's texts, both as they are and as JSON spells them.
func (p *Purge) Replacer() *strings.Replacer {
	texts := slices.SortedFunc(slices.Values(p.Texts), func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, text := range texts {
		if strings.TrimSpace(text) == "" {
			continue
		}
		pairs = append(pairs, text, Purged)
		for _, escapeHTML := range []bool{false, true} {
			var quoted strings.Builder
			encoder := json.NewEncoder(&quoted)
			encoder.SetEscapeHTML(escapeHTML)
			_ = encoder.Encode(text) // a string always encodes
			pairs = append(pairs, quoted.String()[1:quoted.Len()-2], Purged)
		}
	}
	return strings.NewReplacer(pairs...)
}
