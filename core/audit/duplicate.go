package audit

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memtend/core/audit/claim"
	"memtend/core/markdown"
	"memtend/core/memory"
)

// findDuplicates takes the matches between two files, or within one. Two files
// have one duplicate; within a file, each two sections have their own.
func findDuplicates(matches []match) (pairs []pair) {
	repeats := slices.DeleteFunc(slices.Clone(matches), func(m match) bool { return !m.repeats() })
	for _, group := range groupBy(repeats, match.sections) {
		if p, found := weighRepeats(group); found {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

func (m match) sections() (sections [2]*section) {
	if m.inOneFile() {
		sections = [2]*section{m.sides[0].section, m.sides[1].section}
	}
	return sections
}

// repeats leaves out what is meant to be said twice: a note's description and index line, a
// summary's points, and what a subagent keeps for itself.
func (m match) repeats() bool {
	a, b := m.sides[0], m.sides[1]
	switch {
	case m.Relation != claim.Repeat:
		return false
	case !m.Firm && m.slight(), m.fragment(), a.ofForm && b.ofForm && (a.doc.saysOwn || b.doc.saysOwn):
		return false
	case a.isSignpost() || b.isSignpost() || readersDiffer(a.doc.entry, b.doc.entry):
		return false
	case a.doc == b.doc:
		return a.origin == inBody && b.origin == inBody && a.section != b.section
	case a.doc.entry.Kind == memory.KindSummary || b.doc.entry.Kind == memory.KindSummary:
		return a.gist() && b.gist()
	}
	return true
}

// slight is true of a few words in common, unless they are all that two entries say.
func (m match) slight() bool {
	a, b := m.sides[0], m.sides[1]
	return claim.Shared(a.Claim, b.Claim) < leastRule && (!a.alone() || !b.alone())
}

// fragment is true of a listed label or tool, and a sentence that merely has those words among its own.
func (m match) fragment() bool {
	const heaviestLabel = 4 // rare words
	short, long := m.sides[0], m.sides[1]
	if short.Mass > long.Mass {
		short, long = long, short
	}
	isLabel := short.kind == markdown.Item && short.Mass <= heaviestLabel && !short.orders()
	return isLabel && claim.Shared(short.Claim, long.Claim) < muchOf*long.Mass
}

// isSignpost is true of an index line that leads to a file outside the memory folder.
func (s *statement) isSignpost() bool {
	entry := s.doc.entry
	return entry.Shape == memory.Passage && entry.Traits().Indexed &&
		strings.HasPrefix(s.text, "[") && strings.Contains(s.text, "](")
}

// readersDiffer is true of a subagent's memory against another's or the main one. Each reads only its own.
func readersDiffer(a, b *memory.Entry) bool {
	return a.Traits().Indexed && b.Traits().Indexed && subagentOf(a) != subagentOf(b)
}

// subagentOf reads the name in a locator such as agent-memory:reviewer/style.md.
func subagentOf(entry *memory.Entry) string {
	folder, _, _ := strings.Cut(entry.File(), "/")
	if kind, name, found := strings.Cut(folder, ":"); found && strings.HasPrefix(kind, "agent-memory") {
		return name
	}
	return ""
}

func weighRepeats(matches []match) (pair, bool) {
	covered := [2]coverage{newCoverage(matches, 0), newCoverage(matches, 1)}
	var extents [2]extent
	for _, m := range matches {
		for i := range extents {
			own := covered[i].extentAt(m.sides[i])
			if m.copiesInstruction(i) {
				own = max(own, notable)
			}
			extents[i] = max(extents[i], min(own, m.ceiling(i, covered[i])))
		}
	}
	p := pair{kind: memory.Duplicate, matches: matches, redundant: 1}
	if extents[0] > extents[1] {
		p.redundant = 0
	}
	if extents[p.redundant] == passing {
		return pair{}, false
	}
	p.likely = extents[p.redundant] == substantial
	// A summary that links to its note is meant, unless it grows into a second copy.
	if slices.ContainsFunc(matches, match.linked) {
		if c := covered[p.redundant]; !p.likely || c.countFirm(c.quoted) <= several {
			return pair{}, false
		}
		p.likely = false
	}
	for i, c := range covered {
		p.sides = append(p.sides, c.side(matches[0].sides[i], matches[0].sides[0].doc != matches[0].sides[1].doc))
	}
	return p, true
}

// copiesInstruction reports whether a side is, word for word, all of one rule of an instruction file.
func (m match) copiesInstruction(side int) bool {
	own, other := m.sides[side], m.sides[1-side]
	return other.doc.entry.Traits().Instructs && len(other.doc.body) == 1 && own.Mass >= leastRule &&
		memory.Normalize(own.text) == memory.Normalize(other.text)
}

// ceiling is the most that a match can show of one side's being needless.
func (m match) ceiling(side int, covered coverage) extent {
	own, other := m.sides[side], m.sides[1-side]
	instructs, otherInstructs := own.doc.entry.Traits().Instructs, other.doc.entry.Traits().Instructs
	doubtful := (!m.Firm || m.slight()) && max(len(own.doc.body), len(other.doc.body)) > 1
	single := own.doc.entry.Shape == memory.Passage && !covered.coversSection(own.section, muchOf)
	switch {
	case m.inOneFile():
		return m.ceilingInOneFile(own, covered)
	case doubtful && (single || covered.share(own.doc.body) < muchOf):
		return passing
	case instructs && !otherInstructs: // an instruction is never needless because a note has it too
		return passing
	case single && other.doc.entry.Shape != memory.Passage && !other.gist():
		return passing // it brings a detail to where Claude always sees it
	case instructs && single && memory.Normalize(own.text) != memory.Normalize(other.text):
		return passing // people word a rule again where it is needed
	case instructs && (forSomePaths(own.doc.entry) || forSomePaths(other.doc.entry)):
		return passing
	case forSomePaths(other.doc.entry):
		return notable
	// the team needs what the user has for all projects
	case instructs && own.doc.entry.Shared != other.doc.entry.Shared:
		return notable
	}
	return substantial
}

// ceilingInOneFile asks for the same heading or the same words: a writer who sees both means any difference.
func (m match) ceilingInOneFile(own *statement, covered coverage) extent {
	a, b := m.sides[0], m.sides[1]
	verbatim := memory.Normalize(a.text) == memory.Normalize(b.text)
	switch sameHeading := a.section.trail.Text == b.section.trail.Text; {
	case a.section != b.section && covered.coversSection(own.section, muchOf) && sameHeading:
		return substantial
	case a.doc == b.doc || !verbatim:
		return passing
	case sameHeading:
		return substantial
	}
	return passing
}

func (m match) linked() bool {
	return !m.inOneFile() && (m.sides[0].linksTo(m.sides[1].doc.entry) || m.sides[1].linksTo(m.sides[0].doc.entry))
}

// linksTo reports whether the sentence's file names another entry's. An instruction
// file or index is named for many reasons, so only a name in the sentence itself counts.
func (s *statement) linksTo(other *memory.Entry) bool {
	name := filepath.Base(other.Path)
	if other.Shape != memory.Note {
		return other.Shape == memory.Passage && strings.Contains(s.text, name)
	}
	if slices.ContainsFunc(other.Pointers, s.section.bordersOn) {
		return true
	}
	return slices.ContainsFunc(s.doc.file.documents, func(doc *document) bool {
		text := doc.entry.Text
		return ContainsName(text, name) || ContainsName(doc.entry.Section, name) ||
			strings.Contains(text, "[["+strings.TrimSuffix(name, ".md")+"]]") ||
			other.Name != "" && strings.Contains(text, "[["+other.Name+"]]")
	})
}

// bordersOn reports whether a note's index line opens or closes a section of the index, which then sums it up.
func (s *section) bordersOn(pointer memory.Pointer) bool {
	if s.heading.Text == "" || len(s.statements) == 0 {
		return false
	}
	first, last := s.statements[0], s.statements[len(s.statements)-1]
	return pointer.Path == first.path && (pointer.Line == first.line-1 || pointer.Line == last.line+1)
}

func (p pair) describeDuplicate() (rule memory.Rule, headline, reason memory.Message) {
	count := strconv.Itoa(len(p.sides))
	redundant, other := p.sides[p.redundant], p.sides[1-p.redundant]
	entry, original := redundant[0].entry, other[0].entry
	rule, reason = "repeat", memory.Say("%s entries say the same thing", count)
	name, originalName := labels(entry, original)
	headline = memory.Say("%s repeats %s", name, originalName)
	acrossProjects := entry.Project != original.Project && !entry.Global() && !original.Global()
	switch {
	case len(p.sides) > 2 || acrossProjects || entry.Shape == memory.Record && original.Shape == memory.Record:
		headline = memory.Say("\"%s\", %s times", Brief(redundant[0].Text), count)
	case redundant[0].doc.file == other[0].doc.file:
		rule, reason = "repeats-itself", memory.Say("One file says the same thing %s times", count)
		headline = memory.Say("%s says twice: %s", name, Brief(redundant[0].Text))
	case original.Traits().Instructs && !entry.Traits().Instructs:
		rule, reason = "repeats-instructions",
			memory.Say("Memory repeats an instruction file, which Claude reads anyway")
	}
	return rule, headline, reason
}
