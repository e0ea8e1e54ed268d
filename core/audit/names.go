package audit

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"memtend/core/audit/claim"
	"memtend/core/history"
	"memtend/core/memory"
)

// Names returns what to ask the repository about.
func (a *Audit) Names() []history.Name {
	names := map[history.Name]bool{}
	for _, doc := range a.documents {
		if isHistory(doc.entry) || doc.entry.Global() {
			continue
		}
		for _, m := range doc.mentions() {
			names[m.Name] = true
		}
		for _, st := range doc.statements {
			for _, absence := range st.Absences {
				for _, path := range absence.Paths {
					names[history.Name{Kind: history.Path, Text: path}] = true
				}
			}
		}
	}
	return slices.SortedFunc(maps.Keys(names), func(x, y history.Name) int {
		return cmp.Or(cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Text, y.Text))
	})
}

// mention is a name that an entry relies on.
type mention struct {
	history.Name
	at place
	in *statement // nil in fenced code
}

func (d *document) mentions() []mention {
	var found []mention
	for _, st := range d.statements {
		if st.recounts() || st.Has(claim.Example) || st.inverted() {
			continue
		}
		for _, name := range st.Names() {
			if kind, text, ok := classify(name); ok {
				found = append(found, mention{history.Name{Kind: kind, Text: text}, st.place, st})
			}
		}
		for _, script := range scriptsIn(st.Text, false) {
			if !st.Rejects(script) {
				found = append(found, mention{history.Name{Kind: history.Script, Text: script}, st.place, st})
			}
		}
	}
	for _, line := range d.code {
		for _, script := range scriptsIn(line.text, true) {
			found = append(found, mention{Name: history.Name{Kind: history.Script, Text: script}, at: line})
		}
		for word := range strings.FieldsSeq(line.text) {
			if kind, text, ok := classify(word); ok && kind == history.Path && strings.Contains(text, "/") {
				found = append(found, mention{Name: history.Name{Kind: kind, Text: text}, at: line})
			}
		}
	}
	return found
}

const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// classify tells a path inside the repository from an identifier, and both from anything else.
func classify(name string) (history.Kind, string, bool) {
	const shortestIdentifier = 6
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "./"), ":") // main.go:12
	if name == "" || strings.ContainsAny(name[:1], "/~-#@") || strings.Contains(name, "..") || strings.ContainsAny(name, "*<>{}$()[]\"'`=,;|\\") {
		return 0, "", false
	}
	if strings.Contains(name, "/") || len(path.Ext(name)) > 1 && len(path.Ext(name)) <= len(".proto") {
		return history.Path, strings.TrimRight(name, "/"), true
	}
	compound := strings.Contains(strings.Trim(name, "_"), "_") || name[1:] != strings.ToLower(name[1:]) && name != strings.ToUpper(name)
	return history.Identifier, name, compound && len(name) >= shortestIdentifier && strings.Trim(name, nameCharacters) == ""
}

// scriptsIn finds the build in "npm run build" and, in code, in "make build".
func scriptsIn(text string, fenced bool) []string {
	var scripts []string
	for i, span := range strings.Split(text, "`") {
		code, words := fenced || i%2 == 1, strings.Fields(span)
		for w := 0; w+1 < len(words); w++ {
			runner, next := words[w], w+1
			manager := slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, runner)
			starts := code && (w == 0 || slices.Contains([]string{"&&", "$"}, words[w-1]))
			if manager && words[next] == "run" && next+1 < len(words) {
				next++
			} else if !starts || !slices.Contains([]string{"make", "just", "pnpm", "yarn"}, runner) {
				continue
			}
			if script := strings.TrimRight(words[next], ".,;"); script != "" && script[0] != '-' && strings.Trim(script, nameCharacters+":-") == "" {
				scripts = append(scripts, script)
			}
		}
	}
	return scripts
}

// removedNames reports the paths, scripts and identifiers that a commit deleted or renamed.
func (s *staleness) removedNames(doc *document) {
	if len(s.Repository.Removed) == 0 || doc.entry.Global() {
		return
	}
	reported := map[history.Name]bool{}
	for _, m := range doc.mentions() {
		removal, ok := s.Repository.Removed[m.Name]
		if !ok || reported[m.Name] || doc.knowsOf(m.Text, removal.Successor) {
			continue
		}
		reported[m.Name] = true
		e := m.at.evidence(doc.entry)
		if e.Deciding = []string{m.Text}; m.in != nil {
			e = m.in.quoted(m.Text)
		}
		day := removal.When.Format(time.DateOnly)
		f := memory.Finding{
			Confidence: confidence(removal.Exact), Rule: "deleted", Headline: memory.Say("%s was deleted", m.Text),
			Reason: memory.Say("Commit %s deleted %s on %s", removal.Commit, m.Text, day), Evidence: []memory.Evidence{e},
		}
		if removal.Successor != "" {
			f.Rule, f.Rename = "renamed", &memory.Rename{From: m.Text, To: removal.Successor}
			f.Headline = memory.Say("%s is now %s", m.Text, removal.Successor)
			f.Reason = memory.Say("Commit %s renamed %s to %s on %s", removal.Commit, m.Text, removal.Successor, day)
		}
		s.report(doc.entry, removal.When, f)
	}
}

// knowsOf reports whether the entry itself says that a name is gone.
func (d *document) knowsOf(old, successor string) bool {
	return slices.ContainsFunc(d.statements, func(st *statement) bool {
		return containsName(st.text, old) && (st.Has(claim.Change|claim.Gone) || successor != "" && containsName(st.text, successor))
	})
}

// containsName is false where the name is only part of a longer one.
func containsName(text, name string) bool { return indexName(text, name) >= 0 }

func indexName(text, name string) int {
	for offset := 0; ; {
		at := strings.Index(text[offset:], name)
		if at < 0 || name == "" {
			return -1
		}
		start, end := offset+at, offset+at+len(name)
		if (start == 0 || !strings.Contains(nameCharacters+"-", text[start-1:start])) &&
			(end == len(text) || strings.HasSuffix(name, "/") || !strings.Contains(nameCharacters+"-", text[end:end+1])) {
			return start
		}
		offset = end
	}
}

// renamedNames reports names that another entry says were renamed.
func (s *staleness) renamedNames(documents []*document, links []*link) {
	type news struct {
		successor string
		in        *statement
	}
	renames := map[string]news{}
	for _, doc := range documents {
		aboutRenaming := slices.ContainsFunc(doc.statements, func(st *statement) bool { return st.gist() && st.Has(claim.Renamed) })
		for _, st := range doc.statements {
			for old, successor := range st.Renamings(aboutRenaming) {
				if _, _, distinctive := classify(old); (distinctive || strings.HasPrefix(old, "--")) && renames[old].successor != successor {
					renames[old] = news{successor, st}
					delete(renames, successor) // renamed back
				}
			}
		}
	}
	if len(renames) == 0 {
		return
	}
	stale := map[[2]*document]bool{}
	for _, doc := range documents {
		reported := map[[2]string]bool{}
		for _, st := range doc.statements {
			for _, old := range st.Names() {
				told, ok := renames[old]
				if !ok || told.in.doc == doc || st.recounts() || reported[[2]string{old, st.path}] || doc.knowsOf(old, told.successor) {
					continue
				}
				reported[[2]string{old, st.path}], stale[[2]*document{doc, told.in.doc}] = true, true
				teller := told.in.doc.entry
				s.report(doc.entry, teller.Updated, memory.Finding{
					Confidence: confidence(!doc.entry.Updated.After(teller.Updated.Add(memory.Day)) && doc.entry.Source != memory.Instructions),
					Rule:       "renamed", Rename: &memory.Rename{From: old, To: told.successor}, Headline: memory.Say("%s is now %s", old, told.successor),
					Reason:   memory.Say("%s says that %s was renamed to %s", label(teller), old, told.successor),
					Evidence: []memory.Evidence{st.quoted(old), told.in.quoted(told.successor)},
				})
			}
		}
	}
	for _, l := range links {
		s.explains[l] = l.Relation == claim.Superseded && stale[[2]*document{l.a.doc, l.b.doc}]
	}
}

// nowPresent reports a claim that something is missing which the repository now has.
func (s *staleness) nowPresent(st *statement) {
	if st.recounts() || st.doc.entry.Global() {
		return
	}
	for _, absence := range st.Absences {
		if at := slices.IndexFunc(absence.Paths, func(path string) bool { return s.Repository.Present[path] }); at >= 0 {
			s.report(st.doc.entry, st.doc.entry.Updated, memory.Finding{
				Confidence: memory.Likely, Rule: "now-exists", Headline: memory.Say("%s exists now", absence.Paths[at]),
				Reason:   memory.Say("It says that there is no %s, and the repository has %s", absence.Text, absence.Paths[at]),
				Evidence: []memory.Evidence{st.quoted(absence.Text)},
			})
			return
		}
	}
}

func days(from, to time.Time) string { return strconv.Itoa(memory.DaysBetween(from, to)) }
