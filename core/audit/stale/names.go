package stale

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"memtend/core/audit"
	"memtend/core/gitfacts"
	"memtend/core/memory"
)

// around gives a reason its values: a commit's hash, what it did, its day and its subject.
func around(commit gitfacts.Commit, deeds ...string) []string {
	day := commit.When.Format(time.DateOnly)
	return slices.Concat([]string{commit.Hash}, deeds, []string{day, audit.Brief(commit.Subject)})
}

// lineProof quotes the repository. The path is from its top, since the checkout's place is not known here.
func lineProof(line gitfacts.Line, deciding string) []memory.Evidence {
	e := memory.Evidence{Path: line.Path, Line: line.Number, Quote: line.Text, Proof: true}
	if strings.Contains(line.Text, deciding) {
		e.Deciding = []string{deciding}
	}
	return []memory.Evidence{e}
}

// goneNames reports the paths, scripts and identifiers that a commit deleted or renamed.
func (c *checker) goneNames(s *statement) {
	for _, cited := range s.citations {
		fact := c.facts[cited.Question]
		if fact.State != gitfacts.Gone || s.has(missing) || startsWithArrow(s.text[cited.end:]) ||
			s.linksInIndex(cited) || s.mentions() || s.inRemark(cited.start) || !s.means(cited, fact) ||
			s.doc.knowsOf(cited.Name, fact.Successor) {
			continue
		}
		why := cause{since: fact.Commit.When, commit: fact.Commit.Hash, firm: true}
		if fact.Successor != "" || c.byKey[renameKey(cited.Name)] != nil {
			c.renamedName(s, cited, why)
		} else {
			c.deletedName(s, cited, why)
		}
	}
}

func (c *checker) deletedName(s *statement, cited citation, why cause) {
	fact := c.facts[cited.Question]
	why.key, why.rule, why.headline = "deleted "+cited.Name, ruleDeleted, memory.Say("%s is gone", cited.Name)
	if cited.Kind == gitfacts.Path { // one file, however much of its path a note gives
		why.key = "deleted " + fact.File
	}
	c.joinDeletions(s.doc.entry, why)
	known := c.report(s.doc.entry, s.evidence(cited.Name), why)
	if known != nil && known.gather(why.key, cited.Name) {
		names := strings.Join(known.names, ", ")
		known.reason = memory.Say("Commit %s deleted %s on %s: %s", around(fact.Commit, names)...)
		if len(known.names) > 1 {
			known.headline = memory.Say("%s and %s more are gone", known.names[0], strconv.Itoa(len(known.names)-1))
		}
	}
}

// renamedName makes one cause of the files that went from one folder to another.
func (c *checker) renamedName(s *statement, cited citation, why cause) {
	fact := c.facts[cited.Question]
	why.key, why.rule = renameKey(cited.Name), ruleRenamed
	why.rename = &memory.Rename{From: cited.Name, To: fact.Successor}
	why.headline = memory.Say("%s is now %s", cited.Name, fact.Successor)
	why.reason = memory.Say("Commit %s renamed %s to %s on %s: %s", around(fact.Commit, cited.Name, fact.Successor)...)
	move := folders(*why.rename)
	if c.byKey[why.key] == nil {
		why.key = renameKey(move.From + " " + move.To)
	}
	known := c.report(s.doc.entry, s.evidence(cited.Name), why)
	if known != nil && known.gather(cited.Name, cited.Name) && len(known.names) > 1 {
		from := commonFolder(known.names)
		known.rename = &memory.Rename{From: from, To: move.To + strings.TrimPrefix(from, move.From)}
		known.headline = memory.Say("%s paths moved from %s to %s",
			strconv.Itoa(len(known.names)), from, known.rename.To)
	}
}

func commonFolder(paths []string) string {
	folder := paths[0]
	for _, other := range paths {
		for folder != "." && !strings.HasPrefix(other+"/", folder+"/") {
			folder = path.Dir(folder)
		}
	}
	return folder
}

// folders takes off the ending that an old path and a new one have in common.
func folders(r memory.Rename) memory.Rename {
	for path.Base(r.From) == path.Base(r.To) && path.Dir(r.From) != "." && path.Dir(r.To) != "." {
		r = memory.Rename{From: path.Dir(r.From), To: path.Dir(r.To)}
	}
	return r
}

// startsWithArrow is true of what follows the old name in "`a.py` → `b.py`".
func startsWithArrow(text string) bool {
	rest := strings.TrimLeft(text, "()")
	between, _, found := strings.Cut(strings.ReplaceAll(rest, "->", "→"), "→")
	return found && isShort(between, 1)
}

// linksInIndex is true of a link in MEMORY.md, which is a fault of the index when it leads nowhere.
func (s *statement) linksInIndex(cited citation) bool {
	return filepath.Base(s.path) == "MEMORY.md" &&
		strings.HasSuffix(strings.TrimSuffix(s.text[:cited.start], "./"), "](")
}

// joinDeletions makes one cause of the names that one commit deleted and one file cites.
func (c *checker) joinDeletions(entry *memory.Entry, why cause) {
	at := slices.IndexFunc(c.causes, func(other *cause) bool {
		return other.rule == ruleDeleted && other.commit == why.commit &&
			slices.ContainsFunc(other.stale, func(e memory.Evidence) bool { return e.Path == entry.Path })
	})
	if at >= 0 && c.byKey[why.key] == nil {
		c.byKey[why.key] = c.causes[at]
	}
}

func renameKey(name string) string { return "renamed " + name }

// mostWordsBeside is how far a name may stand from the file that it is said to be in.
const mostWordsBeside = 4

// means reports whether a sentence surely speaks of the thing that the repository lost, and not of a namesake.
func (s *statement) means(cited citation, fact gitfacts.Answer) bool {
	if cited.Kind == gitfacts.Path {
		return fact.File == cited.Name || gitfacts.IsSource(cited.Name) || strings.ContainsAny(cited.Name, "-_/")
	}
	// A library's option outlives the project's use of it, and tests make up variables of their own.
	variable := cited.Name == strings.ToUpper(cited.Name) && !strings.Contains(strings.ToLower(fact.File), "test")
	own := fact.Defined || fact.Successor != "" || variable
	return own || slices.ContainsFunc(s.citations, func(file citation) bool {
		between := s.text[min(file.end, cited.end):max(file.start, cited.start, min(file.end, cited.end))]
		return file.Kind == gitfacts.Path && path.Base(file.Name) == path.Base(fact.File) &&
			isShort(between, mostWordsBeside)
	})
}

// definitions pairs each identifier with the file that the sentence names, if it names just one.
func (s *statement) definitions() (found []citation) {
	files := slices.Collect(s.cited(gitfacts.Path))
	if len(files) != 1 {
		return nil
	}
	for name := range s.cited(gitfacts.Identifier) {
		name.Kind, name.Detail = gitfacts.Definition, files[0].Name
		found = append(found, name)
	}
	return found
}

// movedDefinitions reports a function that has left the file named beside it.
func (c *checker) movedDefinitions(s *statement) {
	for _, cited := range s.definitions() {
		fact := c.facts[cited.Question]
		if fact.State != gitfacts.Gone || s.mentions() || s.doc.knowsOf(cited.Name, path.Base(fact.Successor)) {
			continue
		}
		c.report(s.doc.entry, s.evidence(cited.Detail), cause{
			key: "moved " + fact.File + " " + fact.Successor, commit: fact.Commit.Hash,
			since: fact.Commit.When, rule: ruleMoved, firm: true,
			headline: memory.Say("%s is now in %s", cited.Name, path.Base(fact.Successor)),
			reason: memory.Say(
				"Commit %s took %s out of %s on %s: %s",
				around(fact.Commit, cited.Name, fact.File)...),
			proof: lineProof(fact.Line, cited.Name),
		})
	}
}

// missingPaths reports a path that was never committed, where the reader is sent to it or
// where it heads an item in a list of real ones. Elsewhere it is a plan, a sample or another repository's.
func (c *checker) missingPaths(s *statement) {
	for cited := range s.cited(gitfacts.Path) {
		fact := c.facts[cited.Question]
		if fact.State != gitfacts.Missing || (s.cues|s.above)&(creates|open|missing|condition) != 0 {
			continue
		}
		sent := s.follows(points, cited.start, 0)
		if !sent && !c.listedWithSibling(s, cited) {
			continue
		}
		key := "missing " + cited.Name
		if !sent { // one list is one decision
			key = "missing from " + s.doc.entry.Path + " " + path.Dir(cited.Name)
		}
		c.report(s.doc.entry, s.evidence(cited.Name), cause{
			key: key, since: s.doc.entry.Updated, rule: ruleMissing, firm: sent,
			headline: memory.Say("%s does not exist", cited.Name),
			reason:   memory.Say("No commit has %s, though the repository has %s", cited.Name, fact.Line.Path),
		})
	}
}

func (c *checker) listedWithSibling(s *statement, cited citation) bool {
	heads := func(s *statement, cited citation) bool { return s.item && s.opens && isShort(s.text[:cited.start], 0) }
	return heads(s, cited) && slices.ContainsFunc(s.doc.statements, func(other *statement) bool {
		return slices.ContainsFunc(other.citations, func(sibling citation) bool {
			return heads(other, sibling) && path.Dir(sibling.Name) == path.Dir(cited.Name) &&
				c.facts[sibling.Question].File == sibling.Name && c.facts[sibling.Question].State == gitfacts.Present
		})
	})
}
