package purge

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"memtend/core/change"
	"memtend/core/memory"
	"memtend/core/secret"
	"memtend/core/textfile"
)

// A secret of these lengths, in bytes, is no word that another text would use by chance.
const (
	distinctMixed       = 8  // with a digit and letters of both cases
	distinctAlphanumber = 12 // with a digit and a letter
	distinctAny         = 24
)

// shortestCutOff is the least of a secret that counts when a title ends in the middle of it.
const shortestCutOff = 4

// Secrets are the values that a purge destroys.
type Secrets []string

// secretsIn finds the secrets in some texts, the longest first.
func secretsIn(texts []string) (found Secrets) {
	for _, text := range texts {
		for _, span := range secret.Find(text) {
			value := text[span.Start:span.End]
			if !slices.Contains(found, value) && !strings.Contains(value, change.Purged) {
				found = append(found, value)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return len(b) - len(a) })
	return found
}

// fieldsOf returns every text of an entry that can hold a secret. A title that is cut short is left out.
func fieldsOf(entry *memory.Entry) []string {
	texts := append([]string{entry.Description, entry.Text, entry.Key, entry.Session}, entry.Tags...)
	if !strings.HasSuffix(entry.Title, "…") {
		texts = append(texts, entry.Title)
	}
	for _, pointer := range entry.Pointers {
		texts = append(texts, pointer.Title, pointer.Hook)
	}
	return texts
}

// Clear blanks the secrets in a text. One that could be a plain word goes only where it stands as a secret.
func (s Secrets) Clear(text string) string {
	if slices.ContainsFunc(s, func(value string) bool { return strings.Contains(text, value) }) {
		for _, span := range slices.Backward(secret.Find(text)) {
			if slices.Contains(s, text[span.Start:span.End]) {
				text = text[:span.Start] + change.Purged + text[span.End:]
			}
		}
	}
	for _, value := range s {
		if isDistinct(value) {
			text = clearCutOff(strings.ReplaceAll(text, value, change.Purged), value)
		}
	}
	return text
}

// clearCutOff blanks the start of a secret before an ellipsis.
func clearCutOff(text, value string) string {
	pieces := strings.Split(text, "…")
	for i, piece := range pieces[:len(pieces)-1] {
		for length := min(len(value), len(piece)); length >= shortestCutOff; length-- {
			if before, cut := strings.CutSuffix(piece, value[:length]); cut {
				pieces[i] = before + change.Purged
				break
			}
		}
	}
	return strings.Join(pieces, "…")
}

func isDistinct(value string) bool {
	has := func(class func(rune) bool) bool { return strings.ContainsFunc(value, class) }
	switch length := len(value); {
	case length >= distinctAny:
		return true
	case length >= distinctAlphanumber:
		return has(unicode.IsDigit) && has(unicode.IsLetter)
	case length >= distinctMixed:
		return has(unicode.IsDigit) && has(unicode.IsLower) && has(unicode.IsUpper)
	}
	return false
}

// clearFile is Clear for a whole file, in which JSON may have escaped a secret or what marks it as one.
func (s Secrets) clearFile(path, text string) string {
	if len(s) == 0 {
		return text
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json":
		return s.clearJSON(text)
	case ".jsonl":
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			lines[i] = s.clearJSON(line)
		}
		return strings.Join(lines, "\n")
	}
	return s.Clear(text)
}

// clearJSON is Clear for each string of a JSON text. One that is torn is cleared as plain text too.
func (s Secrets) clearJSON(text string) string {
	text = textfile.MapJSONStrings(text, s.Clear)
	if json.Valid([]byte(text)) {
		return text
	}
	return s.Clear(text)
}
