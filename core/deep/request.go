package deep

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"memtend/core/audit/stale"
	"memtend/core/gitfacts"
	"memtend/core/llm"
	"memtend/core/memory"
	"memtend/core/secret"
)

const closingWords = "That was all of the data. Now give the reply: one JSON object, and nothing else.\n"

// compose words one request. The same memory gives the same text on the same day.
func (q *Question) compose(ctx context.Context, b batch) string {
	order := []role{instructions, index, note}
	pieces := slices.SortedFunc(maps.Keys(b.pieces), func(x, y *piece) int {
		return cmp.Or(slices.Index(order, x.file.role)-slices.Index(order, y.file.role),
			cmp.Compare(x.file.name, y.file.name), x.part-y.part)
	})
	tag := "file" // one that no text can close
	for slices.ContainsFunc(pieces, func(p *piece) bool { return strings.Contains(p.text, "</"+tag+">") }) {
		tag = "file-" + memory.Hash(append([]string{tag}, b.examined...)...)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s\nToday is %s.\n\n", prompt("deep.txt"), day(q.checker.Catalog.Now))
	var examined []*memory.Entry
	for _, p := range pieces {
		body := strings.TrimSuffix(p.text, "\n")
		fmt.Fprintf(&text, "<%s %s>\n%s\n</%[1]s>\n\n", tag, p.attributes(b.pieces[p]), body)
		if b.pieces[p] {
			examined = append(examined, p.file.entries...)
		}
	}
	room := q.part.Settings.DeepMaxTokens / repositoryShare
	return text.String() + q.repository(ctx, examined, text.String(), room) + closingWords
}

func day(when time.Time) string { return when.UTC().Format(time.DateOnly) }

// attributes date only notes: a checkout resets an instruction file's date, and any new note the index's.
func (p *piece) attributes(examined bool) string {
	attributes := fmt.Sprintf("path=%q role=%q", p.file.name, p.file.role)
	if p.file.role == note {
		attributes += fmt.Sprintf(" date=%q", day(p.file.updated()))
	}
	if p.parts > 1 {
		attributes += fmt.Sprintf(` part="%d of %d"`, p.part, p.parts)
	}
	if !p.file.onDisk() {
		attributes += ` readonly="true"`
	}
	if !examined && len(p.file.entries) > 0 { // an index of links alone is examined with its notes
		attributes += ` context="true"`
	}
	return attributes
}

// repository says what git shows about the names that the sent text cites, what has changed first.
func (q *Question) repository(ctx context.Context, entries []*memory.Entry, sent string, room int) string {
	citations := slices.DeleteFunc(stale.Read(entries).Citations(), func(c gitfacts.Citation) bool {
		return !strings.Contains(sent, c.Name) // a name inside a private span stays there
	})
	repository := gitfacts.Repository{Env: q.checker.Sources.Env, Project: q.part.Project}
	found, _ := repository.Describe(ctx, citations) // the ordinary check tells what git cannot answer
	if len(found) == 0 {
		return ""
	}
	slices.SortStableFunc(found, func(a, b gitfacts.Description) int {
		return cmp.Or(compareBools(a.State == gitfacts.Present, b.State == gitfacts.Present),
			compareBools(len(a.Commits) == 0, len(b.Commits) == 0))
	})
	var lines strings.Builder
	for i, description := range found {
		line := describe(description) + "\n"
		room -= memory.Tokens(line)
		if room < 0 {
			fmt.Fprintf(&lines, "(no room for %d more names)\n", len(found)-i)
			break
		}
		lines.WriteString(line)
	}
	return "<repository>\n" + lines.String() + "</repository>\n\n"
}

func describe(d gitfacts.Description) string {
	const longestLine, longestSubject = 160, 80 // characters
	commit := func(c gitfacts.Commit) string { return day(c.When) + " " + llm.Tidy(c.Subject, longestSubject) }
	var facts []string
	switch {
	case d.State == gitfacts.Gone:
		facts = append(facts, "gone since the commit of "+commit(d.Commit))
	case d.State == gitfacts.Missing:
		facts = append(facts, "not in the repository, and never committed")
	case d.Kind == gitfacts.Path && d.File != "" && d.File != strings.TrimSuffix(d.Name, "/"):
		facts = append(facts, "exists as "+d.File)
	case d.Kind != gitfacts.Path && d.Line.Number == 0:
		facts = append(facts, "occurs in the repository")
	default:
		facts = append(facts, "exists")
	}
	if d.Successor != "" {
		facts = append(facts, "now "+d.Successor)
	}
	if d.Line.Number > 0 {
		line := llm.Tidy(d.Line.Text, longestLine)
		facts = append(facts, fmt.Sprintf("%s:%d has `%s`", d.Line.Path, d.Line.Number, line))
	}
	for _, c := range d.Commits {
		facts = append(facts, "changed "+commit(c))
	}
	return secret.Redact(d.Name + ": " + strings.Join(facts, "; "))
}
