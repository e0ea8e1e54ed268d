package stale

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"memtend/core/audit"
	"memtend/core/gitfacts"
	"memtend/core/memory"
)

// noteKey is the same for a note's file name, its front matter name and a link to it.
func noteKey(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSuffix(filepath.Base(name), ".md")), "_", "-")
}

func (m *Memory) note(name string) *memory.Entry {
	at := slices.IndexFunc(m.entries, func(entry *memory.Entry) bool {
		named := entry.Shape == memory.Note && noteKey(entry.Name) == noteKey(name)
		return entry.Traits().Indexed && (named || noteKey(entry.Path) == noteKey(name))
	})
	if at < 0 {
		return nil
	}
	return m.entries[at]
}

// noteLink matches a link to a whole note, and not "[[a]]'s second rule" or "[[a]] for staging".
var noteLink = regexp.MustCompile(`(?:\[\[([^\]]+)\]\]|([\w-]+\.md))[\x60)*]*\s*(?:$|[.,;。，；(（—])`)

// supersededNotes reports a note that another says it supersedes.
func (c *checker) supersededNotes() {
	for told := range c.statements() {
		if !told.has(supersedes) || told.has(denies|condition|example) {
			continue
		}
		for _, at := range noteLink.FindAllStringSubmatchIndex(told.text, -1) {
			name := told.text[max(at[2], at[4]):max(at[3], at[5])]
			old, teller := c.note(name), told.doc.entry
			if old == nil || old == teller || old.Shape != memory.Note || !told.follows(supersedes, at[0], 0) {
				continue
			}
			c.report(old, audit.Opening(old), cause{
				key: "superseded " + old.ID, since: teller.Updated, rule: ruleSuperseded, firm: true,
				headline: memory.Say("Superseded: %s", audit.Brief(old.Title)),
				reason:   memory.Say("%s says that it supersedes %s", audit.Label(teller), audit.Label(old)),
				proof:    []memory.Evidence{told.proof(name)},
			})
		}
	}
}

// typedNote matches the names that Claude Code gives to notes.
var typedNote = regexp.MustCompile(`^(?:feedback|project|reference|user)_\w[\w-]*\.md$`)

// missingNotes reports a note that is cited by its file name and is not there, though notes so named are.
// A [[link]] may dangle: Claude Code writes those ahead of their notes.
func (c *checker) missingNotes() {
	if !slices.ContainsFunc(
		c.entries,
		func(entry *memory.Entry) bool { return typedNote.MatchString(filepath.Base(entry.Path)) },
	) {
		return
	}
	for s := range c.aboutRepository() {
		for cited := range s.cited(gitfacts.Path) {
			if !typedNote.MatchString(cited.Name) || !s.has(points) || s.has(creates) || s.part == inCode ||
				s.linksInIndex(cited) {
				continue
			}
			if c.facts[cited.Question].State != gitfacts.Unknown || c.note(cited.Name) != nil {
				continue
			}
			c.report(s.doc.entry, s.evidence(cited.Name), cause{
				key: "missing " + cited.Name, since: s.doc.entry.Updated, rule: ruleMissing, firm: true,
				headline: memory.Say("%s does not exist", cited.Name),
				reason:   memory.Say("It cites a note that is not in this project's memory"),
			})
		}
	}
}

func (c *checker) junk(entry *memory.Entry) {
	if entry.Shape == memory.Passage || !saysNothing(entry.Text) || !saysNothing(entry.Description) {
		return
	}
	reason := memory.Say("It holds no words, only an id, a number or nothing at all")
	c.report(entry, audit.Opening(entry), cause{
		key: "junk " + entry.ID, since: entry.Updated, rule: ruleJunk, firm: true,
		headline: memory.Say("Junk: %s", audit.Brief(entry.Title)), reason: reason,
	})
}

// saysNothing is true of text made only of UUIDs, hashes, numbers and punctuation.
func saysNothing(text string) bool {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }
	for word := range strings.FieldsFuncSeq(text, isGap) {
		if strings.Trim(strings.ToLower(word), "0123456789abcdef-") != "" || !strings.ContainsAny(word, "0123456789-") {
			return false
		}
	}
	return true
}
