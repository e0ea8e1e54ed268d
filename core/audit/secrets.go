package audit

import (
	"slices"
	"strconv"
	"strings"

	"memtend/core/markdown"
	"memtend/core/memory"
	"memtend/core/secret"
)

// Secrets reports each entry's likely secrets as one finding, and its possible ones as another.
func Secrets(entries []*memory.Entry) []memory.Finding {
	var findings []memory.Finding
	for _, entry := range entries {
		leaks := leaksIn(entry.Text, func(lines int, quote string) location { return locate(entry, lines, quote) })
		leaks = append(leaks, leaksIn(entry.Description, func(_ int, quote string) location {
			return location{entry.Path, entry.DescriptionLine, quote}
		})...)
		for _, pointer := range entry.Pointers {
			leaks = append(leaks, leaksIn(pointer.Text, func(_ int, quote string) location {
				return location{pointer.Path, pointer.Line, quote}
			})...)
		}
		for _, confidence := range []memory.Confidence{memory.Likely, memory.Possible} {
			if f, ok := secretFinding(entry, leaks, confidence); ok {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// joinAddresses makes one finding of a project's private addresses, since its owner minds all of them or none.
// Each quote keeps the id of its entry's own finding, by which a dismissal lets that entry's addresses through.
func joinAddresses(findings []memory.Finding) []memory.Finding {
	isAddress := func(f memory.Finding) bool { return f.Rule == memory.PrivateAddress }
	joined, entries := memory.Finding{}, 0
	for _, f := range findings {
		if !isAddress(f) {
			continue
		}
		joined.Kind, joined.Confidence, joined.Rule, joined.Reason = f.Kind, f.Confidence, f.Rule, f.Reason
		for _, quote := range f.Evidence {
			quote.Former = []string{f.ID}
			joined.Evidence = append(joined.Evidence, quote)
		}
		entries++
	}
	if entries < 2 {
		return findings
	}
	joined.Headline = memory.Say("Private addresses in %s entries", strconv.Itoa(entries))
	return append(slices.DeleteFunc(findings, isAddress), Identified(joined))
}

type leak struct {
	secret.Span
	location
}

// leaksIn quotes each secret with enough around it that redacting the quote still finds it, or else masked.
func leaksIn(text string, where func(lines int, quote string) location) []leak {
	spans := secret.Find(text)
	if len(spans) == 0 {
		return nil
	}
	var leaks []leak
	sentences, private, whole := markdown.Sentences(text), secret.Private(text), secret.Scan(text)
	for _, span := range spans {
		start, end := span.Start, span.End
		grow := func(from, to int) {
			if from < end && start < to {
				start, end = min(start, from), max(end, to)
			}
		}
		for _, s := range sentences {
			if s.Kind != markdown.Code {
				grow(s.Start, s.End)
			}
		}
		if start == span.Start && end == span.End || !strings.Contains(secret.Redact(text[start:end]), secret.Mask) {
			before, _, _ := strings.Cut(text[end:], "\n")
			start, end = strings.LastIndexByte(text[:start], '\n')+1, end+len(before)
		}
		for _, hidden := range private {
			grow(hidden.Start, hidden.End)
		}
		leaks = append(leaks, leak{span, where(strings.Count(text[:start], "\n"), whole.Quote(start, end))})
	}
	return leaks
}

func secretFinding(entry *memory.Entry, leaks []leak, confidence memory.Confidence) (memory.Finding, bool) {
	f := memory.Finding{Kind: memory.Secret, Confidence: confidence}
	for _, l := range leaks {
		quoted := func(e memory.Evidence) bool { return e.Quote == l.text && e.Path == l.path }
		if l.Confidence != confidence || slices.ContainsFunc(f.Evidence, quoted) {
			continue
		}
		f.Evidence = append(f.Evidence, l.evidence(entry))
		if len(f.Evidence) > 1 {
			continue
		}
		f.Rule = memory.Rule(strings.ReplaceAll(strings.ToLower(l.Name), " ", "-"))
		f.Headline = memory.Say("%s in %s", strings.ToUpper(l.Name[:1])+l.Name[1:], Label(entry))
		f.Reason = memory.Say(
			"A secret is stored as plain text and reaches the model with the entry; purge it, then change it")
		if confidence == memory.Possible {
			f.Reason = memory.Say("This may be private; purge it if it should not reach the model")
		} else if l.Name == secret.InvisibleText {
			f.Reason = memory.Say("The model reads characters here that you cannot see; purge them or edit the entry")
		}
	}
	if len(f.Evidence) == 0 {
		return f, false
	}
	return Identified(f), true
}
