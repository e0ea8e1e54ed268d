package stale

import (
	"iter"
	"slices"
	"strings"

	"memtend/core/audit"
	"memtend/core/gitfacts"
	"memtend/core/memory"
)

// isDistinctive is true of an identifier, a long flag or a file's name, which two notes would mean alike.
func isDistinctive(t token) bool {
	flag := strings.HasPrefix(t.text, "--") && strings.Trim(t.text, "-") != ""
	return gitfacts.IsIdentifier(t.text) || flag || t.code && isPath(t.text, t.code)
}

// sameShape is true of two flags, two constants, two files or two plain identifiers.
func sameShape(a, b string) bool {
	shape := func(name string) [3]bool {
		return [3]bool{name[0] == '-', name == strings.ToUpper(name), strings.ContainsAny(name, "./")}
	}
	return a != b && shape(a) == shape(b)
}

// renamings yields each old name with its successor. An arrow counts only where renaming is the subject.
func (s *statement) renamings(aboutRenaming bool) iter.Seq2[string, string] {
	return func(yield func(old, successor string) bool) {
		if !aboutRenaming && (s.cues|s.above)&renamed == 0 || s.has(example|open|condition) && !s.has(renamed) {
			return
		}
		var old token
		for t := range s.tokens() {
			if !isDistinctive(t) {
				continue
			}
			between := strings.Trim(s.text[old.end():t.start], "`* ")
			linked := between == "→" || between == "->" || between == "to" && s.follows(renamed, old.start, 1) ||
				s.precedes(renamed, old.end(), 2) && s.follows(renamed, t.start, 1)
			if old.text != "" && linked && sameShape(old.text, t.text) && !yield(old.text, t.text) {
				return
			}
			old = t
		}
	}
}

// users yields the sentences that rely on a name, in entries no newer than the one that tells its end.
func (c *checker) users(name, successor string, teller *document) iter.Seq[*statement] {
	return func(yield func(*statement) bool) {
		for s := range c.statements() {
			entry := s.doc.entry
			sameFile := s.doc == teller || entry.Shape == memory.Passage && entry.Path == teller.entry.Path
			if sameFile || s.recounts() || s.mentions() || s.has(missing) || !audit.ContainsName(s.text, name) ||
				entry.Project != teller.entry.Project {
				continue
			}
			// An instruction file's date is that of its checkout, so it may be the newer.
			newer := entry.Updated.After(teller.entry.Updated.Add(memory.Day)) || entry.Traits().Instructs
			if !newer && !s.rulesOut(strings.Index(s.text, name)) && !s.doc.knowsOf(name, successor) && !yield(s) {
				return
			}
		}
	}
}

// toldRenames reports names that another entry says were renamed.
func (c *checker) toldRenames() {
	type news struct {
		old, successor string
		in             *statement
	}
	var renames []news
	for _, doc := range c.documents {
		aboutRenaming := slices.ContainsFunc(
			doc.statements,
			func(s *statement) bool { return s.gist() && s.has(renamed) },
		)
		for _, s := range doc.statements {
			for old, successor := range s.renamings(aboutRenaming) {
				if slices.ContainsFunc(renames, func(n news) bool { return n.old == old && n.successor == successor }) {
					continue
				}
				renames = slices.DeleteFunc(renames, func(n news) bool { return n.old == old || n.old == successor })
				renames = append(renames, news{old, successor, s})
			}
		}
	}
	for _, n := range renames {
		teller, rename := n.in.doc.entry, &memory.Rename{From: n.old, To: n.successor}
		if strings.HasPrefix(n.old, "--") { // other commands may keep the flag, so no swap is offered
			rename = nil
		}
		for s := range c.users(n.old, n.successor, n.in.doc) {
			c.report(s.doc.entry, s.evidence(n.old), cause{
				key: renameKey(n.old), since: teller.Updated, rule: ruleRenamed, firm: true,
				headline: memory.Say("%s is now %s", n.old, n.successor),
				reason:   memory.Say("%s says that %s was renamed to %s", audit.Label(teller), n.old, n.successor),
				rename:   rename,
				proof:    []memory.Evidence{n.in.proof(n.successor)},
			})
		}
	}
}

// retires is true of "`PriceTable` DELETED" and of "The `PriceTable` has been removed".
func (s *statement) retires(cited citation) bool {
	return cited.code && isShort(s.text[:cited.start], 1) && slices.ContainsFunc(s.signs, func(found sign) bool {
		between := strings.Trim(s.text[cited.end:max(cited.end, found.start)], "`*() ")
		return found.cue == gone && found.start >= cited.end &&
			slices.Contains([]string{"", "is", "is now", "was", "has been", "已", "已经"}, between)
	})
}

// retiredNames reports names that another entry calls deleted, where the repository has no word to say.
func (c *checker) retiredNames() {
	for told := range c.statements() {
		if !told.has(gone) || told.has(denies|condition|open|example) {
			continue
		}
		for _, cited := range told.citations {
			if !told.retires(cited) || c.facts[cited.Question].State != gitfacts.Unknown ||
				c.byKey[renameKey(cited.Name)] != nil {
				continue
			}
			teller := told.doc.entry
			for s := range c.users(cited.Name, "", told.doc) {
				c.report(s.doc.entry, s.evidence(cited.Name), cause{
					key: "retired " + cited.Name, since: teller.Updated, rule: ruleRetired, firm: true,
					headline: memory.Say("%s is gone", cited.Name),
					reason:   memory.Say("%s says that %s is gone", audit.Label(teller), cited.Name),
					proof:    []memory.Evidence{told.proof(told.words(gone))},
				})
			}
		}
	}
}
