package deep

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"memtend/core/llm"
	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/textfile"
)

// Limits on what a model may leave in the user's data.
const (
	mostFindings = 200 // in one reply
	mostQuotes   = 40
	mostFixes    = 2
	mostCues     = 60 // for one note

	longestHeadline = 80 // characters
	longestLabel    = 60
	longestReason   = 500
	longestCue      = 60
	longestGrowth   = 8 << 10 // bytes that one edit adds
)

var kinds = []memory.FindingKind{memory.Conflict, memory.Duplicate, memory.Stale}

// verify returns a finding with every file under its own name, without the fixes that fail, or says why it is dropped.
func (set *files) verify(said Finding, outcome *Outcome) (Finding, error) {
	f := Finding{
		Kind: memory.FindingKind(strings.ToLower(string(said.Kind))), Confidence: memory.Possible,
		Reason: llm.Tidy(said.Reason, longestReason),
	}
	if strings.EqualFold(string(said.Confidence), string(memory.Likely)) {
		f.Confidence = memory.Likely
	}
	if !slices.Contains(kinds, f.Kind) {
		return f, fmt.Errorf("its kind is %s; use conflict, duplicate or stale", cited(string(said.Kind)))
	}
	if len(said.Evidence) == 0 || len(said.Evidence) > mostQuotes {
		return f, fmt.Errorf("it has %d quotes; give 1 to %d", len(said.Evidence), mostQuotes)
	}
	for _, quote := range said.Evidence {
		checked, err := set.verifyQuote(quote)
		if err != nil {
			return f, err
		}
		f.Evidence = append(f.Evidence, checked)
	}
	if places, _ := set.locate(f.Evidence); len(places) < 2 && f.Kind != memory.Stale {
		return f, fmt.Errorf("a %s needs quotes from two places", f.Kind)
	}
	f.Headline = cmp.Or(llm.Tidy(said.Headline, longestHeadline), llm.Tidy(f.Evidence[0].Quote, longestHeadline))
	for _, fix := range said.Fixes {
		if len(f.Fixes) == mostFixes {
			break
		}
		if checked, err := set.verifyFix(fix); err == nil {
			f.Fixes = append(f.Fixes, checked)
		} else {
			outcome.RefusedFixes = append(outcome.RefusedFixes, refusal(cmp.Or(fix.Label, f.Headline), err))
		}
	}
	return f, nil
}

func refusal(subject string, cause error) string {
	return cited(subject) + ": " + cause.Error()
}

// cited is how a refusal repeats a model's words.
func cited(text string) string { return `"` + llm.Tidy(text, longestHeadline) + `"` }

func (set *files) mustName(ending string) (*file, error) {
	if f := set.named(ending); f != nil {
		return f, nil
	}
	return nil, fmt.Errorf("%s does not name one memory file", cited(ending))
}

func (set *files) verifyQuote(said Quote) (Quote, error) {
	f, err := set.mustName(said.Path)
	if err != nil {
		return Quote{}, err
	}
	quote := strings.TrimSpace(textfile.LF(said.Quote))
	if hasMask(quote) && strings.Contains(secret.Redact(f.content().text), quote) {
		pieces := strings.Split(strings.ReplaceAll(quote, secret.PrivateMask, secret.Mask), secret.Mask)
		quote = strings.TrimSpace(slices.MaxFunc(pieces, func(a, b string) int { return len(a) - len(b) }))
	}
	if len(f.find(quote)) == 0 {
		return Quote{}, fmt.Errorf("%s is not in %s", cited(quote), f.name)
	}
	return Quote{f.name, quote}, nil
}

func hasMask(text string) bool {
	return strings.Contains(text, secret.Mask) || strings.Contains(text, secret.PrivateMask)
}

func (set *files) verifyFix(said Fix) (Fix, error) {
	fix := Fix{Label: llm.Tidy(said.Label, longestLabel)}
	var archived []*memory.Entry
	for _, ending := range said.Archive {
		f, err := set.mustName(ending)
		if err != nil {
			return fix, err
		}
		if f.role != note || !f.onDisk() {
			return fix, fmt.Errorf("%s is not a note that can be archived", f.name)
		}
		if !slices.Contains(fix.Archive, f.name) {
			fix.Archive, archived = append(fix.Archive, f.name), append(archived, f.entries[0])
		}
	}
	edited := map[*file]string{}
	for _, edit := range said.Edits {
		f, err := set.mustName(edit.Path)
		if err != nil {
			return fix, err
		}
		edit = Edit{f.name, textfile.LF(edit.Old), textfile.LF(edit.New)}
		if edit.Old == edit.New || slices.Contains(fix.Archive, f.name) || removesIndexLine(f, edit, archived) {
			continue
		}
		if _, ok := edited[f]; !ok {
			edited[f] = f.content().text
		}
		if edited[f], err = f.try(edit, edited[f]); err != nil {
			return fix, err
		}
		fix.Edits = append(fix.Edits, edit)
	}
	if len(fix.Edits)+len(fix.Archive) == 0 {
		return fix, errors.New("it changes nothing")
	}
	fix.Label = cmp.Or(fix.Label, "Apply the proposed change")
	return fix, nil
}

// removesIndexLine reports whether an edit only does what archiving the note does anyway.
func removesIndexLine(f *file, edit Edit, archived []*memory.Entry) bool {
	for _, entry := range archived {
		for _, pointer := range entry.Pointers {
			wholeLine := strings.TrimSpace(edit.Old) == strings.TrimSpace(pointer.Text)
			if pointer.Path == f.path && wholeLine && edit.New == "" {
				return true
			}
		}
	}
	return false
}

// try makes an edit in the text that a fix's earlier edits have left.
func (f *file) try(edit Edit, before string) (string, error) {
	if !f.onDisk() {
		return "", fmt.Errorf("%s is read-only", f.name)
	}
	if !f.holdsOnce(edit.Old) || strings.Count(before, edit.Old) != 1 {
		return "", fmt.Errorf("%s does not stand exactly once in %s", cited(edit.Old), f.name)
	}
	after := strings.Replace(before, edit.Old, edit.New, 1)
	// An edit that hides or uncovers anything, such as by deleting a password's label, gives another
	// result on the redacted text than on the real one.
	sameRedacted := secret.Redact(after) == strings.Replace(secret.Redact(before), edit.Old, edit.New, 1)
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	switch {
	case hasMask(edit.New) || !sameRedacted:
		return "", fmt.Errorf("it covers or writes redacted text in %s", f.name)
	case strings.ContainsFunc(edit.New, isControl) || len(edit.New)-len(edit.Old) > longestGrowth:
		return "", fmt.Errorf("it writes control characters, or too much, to %s", f.name)
	case markdown.ParseFront(before).Lines > 0 && markdown.ParseFront(after).Lines == 0:
		return "", fmt.Errorf("it breaks the front matter of %s", f.name)
	}
	return after, nil
}

// verifyCues keeps each word once.
func verifyCues(said []string) (words []string) {
	for _, word := range said {
		word = llm.Tidy(word, longestCue)
		if word != "" && !hasMask(word) && !slices.Contains(words, word) && len(words) < mostCues {
			words = append(words, word)
		}
	}
	return words
}
